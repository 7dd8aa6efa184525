import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectFolder } from "../../test/support/project-folder.js";
import { askGit, runGit } from "./git.js";

test("neither reading nor running starts a repository's file monitor", async () => {
  const root = projectFolder({ a: "" });
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (...args) => execFileSync("git", args, { cwd: root, env, stdio: "ignore" });
  git("init");
  git("add", "a");
  git("config", "core.fsmonitor", "touch ran; false");
  expect(askGit(root, ["status", "--porcelain"])).toBe("A  a\n");
  expect(String((await runGit(root, ["status", "--porcelain"], { env })).stdout)).toBe("A  a\n");
  expect(existsSync(join(root, "ran"))).toBe(false);
  git("status");
  expect(existsSync(join(root, "ran"))).toBe(true);
});
