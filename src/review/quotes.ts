/** In bytes, so that two Chinese characters are enough, and "the" is not. */
const SHORTEST_QUOTE = 5;
const ELLIPSIS = /\[…\]|\[\.{3}\]|…|\.{3}/;

/** Models retype white space, quotation marks and Markdown as they please, and may copy the record's own marks. */
function bare(text: string): string {
  return text
    .replace(/^(?:\| )?(?:[-+$] |=> )?/gm, "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s`*|\\"'‘’“”]/g, "");
}

/** Whether the words are really in the text. An ellipsis may stand for words between them. */
export function isQuoted(quote: string | null | undefined, text: string): boolean {
  const whole = bare(text);
  const pieces = (quote ?? "").split(ELLIPSIS).map(bare).filter(Boolean);
  const isTelling = pieces.some((piece) => Buffer.byteLength(piece) >= SHORTEST_QUOTE || piece === whole);
  let at = 0;
  for (const piece of pieces) {
    const found = whole.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return isTelling;
}
