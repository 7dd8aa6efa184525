import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import type { AgentComparison, BaselineComparison } from "../training/baseline/baseline.js";
import { type Change, MEASURES, type TestedChange } from "../training/baseline/regression.js";
import { points } from "./numbers.js";
import { heading, percent, type Terminal, wrap } from "./terminal.js";

export const NAMED_TASKS = 5;

export const VERDICT_WORDS: Readonly<Record<AgentComparison["verdict"], string>> = {
  regressed: "regressed",
  "no-regression": "no regression beyond noise",
  "too-few": "too few episodes to tell",
};

export function renderBaseline(comparison: BaselineComparison, terminal: Terminal): string[] {
  const { colors, width } = terminal;
  const paints = { regressed: colors.red, "no-regression": colors.green, "too-few": colors.yellow };
  return [
    heading("Against the Baseline", terminal),
    ...comparison.agents.flatMap((agent) => [
      ...wrap(agentWords(agent), width, "", "  ").map((line) => paints[agent.verdict](line)),
      ...fallenTasks(agent).flatMap((line) => wrap(line, width, "  · ")),
    ]),
    ...baselineNotes(comparison).flatMap((note) => wrap(note, width).map((line) => colors.dim(line))),
  ];
}

export function agentWords(agent: AgentComparison): string {
  const changes = MEASURES.map((name) => `${name} ${changeWords(agent[name])} (${testWords(agent[name])})`);
  return `${nameWords(agent)}: ${VERDICT_WORDS[agent.verdict]}. On ${plural(agent.tasks, "task")}, ${changes.join(", ")}.`;
}

export function nameWords({ agent, baseline }: AgentComparison): string {
  return excerpt(agent) + (agent === baseline ? "" : ` against ${excerpt(baseline)}`);
}

export function changeWords({ before, now }: Change): string {
  return `${percent(before)} → ${percent(now)}`;
}

export function testWords({ before, now, p }: TestedChange): string {
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toPrecision(2)}`;
  if (now === before) return "no change";
  return now < before ? `${points(now - before)}, ${chance}` : points(now - before);
}

/** Only for a regression: among noise, the tasks that fell furthest would be a false lead. */
export function fallenTasks({ verdict, fell }: AgentComparison): string[] {
  if (verdict !== "regressed") return [];
  return [
    ...fell.slice(0, NAMED_TASKS).map((task) => `${excerpt(task.task)}: ${fallWords(task)}`),
    ...(fell.length > NAMED_TASKS ? [`and ${plural(fell.length - NAMED_TASKS, "more task")}`] : []),
  ];
}

export function fallWords({ score, solved }: AgentComparison["fell"][number]): string {
  return `score ${changeWords(score)}, solved ${changeWords(solved)}`;
}

export function baselineNotes(comparison: BaselineComparison): string[] {
  const { agents, level, newAgents, uncompared, newTasks, differentSettings } = comparison;
  const listed = (title: string, names: readonly string[]): string[] =>
    names.length === 0 ? [] : [`${title}: ${excerpt(names.join(", "), 300)}.`];
  return [
    `A fall is beyond noise at p ≤ ${Number(level.toPrecision(3))}.`,
    ...(agents.some(({ verdict }) => verdict === "too-few")
      ? ["With so few episodes no fall could be. Raise --repeat in both runs."]
      : []),
    ...listed("Not compared, with no task scored in both runs", uncompared),
    ...listed("Not in the baseline", newAgents),
    ...listed(`Left out, as new or changed (${newTasks.length})`, newTasks),
    ...listed("The runs differ in their settings for", differentSettings),
  ];
}
