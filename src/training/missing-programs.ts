import type { CommandResult } from "../workspace/shell-command.js";

/** How shells, `env` and version managers say that a program isn't installed. A path is the project's own file. */
const NO_PROGRAM =
  /(?:^|: )['‘]?([\w.+-]+)['’]?: (?:command )?not found$|\benv: ['‘]?([\w.+-]+)['’]?: No such file/m;
const NO_MODULE = /No module named '?([\w.]+)|Cannot find (?:module|package) ['"]([^'"./][^'"]*)/;
const NOT_FOUND_CODE = 127;

/**
 * What a failed check shows to be missing from this machine. Before a task is solved, a missing module may be the
 * very fault to fix, so then only the test runner counts.
 */
export function missingFrom({ exitCode, output }: CommandResult, isSolved: boolean): string | undefined {
  if (exitCode === 0) return undefined;
  const nameIn = (pattern: RegExp) => pattern.exec(output)?.slice(1).find(Boolean);
  const module = nameIn(NO_MODULE);
  if (module !== undefined && (isSolved || module === "pytest")) return `the module ${module}`;
  const program = nameIn(NO_PROGRAM);
  // A test may print such words itself, but a shell puts its own name or a line's number before them.
  const isFromShell = exitCode === NOT_FOUND_CODE || /^\S*sh: .*not found$/m.test(output);
  if (program !== undefined && isFromShell) return `the program ${program}`;
  return exitCode === NOT_FOUND_CODE && isSolved ? "a program" : undefined;
}
