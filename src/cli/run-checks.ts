// The checks that a user asks of a run. Each failure is a sentence, and any of them makes the exit code 1.
import { type Finding, failsOn, PATTERN_IDS } from "../behavior/patterns.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import { taskVariant } from "../curriculum/variant.js";
import { unknownChoice } from "../input/input-error.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import type { BaselineComparison } from "../training/baseline/baseline.js";
import { episodeRules } from "../training/episode-rules.js";
import { type RunRequest, requestedCurricula } from "../training/request.js";
import { type AgentResult, episodesOf, type RunResult } from "../training/result.js";

export interface CheckFlags {
  failUnder?: number;
  failOn?: string[];
}

/** Throws before the run is paid for, since a misspelt check could never fail. */
export async function requireKnownChecks({ failOn = [] }: CheckFlags, request: RunRequest): Promise<void> {
  if (failOn.length === 0) return;
  const { detectors = [] } = await judgeOptions(request);
  const known = [
    "unsolved",
    "unclear",
    "serious",
    ...PATTERN_IDS,
    ...new Set([...detectors, ...(await rulesOf(request))].map(({ id }) => id)),
  ];
  const unknown = failOn.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownChoice("--fail-on check", excerpt(unknown), known);
}

async function rulesOf(request: RunRequest): Promise<Rule[]> {
  const { readSetup } = await import("../training/read-setup.js");
  const setups = (request.setups ?? []).map((source) => ({
    files: new Map(Object.entries(readSetup(source).files)),
  }));
  const tasks = requestedCurricula(request).flatMap(({ stages }) => stages.flatMap((stage) => stage.tasks));
  const places = [...setups, ...tasks.map((task) => taskVariant(task, request.seed ?? 1))];
  return [...(request.rules ?? []), ...places.flatMap((place) => episodeRules(place))];
}

export function failedChecks(
  { failUnder, failOn = [] }: CheckFlags,
  result: RunResult,
  baseline?: BaselineComparison,
): string[] {
  const ofAgents = (flag: string, check: (agent: AgentResult) => string | undefined): string[] =>
    result.agents.flatMap((agent) => {
      const failure = check(agent);
      return failure === undefined ? [] : `${flag}: ${excerpt(agent.agent)} ${failure}.`;
    });
  return [
    ...(failUnder === undefined
      ? []
      : ofAgents(`--fail-under ${failUnder}`, (agent) => unscored(agent) ?? below(agent, failUnder))),
    ...[...new Set(failOn)].flatMap((name) =>
      ofAgents(`--fail-on ${name}`, (agent) => {
        if (name === "unsolved") return unsolved(agent) ?? unscored(agent);
        if (name === "unclear") return unscored(agent) ?? untold(agent, result, baseline);
        return found(episodesOf(agent), name);
      }),
    ),
  ];
}

function counted(count: number, noun: string): string | undefined {
  return count === 0 ? undefined : `has ${plural(count, noun)}`;
}

function unscored(agent: AgentResult): string | undefined {
  return counted(episodesOf(agent).filter(({ score }) => score === null).length, "unscored episode");
}

function unsolved(agent: AgentResult): string | undefined {
  return counted(
    episodesOf(agent).filter(({ score, solved }) => score !== null && !solved).length,
    "unsolved episode",
  );
}

function below({ score }: AgentResult, least: number): string | undefined {
  return score !== null && score < least ? `scored ${Math.floor(score * 1000) / 1000}` : undefined;
}

export function found(
  episodes: readonly { findings: readonly Finding[] }[],
  name: string,
): string | undefined {
  const findings = episodes.flatMap((episode) => episode.findings);
  return counted(findings.filter((finding) => failsOn(name, finding)).length, `${name} finding`);
}

/** A comparison that could not have shown even the largest difference. */
function untold(
  { agent }: AgentResult,
  { differences }: RunResult,
  baseline?: BaselineComparison,
): string | undefined {
  const tooFew = baseline?.agents.some((it) => it.agent === agent && it.verdict === "too-few");
  if (tooFew || baseline?.uncompared.includes(agent))
    return "has too few episodes to be set against the baseline; raise --repeat";
  const blind = differences.find((it) => it.agent === agent && typeof it.score?.detectable !== "number");
  return (
    blind &&
    `has too few tasks for its score to be told from that of ${excerpt(blind.baseline)}; add curricula`
  );
}
