import { execFileSync, execSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { BLIND, bash, CAREFUL, claudeSession, edit, read, typed } from "./support/claude-session.js";
import { BINARY, forgeProject } from "./support/forge.js";

const PAIR = {
  "logs/blind.jsonl": claudeSession(BLIND),
  "logs/careful.jsonl.gz": gzipSync(claudeSession(CAREFUL)),
};
const filesOf = ({ transcripts }) => transcripts.map(({ file }) => file);

test("it scores each transcript, skips the rest with reasons, and under --no-cache stores nothing", async () => {
  const { json, folder, home, temp } = forgeProject({
    ...PAIR,
    "logs/empty.jsonl": "",
    "logs/image.png": Buffer.from([0x89, 0x50, 0, 0, 0, 13]),
    "logs/other.json": '{"a": 1}',
    "logs/torn.jsonl": claudeSession(CAREFUL).replace("\n", '\n{"type":"assist\n'),
  });
  const result = await json(["audit", "logs", "--no-cache"]);
  expect(result.transcripts).toMatchObject([
    {
      file: "logs/blind.jsonl",
      format: "claude-code",
      toolCalls: 1,
      toolErrors: 0,
      score: 0.7,
      findings: [{ pattern: "read-before-write", call: 1 }],
    },
    { file: "logs/careful.jsonl.gz", score: 1, findings: [] },
    { file: "logs/torn.jsonl", score: 1, damaged: { count: 1, lines: [2] } },
  ]);
  expect(result.totals).toMatchObject({ score: 0.9, coverage: 1, damagedLines: 1, toolCalls: 5 });
  expect(result.skipped).toEqual([
    { file: "logs/empty.jsonl", reason: "the file is empty" },
    { file: "logs/image.png", reason: "the file is binary" },
    { file: "logs/other.json", reason: expect.stringContaining("no known transcript format") },
  ]);
  expect([folder, home, temp].map((path) => readdirSync(path))).toEqual([["logs"], [], []]);
});

test("a session whose report may be lost gets no clean score", async () => {
  const lines = claudeSession(CAREFUL).trimEnd().split("\n");
  const report = lines.pop();
  const files = {
    "1-still-being-written": [...lines, report.slice(0, -9)],
    "2-damaged": [...lines, report.replace(":", ";"), '{"type":"last-prompt"}'],
    "3-after-it": [...lines, report, '{"type":"last-pr'],
    "4-faulty": [PAIR["logs/blind.jsonl"].trimEnd().slice(0, -9), '{"type":"last-prompt"}'],
  };
  const { json } = forgeProject(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`logs/${name}.jsonl`, text.join("\n")])),
  );
  const { transcripts } = await json(["audit", "logs", "--no-cache"]);
  expect(transcripts.map(({ score, unscored }) => unscored ?? score)).toEqual([1, "lost-report", 1, 0.7]);
});

test.skipIf(process.getuid?.() === 0)("a file that may not be read is skipped", async () => {
  const { json, folder } = forgeProject(PAIR);
  chmodSync(join(folder, "logs/blind.jsonl"), 0);
  expect((await json(["audit", "logs"])).skipped).toEqual([
    { file: "logs/blind.jsonl", reason: "permission to read it is denied" },
  ]);
});

test("it reads from a shell's pipe", () => {
  const { folder, home } = forgeProject(PAIR);
  const command = `cat logs/blind.jsonl | "${process.execPath}" "${BINARY}" audit /dev/stdin --json`;
  expect(
    JSON.parse(execSync(command, { cwd: folder, env: { PATH: process.env.PATH, HOME: home } })).totals.score,
  ).toBe(0.7);
});

test("the command under an example opens its call", async () => {
  const reads = ["b", "c", "d", "e"].map((name) => bash(`ls ${name}`, "x.ts"));
  const { run, folder, home } = forgeProject({
    "it's here.jsonl": claudeSession([...reads, edit("a.ts"), ...reads]),
  });
  const [, words] = /^ {2}forge (show .*)$/m.exec((await run(["audit", "."])).stdout);
  const env = { PATH: process.env.PATH, HOME: home };
  const shown = execFileSync("sh", ["-c", `"${process.execPath}" "${BINARY}" ${words}`], {
    cwd: folder,
    env,
  }).toString();
  expect(shown).toMatch(
    /The limit is too low.*2 earlier calls.* 5 {2}Edit.*▲ read-before-write.*3 later calls/s,
  );
  expect(shown.match(/^ +\d+(?= {2}\w)/gm).map(Number)).toEqual([3, 4, 5, 6]);
});

test("with no path it looks where agents store transcripts, and says where when there are none", async () => {
  const { run, json, folder } = forgeProject({
    ".claude/projects/shop/a.jsonl": claudeSession(BLIND),
    ".claude/projects/shop/notes.md": "x",
    // One of Forge's own episodes.
    ".codex/sessions/b.jsonl": claudeSession([], { cwd: "/tmp/forge-workspace-aB3dE9" }),
  });
  expect(await run(["audit"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("~/.codex/sessions"),
  });
  expect((await json(["audit", ".codex"])).totals.transcripts).toBe(1);
  expect(await json(["audit"], { env: { HOME: folder } })).toMatchObject({
    totals: { transcripts: 1 },
    skipped: [],
  });
});

test("what it can't follow has no score until the settings map its tools", async () => {
  const calls = [["peek", { doc: "b.ts" }, "const other = 1;"], ["shop_ping", {}, "ok"], edit("a.ts")];
  const { run, json, write } = forgeProject({ "t.jsonl": claudeSession(calls) });
  const before = await run(["audit", "t.jsonl", "--fail-under", "0"]);
  expect(before).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('{ "tools": { "peek": "EFFECT" } }'),
  });
  expect((await json(["audit", "t.jsonl"])).transcripts).toMatchObject([
    { score: null, unscored: "not-understood", unknownTools: { peek: 1 } },
  ]);

  write({
    ".forge/settings.json": '{"tools": {"peek": {"effect": "read", "path": "doc"}, "shop_*": "aside"}}',
    "none.json": "{}",
  });
  expect((await json(["audit", "t.jsonl"])).totals).toMatchObject({ score: 0.7, coverage: 1 });
  expect((await json(["show", "t.jsonl"])).transcript.score).toBe(0.7);
  expect((await json(["audit", "t.jsonl", "--config", "none.json"])).totals.score).toBeNull();
});

test.each([
  ["logs", "0.85", 0],
  ["logs", "0.86", 1],
  ["chat.jsonl", "0", 1],
])("audit %s --fail-under %s exits %i", async (path, least, code) => {
  const { run } = forgeProject({ ...PAIR, "chat.jsonl": claudeSession([]) });
  expect((await run(["audit", path, "--fail-under", least])).code).toBe(code);
});

test("--since goes by the last event, or by the file when there is no time", async () => {
  const undated = claudeSession(BLIND, { time: null });
  const { json, folder } = forgeProject({
    "new.jsonl": claudeSession(BLIND),
    "old.jsonl": claudeSession(BLIND, { time: "2020-01-01T00:00:00.000Z" }),
    "undated-new.jsonl": undated,
    "undated-old.jsonl": undated,
  });
  for (const name of ["new.jsonl", "undated-old.jsonl"]) utimesSync(join(folder, name), 1, 1);
  const result = await json(["audit", ".", "--since", "2021-01-01"]);
  expect(filesOf(result)).toEqual(["new.jsonl", "undated-new.jsonl"]);
  expect(result.since).toMatchObject({ older: 2, datedByFile: 2 });
});

test("--by groups transcripts, and keeps those that don't say", async () => {
  const { json } = forgeProject({
    ...PAIR,
    "logs/later.jsonl": claudeSession(BLIND, { model: "model-b", time: "2026-03-11T12:00:00.000Z" }),
    "logs/undated.jsonl": claudeSession(CAREFUL, { model: "model-b", time: null }),
  });
  expect((await json(["audit", "logs", "--by", "week"])).groups).toMatchObject([
    { name: "2026-03-02", score: 0.85, interval: { high: 1 } },
    { name: "2026-03-09", score: 0.7, interval: null },
    { name: null, score: 1 },
  ]);
});

test("the result is the same on any number of threads, and in any order of paths", async () => {
  const calls = (count) => [
    ["peek", { file: "a.ts" }, ""],
    ...Array.from({ length: count * 3 }, (_, index) => edit(`${index}.ts`)),
  ];
  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, index) => [`${index}.jsonl`, claudeSession(calls(index))]),
  );
  const { run } = forgeProject({ ...files, ".forge/settings.json": '{"tools": {"peek": "read"}}' });
  const alone = await run(["audit", ...Object.keys(files), "--threads", "1", "--no-cache", "--json"]);
  expect(JSON.parse(alone.stdout).totals).toMatchObject({ scored: 60, coverage: 1 });
  expect(await run(["audit", ...Object.keys(files).reverse(), "--threads", "3", "--json"])).toEqual(alone);
});

test("a stored run is judged episode by episode, as the run judged it", async () => {
  const { json, run } = forgeProject();
  const ran = await json(["run", "tool-selection", "--agent", "sloppy", "--stage", "read-first"]);
  const { transcripts } = await json(["audit", ".forge"]);
  const verdict = ({ score, findings }) => [score, findings.map(({ pattern, call }) => [pattern, call])];
  expect(transcripts.map(verdict)).toEqual(ran.agents[0].stages[0].episodes.map(verdict));
  const { file, part } = transcripts.at(-1);
  expect((await run(["show", file, "--part", part, "--call", "1"])).stdout).toContain(`part ${part} ──`);
});

test("an ATIF export is judged like its source", async () => {
  const { run, json, write } = forgeProject(PAIR);
  write({ "out.json": (await run(["show", "logs/blind.jsonl", "--atif"])).stdout });
  const [source, exported] = (await json(["audit", "out.json", "logs/blind.jsonl"])).transcripts;
  expect(exported).toMatchObject({ format: "atif", score: 0.7, findings: source.findings });
});

test("no credential or control character is printed", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const nasty = `\x1b]0;title\x07\x1b[2J\x9b\u202e ${secret}`;
  const failing = bash(`deploy '${nasty}'`, `Exit code 1\ndeploy: cannot use ${nasty}`, true);
  const calls = [
    [`tool${nasty}`, { [nasty]: nasty, password: "hunter2hunter2" }, nasty],
    failing,
    failing,
    failing,
    read(nasty),
  ];
  const file = `log${nasty}.jsonl`;
  const { run } = forgeProject({
    [file]: claudeSession(calls, { model: nasty, cwd: `/${nasty}` }),
    [`junk${nasty}`]: "junk",
  });
  const commands = [
    ["audit", ".", "--by", "model"],
    ["audit", ".", "--by", "project", "--json"],
    ["audit", `absent${nasty}`],
    ...["--full", "--json", "--atif"].map((flag) => ["show", file, flag]),
  ];
  for (const { stdout, stderr } of await Promise.all(commands.map((command) => run(command)))) {
    expect(stdout + stderr).toContain("[masked]");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]|\\u00|a1B2|hunter2/u);
  }
});

test("credentials that only their place gives away are in no output, the page and the cache included", async () => {
  const secret = "q7Rv2LmX9zTb4NcK8wYh";
  const texts = [
    `aws_secret_access_key = ${secret}`,
    `curl -u me:${secret} h.io`,
    `mysql -p${secret}`,
    `AccountKey=${secret}`,
    `Cookie: session=${secret}`,
    `echo sessionid: ${secret}`,
  ];
  const table = `| User | Role | Password |\n|---|---|---|\n| admin | owner | ${secret} |`;
  texts.push(`echo '| Password | ${secret} |'`, `cat > users.md <<EOF\n${table}\nEOF`);
  const calls = texts.flatMap((text) => [
    typed(`Try this: ${text}`),
    ["Edit", { file_path: "/work/shop/notes.md", old_string: text, new_string: `${text}\n.` }, "Updated."],
    ...[1, 2].map(() => bash(text, `Exit code 1\n${text}`, true)),
  ]);
  const { run, folder, home } = forgeProject({
    "t.jsonl": claudeSession(calls, { report: texts.join("\n") }),
  });
  const outputs = [];
  for (const command of [
    "audit . --examples 50",
    "audit . --json --html r.html",
    "show t.jsonl --full",
    "show t.jsonl --json",
    "show t.jsonl --atif",
  ])
    outputs.push((await run(command.split(" "))).stdout);
  for (const [, packed] of readFileSync(join(folder, "r.html"), "utf8").matchAll(
    /text\/plain" id="[^"]*">([^<]*)/g,
  ))
    outputs.push(gunzipSync(Buffer.from(packed, "base64")).toString());
  const cache = join(home, ".cache/forge/audit/named");
  outputs.push(...readdirSync(cache).map((name) => readFileSync(join(cache, name), "utf8")));
  expect(outputs.map((text) => [text.includes("[masked]"), text.includes(secret)])).toEqual(
    Array(8).fill([true, false]),
  );
});

test.each([
  ["audit logs absent", "absent: no such file or folder"],
  ["audit logs --since soon", "Give a date such as"],
  ["audit logs --until soon", "--until can't be"],
  ["audit logs --since 2026-03-02 --until 2026-03-01", "Swap them"],
  ["audit logs --split-at v9", "Give a commit"],
  ["audit logs --project shopp", 'did you mean "shop"'],
  ["audit logs --project .", "no session is of the project in"],
  ["audit logs --prices absent.json", "absent.json"],
  ["audit logs --by day", "model, project, week, format"],
  ["audit logs --config logs/blind.jsonl", "logs/blind.jsonl:2: bad JSON"],
  ["show logs/blind.jsonl --call 2", "the agent made 1 call"],
  ["show logs/blind.jsonl --part x", "holds one transcript"],
  ["show logs/blind.jsonl 3", "use --part or --call"],
])("`forge %s` exits 2", async (command, message) => {
  const result = await forgeProject(PAIR).run(command.split(" "));
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
