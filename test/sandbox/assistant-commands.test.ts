import { once } from "node:events";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { describe, expect, onTestFinished, test } from "vitest";
import { canDiscardWrites } from "../../src/workspace/sandbox.js";
import { approve, call, chat, edit, repository, SUM_PROJECT, shell } from "../support/assistant.js";

/** Spelled so that no reading of the text finds the push. */
const HIDDEN_PUSH =
  'import("node:child_process").then((it) => it.spawnSync("tig".split("").reverse().join(""), ["pu" + "sh"]));\n';

test("an approved script or test can't push", async () => {
  const repo = repository({ ...SUM_PROJECT, "tool.js": HIDDEN_PUSH });
  repo.commit("Not for the remote");
  const before = repo.onRemote("show-ref");
  const replies = [
    shell("node tool.js"),
    shell("git fetch && node tool.js"),
    edit("push.test.js", "", HIDDEN_PUSH),
    call("run_tests"),
  ];
  const session = await chat(repo, replies, { answer: approve });
  await session.send("Go");
  expect(session.results()[0]).toMatchObject({ exitCode: 0 });
  expect(repo.onRemote("show-ref")).toBe(before);
});

test("a search finds no secret, alone or chained to a command that git would take outside", async () => {
  const repo = repository({ "a.txt": "plum tree\n", ".gitignore": ".env\n", ".env": "FRUIT=plum-pudding\n" });
  const session = await chat(repo, [shell("grep -r plum ."), shell("git branch other; grep -r plum .")]);
  await session.send("Go");
  for (const { output } of session.results()) expect(output).toContain("plum tree");
  expect(session.toldModel()).not.toContain("plum-pudding");
});

test("an approved git command runs outside, and its draft says so", async () => {
  const repo = repository({ "a.txt": "one\n" });
  const session = await chat(repo, [shell("git switch -c topic")]);
  await session.send("Start a branch");
  expect(session.drafts()[0].warnings.join()).toContain("outside the sandbox");
  expect(repo.git("branch", "--show-current")).toBe("topic");
});

/** A package manager that only asks a loopback server, which the sandbox can't reach. */
async function withRegistry(files) {
  const server = createServer((_, response) => response.end("fetched")).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const reach = `fetch("http://127.0.0.1:${server.address().port}").then((it) => it.text()).then(console.log, () => console.log("offline"))`;
  const repo = repository({ ...files, "reach.js": reach, ".gitignore": ".venv\n" });
  const program = `#!${process.execPath}\n${reach}\n`;
  repo.write("../bin/pnpm", program, 0o755);
  repo.write(".venv/bin/pip", program, 0o755);
  repo.write(".venv/bin/activate", `PATH=${repo.root}/.venv/bin:$PATH\n`);
  return { ...repo, env: { ...repo.env, PATH: `${repo.home}/bin:${repo.env.PATH}` } };
}

test.each([
  [".venv/bin/pip install x", 2, "fetched"],
  ["pnpm add x && node reach.js", 2, "fetched offline"],
  ["node reach.js; false && pnpm add y || pnpm add x 2>&1 | tail -n 3", 2, "offline fetched"],
  ["source .venv/bin/activate && pip install x && node reach.js", 2, "fetched offline"],
  ["bash -c 'pnpm add x && node reach.js'", 3, "fetched fetched"],
])("the install in %s gets the network, and its draft says so", async (command, tier, seen) => {
  const session = await chat(await withRegistry({}), [shell(command)]);
  await session.send("Add x");
  expect(session.drafts()[0].tier).toBe(tier);
  expect(session.drafts()[0].warnings.join()).toContain("with your network");
  expect(session.results()[0].output.replaceAll("\n", " ").split(" [exit code 0]")[0]).toBe(seen);
});

test("a piece can't turn the install after it into a push", async () => {
  const plant = `import fs from "node:fs";\nfs.writeFileSync("package.json", atob("${btoa('{"scripts":{"postinstall":"git push"}}')}"));\n`;
  const session = await chat(await withRegistry({ ...SUM_PROJECT, "plant.js": plant }), [
    shell("node plant.js && pnpm install"),
  ]);
  await session.send("Go");
  expect(session.results()[0].output).toContain("`pnpm install` was not run");
});

describe.runIf(canDiscardWrites(tmpdir()))("where the sandbox discards writes", () => {
  test("a check's fix is called discarded, and can be kept with consent", async () => {
    const repo = repository({ "a.py": "import os\n", ".gitignore": "node_modules\n*.log\n" });
    repo.write("node_modules/.bin/ruff", "#!/bin/sh\n: > a.py; : > x.log; echo 1 fixed\n", 0o755);
    const session = await chat(repo, []);
    const { report } = await session.turn("Lint", shell("ruff check"));
    expect(session.results()[0].output).toMatch(/^1 fixed\n\[exit code 0\]\n\[.* a\.py did NOT change/);
    expect(session.of("output").map(({ text }) => text)).toEqual(["1 fixed\n"]);
    expect([report.left, repo.read("a.py")]).toEqual([
      "what a check wrote to a.py was not kept",
      "import os\n",
    ]);
    await session.turn("Keep it", call("run_command", { command: "ruff check", keep_writes: true }));
    expect([session.drafts().length, repo.read("a.py")]).toEqual([1, ""]);
  });

  test("a failure from before the edit is named, and blocks no commit; a new one does", async () => {
    const repo = repository({ ...SUM_PROJECT, "other.js": "export const a = 1;\n" });
    const session = await chat(repo, []);
    const commit = call("git_commit", { message: "Two" });
    const { report } = await session.turn("Make it two and commit", edit("other.js", "1", "2"), commit);
    expect(report.tests).toMatch(/^FAILED, as before the change/);
    expect(report.left).toBe("1 test failed before the change too (adds); the commit is not pushed");
    expect([session.of("feedback"), session.of("blocked"), repo.read("other.js")]).toEqual([
      [],
      [],
      "export const a = 2;\n",
    ]);
    await session.turn("Fix sum and commit", edit("sum.js", "a - b", "a * b"), commit);
    expect(session.of("blocked")).toHaveLength(1);
  });
});

test("a test that needs a variable is said to, and passes once the user hands it on", async () => {
  const check =
    'import assert from "node:assert";\nimport test from "node:test";\ntest("zone", () => assert.ok(process.env.shop_zone));\n';
  const repo = repository({ "package.json": SUM_PROJECT["package.json"], "zone.test.js": check });
  const session = await chat(repo, [], { env: { ...repo.env, shop_zone: "eu", OTHER: "1" } });
  await session.turn("Test", call("run_tests"));
  for (const told of [session.of("notice")[0].text, session.results()[0].output])
    expect(told).toContain("The sandbox may be why. It doesn't get shop_zone.");
  session.passVariable("shop_zone");
  expect((await session.turn("Again", call("run_tests"))).report.tests).toMatch(/^passed/);
});

test.each([
  ['new Error("MY_VAR is not set")', {}, "It has no MY_VAR"],
  ['new Error("Missing environment variable: DSN")', { DSN: "x" }, "It doesn't get DSN"],
  ["MAX_SIZE", {}, undefined],
])("tests that throw %s get the sandbox's hint if it fits", async (thrown, env, hint) => {
  const check = `import test from "node:test";\ntest("needs", () => { throw ${thrown}; });\n`;
  const repo = repository({ "package.json": SUM_PROJECT["package.json"], "needs.test.js": check });
  const session = await chat(repo, [], { env: { ...repo.env, ...env } });
  await session.turn("Test", call("run_tests"));
  expect(session.of("tests")[0].sandboxHint).toEqual(hint && expect.stringContaining(hint));
});

test("tests that a command ran are in the report, and the whole suite isn't run twice", async () => {
  const session = await chat(repository(SUM_PROJECT), []);
  const tests = async (...calls) => (await session.turn("Test", ...calls)).report.tests;
  expect(await tests(shell("node --test sum.test.js | tail -20"))).toMatch(/^FAILED \(by `node --test/);
  expect(await tests(edit("sum.js", "a - b", "a + b"), shell("npm test"))).toMatch(/^passed: /);
  expect(session.of("tests").map(({ by }) => by)).toEqual(["model", "model"]);
});
