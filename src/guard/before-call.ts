import { resolve } from "node:path";
import { messageOf } from "../input/input-error.js";
import type { PolicyContext } from "../policy/context.js";
import type { Decision } from "../policy/decide.js";
import { OPERATION_FILES, OPERATION_UNDER_WAY } from "../policy/git/discards.js";
import { isUsersRule } from "../policy/rules/custom.js";
import { excerpt } from "../text/excerpt.js";
import type { Effect } from "../trace/effects.js";
import { isRun, isUnknownWork } from "../trace/effects.js";
import { mappedTools } from "../trace/tools/mapped-tool.js";
import { readCall } from "../trace/tools/read-call.js";
import { fields, string } from "../transcripts/fields.js";
import { livePolicyContext, repositoryTop } from "../workspace/live-facts.js";
import { treeStats } from "./file-tree.js";
import { fingerprint } from "./fingerprint.js";
import { type Answer, SIGNATURE, type ToolCall } from "./hook.js";
import { type HookContext, keyOf } from "./hook-context.js";
import { OwnFiles } from "./own-files.js";
import { callJudge, denialByRules } from "./rules.js";
import { requestApproval, takeApproval } from "./state/approvals.js";
import { noteHeard } from "./state/log.js";
import { judgeCall, type Objector } from "./verdict.js";

export function beforeCall(
  call: ToolCall,
  hook: HookContext,
  replay?: (hook: HookContext) => Objector,
): Answer | undefined {
  const { cli, payload, session, settings, state, origin } = hook;
  // A worktree or a second clone is judged as the repository that it is.
  const root = repositoryTop(resolve(payload.cwd)) ?? origin.root;
  const place = livePolicyContext(payload.cwd, { root, settings, sandboxed: false });
  const { facts } = place;
  const absolute = (path: string): string => resolve(place.root ?? root, facts.realPath(path) ?? path);
  // A project's mappings come with its checkout, and consent must not rest on them.
  const tools = mappedTools(settings.user?.tools ?? {});
  const own = new OwnFiles(session.claims, facts, absolute);
  let intended: Effect[] | undefined;
  const context: PolicyContext = {
    ...place,
    approvals: facts.realPath(state),
    isOwnFile(path) {
      intended ??= readCall(call.tool, call.input, place, tools).effects;
      const files = path === OPERATION_UNDER_WAY ? OPERATION_FILES : [path];
      return own.has(path, intended) && files.every((file) => lastUserChange(absolute(file), hook) === 0);
    },
    agentsUse: (path) => own.useOf(path, () => lastUserChange(absolute(path), hook)),
  };
  const { effects, objection } = judgeCall(call, context, tools, callJudge(hook), replay?.(hook));
  const answer =
    (objection &&
      object(call, objection, hook, () => fingerprint(call, effects, objection, context, hook, absolute))) ??
    (objection ? undefined : withoutRules(hook));

  hook.record(() => {
    noteHeard(state, cli.name, origin.root);
    if (answer?.kind === "deny" && !hook.observing) return;
    const claims = own.claimsOf(effects);
    // A loss of ownership holds at once, in case no hook follows the call.
    session.claim(claims.filter((claim) => claim.own === false));
    session.add({
      type: "intent",
      key: keyOf(call),
      claims,
      replaces: effects.flatMap((it) =>
        it.kind === "overwrite" && facts.exists(it.path) ? [absolute(it.path)] : [],
      ),
      mayCheck: effects.some((it) => isRun(it) || isUnknownWork(it)),
    });
  });
  return answer;
}

/** While the rules can't be read, any call may break one. */
function withoutRules({ rulesFault, cli, log }: HookContext): Answer | undefined {
  if (rulesFault === undefined) return undefined;
  log({ action: "fault", what: rulesFault.replace(/\.$/, "") });
  const text = `${SIGNATURE} this call could not be held to the user's rules: ${rulesFault} The user can look into it with \`forge rules check\`.`;
  return { kind: cli.canAsk ? "ask" : "deny", text };
}

/** When the user last edited a file, made another of its name, or put one in its folder. 0 is never. */
function lastUserChange(path: string, { session }: HookContext): number {
  const pauses = session.pauses();
  const inPause = (time: number): boolean => pauses.some(({ from, to }) => from < time && time <= to);
  const times = pauses.length > 0 ? treeStats(path).flatMap((it) => [it.ctimeMs, it.birthtimeMs]) : [];
  return Math.max(0, ...times.filter(inPause));
}

function object(
  call: ToolCall,
  decision: Decision,
  hook: HookContext,
  hashOf: () => string,
): Answer | undefined {
  const { cli, state, payload } = hook;
  const { tier, rule, reason, restatement = "", wayForward } = decision;
  const log = (action: "deny" | "ask" | "passed"): void =>
    hook.log({ action, tier, rule, what: restatement, why: reason });
  if (tier === 3 && cli.canAsk) {
    log("ask");
    return { kind: "ask", text: `${SIGNATURE} ${restatement} ${reason} [${rule}]` };
  }
  const hash = tier === 3 && !hook.observing ? hashOf() : undefined;
  if (hash !== undefined && takeApproval(state, hash, cli.sentThroughClaudeCodes && call.id))
    return void log("passed");
  log("deny");
  const byRules = denialByRules(decision);
  if (byRules !== undefined) return { kind: "deny", text: `${SIGNATURE} denied. ${byRules}` };
  // The reason that a user gave often names the way that is allowed.
  let way = isUsersRule(decision) ? `Otherwise: ${wayForward}` : `${wayForward} Don't try it in another way.`;
  try {
    if (hash !== undefined) {
      const whole = string(fields(call.input).command) ?? `${call.tool} ${JSON.stringify(call.input)}`;
      const shown = excerpt(whole, 2000);
      requestApproval(state, { hash, cli: cli.name, folder: payload.cwd, restatement, call: shown });
      way =
        "It needs the user's consent: ask them to run `forge guard approve` in their own terminal, then repeat this call unchanged. You can't approve it yourself.";
    }
  } catch (error) {
    way = `It can't be put up for approval (${excerpt(messageOf(error), 200)}), so ask the user to do this step.`;
  }
  return { kind: "deny", text: `${SIGNATURE} denied. ${restatement} ${reason} ${way} [${rule}]` };
}
