// What a value's own form says of whether it is a credential.

export interface Span {
  readonly value: string;
  readonly index: number;
}

export const REFERENCE =
  /^(?:\$[{(]|\$[A-Za-z_]+\d?$|\$[A-Z_][A-Z\d_]*\b|\$env:|\{[{\w.]+\}|\{\{|%\w+%|%[s(]|<.*>|\[masked\])/;
export const TYPE_OR_CONSTANT =
  /^(?:str|string|bytes|buffer|text|number|bool|boolean|true|false|null|none|nil|undefined|unknown|object|value|required|optional|await|inherit)$/i;

/** Generated text keeps changing between digits and cases. Words, paths and identifiers don't. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || /[^\w+/=.~:%|-]/.test(value)) return false;
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return changes >= value.length * (/\d/.test(value) ? 0.2 : 0.27);
}

/** A file, an address, a date, a version or an id of a model's API. */
const NAMES_SOMETHING =
  /^[./~#-]|:\/\/|\.[a-z]{1,5}(?:[:#]\S*)?$|^\d{4}-\d\d-\d\d|\d\.\d+\.\d|^(?:toolu|call|msg|req|sha\d+)[_-]/;

/** A key or a token. A hash or an id looks the same, unless it has letters of both cases. */
export function looksGenerated(word: string): boolean {
  if (word.length < 20 || NAMES_SOMETHING.test(word) || !looksRandom(word)) return false;
  // A name or a path is made of words, and a key has few.
  const inWords = word.match(/[A-Z]?[a-z]{4,}/g)?.join("").length ?? 0;
  return /\d/.test(word) && inWords < word.length / 2;
}

/** Letters and digits as people mix them for a password, and not as in `base64Url` or `sha256`. */
export function looksChosen(word: string): boolean {
  if (word.length < 7 || NAMES_SOMETHING.test(word) || REFERENCE.test(word)) return false;
  if (!/[A-Za-z]{2}/.test(word) || !/\d/.test(word) || /[/:]|\.\w|[^!-~]/.test(word)) return false;
  if (/[!@#$%^&*]/.test(word)) return /^[A-Za-z\d]/.test(word);
  const numbers = word.match(/\d+/g) ?? [];
  if (numbers.every((number) => /^(?:8|16|32|64|128|256|384|512)$/.test(number))) return false;
  const hasBothCases = /[a-z]/.test(word) && /[A-Z]/.test(word);
  return /^[A-Za-z][a-z]{3,}[A-Za-z]*\d{2,}$/.test(word) || (hasBothCases && numbers.length > 1);
}
