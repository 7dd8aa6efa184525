import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forgeProject } from "../../test/support/forge.js";
import { repositoryOnDisk } from "../rules/project.js";
import { joinProjects, remoteName } from "./projects.js";

function repositories(...places) {
  const transcripts = places.map((place) => (typeof place === "string" ? { project: place } : place));
  joinProjects(transcripts);
  return transcripts.map(({ repository }) => repository);
}

test.each([
  "/home/ann/shop/.claude/worktrees/tax",
  "/home/ann/shop/.worktrees/2/src",
  "/home/ann/shop.worktrees/tax",
  "/home/ann/.codex/worktrees/4f2a/shop",
  "/home/ann/conductor/workspaces/shop/lima",
  "/home/ann/worktrees/shop/feat/tax",
  "C:\\Users\\bo\\code\\shop",
])("%s is the same project", (folder) => {
  expect(repositories("/home/ann/shop", folder)).toEqual(["/home/ann/shop", "/home/ann/shop"]);
});

test("one person's two folders of one name stay apart, as do clones of different remotes", () => {
  expect(new Set(repositories("/home/ann/a/app", "/home/ann/b/app")).size).toBe(2);
  const clones = [
    { project: "/home/ann/app", remote: "h/a/app" },
    { project: "/home/bo/app", remote: "h/b/app" },
  ];
  expect(new Set(repositories(...clones)).size).toBe(2);
});

test("one person's second folder of that name doesn't part the others' clones", () => {
  expect(repositories("/home/ann/app", "/home/ann/app", "/home/ann/old/app", "/home/bo/app")).toEqual([
    "/home/ann/app",
    "/home/ann/app",
    "/home/ann/old/app",
    "/home/ann/app",
  ]);
});

test("one remote makes one project, however it is reached", () => {
  const remotes = [
    "git@host.io:Team/shop.git",
    "https://me:pw@host.io/team/shop",
    "ssh://git@host.io:22/team/shop.git",
  ].map(remoteName);
  expect(new Set(remotes)).toEqual(new Set(["host.io/team/shop"]));
  expect(repositories(...remotes.map((remote, index) => ({ project: `/w/${index}`, remote })))).toEqual([
    "/w/0",
    "/w/0",
    "/w/0",
  ]);
});

test("on this machine, git's own files tell", () => {
  const { folder, home, temp } = forgeProject();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b.c", ...args], {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: home },
    });
  git("init", "-q");
  git("commit", "-q", "--allow-empty", "-m", "start");
  git("worktree", "add", "-q", join(temp, "anywhere"));
  mkdirSync(join(temp, "anywhere/src"));
  expect(repositoryOnDisk(join(temp, "anywhere/src"))).toBe(folder);
});
