import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sampleRepository } from "./support/sample-repository.js";
import { startScriptedServer } from "./support/scripted-server.js";
import { FIX, READ, smallCurriculumFiles } from "./support/small-curriculum.js";

const RULE = "Read before you edit.";
const SKILL = ".claude/skills/release/SKILL.md";

/** On `main` the style notes say little. HEAD adds a rule to them, and a skill. Every task has notes of its own. */
function project(taskYaml = "") {
  const repo = sampleRepository();
  repo.commit("Start", {
    "CLAUDE.md": "@AGENTS.md\n",
    "AGENTS.md": "See @docs/style.md and @README.md, but not `@docs/unread.md`.\n",
    "README.md": "The project's.\n",
    "docs/style.md": "Be brief.\n",
    "docs/unread.md": "Never shown.\n",
  });
  repo.git("checkout", "-qb", "change");
  symlinkSync("AGENTS.md", join(repo.folder, "GEMINI.md"));
  repo.commit("Add a rule", {
    "docs/style.md": `${RULE}\n`,
    [SKILL]: "---\ndescription: Cuts a release.\n---\n",
  });
  repo.write(
    Object.fromEntries(
      Object.entries(smallCurriculumFiles("small", taskYaml)).map(([path, text]) => [`.forge/${path}`, text]),
    ),
  );
  for (const id of ["a", "b", "c", "d"]) {
    const files = `.forge/small/tasks/${id}/files`;
    repo.write({
      [`${files}/CLAUDE.md`]: "The task's own.\n",
      [`${files}/.claude/rules/old.md`]: "The task's own.\n",
    });
    repo.write({ [`${files}/README.md`]: "The task's README.\n" });
  }
  const compare = async (script, ...args) => {
    const server = await startScriptedServer(script);
    onTestFinished(server.close);
    const agent = ["--agent", "openai-compatible:m", "--base-url", server.url];
    return { ...(await repo.run(["compare", ".forge/small", ...agent, ...args])), requests: server.requests };
  };
  return { ...repo, compare };
}

const obedient = ({ user, turn }) =>
  (user[0].includes(RULE) ? [{ calls: [READ] }, { calls: [FIX] }] : [])[turn] ?? { text: "I have stopped." };

test("a change to an imported file gets a verdict, and the run can be opened again", async () => {
  const repo = project();
  const { stdout, requests } = await repo.compare(obedient, "--setup", "main", "--setup", "HEAD");
  expect(stdout).toMatch(
    /m@main → openai-compatible:m@HEAD.*Solved +0% +100%.*Tokens an episode +120 +360.*the change helped/s,
  );
  const given = [...new Set(requests.map(({ user }) => user[0].replace(/Job \w/, "")))].sort();
  expect(given).toEqual([
    expect.stringContaining("Be brief."),
    expect.stringMatching(/Read before.*SKILL\.md: Cuts a release/s),
  ]);
  expect(given.join()).not.toMatch(/Never shown|task's own/);

  const [{ setup }] = (await repo.json(["compare", "--resume"])).differences;
  expect(setup).toMatchObject({ verdict: "better", means: { solved: { before: 0, after: 1 } } });
  expect(setup.means.seconds.after).toBeGreaterThan(0);
  expect((await repo.json(["report"])).differences[0].setup).toEqual(setup);
  repo.commit("Reword", { "docs/style.md": "Other.\n" });
  expect((await repo.run(["compare", "--resume"])).stderr).toContain("setup or playbook");
});

test("a setup takes the place of the task's own on disk and in git, and a folder reads like its commit", async () => {
  const repo = project("git: true\ntools: [Bash]\n");
  const command = "git status --short; git ls-files; cat README.md GEMINI.md; git log -p | grep -c 'own\\.'";
  const look = ({ turn }) =>
    turn === 0 ? { calls: [{ tool: "Bash", input: { command } }] } : { text: "Looked." };
  const { requests } = await repo.compare(
    look,
    "--stage",
    "first",
    ...["main", "HEAD", "."].flatMap((it) => ["--setup", it]),
  );
  const seen = [...new Set(requests.flatMap(({ results }) => results))].sort();
  expect(seen).toHaveLength(2);
  expect(seen[0]).toMatch(
    /^\.claude\/skills\/release\/SKILL.md\nAGENTS.md\nCLAUDE.md\nGEMINI.md\n.*task's README.\nSee @docs.*\n0\n/s,
  );
  expect(seen[1]).toMatch(/^AGENTS.md\nCLAUDE.md\nREADME.md\ndocs\/style.md\nsrc\/settings.ts\n/);
});

test.each([
  [["--setup", "main", "--setup", "gone"], "neither a folder nor a revision"],
  [["--setup", "HEAD", "--setup", "."], "have the same instruction files"],
  [["--setup", ".forge/damaged"], "AGENTS.md is not text"],
  [["--setup", "docs"], "both a folder and a revision"],
  [["--setup", "main", "--playbook", "AGENTS.md"], "not both"],
  [["--fail-on", "unsolved,unclaer"], 'did you mean "unclear"'],
])("%j is refused before a model is called", async (args, words) => {
  const repo = project();
  repo.git("branch", "docs");
  repo.write({ ".forge/damaged/AGENTS.md": "Be brief.\0\0 Be kind." });
  expect(await repo.compare(obedient, ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
    requests: [],
  });
});
