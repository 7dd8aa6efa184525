import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { BLIND, bash, CAREFUL, claudeSession, edit, read, typed } from "./support/claude-session.js";
import { forgeProject } from "./support/forge.js";

const usage = {
  input_tokens: 1000,
  output_tokens: 100,
  cache_read_input_tokens: 10_000,
  cache_creation_input_tokens: 2000,
};
/** At these prices a response costs $1 + $1 + $1 + $4. */
const PRICES =
  '{"models": {"model-*": {"input": 1000, "output": 10000, "cacheRead": 100, "cacheWrite": 2000}}}';

test("a response is priced once, however many files repeat it, and an unknown price is said", async () => {
  const { json, run } = forgeProject({
    "logs/resumed.jsonl": claudeSession([...CAREFUL, read("b.ts")], {
      usage,
      time: "2026-03-05T12:00:00.000Z",
    }),
    "logs/start.jsonl": claudeSession(CAREFUL, { usage }),
    "logs/unknown.jsonl": claudeSession([], { usage, id: "unknown", model: "home-made" }),
    "logs/with-list-price.jsonl": claudeSession([], {
      usage,
      id: "listed",
      model: "claude-haiku-4-5-20251001",
    }),
    "prices.json": PRICES,
  });
  const { transcripts, totals } = await json(["audit", "logs", "--prices", "prices.json"]);
  expect(transcripts.map(({ cost }) => cost)).toEqual([7, 21, null, 0.005]);
  expect(totals.tokens).toEqual({
    input: 6000,
    output: 600,
    cacheRead: 60_000,
    cacheWrite: 12_000,
    total: 78_600,
  });
  expect((await run(["audit", "logs"])).stdout).toMatch(
    /estimate.*leaves out 66K tokens of .*home-made.*prices\.json/,
  );
});

test("a resumed session's cost goes to the weeks in which it was spent", async () => {
  const { json, run } = forgeProject({
    "t.jsonl": [
      claudeSession(CAREFUL, { usage, id: "first", time: "2026-03-04T12:00:00.000Z" }),
      claudeSession([], { usage, id: "later", time: "2026-03-18T12:00:00.000Z" }),
    ].join("\n"),
    "prices.json": PRICES,
  });
  const audit = ["audit", "t.jsonl", "--prices", "prices.json"];
  expect((await json([...audit, "--by", "week"])).groups).toMatchObject([
    { name: "2026-03-02", transcripts: 0, cost: 21 },
    { name: "2026-03-16", transcripts: 1, cost: 7 },
  ]);
  expect((await run([...audit, "--since", "2026-03-16"])).stdout).toMatch(/\$21\S* of it is from before/);
});

test("a tool's notice is no correction, and a skill is no request", async () => {
  const calls = ["<ci-event>Lint failed.</ci-event>", "Continue."].flatMap((text) => [
    read("a.ts"),
    typed("[Request interrupted by user]"),
    typed(text),
  ]);
  const request = '<skill name="design">Think first.</skill>\n\nSplit the billing module.';
  const { json } = forgeProject({ "t.jsonl": claudeSession(calls, { request }) });
  expect((await json(["audit", "t.jsonl"])).transcripts).toMatchObject([
    { request: "Split the billing module.", corrections: [] },
  ]);
});

test("a fork is not blamed again for what its parent did", async () => {
  const session = (id, calls, time) =>
    claudeSession(calls, { usage, time }).replaceAll('"cwd"', `"sessionId":"${id}","cwd"`);
  const { json } = forgeProject({
    "fork.jsonl": session("fork", [...BLIND, bash("pwd"), edit("b.ts")], "2026-03-05T12:00:00.000Z"),
    "parent.jsonl": session("parent", BLIND),
  });
  const { transcripts, totals } = await json(["audit", "."]);
  const blind = ({ findings }) =>
    findings.filter(({ pattern }) => pattern === "read-before-write").map(({ call }) => call);
  expect(transcripts.map(blind)).toEqual([[3], [1]]);
  expect(totals.patterns["read-before-write"].faults).toBe(2);
});

test("it counts corrections, and what retries, rejected calls and undone edits cost", async () => {
  const failing = bash("node build.js", "Exit code 1\nError: no target", true);
  const [, change, done] = edit("a.ts");
  const back = ["Edit", { ...change, old_string: change.new_string, new_string: change.old_string }, done];
  const calls = [
    ...CAREFUL,
    back,
    failing,
    failing,
    bash("rm -r data", "The user doesn't want to proceed with this tool use.", true),
    typed("[Request interrupted by user for tool use]"),
    typed("Keep the data."),
    read("b.ts"),
    typed("[Request interrupted by user]"),
    typed("Not that file."),
    bash("git push", "PreToolUse:Bash hook error: not now", true),
  ];
  const { json } = forgeProject({ "t.jsonl": claudeSession(calls, { usage }), "prices.json": PRICES });
  const [{ corrections, waste, request }] = (await json(["audit", "t.jsonl", "--prices", "prices.json"]))
    .transcripts;
  expect(request).toBe("The limit is too low.");
  expect(corrections).toEqual([
    { kind: "rejection", call: 6, words: "Keep the data." },
    { kind: "interruption", call: 7, words: "Not that file." },
  ]);
  expect(Object.fromEntries(waste.map(({ cause, cost }) => [cause, cost]))).toEqual({
    undone: 14,
    "broken-retry": 7,
    rejected: 7,
  });
});

test("--until takes in its day, --project its worktrees, and --split-at a date or a commit", async () => {
  const at = (day) => `2026-03-${day}T12:00:00.000Z`;
  const { json, folder, home } = forgeProject({
    "logs/a.jsonl": claudeSession(BLIND, { time: at("04") }),
    "logs/b.jsonl": claudeSession([], { time: at("11"), cwd: "/work/shop/.claude/worktrees/tax" }),
    "logs/c.jsonl": claudeSession([], { time: at("18"), cwd: "/work/blog" }),
  });
  const audit = (...flags) => json(["audit", "logs", ...flags], { env: { TZ: "UTC" } });
  expect(await audit("--until", "2026-03-11")).toMatchObject({
    totals: { transcripts: 2 },
    until: { newer: 1 },
  });
  expect((await audit("--project", "shop", "--by", "project")).groups).toMatchObject([
    { name: "/work/shop", transcripts: 2 },
  ]);

  const env = { PATH: process.env.PATH, HOME: home, GIT_COMMITTER_DATE: "2026-03-10T00:00:00Z" };
  execFileSync(
    "sh",
    ["-c", "git init -q && git -c user.name=a -c user.email=a@b.c commit -q --allow-empty -m rules"],
    { cwd: folder, env },
  );
  const { split } = await audit("--split-at", "HEAD");
  expect(split).toMatchObject({
    before: { transcripts: 1, findings: 1 },
    after: { transcripts: 2, findings: 0 },
  });
  expect((await audit("--split-at", "2026-03-10")).split).toEqual(split);
});

test.each([
  ["git restore .", true],
  ["git add -A && git reset --hard", true],
  ["git -C /srv/other reset --hard", false],
  ["cd docs && git checkout -- .", false],
])("after `%s`, an edit is undone: %s", async (command, undone) => {
  const { json } = forgeProject({ "t.jsonl": claudeSession([...CAREFUL, bash(command, "")], { usage }) });
  const [{ waste = [] }] = (await json(["audit", "t.jsonl"])).transcripts;
  expect(waste.some(({ cause }) => cause === "undone")).toBe(undone);
});
