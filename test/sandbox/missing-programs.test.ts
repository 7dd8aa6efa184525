import { join } from "node:path";
import { expect, test } from "vitest";
import { loadTask } from "../../src/curriculum/load-task.js";
import { taskVariant } from "../../src/curriculum/variant.js";
import { runEpisode } from "../../src/training/episode.js";
import { projectFolder } from "../support/project-folder.js";

async function episode(run, files) {
  const root = projectFolder({
    "task.yaml": JSON.stringify({ prompt: "Fix it.", checks: [{ run }] }),
    ...files,
  });
  let asked = false;
  const agent = {
    name: "idle",
    async run() {
      asked = true;
      return { reason: "done" };
    },
  };
  const { stop, score, detail } = await runEpisode({ agent, variant: taskVariant(loadTask(join(root)), 1) });
  return { asked, stop, score, detail };
}

const SOLVED = { "files/a.txt": "old", "solution/a.txt": "new" };

test.each([
  ["no-such-python -m unittest", {}, "the program no-such-python"],
  ['test "$(no-such-tool)" = 3', SOLVED, "the program no-such-tool"],
  ["no-such-tool 2>/dev/null", SOLVED, "a program"],
  ["./check", { "hidden/check": "#!/usr/bin/env no-such-ruby\n" }, "the program no-such-ruby"],
  ["python3 -S -m pytest", {}, "the module pytest"],
  ["python3 check.py", { ...SOLVED, "hidden/check.py": "import no_such_yaml" }, "the module no_such_yaml"],
  ["node check.mjs", { ...SOLVED, "hidden/check.mjs": 'import "no-such-chai"' }, "the module no-such-chai"],
])("`%s` is a failed set-up, found before the agent is asked", async (run, files, missing) => {
  expect(await episode(run, files)).toEqual({
    asked: false,
    stop: "setup-failed",
    score: null,
    detail: expect.stringContaining(`needs ${missing},`),
  });
});

test.each([
  ["python3 a.py", { "files/a.py": "import wrong_name", "solution/a.py": "import os" }],
  ["python3 b.py", { "files/b.py": "import to_be_written" }],
  ["./to-be-written.sh", {}],
  ["echo 'user: not found'; false", SOLVED],
])("what `%s` misses is the agent's to mend", async (run, files) => {
  expect(await episode(run, files)).toMatchObject({ asked: true, stop: "done" });
});
