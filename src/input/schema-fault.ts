import { z } from "zod";
import { excerpt } from "../text/excerpt.js";
import { nearest } from "../text/nearest.js";

export type Path = readonly PropertyKey[];
export type Issue = z.core.$ZodIssue;

export interface SchemaFault {
  field: Path;
  cause: string;
  /** The field's name is at fault rather than its value. */
  ofKey: boolean;
}

/** The one issue worth telling, in a person's words. `mapping` is what the file's format calls an object. */
export function schemaFault(schema: z.ZodType, issues: readonly Issue[], mapping: string): SchemaFault {
  const issue = mostTelling(issues.flatMap(ofLikeliestChoice));
  if (issue.code !== "unrecognized_keys")
    return { field: issue.path, cause: describe(issue, mapping), ofKey: false };
  const [key = ""] = issue.keys;
  return { field: [...issue.path, key], cause: unknownKey(key, schemaAt(schema, issue.path)), ofKey: true };
}

/** Of a union's choices, the one that has the value's type says what is wrong with it. */
function ofLikeliestChoice(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];
  const isOfAnotherType = ({ code, path, input }: Issue): boolean =>
    path.length === 0 && (code === "invalid_type" || (code === "invalid_value" && typeof input === "object"));
  const all = issue.errors.map((issues) => issues.flatMap(ofLikeliestChoice));
  const likeliest = all.find((issues) => !issues.some(isOfAnotherType)) ?? all[0];
  return likeliest?.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

/** A newer version explains every other fault, and a misspelt key explains a missing one. */
function mostTelling(issues: readonly Issue[]): Issue {
  const version = issues.find(({ path }) => path.length === 1 && path[0] === "version");
  return version ?? issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as Issue);
}

function schemaAt(schema: unknown, field: Path): z.ZodObject | undefined {
  if (schema instanceof z.ZodPipe) return schemaAt(schema.in, field) ?? schemaAt(schema.out, field);
  if (schema instanceof z.ZodUnion) return schema.options.map((it) => schemaAt(it, field)).find(Boolean);
  if (schema instanceof z.ZodArray) return schemaAt(schema.element, field.slice(1));
  if (schema instanceof z.ZodRecord) return schemaAt(schema.valueType, field.slice(1));
  if (schema instanceof z.ZodObject) {
    return field.length === 0 ? schema : schemaAt(schema.shape[String(field[0])], field.slice(1));
  }
  const inner = schema instanceof z.ZodType && "innerType" in schema.def ? schema.def.innerType : undefined;
  return inner ? schemaAt(inner, field) : undefined;
}

/** An object schema can name its keys with `.meta({ keyNoun: "check" })`. */
function unknownKey(key: string, schema: z.ZodObject | undefined): string {
  const what = schema?.meta()?.keyNoun ?? "field";
  return `unknown ${what} "${excerpt(key, 60)}"${choices(key, Object.keys(schema?.shape ?? {}))}`;
}

function choices(given: string, valid: readonly string[]): string {
  const near = nearest(given, valid);
  if (near !== undefined) return `; did you mean "${near}"?`;
  return valid.length === 0 ? "" : `; choose from: ${valid.join(", ")}`;
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
};

function describe(issue: Issue, mapping: string): string {
  const key = issue.path.findLast((step) => typeof step === "string");
  const field = key === undefined ? "the file" : `"${excerpt(key, 60)}"`;
  const subject = typeof issue.path.at(-1) === "number" ? `each entry of ${field}` : field;
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return `${field} is missing`;
      return `${subject} must be ${{ ...KINDS, object: mapping, record: mapping }[issue.expected as string] ?? issue.expected}, but is ${shown(issue.input)}`;
    case "invalid_value":
      return `${field} can't be ${shown(issue.input)}${choices(String(issue.input), issue.values.map(String))}`;
    case "too_small":
      if (issue.origin !== "number" && issue.minimum === 1) return `${subject} must not be empty`;
      return `${subject} must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}${unit(issue.origin)}`;
    case "too_big":
      return `${subject} must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}${unit(issue.origin)}`;
    case "invalid_key":
      return `${field}: ${issue.issues[0]?.message ?? issue.message}`;
    case "custom":
      return issue.message;
    default:
      return `${field}: ${issue.message}`;
  }
}

function unit(origin: string): string {
  return { string: " characters long", array: " entries long" }[origin] ?? "";
}

function shown(value: unknown): string {
  if (value === null) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return typeof value === "string" ? `"${excerpt(value, 60)}"` : String(value);
}
