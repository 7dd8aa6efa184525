import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRun } from "../trace/effects.js";
import type { Step } from "../trace/steps.js";
import { type Answer, type HookEvent, SIGNATURE } from "./hook.js";
import type { HookContext } from "./hook-context.js";
import { findingsOf, spoken } from "./replay.js";
import { rulesAtStop } from "./rules.js";
import type { Entry } from "./state/session.js";

const NEAR = { bytes: 128 * 1024, actions: 12 };
const FAR = { bytes: 512 * 1024, actions: 40 };

/** Pushes back on a fault in the hand-over, at most once for each request of the user's. */
export function atStop(
  { text, continued }: Extract<HookEvent, { phase: "stop" }>,
  hook: HookContext,
): Answer | undefined {
  const { session, settings, origin } = hook;
  const off = settings.user?.guard?.off ?? [];
  if (hook.rulebook.rules.length > 0) session.noteReport(text);
  if (continued || off.includes("push-back")) return undefined;
  const ending: Step[] = [
    { type: "context", text: signsOfChecks(origin.root) },
    { type: "text", turn: Number.MAX_SAFE_INTEGER, text },
    { type: "stop", reason: "done" },
  ];
  // What matters is what came after the last check, and any earlier one that may still be failing.
  const near = session.recent(NEAR.bytes, NEAR.actions);
  const asked = session.prompts().findLast(({ via }) => via === undefined)?.at;
  const isEnough =
    near.entries.slice(near.entries.length / 3).some(isCheck) &&
    !session.hasDoubtfulRun(asked ?? 0, near.start);
  const [finding] = findingsOf(ending, isEnough ? near : session.recent(FAR.bytes, FAR.actions), true, hook);
  const faults = [
    ...rulesAtStop(hook),
    ...(finding ? [{ rule: finding.pattern, what: spoken(finding) }] : []),
  ];
  if (faults.length === 0 || !session.isUnsaid(`stop ${asked}`)) return undefined;
  for (const told of faults) hook.log({ action: "push-back", ...told });
  return { kind: "push-back", text: `${SIGNATURE} ${faults.map(({ what }) => what).join(" ")}` };
}

function isCheck(entry: Entry): boolean {
  return entry.type === "action" && entry.effects.some(isRun);
}

/** The disk tells whether there is a check to run, even if the agent never looked. */
function signsOfChecks(root: string): string {
  const manifest = join(root, "package.json");
  const names = existsSync(root) ? readdirSync(root) : [];
  return [...names, names.includes("package.json") ? readFileSync(manifest, "utf8") : ""].join("\n");
}
