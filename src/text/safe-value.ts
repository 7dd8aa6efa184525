import { printable } from "./printable.js";
import { MASK, maskSecrets } from "./secrets.js";

/** White space that `printable` leaves in no word. */
const BETWEEN_WORDS = "\v";

/** A copy of JSON data from outside with no control character or credential in any of its strings. */
export function safeValue<T>(value: T, name = ""): T {
  if (typeof value === "string") return safeString(value, name) as T;
  if (Array.isArray(value)) return maskedAsCommand(value.map((item) => safeValue(item, name))) as T;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, inner]) => [safeString(key, ""), safeValue(inner, key)]);
  return Object.fromEntries(entries) as T;
}

function safeString(text: string, name: string): string {
  const safe = maskSecrets(printable(text));
  if (!/pass|pwd|secret|token|key|cred|auth|cookie|sess(?:ion)?id/i.test(name)) return safe;
  // In `{"password": "…"}` only the name gives the value away.
  const label = `${maskSecrets(name)}="`;
  const masked = maskSecrets(label + safe).slice(label.length);
  return masked.startsWith(MASK) && !safe.startsWith(MASK) ? MASK : masked;
}

/** In `["mysql", "-p…"]` only the words before it do. */
function maskedAsCommand(items: unknown[]): unknown[] {
  if (items.length < 2 || !items.every((item) => typeof item === "string")) return items;
  const words = maskSecrets(items.join(BETWEEN_WORDS)).split(BETWEEN_WORDS);
  return words.length === items.length ? words : items;
}
