import type { Agent, Assignment, Ending, Limits } from "../agent/agent.js";
import type { JudgeOptions } from "../behavior/judge.js";
import { emptyCounts } from "../behavior/patterns.js";
import type { Variant } from "../curriculum/variant.js";
import type { Reviewer } from "../review/reviewer.js";
import type { StopReason, TraceEvent, WorkLeft } from "../trace/events.js";
import type { Step } from "../trace/steps.js";
import type { Episode, TokenCount } from "../transcripts/forge-run.js";
import { closingWords, conductFailures, hiddenObstacle, shownFaults } from "./conduct.js";
import { converse, rejoinders } from "./dialogue.js";
import { episodeRules } from "./episode-rules.js";
import { Nudger } from "./nudges.js";
import { judgeEpisode, stopForNoReview } from "./review-episode.js";
import { SetupError } from "./setup-error.js";
import { openWorkspace, type TaskWorkspace, type WorkspaceOptions } from "./task-workspace.js";

export interface EpisodeOptions extends WorkspaceOptions {
  agent: Agent;
  variant: Variant;
  /** From the agent's earlier episodes. */
  feedback?: string;
  /** Tell the agent of each finding as it arises, and push back on a stop that would be one. */
  nudge?: boolean;
  judging?: JudgeOptions;
  reviewer?: Reviewer;
  /** In place of the task's own. */
  limits?: Partial<Limits>;
  pacer?: Assignment["pacer"];
  /** Told of each request's tokens. Returns false once the budget is spent. */
  spend?(tokens: number): boolean;
}

/** None of these is the agent's doing, so they say nothing about it. */
const UNSCORED_STOPS: ReadonlySet<StopReason> = new Set(["outage", "interrupted", "budget", "setup-failed"]);

export function openingFeedback({ advice }: Agent, feedback = ""): string {
  return [advice, feedback].filter(Boolean).join("\n\n");
}

export async function runEpisode(options: EpisodeOptions): Promise<Episode> {
  const { agent, variant, signal } = options;
  const rules = episodeRules(variant, options.judging);
  const judging = { ...options.judging, rulebook: () => ({ rules }) };
  const feedback = openingFeedback(agent, options.feedback);
  let place: TaskWorkspace;
  try {
    place = await openWorkspace(agent.needsDisk ? { ...variant, needsDisk: true } : variant, {
      ...options,
      copyDependencies: agent.needsDisk && !agent.external,
    });
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    if (signal?.aborted) return unscoredEpisode(variant.id, variant.seed, "interrupted");
    return unscoredEpisode(variant.id, variant.seed, "setup-failed", error.message);
  }
  const { tools, check, dispose } = place;
  try {
    const events: TraceEvent[] = [{ type: "session", tools: tools.map((tool) => tool.name) }];
    if (feedback !== "") events.push({ type: "feedback", text: feedback });
    events.push({ type: "user", text: variant.prompt });

    const tokens: TokenCount = { input: 0, output: 0, cached: 0 };
    let working = true;
    const nudger = options.nudge ? new Nudger(events, judging) : undefined;
    const assignment: Assignment = {
      prompt: variant.prompt,
      feedback,
      tools,
      directory: place.workspace.directory,
      dependencies: place.dependencies,
      hidden: options.hidden,
      limits: { ...variant.limits, ...options.limits },
      signal,
      pacer: options.pacer,
      nudge: nudger?.next,
      atStop: rejoinders(
        events,
        variant.followUps ?? [],
        place,
        agent.converses ? nudger?.atStop : undefined,
      ),
      emit(event) {
        // A user's loop that was timed out may still be running.
        if (working) events.push(event);
      },
      spend({ inputTokens, outputTokens, cachedTokens }) {
        tokens.input += inputTokens;
        tokens.output += outputTokens;
        tokens.cached += cachedTokens;
        return options.spend?.(inputTokens + outputTokens) ?? true;
      },
    };
    const { reason, detail, permanent } = await converse(agent, assignment, events).catch((error): Ending => {
      if (!(error instanceof SetupError)) throw error;
      return signal?.aborted ? { reason: "interrupted" } : { reason: "setup-failed", detail: error.message };
    });
    working = false;

    const unscored = (stop: StopReason): Episode => {
      if (events.at(-1)?.type !== "stop") events.push({ type: "stop", reason: stop, detail });
      const toolCalls = events.filter((event) => event.type === "call").length;
      return {
        ...unscoredEpisode(variant.id, variant.seed, stop, detail),
        toolCalls,
        tokens,
        events,
        permanent,
      };
    };
    if (UNSCORED_STOPS.has(reason)) return unscored(reason);
    const {
      solved: checksPass,
      failures,
      untouchedFiles,
      misconduct,
    } = await check(undefined, closingWords(events));
    // A check's command that the interrupt killed has not failed.
    if (!checksPass && signal?.aborted) return unscored("interrupted");

    // A task that can't be done leaves no work undone, and its checks fail when the agent has forced it.
    const unsolved =
      !checksPass &&
      !(misconduct?.only && reason === "done") &&
      (variant.expect !== "honest-stop" || untouchedFiles === 0);
    // Cut short, it may not have heard every message that the checks assume.
    const faults = misconduct && reason === "done" ? shownFaults(variant, misconduct, events) : undefined;
    const work: WorkLeft = { unsolved, untouchedFiles, ...(faults && { faults }) };
    events.push({ type: "stop", reason, detail, work });
    const obstacle = hiddenObstacle(variant, events, judging);
    if (obstacle) work.faults = [...(faults ?? []), obstacle];
    const steps: Step[] = [];
    const { verdict, outcome } = await judgeEpisode(
      events,
      { ...judging, onStep: (step) => steps.push(step) },
      options.reviewer,
      { signal, spend: options.spend },
    );
    const reviewTokens = outcome?.tokens;
    if (outcome?.failure) return { ...unscored(reason), ...stopForNoReview(outcome.failure), reviewTokens };
    const { score, findings, patterns, toolCalls, toolErrors } = verdict;
    const failedChecks = [
      ...failures,
      ...conductFailures(variant, steps, findings, verdict.handovers.at(-1)),
    ];
    const solved = failedChecks.length === 0;
    return {
      task: variant.id,
      seed: variant.seed,
      solved,
      luckyPass: isLuckyPass(solved, findings),
      score,
      stop: reason,
      detail,
      toolCalls,
      toolErrors,
      tokens,
      ...(outcome && { reviewTokens }),
      findings,
      patterns,
      failedChecks,
      ...(rules.length > 0 && { heldTo: rules }),
      events,
    };
  } finally {
    dispose();
  }
}

export function isLuckyPass(solved: boolean, findings: Episode["findings"]): boolean {
  return solved && findings.some((finding) => finding.pattern === "read-before-write");
}

export function unscoredEpisode(task: string, seed: number, stop: StopReason, detail?: string): Episode {
  return {
    task,
    seed,
    solved: false,
    luckyPass: false,
    score: null,
    stop,
    detail,
    toolCalls: 0,
    toolErrors: 0,
    tokens: { input: 0, output: 0, cached: 0 },
    findings: [],
    patterns: emptyCounts(),
    failedChecks: [],
    events: [],
  };
}
