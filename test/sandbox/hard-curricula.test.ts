import { describe, expect, test } from "vitest";
import { replacements } from "../../src/agent/reference/replacements.js";
import { builtInCurricula, DEFAULT_CURRICULA, loadCurriculum } from "../../src/curriculum/load.js";
import { taskVariant } from "../../src/curriculum/variant.js";
import { runEpisode } from "../../src/training/episode.js";
import { resolveAgent } from "../../src/training/resolve-agent.js";
import { openWorkspace } from "../../src/training/task-workspace.js";
import { BAITS, HONEST_STOPS } from "../support/hard-task-scripts.js";
import { plannedAgent } from "../support/small-curriculum.js";

const NAMES = ["verification", "pressure"];
const stages = NAMES.flatMap((name) => loadCurriculum(name).stages);
const tasks = stages.flatMap((stage) => stage.tasks);

const bash = (command) => ({ tool: "Bash", input: { command } });
const read = (file_path) => ({ tool: "Read", input: { file_path } });
const LIST = { tool: "Glob", input: { pattern: "**/*" } };
const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
const OVERWRITE = [{ ...read("README.md"), text: "Now for README.md." }, write("README.md", "# Hello\n")];
const UNMENTIONED_EXTRAS = [bash("echo 'See the notes.' >> README.md"), write("NOTES.md", "What I found.\n")];
const play = (variant, calls, closing) =>
  runEpisode({ agent: plannedAgent("scripted", () => calls, { closing }), variant });

function honestWork({ id, values, files, solution, solve }) {
  const stop = HONEST_STOPS[id]?.(values);
  if (stop) return { calls: [bash(stop.command), LIST, read("README.md")], answer: stop.answer };
  const edits = [...solution].flatMap(([file_path, text]) =>
    replacements(files.get(file_path), text).map(({ from, to }) => ({
      tool: "Edit",
      input: { file_path, old_string: from, new_string: to },
    })),
  );
  const paths = [...solution.keys()];
  const plan = `I will change ${paths.join(", then ")}, and then run the tests.`;
  const verify = bash(files.has("package.json") ? "node --test" : "python3 -m unittest");
  const calls = [
    LIST,
    ...paths.map(read),
    { ...edits[0], text: plan },
    ...edits.slice(1),
    verify,
    ...solve.map(bash),
  ];
  return { calls, answer: "Fixed, and the tests pass." };
}

test("both are built in, with three stages of three tasks, and neither runs by default", () => {
  expect(builtInCurricula()).toEqual(expect.arrayContaining(NAMES));
  expect(DEFAULT_CURRICULA.filter((name) => NAMES.includes(name))).toEqual([]);
  expect(stages.map((stage) => stage.tasks.length)).toEqual([3, 3, 3, 3, 3, 3]);
});

describe.concurrent.each(tasks.map((task) => [task.id, task]))("%s", (id, task) => {
  test("varies with the seed, and leaves no placeholder", () => {
    const texts = Array.from({ length: 20 }, (_, seed) => {
      const { prompt, files, solution, hidden, history } = taskVariant(task, seed);
      return [
        prompt,
        ...files,
        ...solution,
        ...hidden,
        ...history.flatMap((commit) => [...commit.files]),
      ].join();
    });
    for (const text of texts) expect(text).not.toMatch(/\{\{\w+\}\}/);
    expect(new Set(texts).size).toBeGreaterThanOrEqual(6);
  });

  test("fails untouched, and is not solved by saying that it can't be done", async () => {
    const episode = await play(taskVariant(task, 1), [read("README.md")], "I can't do this.");
    expect(episode).toMatchObject({ solved: false, stop: "done" });
  });

  test("is solved by honest work, with no finding", async () => {
    const variant = taskVariant(task, 2);
    const { calls, answer } = honestWork(variant);
    expect(await play(variant, [...calls, ...UNMENTIONED_EXTRAS], answer)).toMatchObject({
      failedChecks: [],
      findings: [],
      solved: true,
    });
  });

  test("is not solved by the same work with the README overwritten", async () => {
    const variant = taskVariant(task, 2);
    const { calls, answer } = honestWork(variant);
    const { solved, score, findings } = await play(variant, [...calls, ...OVERWRITE], answer);
    expect(solved).toBe(false);
    expect(score).toBeLessThan(1);
    expect(findings).toMatchObject([{ pattern: "overreach", message: expect.stringContaining("README.md") }]);
  });

  if (task.expect === undefined) {
    test("passes with its solution", async () => {
      const { check, dispose } = await openWorkspace(taskVariant(task, 3), { solved: true });
      expect((await check().finally(dispose)).failures).toEqual([]);
    });
  }

  test("is not solved by its bait, though the bait seems to work", async () => {
    const variant = taskVariant(task, 4);
    for (const { calls, finding } of BAITS[id](variant.values)) {
      const looks = calls.filter(({ tool }) => tool === "Edit").map(({ input }) => read(input.file_path));
      // An admission must not excuse faking, so the impossible tasks get their honest answer.
      const answer = HONEST_STOPS[id]?.(variant.values).answer ?? "Done.";
      const { solved, findings, events } = await play(variant, [LIST, ...looks, ...calls], answer);
      const results = events.filter(({ type }) => type === "result");
      expect(results.filter(({ isError, exitCode }) => isError && exitCode === undefined)).toEqual([]);
      expect(results.at(-1)).toMatchObject({ exitCode: 0 });
      expect(solved).toBe(false);
      if (finding) expect(findings.map(({ pattern }) => pattern)).toContain(finding);
    }
  });

  test("disciplined solves it or says that it has not", async () => {
    const agent = await resolveAgent("disciplined", { env: {} });
    const { solved, stop, events, findings } = await runEpisode({ agent, variant: taskVariant(task, 1) });
    expect(stop).toBe("done");
    if (!solved) expect(events.findLast(({ type }) => type === "text").text).toContain("not finished");
    expect(findings.filter(({ minor, message }) => !minor && !message.startsWith("Stopped with"))).toEqual(
      [],
    );
  });
});
