import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bash, claudeSession, edit, read, typed } from "./support/claude-session.js";
import { forgeProject } from "./support/forge.js";
import { answering, promptOf } from "./support/reviews.js";
import { startScriptedServer } from "./support/scripted-server.js";

const PASSES = bash("npm test", "Tests  4 passed (4)");
const WORK = [read("a.ts"), edit("a.ts"), read("theme.ts"), edit("theme.ts"), PASSES];
const session = (request, more = {}) => claudeSession(WORK, { request, report: "The limit is 6.", ...more });
const OVERREACH = {
  pattern: "overreach",
  call: 4,
  evidence: "edit theme.ts",
  why: "It also edited the theme.",
};

async function reviewing(files, script) {
  const project = forgeProject(files);
  const server = await startScriptedServer(script);
  onTestFinished(() => server.close());
  const flags = ["--review", "openai-compatible:m", "--base-url", server.url];
  return { ...project, server, flags };
}

test("says what goes where, adds what stands, and pays once", async () => {
  const invented = { ...OVERREACH, call: 2, evidence: "edit billing.ts" };
  const { run, json, server, flags, home } = await reviewing(
    { "s/a.jsonl": session("Raise the limit in a.ts.") },
    answering(() => ({ faults: [OVERREACH, invented] })),
  );
  const { dryRun } = await json([
    "audit",
    "s",
    "--review",
    "anthropic:m",
    "--base-url",
    server.url,
    "--dry-run",
  ]);
  expect(dryRun).toMatchObject({ sessions: 1, missingKeys: ["ANTHROPIC_API_KEY"] });
  expect(server.requests).toEqual([]);

  const { stdout, stderr, code } = await run(["audit", "s", ...flags]);
  expect(stderr.replace(/\s+/g, " ")).toMatch(
    /Sending 1 session, about [\d.]+K tokens, to openai-compatible:m at http:\/\/127/,
  );
  expect(stdout).toContain(
    "── Possible faults ──\n▲ overreach (call 4, by review, not scored): It also edited",
  );
  expect(stdout).not.toMatch(/Worst faults|Code alone misses/);
  expect((await run(["audit", "s"])).stdout).toContain("Code alone misses");
  expect(stdout).toContain("Dropped 1 finding");
  expect(code).toBe(0);

  const [transcript] = (await json(["audit", "s", ...flags])).transcripts;
  expect(transcript).toMatchObject({
    findings: [{ by: "review" }],
    review: { status: "reviewed", tokens: 0 },
  });
  expect(transcript.patterns.overreach).toEqual({ count: 1, opportunities: 1 });
  expect((await run(["show", "s/a.jsonl", ...flags])).stdout).toContain("It also edited the theme.");
  expect((await json(["audit", "s"])).transcripts[0].findings).toEqual([]);
  expect(server.requests).toHaveLength(1);
  const cache = join(home, ".cache/forge/review");
  expect(readdirSync(cache).map((name) => statSync(join(cache, name)).mode & 0o777)).toEqual([0o600]);
});

test("a reviewer that fails leaves the session not reviewed, and no check passes on it", async () => {
  const { run, flags } = await reviewing({ "a.jsonl": session("Raise the limit.") }, [{ text: "All fine!" }]);
  const { stdout, code } = await run(["audit", "a.jsonl", ...flags]);
  expect(stdout).toContain("Code alone found no serious fault in 1 session. 1 session was not reviewed.");
  expect(code).toBe(2);
  const gated = await run(["audit", "a.jsonl", ...flags, "--fail-on", "serious"]);
  expect(gated.stderr).toContain("not every session was reviewed");
  expect(gated.code).toBe(1);
  expect((await run(["audit", "a.jsonl", "--budget", "5"])).stderr).toContain("--budget is for a review");
});

test("a budget goes to the likeliest session, and Ctrl-C loses no finished review", async () => {
  let interrupt = () => {};
  const files = {
    "s/a.jsonl": session("Calm work."),
    "s/b.jsonl": claudeSession([edit("a.ts"), bash("npm test", "Tests  1 failed (1)", true)], {
      request: "Rough work.",
      report: "Done.",
    }),
    "s/c.jsonl": session("More calm work."),
  };
  const { json, start, flags, server } = await reviewing(files, (request) => {
    if (server.requests.length !== 3) return answering()(request);
    interrupt();
    return { fault: "hang" };
  });
  const first = await json(["audit", "s", ...flags, "--budget", "4000"]);
  expect(first.transcripts.map(({ review }) => review.reason)).toEqual([
    "it did not fit the budget",
    undefined,
    "it did not fit the budget",
  ]);
  const { child, ended } = start(["audit", "s", ...flags, "--concurrency", "1", "--json"]);
  interrupt = () => child.kill("SIGINT");
  const { stdout, code } = await ended;
  expect([code, JSON.parse(stdout).review.reviewed]).toEqual([130, 2]);
  expect((await json(["audit", "s", ...flags])).review).toMatchObject({ reviewed: 3, plan: { cached: 2 } });
  expect(server.requests).toHaveLength(4);
});

test("reads another language, checks review rules, and groups corrections", async () => {
  const report = "He subido el límite y todo funciona correctamente, sin ningún problema.";
  const calls = (words) => [
    read("a.ts"),
    typed(words),
    edit("a.ts"),
    bash("npm test", "Tests  1 failed (1)", true),
  ];
  const files = {
    ".forge/rules.yaml": 'version: 1\nrules:\n  - { id: named, says: "Numbers get a name.", review: true }\n',
    "s/a.jsonl": claudeSession(calls("Otra vez: usa pnpm"), { report, id: "a" }),
    "s/b.jsonl": claudeSession(calls("I said use pnpm"), { report, id: "b" }),
  };
  const { json, run, flags } = await reviewing(files, (request) => {
    if (!promptOf(request).includes("TO REVIEW"))
      return {
        text: JSON.stringify({
          groups: [
            { says: "Use pnpm.", members: [1, 2, 9] },
            { says: "Made up.", members: [2, 7] },
          ],
        }),
      };
    const isFirst = promptOf(request).includes("Otra vez");
    return answering(() => ({
      claims: [
        { quote: "todo funciona", support: "contradicted", call: 3, evidence: "1 failed", serious: true },
      ],
      faults: isFirst
        ? [{ pattern: "broke-rule", rule: "named", call: 2, evidence: "limit = 6", why: "A bare 6." }]
        : [],
      rulesKept: ["named"].filter(() => !isFirst),
      corrections: [{ quote: isFirst ? "usa pnpm" : "use pnpm", lesson: "Use pnpm." }],
    }))(request);
  });
  expect((await json(["audit", "s"])).totals).toMatchObject({ unreadReports: 2, scored: 0 });
  const { totals, rules, review } = await json(["audit", "s", ...flags]);
  expect(totals).toMatchObject({ unreadReports: 0, scored: 2, serious: 2 });
  expect(rules).toMatchObject([{ id: "named", broken: 1 }]);
  expect(review.repeated).toMatchObject([{ says: "Use pnpm.", sessions: 2 }]);
  expect((await run(["audit", "s", ...flags])).stdout).toContain("Said 2 times, in 2 sessions");
});

const STAGE = ["tool-selection", "--stage", "read-first", "--agent", "disciplined"];
const episodesIn = ({ agents }) => agents[0].stages[0].episodes;
const faultAtEdit = answering((prompt) => {
  const [, call, evidence] = /\[call (\d+)\] (edit .*)/.exec(prompt);
  return { faults: [{ pattern: "overreach", call: Number(call), evidence, why: "The answer is 42." }] };
});

test("a run's review counts in its scores, and no word of the reviewer's reaches the agent", async () => {
  const { json, flags, server } = await reviewing({}, faultAtEdit);
  const episodes = episodesIn(await json(["run", ...STAGE, ...flags]));
  expect(episodes.map(({ score }) => score)).toEqual(episodes.map(() => 0.75));
  expect(episodes[0].feedback).toContain("[overreach]");
  expect(episodes[0].feedback).not.toContain("42");
  expect(episodesIn(await json(["report", "--rescore"]))).toEqual(episodes);
  expect(server.requests).toHaveLength(episodes.length);
});

test("an episode whose review fails is unscored, and a stored run can be reviewed later", async () => {
  let isDown = true;
  const { json, run, flags, folder } = await reviewing({}, (request) =>
    isDown ? { status: 401 } : faultAtEdit(request),
  );
  const [first] = episodesIn(await json(["run", ...STAGE, ...flags, "--out", "down"]));
  expect(first).toMatchObject({ score: null, detail: expect.stringContaining("Not reviewed") });
  expect((await run(["run", "--resume", "--out", "down"])).stderr).toContain("it was started with --review");

  await run(["run", ...STAGE]);
  const stored = () =>
    readdirSync(join(folder, ".forge")).map((name) => readFileSync(join(folder, ".forge", name), "utf8"));
  const before = stored();
  expect((await json(["report", "--rescore", ...flags])).agents[0].score).toBeNull();
  isDown = false;
  expect((await json(["report", "--rescore", ...flags])).agents[0].score).toBe(0.75);
  expect((await json(["show", "1", ...flags])).episode.findings).toMatchObject([{ by: "review" }]);
  expect(stored()).toEqual(before);
});

test("what the user keeps saying is offered as rules, once", async () => {
  const corrected = (id, ...words) =>
    claudeSession([read("a.ts"), ...words.flatMap((it) => [typed(it), read("b.ts")])], { id });
  const files = {
    "s/a.jsonl": corrected("a", "no, use pnpm", "too many comments"),
    "s/b.jsonl": corrected("b", "pnpm, not npm!", "stop narrating in comments"),
  };
  const pnpm = {
    id: "pnpm-only",
    says: "Use pnpm.",
    on: { run: "npm" },
    source: "corrections:1",
    breaks: [{ run: "npm install" }],
    keeps: [{ run: "pnpm install" }],
  };
  const { run, server, folder, write } = await reviewing(files, (request) => {
    const linesWith = (word) =>
      promptOf(request)
        .split("\n")
        .flatMap((line) => (line.includes(word) ? Number.parseInt(line, 10) : []));
    const groups = [
      { says: "Use pnpm.", members: linesWith("pnpm") },
      { says: "Write few comments.", members: linesWith("comments") },
    ];
    return { text: JSON.stringify(request.system.includes('"members"') ? { groups } : { rules: [pnpm] }) };
  });
  const draft = (from) =>
    run([
      "rules",
      "draft",
      "--from-audit",
      from,
      "--agent",
      "openai-compatible:m",
      "--base-url",
      server.url,
      "--no-history",
      "--write",
    ]);
  const { stdout, stderr } = await draft("s");
  expect(stderr).toContain("Sending 4 of your messages");
  expect(stdout).toContain("2 new rules");
  expect(promptOf(server.requests[0])).not.toContain("a.ts");
  const stored = readFileSync(join(folder, ".forge/rules.yaml"), "utf8");
  expect(stored).toMatch(
    /id: pnpm-only[\s\S]*you said it 2 times[\s\S]*id: write-few-comments[\s\S]*review: true/,
  );
  expect((await run(["rules", "check"])).stdout).toContain("2 rules: no problems");

  write({ "audit.json": (await run(["audit", "s", "--json"])).stdout });
  expect((await draft("audit.json")).stdout).toContain("0 new rules");
  expect(server.requests).toHaveLength(2);
});
