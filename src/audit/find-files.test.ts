import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { forgeProject } from "../../test/support/forge.js";
import { findFiles, findStored } from "./find-files.js";

const names = (folder, { files }) => files.map(({ path }) => relative(folder, path));

test("each file is found once, under its own name, whatever leads to it", async () => {
  const { folder } = forgeProject({
    "logs/z.jsonl": "z",
    "logs/node_modules/n.json": "n",
    "logs/.git/HEAD": "g",
    "far/f.jsonl": "f",
  });
  const logs = join(folder, "logs");
  symlinkSync("z.jsonl", join(logs, "alias.jsonl"));
  symlinkSync(".", join(logs, "again"));
  symlinkSync("../far", join(logs, "linked"));
  const found = await findFiles([logs, join(logs, "z.jsonl"), `${logs}/`]);
  expect(names(folder, found)).toEqual(["logs/z.jsonl", "logs/linked/f.jsonl"]);
  expect(found.skipped).toEqual([]);
});

test("what can't be opened is skipped with its reason", async () => {
  const { folder } = forgeProject({ "a.jsonl": "a" });
  symlinkSync("gone", join(folder, "dangling"));
  symlinkSync("loop", join(folder, "loop"));
  execFileSync("mkfifo", [join(folder, "pipe")]);
  const found = await findFiles([folder, join(folder, "pipe"), join(folder, "loop")]);
  expect(names(folder, found)).toEqual(["a.jsonl"]);
  expect(found.skipped.map(({ file, reason }) => `${relative(folder, file)}: ${reason}`).sort()).toEqual([
    "dangling: it is a link to nothing",
    "loop: it is a loop of links",
    "pipe: it is a pipe, a socket or a device",
  ]);
});

test("a folder with a file for each event is one transcript", async () => {
  const { folder } = forgeProject({
    "c/events/event-00000-a.json": "{}",
    "c/events/event-00001-b.json": "{}",
  });
  expect(names(folder, await findFiles([folder]))).toEqual(["c/events"]);
});

test("of an agent's folder, only its transcripts are taken", async () => {
  const { folder } = forgeProject({ "p/a.jsonl": "a", "p/memory/notes.md": "n" });
  const locations = [{ path: folder, include: /\.jsonl$/ }, { path: join(folder, "absent") }];
  expect(names(folder, await findStored(locations))).toEqual(["p/a.jsonl"]);
});

test("a sub-agent's file is listed only when its session is not", async () => {
  const { folder } = forgeProject({
    "a.jsonl": "a",
    "a/subagents/agent-1.jsonl": "12",
    "b/subagents/agent-2.jsonl": "2",
  });
  const found = await findFiles([folder]);
  expect(names(folder, found)).toEqual(["a.jsonl", "b/subagents/agent-2.jsonl"]);
  expect(found.files[0].bytes).toBe(3);
});
