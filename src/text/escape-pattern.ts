/** A regular expression's source that matches just this text. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The same, but not inside a longer name or number. */
export function wholeWord(text: string): string {
  return `${/^\w/.test(text) ? "\\b" : ""}${escapePattern(text)}${/\w$/.test(text) ? "\\b" : ""}`;
}
