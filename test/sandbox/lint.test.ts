import { expect, test } from "vitest";
import { builtInCurricula } from "../../src/curriculum/load.js";
import { lintTask } from "../../src/training/lint/lint-task.js";
import { loadTarget } from "../../src/training/lint/targets.js";

const tasks = builtInCurricula().flatMap((name) => loadTarget(name).tasks);

// Those on real projects are in conduct.test.ts.
test.for(tasks.filter((task) => task.needsDisk && !task.base))(
  "$id has no lint error",
  { timeout: 600_000 },
  async (task) => {
    const { problems } = await lintTask(task, { quick: true });
    expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
  },
);
