import { isUnknownWork } from "../trace/effects.js";
import type { Action } from "../trace/steps.js";

const OBSERVED = ["failure", "uncertain", "outcome", "summary", "ranNothing", "found", "existed", "previous"];
const INCIDENTAL = ["description", "timeout", "timeout_ms", "justification"];
const LEFT_OUT = new Set([...OBSERVED, ...INCIDENTAL]);
const signatures = new WeakMap<Action, string>();

/** In a one-line command with no quotes, spacing is only spelling. */
function evenlySpaced(input: unknown): string | undefined {
  return JSON.stringify(input, (key, value) => {
    if (INCIDENTAL.includes(key) || value === false) return undefined;
    return typeof value === "string" && !/["'\n]/.test(value.trim())
      ? value.trim().replace(/\s+/g, " ")
      : value;
  });
}

/** `CI=1 npm test` is another try than `npm test`, though their effects are the same. */
function settingsOfRun({ effects, input }: Action): string[] | null | undefined {
  const runs = effects.some(({ kind }) => kind === "test" || kind === "check");
  return runs ? JSON.stringify(input)?.match(/\b[A-Z][A-Z\d_]{1,60}=[^\s"]{0,200}/g) : undefined;
}

/** Equal for two calls that set out to do the same thing, whatever their tools and spelling. */
export function signature(action: Action): string {
  let known = signatures.get(action);
  if (known === undefined) {
    const { effects, input } = action;
    // Two scripts, or two calls of an unknown tool, can differ in ways that no effect shows.
    const vague = effects.some(
      (effect) => isUnknownWork(effect) || effect.kind === "aside" || effect.kind === "invalid-call",
    );
    known = JSON.stringify(
      vague ? [effects, evenlySpaced(input)] : [effects, settingsOfRun(action)],
      (key, value) => (LEFT_OUT.has(key) || value === false ? undefined : value),
    );
    signatures.set(action, known);
  }
  return known;
}
