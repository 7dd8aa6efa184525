import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BLIND, claudeSession } from "../support/claude-session.js";
import { BINARY, forgeProject } from "../support/forge.js";

function inView({ folder, home, temp }, view, script) {
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: home, TMPDIR: temp } };
  const args = ["--dev-bind", "/", "/", ...view, "sh", "-c", script, "sh", process.execPath, BINARY];
  return new Promise((resolve) => {
    execFile("bwrap", args, options, (error, _, stderr) => resolve({ code: error?.code ?? 0, stderr }));
  });
}

test.each(["list --json", "list", "--help", "audit --help", "compare --json", "policy check --json -- ls"])(
  "`%s` fails when the disk takes only the start of its output",
  async (command) => {
    const project = forgeProject();
    const view = ["--size", "4096", "--tmpfs", join(project.folder, "small")];
    const script = `head -c 4090 /dev/zero > small/out; "$@" ${command} >> small/out`;
    const { code, stderr } = await inView(project, view, script);
    expect(stderr).toMatch(/^forge: the output can't be written \(ENOSPC: the disk is full\)/m);
    expect(code).toBe(2);
  },
);

test("a device that takes nothing fails a command too", async () => {
  expect(await inView(forgeProject(), [], '"$@" list > /dev/full')).toMatchObject({ code: 2 });
});

test("an audit goes on without its cache on a read-only disk, and says why", async () => {
  const project = forgeProject({ "a.jsonl": claudeSession(BLIND) });
  const { code, stderr } = await inView(project, ["--ro-bind", project.home, project.home], '"$@" audit .');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/cache can't be written.*the disk is read-only/)]);
});

test.each(["compare", "train --agent sloppy", "task new one"])(
  "`%s` names a read-only disk",
  async (command) => {
    const project = forgeProject();
    const view = ["--ro-bind", project.folder, project.folder];
    const { code, stderr } = await inView(project, view, `"$@" ${command}`);
    expect(stderr).toContain("the disk is read-only");
    expect(stderr).not.toMatch(/ENOENT|unexpected/);
    expect(code).toBe(2);
  },
);
