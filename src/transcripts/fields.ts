import { parseJson } from "./json/scan.js";

/** An object from outside. Any field may be absent or of another type, so each is read through a function here. */
export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

/** The objects in a list. */
export function items(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

export function string(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function number(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** The words of a message's content, which is a string, a block or a list of them. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return blockText(content) ?? "";
  return content
    .map(blockText)
    .filter((text) => text !== undefined)
    .join("\n");
}

function blockText(block: unknown): string | undefined {
  return string(block) ?? string(fields(block).text);
}

/** Opens an object that was stored as JSON in a string. Anything else is returned as it is. */
export function unpacked(value: unknown): unknown {
  return typeof value === "string" && /^\s*\{/.test(value) ? (parseJson(value) ?? value) : value;
}

/** ISO 8601 from text, or from seconds or milliseconds since 1970. Text without a zone is taken as UTC. */
export function isoTime(value: unknown): string | undefined {
  if (typeof value === "string" && value.length === 24 && value[10] === "T" && value[23] === "Z")
    return value;
  let milliseconds = Number.NaN;
  if (typeof value === "number") milliseconds = value < 1e11 ? value * 1000 : value;
  else if (typeof value === "string" && /^\d{4}-\d\d-\d\d[T ]/.test(value)) {
    milliseconds = Date.parse(/(?:Z|[+-]\d\d:?\d\d)$/.test(value) ? value : `${value}Z`);
  }
  const date = new Date(milliseconds);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

/** Publishers blank ids, and a blank is no id. */
export function usableId(id: unknown): string | undefined {
  if (typeof id === "number") return String(id);
  return typeof id === "string" && id !== "" && !id.includes("REDACTED") ? id : undefined;
}
