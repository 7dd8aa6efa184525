export interface Encoding {
  /** `latin1` stands for any legacy encoding: it carries bytes through unchanged. */
  name: "utf-8" | "utf-16le" | "utf-16be" | "latin1";
  mark: boolean;
}

export const UTF8: Encoding = { name: "utf-8", mark: false };

const MARK = "\ufeff";

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte order mark. Line ends stay as they are. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** Like `decodeText`, but gives `undefined` for bytes that are not text in one of those encodings. */
export function decodeIfText(bytes: Buffer): string | undefined {
  const file = decodeFile(bytes);
  return file?.encoding.name === "latin1" ? undefined : file?.text;
}

export function encodingOf(bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  const [a, b, c, d] = bytes;
  if (a === 0xff && b === 0xfe) return "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  // With no mark, UTF-16 shows in the zero halves of two leading ASCII characters.
  if (a && b === 0 && c && d === 0) return "utf-16le";
  if (a === 0 && b && c === 0 && d) return "utf-16be";
  return "utf-8";
}

/** For a file that will be written back: `undefined` for a binary file. Encoding the text again gives the same bytes. */
export function decodeFile(bytes: Buffer): { text: string; encoding: Encoding } | undefined {
  let name: Encoding["name"] = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(name, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    name = "latin1";
    text = bytes.toString("latin1");
  }
  if (text.includes("\0")) return undefined;
  const mark = text.startsWith(MARK);
  return { text: mark ? text.slice(1) : text, encoding: { name, mark } };
}

export function canEncode(text: string, { name }: Encoding): boolean {
  return !(name === "latin1" ? /[^\0-\xff]/ : /\p{Cs}/u).test(text) && !text.includes("\0");
}

export function encodeFile(text: string, { name, mark }: Encoding): Buffer {
  const marked = mark ? MARK + text : text;
  return name === "utf-16be" ? Buffer.from(marked, "utf16le").swap16() : Buffer.from(marked, name);
}
