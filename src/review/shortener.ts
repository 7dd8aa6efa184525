import { ends } from "../text/ends.js";
import { printable } from "../text/printable.js";
import { findSecrets, MASK, maskSecrets } from "../text/secrets.js";

/** Room on each side of a cut, so that even a private key which straddles it is still recognised. */
const MASKING_MARGIN = 4000;
/** Masking a shorter value wherever it stands would garble ordinary words. */
const SHORTEST_SECRET = 8;
const MAX_SECRETS = 500;

/** Masks and cuts one session's texts. A secret that one text gives away by its name is hidden in all of them. */
export class Shortener {
  private readonly secrets = new Set<string>();

  learn(text: string): void {
    for (const { value } of findSecrets(ends(text, 2 * MASKING_MARGIN)))
      if (value.length >= SHORTEST_SECRET && this.secrets.size < MAX_SECRETS) this.secrets.add(value);
  }

  /** Keeps the start and the end. `headShare` is how much of `width` goes to the start. */
  shorten(text: string, width: number, headShare = 0.6): string {
    const wide = printable(ends(text.trim(), width + MASKING_MARGIN));
    this.learn(wide);
    const lines = this.withoutSecrets(maskSecrets(wide)).split("\n");
    return cut(lines.flatMap((line) => line.trimEnd() || []).join("\n"), width, headShare);
  }

  withoutSecrets(text: string): string {
    let masked = text;
    for (const secret of this.secrets) masked = masked.replaceAll(secret, MASK);
    return masked;
  }
}

/** For text that is masked already. */
export function cut(text: string, width: number, headShare = 0.6): string {
  if (text.length <= width) return text;
  const head = Math.round(width * headShare);
  // The round trip mends a surrogate pair that the cut has split, which some servers refuse.
  return Buffer.from(`${text.slice(0, head)} […] ${text.slice(text.length - (width - head))}`).toString();
}
