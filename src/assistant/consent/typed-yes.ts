import type { Draft } from "./draft.js";

const ENDINGS = ["", "please", "do it", "go ahead", "proceed", "i confirm", "confirm"];
const VERBS: Record<Draft["kind"], readonly string[]> = {
  edit: ["apply", "edit"],
  delete: ["delete"],
  commit: ["commit"],
  push: ["push"],
  command: ["run"],
  move: ["move"],
  undo: ["undo"],
};
const MAX_CHARS = 40;

/** A closed list, since any other word may be a condition or a doubt. A lone "y" is habit, and too little for tier 3. */
export function isYes(typed: string, { tier, kind }: Pick<Draft, "tier" | "kind">): boolean {
  const text = typed.trim().toLowerCase();
  if (text.length > MAX_CHARS) return false;
  if (text === "y") return tier === 2;
  const match = /^yes(?:,? +([a-z ]+))?[.!]?$/.exec(text);
  const endings = [...ENDINGS, ...VERBS[kind].flatMap((verb) => [verb, `${verb} it`])];
  return match !== null && endings.includes(match[1] ?? "");
}
