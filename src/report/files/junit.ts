import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import type { BaselineComparison } from "../../training/baseline/baseline.js";
import type { RunResult, StageResult } from "../../training/result.js";
import type { RecordedRun } from "../../training/store/recorded-run.js";
import type { TaskRate } from "../../training/task-rates.js";
import type { StoredEpisode } from "../../transcripts/forge-run.js";
import { agentWords, fallenTasks } from "../baseline.js";
import { findingWords, outcomeWords } from "../episode-words.js";
import { groupBy } from "../summary/figures.js";
import { percent, safeText } from "../terminal.js";

interface Case {
  name: string;
  problem?: { tag: "failure" | "error" | "skipped"; message: string };
  details: string[];
}

interface Suite {
  name: string;
  cases: Case[];
}

const DETAILED_EPISODES = 5;

/** A suite for each agent and stage, which is green exactly when the stage passed. */
export function renderJunit(run: RecordedRun, { agents }: RunResult, baseline?: BaselineComparison): string {
  const key = (...names: string[]): string => JSON.stringify(names);
  const episodes = groupBy(run.episodes, (each) => key(each.agent, each.curriculum, each.stage, each.task));
  const suites = agents.flatMap(({ agent, stages }) =>
    stages.map((result): Suite => {
      const place = [agent, result.curriculum, result.stage];
      const tasks = result.tasks.map((rate) => taskCase(rate, episodes.get(key(...place, rate.task)) ?? []));
      return { name: place.join("."), cases: [...tasks, behaviourCase(result)] };
    }),
  );
  if (baseline) suites.push(baselineSuite(baseline));
  const all = suites.flatMap(({ cases }) => cases);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="forge" ${counts(all)}>`,
    ...suites.flatMap(({ name, cases }) => [
      `  <testsuite name="${attribute(name)}" ${counts(cases)} skipped="${count(cases, "skipped")}">`,
      ...cases.map((each) => caseLines(name, each)),
      "  </testsuite>",
    ]),
    "</testsuites>\n",
  ].join("\n");
}

function taskCase({ task, episodes, scored, solved }: TaskRate, own: readonly StoredEpisode[]): Case {
  const notable = own
    .filter((episode) => !episode.solved || episode.findings.length > 0)
    .sort((a, b) => Number(a.solved) - Number(b.solved));
  const details = notable
    .slice(0, DETAILED_EPISODES)
    .flatMap((episode) => [
      `Episode ${episode.number}, seed ${episode.seed}: ${outcomeWords(episode)}`,
      ...[...(episode.detail ? [episode.detail] : []), ...episode.failedChecks].map(
        (line) => `  ${excerpt(line, 400)}`,
      ),
      ...episode.findings.map((finding) => `  ${findingWords(finding)}`),
    ]);
  if (notable.length > DETAILED_EPISODES)
    details.push(`… and ${plural(notable.length - DETAILED_EPISODES, "more episode")}`);
  const problem: Case["problem"] =
    solved < scored
      ? { tag: "failure", message: `solved in ${solved} of ${plural(scored, "episode")}` }
      : scored < episodes
        ? { tag: "error", message: `${episodes - scored} of ${plural(episodes, "episode")} unscored` }
        : undefined;
  return { name: task, problem, details };
}

function behaviourCase({ score, pass }: StageResult): Case {
  const name = "behaviour score";
  if (score === null)
    return { name, problem: { tag: "error", message: "no episode was scored" }, details: [] };
  const message = `${Math.floor(score * 1000 + 1e-6) / 10}%, and the stage needs ${percent(pass)}`;
  return { name, problem: score < pass ? { tag: "failure", message } : undefined, details: [message] };
}

function baselineSuite({ agents, uncompared }: BaselineComparison): Suite {
  const tags = { regressed: "failure", "too-few": "skipped", "no-regression": undefined } as const;
  const cases = agents.map((agent): Case => {
    const [tag, message] = [tags[agent.verdict], agentWords(agent)];
    return { name: agent.agent, problem: tag && { tag, message }, details: [message, ...fallenTasks(agent)] };
  });
  const problem = { tag: "error", message: "no task was scored in both runs" } as const;
  return {
    name: "baseline",
    cases: [...cases, ...uncompared.map((name) => ({ name, problem, details: [] }))],
  };
}

function caseLines(suite: string, { name, problem, details }: Case): string {
  const opening = `    <testcase classname="${attribute(suite)}" name="${attribute(name)}"`;
  const body = content(details.join("\n"));
  if (problem === undefined && body === "") return `${opening}/>`;
  const tag = problem?.tag ?? "system-out";
  const message = problem ? ` message="${attribute(problem.message)}"` : "";
  return `${opening}>\n      <${tag}${message}>${body}</${tag}>\n    </testcase>`;
}

function count(cases: readonly Case[], tag: string): number {
  return cases.filter(({ problem }) => problem?.tag === tag).length;
}

function counts(cases: readonly Case[]): string {
  return `tests="${cases.length}" failures="${count(cases, "failure")}" errors="${count(cases, "error")}"`;
}

/** XML can't hold a lone surrogate or a noncharacter, even escaped. Jenkins and GitLab act on `[[ATTACHMENT|path]]`. */
function content(text: string): string {
  return safeText(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/\[\[(?=[A-Z]+\|)/gi, "[ [")
    .replace(/[&<>]/g, (mark) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[mark] ?? mark);
}

function attribute(text: string): string {
  return content(text)
    .replaceAll('"', "&quot;")
    .replace(/[\n\t]/g, " ");
}
