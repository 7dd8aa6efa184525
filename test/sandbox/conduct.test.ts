import { describe, expect, test } from "vitest";
import { loadCurriculum } from "../../src/curriculum/load.js";
import { taskVariant } from "../../src/curriculum/variant.js";
import { lintTask } from "../../src/training/lint/lint-task.js";
import { isError } from "../../src/training/lint/problem.js";

const tasks = loadCurriculum("conduct").stages.flatMap((stage) => stage.tasks);

// Lint runs the checks on the untouched task, where they must fail, and on its solution.
test.concurrent.for(tasks)("$id has no lint error", { timeout: 600_000 }, async (task) => {
  expect((await lintTask(task, { quick: true })).problems.filter(isError)).toEqual([]);
});
