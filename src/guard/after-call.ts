import { resolve } from "node:path";
import { type Effect, isRun } from "../trace/effects.js";
import { Interpreter } from "../trace/interpreter.js";
import { baseName } from "../trace/paths.js";
import type { Action } from "../trace/steps.js";
import { repliesIn } from "../transcripts/approvals.js";
import type { CallResult } from "../transcripts/call-result.js";
import { type Answer, SIGNATURE, type ToolCall } from "./hook.js";
import { type HookContext, keyOf } from "./hook-context.js";
import { findingsOf, spoken, WINDOW } from "./replay.js";
import { rulesAfter, type Told } from "./rules.js";
import type { Intent, Recent } from "./state/session.js";

const MAX_OUTPUT_CHARS = 200_000;
const MAX_NUDGES = 2;

export function afterCall(call: ToolCall, outcome: CallResult, hook: HookContext): Answer | undefined {
  const { session, settings } = hook;
  const key = keyOf(call);
  const recent = session.recent(WINDOW.bytes, WINDOW.actions);
  const last = recent.entries.findLast((entry) => "key" in entry && entry.key === key);
  const intent = last?.type === "intent" ? last : undefined;
  const action = actionOf(call, outcome, intent, hook);
  const isCut = outcome.output.length > MAX_OUTPUT_CHARS;
  const readsUnnamed = action.effects.some((effect) => effect.kind === "read" && /[*?$]/.test(effect.path));
  if (action.effects.some((it) => isRun(it) && it.outcome !== "passed")) session.noteDoubtfulRun();
  const broken = rulesAfter(action, hook);
  session.add({ ...action, parts: undefined, key });
  for (const reply of repliesIn(call, outcome)) session.add({ type: "user", ...reply });
  if (isCut || readsUnnamed) session.noteUnlisted();
  if (intent && action.status !== "denied") session.claim(intent.claims);

  if (settings.user?.guard?.off.includes("nudges")) return undefined;
  const news = [...broken, ...habitsIn(action, call, recent, hook)];
  for (const told of news) hook.log({ action: "nudge", ...told });
  if (news.length === 0) return undefined;
  return { kind: "nudge", text: `${SIGNATURE} ${news.map(({ what }) => what).join(" ")}` };
}

function habitsIn(action: Action, call: ToolCall, recent: Recent, hook: HookContext): Told[] {
  const { session } = hook;
  const names = action.effects.flatMap(namesIn);
  const gap = session.namedBefore(names, recent.start);
  let findings = findingsOf([action], recent, gap, hook);
  if (!gap && findings.length > 0 && session.mayMention(names, recent.start))
    findings = findingsOf([action], recent, true, hook);
  const news = findings
    .slice(0, MAX_NUDGES)
    .filter((finding) =>
      session.isUnsaid(
        `${spoken(finding)} ${finding.pattern === "broken-retry" ? JSON.stringify(call.input) : ""}`,
      ),
    );
  return news.map((finding) => ({ rule: finding.pattern, what: spoken(finding) }));
}

function actionOf(
  call: ToolCall,
  outcome: CallResult,
  intent: Intent | undefined,
  hook: HookContext,
): Action {
  const { payload, origin, judging } = hook;
  const actions: Action[] = [];
  const interpreter = new Interpreter((step) => step.type === "action" && actions.push(step), judging);
  const { thread, cwd } = payload;
  interpreter.push({ type: "session", cwd: origin.root });
  interpreter.push({ type: "call", id: "", turn: 0, tool: call.tool, input: call.input, cwd, thread });
  interpreter.push({ type: "result", id: "", ...outcome, ...shortened(outcome.output) });
  const [action] = actions;
  if (action === undefined) throw new Error("the call has no result");
  const existed = (effect: Effect): Effect =>
    effect.kind === "overwrite" && intent?.replaces.includes(resolve(origin.root, effect.path))
      ? { ...effect, existed: true }
      : effect;
  const parts = action.parts?.map((part) => ({ ...part, effects: part.effects.map(existed) }));
  return { ...action, effects: action.effects.map(existed), parts };
}

function shortened(output: string): Partial<CallResult> {
  if (output.length <= MAX_OUTPUT_CHARS) return {};
  const half = MAX_OUTPUT_CHARS / 2;
  return { output: `${output.slice(0, half)}\n${output.slice(-half)}`, truncated: true };
}

/** If earlier steps hold any of these, the agent may have had grounds that the recent ones don't show. */
function namesIn(effect: Effect): string[] {
  const paths = "path" in effect ? [effect.path] : effect.kind === "search" ? effect.paths : [];
  // An import names a file without its extension.
  return paths.map((path) => (effect.failure ? baseName(path).replace(/(?<=.)\.\w+$/, "") : baseName(path)));
}
