import { episodeReviewWords } from "../report/summary/audit-review.js";
import type { Reviewer } from "../review/reviewer.js";
import { excerpt } from "../text/excerpt.js";
import { printNote } from "./output.js";

interface TaskGroup {
  name: string;
  stages: readonly { tasks: readonly { needsDisk: boolean }[] }[];
}

interface Work {
  curricula: readonly TaskGroup[];
  agents?: readonly { needsDisk?: boolean; notices?: readonly string[] }[];
  reviewer?: Reviewer;
}

export async function warnBeforeStart({ curricula, agents = [], reviewer }: Work): Promise<void> {
  const { asker } = reviewer ?? {};
  if (asker) printNote(episodeReviewWords({ reviewer: asker.name, destination: asker.destination }));
  const notices = [...agents, asker].flatMap((agent) => agent?.notices ?? []);
  for (const notice of new Set(notices)) printNote(notice);
  const commanding = curricula.filter(
    ({ stages }) =>
      agents.some((agent) => agent.needsDisk) ||
      stages.some(({ tasks }) => tasks.some((task) => task.needsDisk)),
  );
  if (commanding.length === 0) return;
  const { howToGetSandbox, sandboxAvailable } = await import("../workspace/sandbox.js");
  if (sandboxAvailable()) return;
  printNote(
    `Warning: no sandbox is available, so the commands of ${commanding.map(({ name }) => excerpt(name)).join(", ")} ` +
      `(setup, checks, and the agent's Bash calls) will run unsandboxed, with your rights. ${howToGetSandbox()}`,
  );
}
