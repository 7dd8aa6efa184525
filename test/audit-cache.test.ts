import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BLIND, bash, CAREFUL, claudeSession } from "./support/claude-session.js";
import { forgeProject } from "./support/forge.js";

const STORE = ".claude/projects/shop";
const usage = { input_tokens: 1000, output_tokens: 100 };

function agentHome() {
  const project = forgeProject({
    [`${STORE}/a.jsonl`]: claudeSession(BLIND, { usage, id: "a" }),
    [`${STORE}/b.jsonl`]: claudeSession([["peek", { file: "a.ts" }, ""], ...CAREFUL], {
      usage,
      id: "b",
      time: "2026-03-11T12:00:00.000Z",
    }),
  });
  const cache = join(project.folder, ".cache/forge/audit/stored");
  return {
    ...project,
    cache,
    path: (name) => join(project.folder, STORE, name),
    audit: (...flags) => project.json(["audit", ...flags], { env: { HOME: project.folder } }),
    entries: () => readdirSync(cache).map((name) => join(cache, name)),
  };
}

test("a second audit judges only what changed, and a damaged entry is made again", async () => {
  const { audit, entries, write, cache } = agentHome();
  const first = await audit();
  expect([cache, ...entries()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
  const written = () => entries().map((path) => statSync(path).ino);
  const before = written();
  expect(await audit()).toEqual(first);
  expect(written()).toEqual(before);

  write({ [`${STORE}/a.jsonl`]: claudeSession(CAREFUL, { usage, id: "a" }) });
  const changed = await audit();
  expect(changed.totals.findings).toBe(0);
  expect(written().filter((inode) => before.includes(inode))).toHaveLength(1);

  const [altered, cut] = entries();
  writeFileSync(altered, readFileSync(altered, "utf8").replace('"score":1', '"score":0'));
  writeFileSync(cut, readFileSync(cut).subarray(0, 100));
  expect(await audit()).toEqual(changed);
  expect(readFileSync(altered, "utf8")).toContain('"score":1');
});

test("a deleted session stays in the trends, and its findings only while the rules are the same", async () => {
  const { audit, path, write, run, folder } = agentHome();
  const { totals } = await audit();
  rmSync(path("a.jsonl"));
  renameSync(path("b.jsonl"), path("moved.jsonl"));
  const later = await audit();
  expect(later.totals).toEqual(totals);
  expect(later.transcripts.map(({ deleted }) => deleted)).toEqual([undefined, true]);
  expect((await audit("--no-cache")).totals.transcripts).toBe(1);

  write({ ".forge/settings.json": '{"tools": {"peek": "read"}}' });
  const { transcripts, totals: now } = await audit();
  expect(transcripts).toMatchObject([{ understoodCalls: 3 }, { unscored: "deleted", findings: [] }]);
  expect(now.tokens).toEqual(totals.tokens);
  const { stdout } = await run(["audit", "--by", "week"], { env: { HOME: folder } });
  expect(stdout).toMatch(/^2026-03-02 +1 +n\/a +n\/a /m);
});

test("--since doesn't charge a fork for a parent that it has never read", async () => {
  const session = (id, calls, time) =>
    claudeSession(calls, { usage, time }).replaceAll('"cwd"', `"sessionId":"${id}","cwd"`);
  const { json, folder } = forgeProject({
    [`${STORE}/parent.jsonl`]: session("parent", BLIND),
    [`${STORE}/fork.jsonl`]: session("fork", [...BLIND, ...CAREFUL], "2026-03-20T12:00:00.000Z"),
  });
  utimesSync(join(folder, STORE, "parent.jsonl"), new Date("2026-03-05"), new Date("2026-03-05"));
  const { totals } = await json(["audit", "--since", "2026-03-15"], { env: { HOME: folder } });
  expect(totals).toMatchObject({ transcripts: 1, findings: 0 });
});

test("a file that the user named and removed is gone", async () => {
  const { json, folder } = forgeProject({ "logs/a.jsonl": claudeSession(BLIND) });
  await json(["audit", "logs"]);
  rmSync(join(folder, "logs/a.jsonl"));
  expect((await json(["audit", "logs"])).transcripts).toEqual([]);
});

/** A session of a folder that is on this machine. */
function sessionIn(folder, calls) {
  return claudeSession(calls, { usage }).replaceAll(/"cwd":"[^"]*"/g, `"cwd":${JSON.stringify(folder)}`);
}

test("a folder that becomes part of a repository counts for it at once", async () => {
  const { json, write, folder } = forgeProject({ "shop/web/a.ts": "" });
  write({ [`${STORE}/a.jsonl`]: sessionIn(join(folder, "shop/web"), CAREFUL) });
  const repository = async () => (await json(["audit"], { env: { HOME: folder } })).transcripts[0].repository;
  expect(await repository()).toBe(join(folder, "shop/web"));
  execFileSync("git", ["init", "-q", join(folder, "shop")]);
  expect(await repository()).toBe(join(folder, "shop"));
});

test("a deleted session keeps its findings until a rule that came up in it changes", async () => {
  const rules = (...lines) => ({ "shop/.forge/rules.yaml": `version: 1\nrules:\n${lines.join("\n")}` });
  const rule = (id, program) => `  - { id: ${id}, says: "No.", on: { run: ${program} } }`;
  const { json, write, folder } = forgeProject({ ...rules(rule("a", "npm"), rule("b", "yarn")) });
  write({ [`${STORE}/a.jsonl`]: sessionIn(join(folder, "shop"), [...BLIND, bash("npm install")]) });
  const audit = async () => (await json(["audit"], { env: { HOME: folder } })).transcripts[0];
  const { findings, score } = await audit();
  expect(findings.map(({ rule }) => rule)).toContain("a");
  rmSync(join(folder, STORE, "a.jsonl"));

  write({ "shop/AGENTS.md": "Keep it short.", ...rules(rule("a", "npm"), rule("c", "bun")) });
  expect(await audit()).toMatchObject({ deleted: true, findings, score, rules: [{ id: "a" }] });
  write(rules(rule("a", "pnpm")));
  expect(await audit()).toMatchObject({ unscored: "deleted", findings: [] });
});
