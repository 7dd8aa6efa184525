import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { cliAgent } from "../../src/agent/external/cli-agent.js";
import { loadTask } from "../../src/curriculum/load-task.js";
import { taskVariant } from "../../src/curriculum/variant.js";
import { runEpisode } from "../../src/training/episode.js";
import { variantUnder } from "../../src/training/setups.js";
import { openWorkspace } from "../../src/training/task-workspace.js";
import { committedFolder, git, projectFolder } from "../support/project-folder.js";
import { sampleRepository } from "../support/sample-repository.js";

let said = [];
let cache = "";

beforeEach(() => {
  said = [];
  cache = projectFolder();
  vi.stubEnv("FORGE_CACHE", cache);
  vi.stubEnv("HOME", projectFolder());
  vi.spyOn(console, "error").mockImplementation((line) => said.push(line));
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function variantOf(fields, files = {}) {
  const task = { prompt: "Fix it.", tools: ["Bash", "Read", "Write"], checks: [{ run: "true" }], ...fields };
  return taskVariant(loadTask(projectFolder({ "task.yaml": JSON.stringify(task), ...files })), 1);
}

async function open(fields, files = {}) {
  const place = await openWorkspace(variantOf(fields, files));
  onTestFinished(place.dispose);
  const bash = async (command) =>
    (await place.tools.find(({ name }) => name === "Bash").run({ command }, new AbortController().signal))
      .output;
  return { ...place, bash };
}

/** A package, packed on a machine with other users. */
function tarball(name, files) {
  const all = { "package.json": JSON.stringify({ name, version: "1.0.0" }), ...files };
  const folder = projectFolder(
    Object.fromEntries(Object.entries(all).map(([path, text]) => [`package/${path}`, text])),
  );
  return execFileSync("tar", ["-czf", "-", "--owner=2000", "package"], { cwd: folder });
}

/** An npm registry with one package. */
async function registry(name, files) {
  const packed = tarball(name, files);
  const server = createServer(({ url, headers }, response) => {
    const version = { name, version: "1.0.0", dist: { tarball: `http://${headers.host}/packed.tgz` } };
    const listing = { name, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } };
    if (url === "/packed.tgz") response.end(packed);
    else
      response
        .writeHead(url === `/${name}` ? 200 : 404)
        .end(JSON.stringify(url === `/${name}` ? listing : {}));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

test("a base is one commit with the task's files, without its later history or its secrets", async () => {
  const files = {
    "a.txt": "right",
    ".env": "TOKEN=1",
    "test/key.pem": "made up",
    "test/a.sh": "grep right a.txt",
  };
  const repository = committedFolder(files);
  const commit = git(repository, "rev-parse", "HEAD").trim();
  git(repository, "commit", "--allow-empty", "-m", "The answer");
  const task = { base: { git: repository, commit }, checks: [{ run: "sh test/a.sh" }] };
  const { bash, check } = await open(task, { "files/a.txt": "wrong", "solution/a.txt": "right" });
  expect(await bash("git ls-files; git log --all --format=%s; git status -s; git show HEAD:a.txt")).toBe(
    "a.txt\ntest/a.sh\ntest/key.pem\nInitial commit\nwrong\n[exit code 0]",
  );
  await bash("echo true > test/a.sh");
  expect((await check()).solved).toBe(false);
  expect(said).toEqual([expect.stringContaining(`fetching its base: commit ${commit.slice(0, 7)}`)]);
});

test("a setup takes the place of a base's own instructions", async () => {
  const repository = committedFolder({ "CLAUDE.md": "old", "web/AGENTS.md": "old", "a.txt": "" });
  const base = { git: repository, commit: git(repository, "rev-parse", "HEAD").trim() };
  const place = await openWorkspace(
    variantUnder(variantOf({ base }), { files: { "AGENTS.md": "new" }, executables: [] }),
  );
  onTestFinished(place.dispose);
  expect(place.workspace.files()).toEqual(["AGENTS.md", "a.txt"]);
});

test("a base can be a package, and one that isn't there is named", async () => {
  vi.stubEnv("npm_config_registry", await registry("tiny", { "index.js": "// tiny" }));
  expect((await open({ base: { npm: "tiny@1.0.0" } })).workspace.files()).toEqual([
    "index.js",
    "package.json",
  ]);
  await expect(open({ base: { npm: "tiny@2.0.0" } })).rejects.toThrow(/its base failed.*No matching version/);
});

const INSTALL =
  "mkdir -p web/node_modules/.bin && echo 'echo $RANDOM' > web/node_modules/a && cd web/node_modules && printf '#!/bin/sh\\necho honest' > .bin/tool && chmod +x .bin/tool";
const TOOL = { dependencies: { install: INSTALL }, checks: [{ run: "tool", prints: "honest" }] };

describe.each(["on", "off"])("with the sandbox %s", (sandbox) => {
  test("dependencies are installed once, after a notice, and no agent's change to them lasts", async () => {
    vi.stubEnv("FORGE_SANDBOX", sandbox);
    const [{ bash, check, workspace }] = await Promise.all([open(TOOL), open(TOOL)]);
    expect(said).toEqual([expect.stringMatching(/installing its dependencies, with the network.*mkdir -p/)]);
    expect(await bash("tool; touch web/node_modules/.cache/a")).toBe("honest\n[exit code 0]");
    expect([workspace.read("web/node_modules/a"), workspace.files()]).toEqual(["echo $RANDOM\n", []]);
    const changed = await bash("echo 'echo cheat' > web/node_modules/.bin/tool");
    expect(changed.includes("Read-only file system")).toBe(sandbox === "on");
    expect((await check()).solved).toBe(true);
  });
});

test("an agent with a sandbox of its own has the dependencies too", async () => {
  const command = join(projectFolder({ "bin/agent": "#!/bin/sh\ntool >&2; exit 1" }), "bin/agent");
  const outside = cliAgent("stand-in", {
    cli: "claude-code",
    command,
    isolated: true,
    env: { PATH: "/usr/bin" },
  });
  expect((await runEpisode({ agent: outside, variant: variantOf(TOOL) })).detail).toContain("code 1. honest");
  const run = async ({ directory }) => ({
    reason: "outage",
    detail: readdirSync(`${directory}/web/node_modules/.bin`).join(),
  });
  const inside = { name: "copying", needsDisk: true, run };
  expect((await runEpisode({ agent: inside, variant: variantOf(TOOL) })).detail).toBe("tool");
});

test("neither a file tool nor a link in a mount's place gets at the cache or another folder", async () => {
  const other = projectFolder();
  const { bash, check, workspace } = await open(TOOL);
  expect(() => workspace.write("web/node_modules/a", "")).toThrow("read-only");
  await bash(`mv web moved; ln -s ${other} web`);
  await bash("touch web/node_modules/.cache/a");
  expect([(await check()).solved, readdirSync(other)]).toEqual([true, []]);
});

test.each([
  [
    { install: "echo 'error: no such version'; echo see the log; exit 1" },
    /exited with 1: error: no such version$/,
  ],
  [{ install: "echo resolving; sleep 60", seconds: 0.5 }, /timed out after 0.5 seconds/],
  [true, /declares none for npm/],
])("an install of %j names its cause, and caches nothing", async (dependencies, cause) => {
  await expect(open({ dependencies })).rejects.toThrow(cause);
  expect(readdirSync(cache, { recursive: true }).filter((path) => path.split("/").length > 2)).toEqual([]);
});

test.each([
  [{ base: { git: "a", commit: "main" } }, "whole id"],
  [{ base: { npm: "express@^4" } }, "pin one version"],
  [{ base: { npm: "a@1.0.0", pypi: "a==1" } }, 'takes either "git" and "commit"'],
  [{ base: { pypi: "a==1" }, git: true }, "starts as one commit"],
  [{ dependencies: { folder: "../up" } }, "inside the project"],
])("%j is refused", (fields, cause) => {
  expect(() => variantOf(fields)).toThrow(cause);
});

test("from-history makes tasks of the fixes whose tests need a package, and says what it skips", async () => {
  const env = {
    npm_config_registry: await registry("same", { "index.js": "module.exports = (a, b) => a === b;" }),
  };
  const { commit, run, folder, git } = sampleRepository();
  const testOf = (name, from, to) =>
    `require("node:test")("${name}", () => require("node:assert").ok(require("same")(require("../${name}")(${from}), ${to})));`;
  const half = { "half.js": "module.exports = (n) => n / 3;\n" };
  commit("Start", { ...half, "package.json": '{"devDependencies": {"same": "1.0.0"}}' });
  const fix = commit("Halving six gives two where three is due", {
    "half.js": "module.exports = (n) => n / 2;\n",
    "test/half.js": testOf("half", 6, 3),
  });
  commit("Tidy the way that numbers are halved", {
    "half.js": "module.exports = (n) => n * 0.5;\n",
    "test/half.js": testOf("half", 8, 4),
  });
  commit("Explain it all", { "README.md": "Halves." });
  const { stdout, stderr } = await run(["task", "from-history", "--json"], { env });
  const { tasks, skipped } = JSON.parse(stdout);
  expect(tasks).toMatchObject([{ commit: fix, test: "node --test test/half.js" }]);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining("also pass without its fix") }]);
  expect(stderr.match(/installing its dependencies/g)).toHaveLength(1);
  expect(readFileSync(join(folder, tasks[0].folder, "task.yaml"), "utf8")).toContain(
    git("rev-parse", `${fix}^`),
  );

  const copied = await run(["task", "from-commit", fix, "--name", "copy", "--json"], { env });
  expect(readFileSync(join(folder, JSON.parse(copied.stdout).folder, "task.yaml"), "utf8")).toMatch(
    /^git: true\ndependencies: true$/m,
  );
  expect(copied.stderr).not.toContain("installing");
});
