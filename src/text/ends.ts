/** A long text without its middle: `each` characters from either end. */
export function ends(text: string, each: number): string {
  return text.length > 2 * each ? `${text.slice(0, each)}\n${text.slice(-each)}` : text;
}
