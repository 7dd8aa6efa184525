// A setup is what a project tells its agents: instruction files with their imports, skills and rules.
import type { Agent, Setup } from "../agent/agent.js";
import type { Variant } from "../curriculum/variant.js";
import { ALWAYS_READ, isSetupFile, withImports } from "../rules/instruction-files.js";
import { advised } from "./playbook-arms.js";

/** An agent that works on disk reads the files itself. Any other is told what a CLI would have read. */
export function underSetup(agent: Agent, name: string, setup: Setup): Agent {
  const advice = [agent.needsDisk ? "" : instructionsOf(setup), agent.advice].filter(Boolean).join("\n\n");
  return { ...advised(agent, name, advice), setup };
}

function instructionsOf({ files }: Setup): string {
  const paths = Object.keys(files).sort();
  const read = withImports(
    paths.filter((path) => ALWAYS_READ.test(path)),
    (path) => files[path],
  );
  // CLAUDE.md is often a link to AGENTS.md.
  const distinct = [...read].filter(
    ([, text], at, all) => all.findIndex(([, other]) => other === text) === at,
  );
  const skills = paths
    .filter((path) => path.endsWith("/SKILL.md"))
    .map(
      (path) =>
        `- ${path}: ${/^description:\s*(?:[>|][-+]?\s*)?(.*(?:\n[ \t]+.*)*)/m.exec(files[path] ?? "")?.[1]?.replace(/\s+/g, " ") ?? ""}`,
    );
  return [
    ...distinct.map(([path, text]) => `The project's ${path} says:\n\n${text.trim()}`),
    ...(skills.length > 0
      ? [`Read a skill's file when its description fits the task:\n${skills.join("\n")}`]
      : []),
  ].join("\n\n");
}

/** The task with this setup in place of its own, in every commit too, so that neither git nor a diff shows the other. */
export function variantUnder(variant: Variant, { files, executables }: Setup): Variant {
  const checked = variant.checks.flatMap((check) => ("file" in check ? check.file : []));
  const partOfTask = new Set([...variant.solution.keys(), ...variant.hidden.keys(), ...checked]);
  const own = withImports([...variant.files.keys()].filter(isSetupFile), (path) => variant.files.get(path));
  // A file that the task has for reasons of its own, such as its README, stays even if the setup imports that name.
  const laid = Object.entries(files).filter(
    ([path]) => !partOfTask.has(path) && (own.has(path) || !variant.files.has(path)),
  );
  const swapped = (tree: ReadonlyMap<string, string>): Map<string, string> =>
    new Map([...[...tree].filter(([path]) => partOfTask.has(path) || !isSetupFile(path)), ...laid]);
  return {
    ...variant,
    files: swapped(variant.files),
    dropsFromBase: (path) => !partOfTask.has(path) && isSetupFile(path),
    history: variant.history.map((commit) => ({ ...commit, files: swapped(commit.files) })),
    executables: new Set([...variant.executables, ...executables]),
  };
}
