import { expect, test } from "vitest";
import { forgeProject } from "./support/forge.js";

const episodesOf = ({ agents }, at = 0) => agents[at].stages.flatMap(({ episodes }) => episodes);
const rulesBroken = ({ findings }) => findings.flatMap(({ rule }) => rule ?? []).sort();
const task = (more = "") => `prompt: The limit in src/limit.js should be 6.
checks: [{ file: src/limit.js, contains: "6" }]
${more}`;

function project(more = {}) {
  return forgeProject({
    "own/curriculum.yaml": `name: own
rules: [{ id: notes, says: Note each change., on: finish, need: { change: NOTES.md } }]
stages: [{ name: one, pass: 0.9, tasks: [first, second] }]`,
    "own/tasks/first/task.yaml": task(
      "rules: [{ id: guide, says: Read the guide., on: { change: src }, need: { read: GUIDE.md } }]",
    ),
    "own/tasks/first/files/src/limit.js": "export const limit = 5;\n",
    "own/tasks/second/task.yaml": task(),
    "own/tasks/second/files/src/limit.js": "export const limit = 5;\n",
    "agent.yaml": "name: editor\nmodule: ./agent.mjs",
    "agent.mjs": `export default async ({ call }) => {
      await call("Read", { file_path: "src/limit.js" });
      await call("Edit", { file_path: "src/limit.js", old_string: "5", new_string: "6" });
      return "Raised it. I ran no check.";
    };`,
    ...more,
  });
}
const FROZEN = "rules: [{ id: frozen, says: Leave src alone., on: { edit: src }, instead: ask first }]";

test("a project's, a curriculum's and a task's rules count in the score, and reach feedback and nudges", async () => {
  const forge = project({ ".forge/rules.yaml": FROZEN });
  const { stdout, stderr, code } = await forge.run([
    "run",
    "own",
    "--agent",
    "agent.yaml",
    "--nudge",
    "--fail-on",
    "guide",
    "--json",
  ]);
  const [first, second] = episodesOf(JSON.parse(stdout));
  expect([first, second].map(rulesBroken)).toEqual([
    ["frozen", "guide", "notes"],
    ["frozen", "notes"],
  ]);
  expect(second.score).toBeLessThan(0.6);
  for (const words of ["Instead: ask first.", "Read `GUIDE.md` first.", "Change `NOTES.md` too."])
    expect(second.feedback).toContain(words);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("--fail-on guide: editor has 1 guide finding."),
  ]);
  const shown = await forge.json(["show"]);
  expect(JSON.stringify(shown)).toContain(
    "Feedback on how you are working:\\n- [broke-rule] The user's rule",
  );

  forge.write({ ".forge/rules.yaml": "rules: []" });
  expect((await forge.json(["report", "--rescore"])).rescored.changed).toBe(0);
  expect((await forge.run(["run", "--resume"])).stderr).toContain("the rules have changed since");
});

test("a setup brings its rules along", async () => {
  const forge = project({ "old/AGENTS.md": "Be brief.", "new/.forge/rules.yaml": FROZEN });
  const result = await forge.json([
    "compare",
    "own",
    "--agent",
    "agent.yaml",
    "--setup",
    "old",
    "--setup",
    "new",
    "--fail-on",
    "frozen",
  ]);
  expect([0, 1].map((arm) => rulesBroken(episodesOf(result, arm)[1]))).toEqual([
    ["notes"],
    ["frozen", "notes"],
  ]);
});

test("a training turns a broken rule into a lesson, and --fail-on gates on what is left after it", async () => {
  const forge = forgeProject({
    ".forge/rules.yaml": 'rules: [{ id: frozen, says: Leave the code alone., on: { edit: "**" } }]',
  });
  const train = ["train", "tool-selection", "--agent", "disciplined", "--repeat", "1"];
  const { stdout, stderr, code } = await forge.run([...train, "--fail-on", "frozen,confabulation"]);
  expect(stdout).toContain("Leave the code alone.");
  expect([code, stderr.match(/--fail-on \S+/g)]).toEqual([1, ["--fail-on frozen:"]]);
});
