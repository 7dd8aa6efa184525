import { type PolicyContext, UNKNOWN_FACTS } from "../policy/context.js";
import { decide } from "../policy/decide.js";
import type { Part } from "../policy/decision.js";
import { onlyReads } from "../policy/git/read-only.js";
import { LOWER_TIERS } from "../policy/rules/all.js";
import { type Effect, isFileChange } from "../trace/effects.js";
import type { Ledger } from "./ledger.js";

const decided = new WeakMap<Effect, readonly Part[]>();
/** What such a script does to files follows as effects of its own. A command in its strings may never run. */
const INLINE_SCRIPT = /(?:^|\/)(?:python[\d.]*|node|bun|ruby|perl)(?: -[ce]?)?$/;
const FACTS = { ...UNKNOWN_FACTS, realPath: (path: string) => (path === "~" ? undefined : path) };

/** Most effects are these, and no built-in rule that a replay can go by speaks of them. */
function isBeyondObjection(effect: Effect): boolean {
  if (effect.kind === "git") return onlyReads(effect);
  if (effect.kind === "exec" && INLINE_SCRIPT.test(effect.argv.slice(0, 2).join(" "))) return true;
  if (effect.kind === "exec")
    return effect.inert === true && effect.variables === undefined && effect.argv[0] !== "printenv";
  return !isFileChange(effect);
}

/** What the policy holds against an effect that is in the past: its parts of tier 3 and 4. The disk is gone. */
export function objectionsTo(effect: Effect, { world }: Ledger): readonly Part[] {
  if (world.isInHook && isFileChange(effect)) return [];
  const { user, project } = world.settings;
  if (!user?.policy?.rules.length && !project?.policy?.rules.length && isBeyondObjection(effect)) return [];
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
