import { Judge } from "../behavior/judge.js";
import type { Finding } from "../behavior/patterns.js";
import type { Step } from "../trace/steps.js";
import type { HookContext } from "./hook-context.js";
import { EARLIER_PROMPTS } from "./rules.js";
import type { Recent } from "./state/session.js";

/** What a call is judged on, before and after it runs. A window keeps a hook's cost flat. */
export const WINDOW = { bytes: 128 * 1024, actions: 10 };

/** A judge that has followed a session's recent steps. With `gap`, none of its findings rests on what is absent. */
function judgeAfter(
  recent: Recent,
  gap: boolean,
  hook: HookContext,
  onFinding?: (finding: Finding) => void,
): Judge {
  const { payload, session, origin } = hook;
  const { thread } = payload;
  const judge = new Judge({ ...hook.judging, outside: true, gated: true, onFinding });
  judge.take({ type: "session", cwd: origin.root });
  // No hook is shown what a sub-agent was told.
  if (gap || recent.damaged || !origin.whole || thread !== undefined)
    judge.take({ type: "gap", reason: "missing", thread });
  const earlier = recent.start === 0 ? [] : session.prompts().filter(({ at }) => at < recent.start);
  for (const { text, question, via } of earlier.slice(-EARLIER_PROMPTS)) {
    judge.take({ type: "user", text, question, via });
    judge.take({ type: "stop", reason: "interrupted" });
  }

  const answered = new Set(recent.entries.flatMap((entry) => (entry.type === "action" ? entry.key : [])));
  let call = 0;
  for (const entry of recent.entries) {
    if (entry.type !== "intent") judge.take(numbered(entry, ++call));
    else if (entry.mayCheck && !answered.has(entry.key) && payload.moment.phase === "stop")
      judge.take(numbered(UNREPORTED, ++call));
  }
  return judge;
}

export function judgeOfRecent(hook: HookContext): Judge {
  let recent: Recent = { entries: [], start: 0, damaged: true };
  hook.record(() => {
    recent = hook.session.recent(WINDOW.bytes, WINDOW.actions);
  });
  return judgeAfter(recent, false, hook);
}

/** The findings that `latest` raises after those steps. */
export function findingsOf(
  latest: readonly Step[],
  recent: Recent,
  gap: boolean,
  hook: HookContext,
): Finding[] {
  const findings: Finding[] = [];
  const judge = judgeAfter(recent, gap, hook, (finding) => findings.push(finding));
  findings.length = 0;
  for (const step of latest) judge.take(numbered(step, recent.entries.length + 1));
  const off = hook.settings.user?.guard?.off ?? [];
  const counted = findings.filter(
    ({ advisory, minor, pattern }) => !advisory && !minor && !off.includes(pattern),
  );
  return counted.sort((a, b) => Number(a.duplicate ?? false) - Number(b.duplicate ?? false));
}

/** Hooks don't tell which calls shared a response, so each is taken to have seen those before it. */
function numbered(step: Step, call: number): Step {
  return step.type === "action" ? { ...step, call, turn: call } : step;
}

/** A call that the user refused, or that still runs. */
const UNREPORTED: Step = {
  type: "action",
  call: 0,
  turn: 0,
  effects: [{ kind: "opaque", reason: "no result" }],
  status: "unknown",
  input: undefined,
  output: "",
  truncated: false,
};

/** An agent doesn't know its calls by number. */
export function spoken({ message, advice }: Finding): string {
  return `${message.replace(/ at call \d+/g, "").replace(/\bcall \d+/g, "an earlier call")} ${advice}`;
}
