import { nodeRunners } from "./node.js";
import { cargoRunners, goRunners, gradleRunners, makeRunners, mavenRunners } from "./others.js";
import { pythonRunners } from "./python.js";
import type { Project, TestRunner } from "./runner.js";

/** Each gives its language's runners, the likeliest first. */
const LANGUAGES = [nodeRunners, pythonRunners, cargoRunners, goRunners, mavenRunners, gradleRunners];

/** One runner for each language that has tests. Nothing is run to find them. */
export function testRunners(project: Project): TestRunner[] {
  const found = LANGUAGES.flatMap((runners) => {
    const [likeliest] = runners(project);
    return likeliest ?? [];
  });
  const [make] = makeRunners(project);
  if (make === undefined || found.some(({ guessed }) => !guessed)) return found;
  // The project's own word beats a guess from the names of files, but make takes no filter.
  return [{ ...make, filtered: found[0]?.filtered }];
}

/** Every runner that may work, for a caller that can try them. */
export function allTestRunners(project: Project): TestRunner[] {
  return [...LANGUAGES, makeRunners].flatMap((runners) => [...runners(project)]);
}
