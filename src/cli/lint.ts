import type { Command } from "commander";
import { builtInCurricula } from "../curriculum/load.js";
import { renderLint } from "../report/lint.js";
import { lintTask, type TaskLint } from "../training/lint/lint-task.js";
import { isError } from "../training/lint/problem.js";
import { loadTarget } from "../training/lint/targets.js";
import { SCHEMA } from "../training/result.js";
import { EXIT } from "./exit.js";
import { watchInterrupts } from "./interrupt.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";
import { warnBeforeStart } from "./start-warnings.js";

export function define(command: Command): void {
  command
    .argument(
      "[curriculum...]",
      "built-in names, curriculum folders or task folders (default: the built-in ones that fetch nothing)",
    )
    .option("--strict", "fail on warnings too")
    .option("--json", "print the problems as JSON")
    .action(async (names: string[], { strict, json }: { strict?: boolean; json?: boolean }) => {
      const targets = (names.length > 0 ? names : builtInCurricula())
        .map((name) => loadTarget(name))
        .filter(({ tasks }) => names.length > 0 || tasks.every(({ base }) => base === undefined));
      await warnBeforeStart({
        curricula: targets.map(({ name, tasks }) => ({ name, stages: [{ tasks }] })),
      });
      const interrupt = watchInterrupts();
      const results: (TaskLint & { curriculum: string })[] = [];
      for (const { name, tasks } of targets) {
        for (const task of tasks) {
          results.push({ curriculum: name, ...(await lintTask(task, { signal: interrupt.signal })) });
          process.exitCode = interrupt.exitCode;
          if (interrupt.signal.aborted) return;
        }
      }
      if (json) printJson({ schema: SCHEMA, tasks: results });
      else printLines(renderLint(results, stdoutTerminal()));
      const failed = results.some(({ problems }) => problems.some((problem) => strict || isError(problem)));
      if (failed) process.exitCode = EXIT.checkFailed;
    });
}
