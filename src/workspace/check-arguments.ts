import { nearest } from "../text/nearest.js";
import type { Parameter, ToolSpec } from "./tool.js";

function fits(value: unknown, { type, minimum }: Parameter): boolean {
  if (type === "array") return Array.isArray(value) && value.every((item) => typeof item === "string");
  if (type !== "integer") return typeof value === type;
  return Number.isInteger(value) && (value as number) >= (minimum ?? Number.NEGATIVE_INFINITY);
}

function wanted({ type, minimum }: Parameter): string {
  if (type === "array") return "a list of strings";
  if (type !== "integer") return type === "string" ? "a string" : "true or false";
  return minimum === undefined ? "a whole number" : `a whole number of at least ${minimum}`;
}

function problemWith(input: unknown, { properties, required }: ToolSpec["parameters"]): string | undefined {
  if (typeof input === "string") return "they are not a valid JSON object";
  if (typeof input !== "object" || input === null || Array.isArray(input))
    return "they must be a JSON object";
  const given = input as Record<string, unknown>;
  for (const name in given) {
    const parameter = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (parameter === undefined) {
      const near = nearest(name, Object.keys(properties));
      return `there is no argument "${name.slice(0, 60)}"${near ? ` (did you mean "${near}"?)` : ""}`;
    }
    // Strict function calling sends null for an optional argument that it leaves out.
    if (given[name] != null && !fits(given[name], parameter)) return `${name} must be ${wanted(parameter)}`;
  }
  const missing = required.find((name) => given[name] == null);
  return missing && `${missing} is missing`;
}

/** What is wrong with a call's arguments, in words that let the model retry; `undefined` if nothing is. */
export function argumentError(tool: ToolSpec, input: unknown): string | undefined {
  const problem = problemWith(input, tool.parameters);
  if (problem === undefined) return undefined;
  const { properties, required } = tool.parameters;
  const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
  return `Invalid arguments for ${tool.name}: ${problem}. It takes {${names.join(", ")}}.`;
}
