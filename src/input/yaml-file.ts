import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { excerpt } from "../text/excerpt.js";
import { InputError, messageOf } from "./input-error.js";
import { type Issue, type Path, schemaFault } from "./schema-fault.js";
import { readSmallText } from "./small-text.js";

const QUOTE_HINT = "a value that starts with {{ needs quotes";
const STAR_HINT = "a glob that starts with * needs quotes";

export interface YamlFile<T> {
  value: T;
  /** An error at the line of `field`, for a fault that the schema can't see. */
  errorAt(field: Path, cause: string): InputError;
}

/** Reads and validates a YAML (or JSON) file. A fault is an `InputError`: `file:line: cause`. */
export function readYamlFile<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  return openYamlFile(path, schema).value;
}

export function openYamlFile<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  text = readSmallText(path, "YAML"),
): YamlFile<z.output<Schema>> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const fail = (offset: number, cause: string) =>
    new InputError(`${path}:${Math.max(1, lineCounter.linePos(offset).line)}: ${cause}`);
  const errorAt = (field: Path, cause: string) => fail(offsetOf(document, field), cause);

  const [fault] = document.errors;
  if (fault) {
    const line = text.split("\n")[lineCounter.linePos(fault.pos[0]).line - 1] ?? "";
    const cause =
      fault.code === "MULTIPLE_DOCS" ? "the file holds several documents" : excerpt(fault.message, 200);
    throw fail(fault.pos[0], `bad YAML: ${cause}${hintFor(line)}`);
  }

  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document) === undefined)
        throw fail(
          alias.range?.[0] ?? 0,
          `bad YAML: *${excerpt(alias.source, 80)} names no anchor; ${STAR_HINT}`,
        );
    },
  });

  const validate = () => {
    try {
      return schema.safeParse(document.toJS() ?? {}, { reportInput: true });
    } catch (error) {
      // Aliases that multiply without end only show here.
      throw fail(0, `bad YAML: ${excerpt(messageOf(error), 200)}`);
    }
  };
  let result = validate();
  if (!result.success && readAsMeant(document, result.error.issues)) result = validate();
  if (result.success) return { value: result.data, errorAt };

  const { field, cause, ofKey } = schemaFault(
    schema,
    result.error.issues,
    "a mapping of `name: value` lines",
  );
  const unquoted = !ofKey && text.startsWith("{{", valueOffset(document, field));
  throw errorAt(field, `${cause}${unquoted ? `; ${QUOTE_HINT}` : ""}`);
}

/** The parser's own words for these slips don't name them. */
function hintFor(line: string): string {
  if (line.startsWith("```")) return "; remove the Markdown fence";
  if (line.includes("\u00a0")) return "; this line holds a no-break space, so retype its spaces";
  if (/"[^"]*\\[^"nt\\]/.test(line)) return "; text with a backslash, such as a regex, goes in single quotes";
  if (/[:,[-] ?\*[*.]/.test(line)) return `; ${STAR_HINT}`;
  return /[:-] \{\{/.test(line) ? `; ${QUOTE_HINT}` : "";
}

/** Where text is wanted, `1.10` means those characters. Where a number is wanted, `"0.8"` is one. */
function readAsMeant(document: Document, issues: readonly Issue[]): boolean {
  let changed = false;
  for (const issue of issues) {
    if (issue.code !== "invalid_type") continue;
    const node = document.getIn(issue.path, true);
    if (!isScalar(node) || !node.source) continue;
    if (issue.expected === "string") node.value = node.source;
    else if (issue.expected === "number" && /^\d+(?:\.\d+)?$/.test(node.source))
      node.value = Number(node.source);
    else continue;
    changed = true;
  }
  return changed;
}

/** The line of the field's key, or of the nearest enclosing field that is there. */
function offsetOf(document: Document, field: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of field) {
    let start: unknown;
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step));
      [start, node] = [pair?.key, pair?.value];
    } else if (isSeq(node)) {
      start = node = node.items[Number(step)];
    }
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}

function valueOffset(document: Document, field: Path): number {
  const node = document.getIn(field, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? Number.POSITIVE_INFINITY;
}
