import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hookCommand } from "../src/guard/install/hook-command.js";
import { shellWords } from "../src/text/shell-word.js";
import { ROOT } from "./support/forge.js";
import { guardedProject } from "./support/guarded.js";

const { PATH, DOTNET_ROOT } = process.env;
const QUIET = { DOTNET_ROOT, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const HAS_POWERSHELL = spawnSync("sh", ["-c", "command -v pwsh"]).status === 0;

describe.skipIf(!HAS_POWERSHELL)("in PowerShell, as on Windows", () => {
  test("the hook's command answers, also after a pipe, and blocks once Forge has moved", () => {
    const { folder, home } = guardedProject();
    const installed = join(home, "Jo's $tools (x86)");
    cpSync(join(ROOT, "dist"), installed, { recursive: true, filter: (path) => /dist$|\.cjs$/.test(path) });
    symlinkSync(process.execPath, join(installed, "node"));
    const command = hookCommand(
      [join(installed, "node"), join(installed, "forge.cjs"), "guard", "codex"],
      "powershell",
    );
    const tool_input = { command: "git push -f origin main" };
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      cwd: folder,
      tool_name: "Bash",
      tool_input,
    });
    const run = (script) =>
      spawnSync("pwsh", ["-NoProfile", "-NonInteractive", "-Command", script], {
        input,
        env: { PATH, HOME: home, ...QUIET },
        encoding: "utf8",
      });
    const asCursorDoes = `'${input}' | & { $input | ${command} }`;
    for (const script of [command, asCursorDoes])
      expect(run(script)).toMatchObject({ status: 0, stdout: expect.stringContaining("[main-branch]") });
    for (const gone of ["forge.cjs", "node"]) {
      rmSync(join(installed, gone));
      const { status, stderr } = run(asCursorDoes);
      expect([status, stderr]).toEqual([2, expect.stringContaining("forge guard install codex")]);
      expect(stderr).not.toContain("Cannot find module");
    }
  });

  test("status passes the command that install writes, and not one that PowerShell can't parse", async () => {
    const project = guardedProject({
      "windows.cjs": 'Object.defineProperty(process, "platform", { value: "win32" });',
    });
    const env = {
      PATH,
      ...QUIET,
      TEMP: project.temp,
      NODE_OPTIONS: `--require ${join(project.folder, "windows.cjs")}`,
    };
    const status = async () => (await project.json(["guard", "status", "gemini"], { env })).clis[0];
    await project.run(["guard", "install", "gemini", "--user", "--yes"], { env });
    const { hookWorks, installations } = await status();
    expect(hookWorks).toBe(true);
    const [{ file, command }] = installations;
    const quoted = `"${process.execPath}" ${shellWords(join(ROOT, "dist/forge.cjs"))} guard gemini`;
    const text = readFileSync(file, "utf8").replace(JSON.stringify(command), () => JSON.stringify(quoted));
    writeFileSync(file, text);
    expect(await status()).toMatchObject({ state: "inactive", hookWorks: false });
  });
});
