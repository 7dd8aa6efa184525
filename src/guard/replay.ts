import { Judge } from "../behavior/judge.js";
import type { Finding } from "../behavior/patterns.js";
import type { Step } from "../trace/steps.js";
import type { HookContext } from "./hook-context.js";
import type { Recent } from "./state/session.js";

const EARLIER_PROMPTS = 10;

/** The findings that `latest` raises after a session's recent steps. With `gap`, none rests on what is absent. */
export function findingsOf(
  latest: readonly Step[],
  recent: Recent,
  gap: boolean,
  hook: HookContext,
): Finding[] {
  const { payload, session, origin } = hook;
  const { thread } = payload;
  const findings: Finding[] = [];
  const judge = new Judge({ outside: true, onFinding: (finding) => findings.push(finding) });
  judge.take({ type: "session", cwd: origin.root });
  // No hook is shown what a sub-agent was told.
  if (gap || recent.damaged || !origin.whole || thread !== undefined)
    judge.take({ type: "gap", reason: "missing", thread });
  const earlier = recent.start === 0 ? [] : session.prompts().filter(({ at }) => at < recent.start);
  for (const { text } of earlier.slice(-EARLIER_PROMPTS)) judge.take({ type: "user", text });

  const answered = new Set(recent.entries.flatMap((entry) => (entry.type === "action" ? entry.key : [])));
  let call = 0;
  const take = (step: Step): void => {
    // Hooks don't tell which calls shared a response, so each is taken to have seen those before it.
    judge.take(step.type === "action" ? { ...step, call: ++call, turn: call } : step);
  };
  for (const entry of recent.entries) {
    if (entry.type !== "intent") take(entry);
    else if (entry.mayCheck && !answered.has(entry.key) && payload.moment.phase === "stop") take(UNREPORTED);
  }
  findings.length = 0;
  for (const step of latest) take(step);
  return findings.filter(({ advisory, minor }) => !advisory && !minor);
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
