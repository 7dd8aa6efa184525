import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forgeProject, ROOT } from "./support/forge.js";

const AS_WINDOWS = 'data:text/javascript,Object.defineProperty(process, "platform", { value: "win32" })';

function onWindows(...args) {
  const { folder, home } = forgeProject();
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  const argv = ["--import", AS_WINDOWS, join(ROOT, "dist/forge.cjs"), ...args];
  return { folder, ...spawnSync(process.execPath, argv, { cwd: folder, env, encoding: "utf8" }) };
}

test.each([["compare"], ["task", "new", "a"]])(
  "%s sends a Windows user to WSL, and does nothing",
  (...args) => {
    const { status, stdout, stderr, folder } = onWindows(...args);
    expect([status, stdout, readdirSync(folder)]).toEqual([2, "", []]);
    expect(stderr).toMatch(new RegExp(`^forge: "${args[0]}" doesn't run on Windows.*wsl --install.*\n$`));
  },
);

test("the policy, and any command's help, work there", () => {
  expect(JSON.parse(onWindows("policy", "check", "--json", "--", "ls").stdout).tier).toBe(1);
  expect(onWindows("compare", "--help")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("--agent"),
  });
});
