import { escapePattern } from "../text/escape-pattern.js";
import { memoAll } from "../text/memo.js";

/** Text split once at its placeholders: literal text at even places, var names at odd ones. */
export type Template = readonly string[];

export type Values = Readonly<Record<string, string>>;

const PLACEHOLDER = /\{\{([A-Za-z_][\w-]{0,99})\}\}/g;

export function placeholdersIn(text: string): string[] {
  return Array.from(text.matchAll(PLACEHOLDER), ([, name = ""]) => name);
}

/** A `{{name}}` that is not among `names` stays text: source files have their own uses for braces. */
export function parseTemplate(text: string, names: Pick<ReadonlySet<string>, "has">): Template {
  const parts: string[] = [];
  let from = 0;
  for (const { 0: whole, 1: name = "", index } of text.matchAll(PLACEHOLDER)) {
    if (!names.has(name)) continue;
    parts.push(text.slice(from, index), name);
    from = index + whole.length;
  }
  parts.push(text.slice(from));
  return parts;
}

export function render(template: Template, values: Values, quote?: (value: string) => string): string {
  let text = template[0] ?? "";
  for (let i = 1; i < template.length; i += 2) {
    const value = values[template[i] as string] ?? "";
    text += (quote ? quote(value) : value) + template[i + 1];
  }
  return text;
}

/** Most checks read the same under every seed, and compiling one costs more than running it. */
const compiled = memoAll((source: string, flags: string) => new RegExp(source, flags));

/** A var's value stands for itself in a pattern, as it does in the files. */
export function renderPattern(template: Template, values: Values, flags = "m"): RegExp {
  return compiled(render(template, values, escapePattern), flags);
}

/** The path in its plain form, or `undefined` if it does not name something inside the workspace. */
export function renderPath(template: Template, values: Values): string | undefined {
  const path = render(template, values);
  if (!/^$|^[A-Za-z]:|\\|(?:^|\/)\.{0,2}(?:\/|$)/.test(path)) return path;
  if (/^(?:[A-Za-z]:|[\\/])/.test(path)) return undefined;
  const steps = path.split(/[\\/]/).filter((step) => step !== "" && step !== ".");
  return steps.length === 0 || steps.includes("..") ? undefined : steps.join("/");
}
