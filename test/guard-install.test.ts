import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codex } from "../src/guard/clis/codex.js";
import { guardArgv } from "../src/guard/install/hook-command.js";
import { guardCommands, withHooks } from "../src/guard/install/hook-settings.js";
import { ROOT } from "./support/forge.js";
import { guardedProject } from "./support/guarded.js";
import { HAS_PTY } from "./support/terminal.js";

const GEMINI = ".gemini/settings.json";
const CLAUDE = ".claude/settings.local.json";
const THEIRS = `\uFEFF{\r
\t// mine\r
\t"theme": "dark",\r
\t"hooks": {\r
\t\t"BeforeTool": [\r
\t\t\t{\r
\t\t\t\t"hooks": []\r
\t\t\t}\r
\t\t]\r
\t}\r
}\r
`;
/** No agent CLI is on it, whatever the machine has. */
const env = { PATH: "/nowhere" };
const textOf = ({ folder }, path) => readFileSync(join(folder, path), "utf8");

test("install shows the change first, keeps the rest, can run twice and is undone by uninstall", async () => {
  const project = guardedProject({ [GEMINI]: THEIRS });
  const run = (...args) => project.run(["guard", ...args], { env });
  expect(await run("install", "gemini")).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/^\+.*guard gemini/m),
  });
  expect(textOf(project, GEMINI)).toBe(THEIRS);

  const { stdout } = await run("install", "gemini", "--yes");
  expect(stdout).toContain("npm install -g @google/gemini-cli");
  expect(stdout).toContain("trust the folder");
  const installed = textOf(project, GEMINI);
  expect(installed).toMatch(/^\uFEFF\{\r\n\t\/\/ mine/);
  expect(installed).not.toMatch(/[^\r]\n/);
  expect((await run("install", "gemini", "--yes")).stdout).toContain("Nothing to change");
  await run("install", "gemini", "--yes", "--observe");
  expect(textOf(project, GEMINI).match(/guard gemini --observe/g)).toHaveLength(5);
  expect(textOf(project, GEMINI).match(/guard gemini/g)).toHaveLength(5);
  await run("uninstall", "--yes");
  expect(textOf(project, GEMINI)).toBe(THEIRS);
});

test("any settings come through an install and an uninstall whole", () => {
  const other = fc.record({ matcher: fc.string(), hooks: fc.array(fc.record({ command: fc.string() })) });
  const hooks = fc.dictionary(
    fc.constantFrom("PreToolUse", "Stop", "Other"),
    fc.array(other, { minLength: 1 }),
    { minKeys: 1 },
  );
  const settings = fc.record(
    { before: fc.string(), hooks, after: fc.array(fc.integer()) },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, "\t"), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const argv = ["/a b/node", "/it's/forge.js", "guard", "codex"];
      const installed = withHooks(codex, text, argv);
      expect(guardCommands(codex, installed).size).toBe(5);
      expect(guardArgv(guardCommands(codex, installed).get("PreToolUse"))).toEqual(argv);
      expect(withHooks(codex, installed, argv)).toBe(installed);
      expect(JSON.parse(withHooks(codex, installed))).toEqual(JSON.parse(text));
    }),
    { seed: 7, numRuns: 60 },
  );
});

test.each(['{\n"hooks": {,', '{"hooks": []}', '{"hooks": {"Stop": 3}}', "// note\n{}"])(
  "a settings file that doesn't parse is left untouched: %j",
  async (text) => {
    const project = guardedProject({ [CLAUDE]: text });
    const { code, stderr } = await project.run(["guard", "install", "codex", "claude-code", "--yes"], {
      env,
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining(CLAUDE)]);
    expect(textOf(project, CLAUDE)).toBe(text);
    expect(existsSync(join(project.folder, ".codex"))).toBe(false);
  },
);

test.each([
  ["cursor", ".cursor/hooks.json", "preToolUse", { version: 1 }],
  ["copilot", ".github/copilot/settings.local.json", "PreToolUse", {}],
])("%s lists its hooks flat, beside the user's own", async (cli, file, event, more) => {
  const theirs = { hooks: { [event]: [{ command: "./mine.sh" }] } };
  const project = guardedProject({ [file]: JSON.stringify(theirs) });
  await project.run(["guard", "install", cli, "--yes"], { env });
  const installed = JSON.parse(textOf(project, file));
  expect(installed).toMatchObject(more);
  expect(installed.hooks[event]).toMatchObject([{ command: "./mine.sh" }, { type: "command" }]);
  const [{ hookWorks, steps }] = (await project.json(["guard", "status", cli], { env })).clis;
  expect([hookWorks, steps.join().includes("trust the folder")]).toEqual([true, cli === "copilot"]);
  await project.run(["guard", "uninstall", "--yes"], { env });
  expect(JSON.parse(textOf(project, file))).toEqual({ ...theirs, ...more });
});

test.skipIf(!HAS_PTY)("in a terminal it asks, and --user writes to the home folder", async () => {
  const project = guardedProject();
  const plugin = join(project.home, ".config/opencode/plugins/forge-guard.js");
  for (const reply of ["", "y"]) {
    const terminal = project.inTerminal(["guard", "install", "opencode", "--user"], {
      XDG_DATA_HOME: project.temp,
    });
    await terminal.answer("[y/N] ", reply);
    await terminal.exitCode;
    expect(existsSync(plugin)).toBe(reply === "y");
  }
});

test("status runs the hook, and a hook whose program has gone blocks the call", async () => {
  const project = guardedProject({ "bin/claude": "" });
  spawnSync("chmod", ["+x", join(project.folder, "bin/claude")]);
  const options = { env: { PATH: join(project.folder, "bin") } };
  const status = async () => (await project.json(["guard", "status", "claude-code"], options)).clis[0];
  expect((await status()).state).toBe("not-installed");
  await project.run(["guard", "install", "--yes"], options);
  expect(await status()).toMatchObject({ state: "ready", hookWorks: true, steps: [] });
  await project.before("claude-code", "ls");
  expect((await status()).state).toBe("active");

  const installed = textOf(project, CLAUDE);
  const moved = installed.replaceAll(dirname(process.execPath), "/gone");
  writeFileSync(join(project.folder, CLAUDE), moved);
  expect(await status()).toMatchObject({ state: "inactive", hookWorks: false });
  const { command } = JSON.parse(moved).hooks.PreToolUse[0].hooks[0];
  expect(spawnSync(command, { shell: true }).status).toBe(2);
  const hooks = JSON.parse(installed.replaceAll("/forge.cjs", "/gone/forge.cjs")).hooks;
  const run = (event) => spawnSync(hooks[event][0].hooks[0].command, { shell: true, encoding: "utf8" });
  const advice = expect.stringMatching(/^Forge guard: .*has moved.*forge guard install claude-code.*\n$/);
  expect(run("PreToolUse")).toMatchObject({ status: 2, stderr: advice });
  expect(run("Stop")).toMatchObject({ status: 0, stderr: advice });

  const earlier = JSON.parse(installed);
  earlier.hooks.PreToolUse[0].hooks[0].command = `${process.execPath} ${ROOT}/dist/forge.cjs guard claude-code || exit 2`;
  project.write({ [CLAUDE]: JSON.stringify(earlier) });
  expect(await status()).toMatchObject({ hookWorks: true, steps: [] });

  project.write({ [CLAUDE]: installed.replaceAll(process.execPath, "touch ran; node") });
  expect((await status()).steps[0]).toContain("was not tried");
  const narrowed = JSON.parse(installed);
  narrowed.hooks.PreToolUse[0].matcher = "Edit";
  narrowed.hooks.Stop = [];
  project.write({ [CLAUDE]: JSON.stringify(narrowed) });
  expect((await status()).steps).toEqual([expect.stringContaining("PreToolUse, Stop")]);
  await project.run(["guard", "install", "--yes"], options);
  expect((await status()).steps).toEqual([]);
  project.write({ [CLAUDE]: installed.replace("{", '{"disableAllHooks": true,') });
  expect((await status()).steps).toEqual([expect.stringContaining("disableAllHooks")]);
});
