import { excerpt } from "../text/excerpt.js";
import { printNote } from "./output.js";

interface TaskGroup {
  name: string;
  stages: readonly { tasks: readonly { needsDisk: boolean }[] }[];
}

interface Work {
  curricula: readonly TaskGroup[];
  agents?: readonly { needsDisk?: boolean; notices?: readonly string[] }[];
}

export async function warnBeforeStart({ curricula, agents = [] }: Work): Promise<void> {
  for (const notice of new Set(agents.flatMap(({ notices = [] }) => notices))) printNote(notice);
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
