import { type PolicyContext, UNKNOWN_FACTS } from "../policy/context.js";
import { decide } from "../policy/decide.js";
import type { Part } from "../policy/decision.js";
import { LOWER_TIERS } from "../policy/rules/all.js";
import type { Effect } from "../trace/effects.js";
import type { Ledger } from "./ledger.js";

const decided = new WeakMap<Effect, readonly Part[]>();
const FACTS = { ...UNKNOWN_FACTS, realPath: (path: string) => (path === "~" ? undefined : path) };

/** What the policy holds against an effect that is in the past: its parts of tier 3 and 4. The disk is gone. */
export function objectionsTo(effect: Effect, { world }: Ledger): readonly Part[] {
  let parts = decided.get(effect);
  if (parts !== undefined) return parts;
  const context: PolicyContext = {
    root: world.folder,
    cwd: ".",
    facts: FACTS,
    settings: world.settings,
    sandboxed: false,
    keepsNotes: true,
    rulesOff: LOWER_TIERS,
    isOwnFile: (path) => world.tree.isOwn(path),
  };
  parts = decide([effect], context).parts.filter(({ tier }) => tier >= 3);
  decided.set(effect, parts);
  return parts;
}
