import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BLIND, CAREFUL, claudeSession } from "./support/claude-session.js";
import { forgeProject } from "./support/forge.js";
import { startScriptedServer } from "./support/scripted-server.js";
import { FIX, READ, smallCurriculumFiles } from "./support/small-curriculum.js";

const read = (forge, path) => readFileSync(join(forge.folder, path), "utf8");
const STAGE = ["tool-selection", "--stage", "read-first", "--no-feedback"];

test("lessons go from a training into instruction files, and from there into runs", async () => {
  const forge = forgeProject({
    "AGENTS.md": "# Ours\n",
    "taught.yaml": "model: recovering\nplaybook: CLAUDE.md",
  });
  const trained = await forge.run([
    "train",
    "--agent",
    "recovering",
    "--repeat",
    "1",
    "--export",
    "AGENTS.md",
  ]);
  expect(trained.code).toBe(0);
  expect(trained.stdout).toMatch(/improved behaviour on held-out tasks.*could have detected is \d+ points/);
  expect(read(forge, "AGENTS.md")).toMatch(/^# Ours\n\n<!--.*- \[read-before-write\] /s);
  expect((await forge.json(["show"])).episode.agent).toBe("recovering+none");
  expect((await forge.json(["train", "--export", "CLAUDE.md", "--export", "AGENTS.md"])).exported).toEqual([
    { file: "CLAUDE.md", outcome: "created" },
    { file: "AGENTS.md", outcome: "unchanged" },
  ]);

  const playbooks = ["--playbook", "AGENTS.md", "--playbook", ".forge/playbook.json"];
  const compared = await forge.json([
    "compare",
    ...STAGE,
    "--agent",
    "sloppy",
    "--agent",
    "recovering",
    ...playbooks,
  ]);
  expect(
    compared.differences.map(({ agent, baseline, score }) => [agent, baseline, Math.sign(score.mean)]),
  ).toEqual([
    ["sloppy+AGENTS.md", "sloppy", 0],
    ["sloppy+playbook.json", "sloppy", 0],
    ["recovering", "sloppy", 1],
    ["recovering+AGENTS.md", "recovering", 1],
    ["recovering+playbook.json", "recovering", 1],
  ]);
  expect(await forge.json(["compare", "--resume"])).toEqual(compared);
  for (const agent of [["taught.yaml"], ["recovering", "--playbook", "CLAUDE.md"]])
    expect((await forge.json(["run", ...STAGE, "--agent", ...agent])).agents).toMatchObject([{ score: 1 }]);

  forge.write({ "CLAUDE.md": read(forge, "CLAUDE.md").replace("Read a file", "Skim a file") });
  expect((await forge.run(["run", "--resume"])).stderr).toMatch(
    /playbook of the agent "recovering" has changed/,
  );
});

test("no effect is said plainly, and exports nothing", async () => {
  const forge = forgeProject();
  const { stdout, stderr, code } = await forge.run([
    "train",
    "--agent",
    "sloppy",
    "--repeat",
    "1",
    "--lessons",
    "1",
    "--export",
    "AGENTS.md",
  ]);
  expect([code, existsSync(join(forge.folder, "AGENTS.md"))]).toEqual([0, false]);
  expect(stdout).toContain("no measurable effect");
  expect(stderr).toContain("Nothing was exported");
});

test.each([
  [["--agent", "recovering", "--export", "half.md"], "half.md:2: Forge's block starts here, but has no end"],
  [["--export", "AGENTS.md", "--playbook", "cut.json"], "cut.json:1: bad JSON"],
  [["--export", "AGENTS.md"], "no playbook to export"],
  [[], "needs --agent"],
  [["--agent", "sloppy", "--agent", "minimal"], "one --agent"],
  [["--agent", "sloppy", "--playbook", "half.md"], "use --export"],
  [["--agent", "sloppy", "--from-audit", "half.md"], "no transcript that could be scored"],
])("train %j exits 2 and writes nothing", async (args, message) => {
  const forge = forgeProject({ "half.md": "a\n<!-- forge:playbook:start v1 -->\n", "cut.json": '{"type": ' });
  const { code, stderr } = await forge.run(["train", ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect([".forge", "AGENTS.md"].filter((path) => existsSync(join(forge.folder, path)))).toEqual([]);
});

test("--dry-run needs no key, stores nothing, and brackets the real count", async () => {
  const forge = forgeProject();
  const { dryRun } = await forge.json(["train", "tool-selection", "--agent", "anthropic:m", "--dry-run"]);
  expect(dryRun.missingKeys).toEqual(["ANTHROPIC_API_KEY"]);
  expect(existsSync(join(forge.folder, ".forge"))).toBe(false);
  const episodes = async (agent) =>
    (await forge.json(["train", "tool-selection", "--agent", agent, "--out", agent])).episodes;
  expect(dryRun.episodes).toEqual({ least: await episodes("disciplined"), most: await episodes("sloppy") });
});

test("--from-audit takes curricula and first lessons from transcripts, or from their audit", async () => {
  const forge = forgeProject({
    "logs/blind.jsonl": claudeSession(BLIND),
    "logs/careful.jsonl": claudeSession(CAREFUL),
  });
  const audit = await forge.json(["audit", "logs"]);
  const [{ findings }] = audit.transcripts;
  findings.push({ ...findings[0], pattern: "test-weakening", advice: "Only advisory.", advisory: true });
  forge.write({ "audit.json": Buffer.from(`\ufeff${JSON.stringify(audit, null, 2)}`, "utf16le") });
  for (const source of ["logs", "audit.json"]) {
    const { stages, lessons } = await forge.json([
      "train",
      "--agent",
      "recovering",
      "--repeat",
      "1",
      "--out",
      `${source}-out`,
      "--from-audit",
      source,
    ]);
    expect([...new Set(stages.map(({ curriculum }) => curriculum))]).toEqual([
      "read-before-write",
      "tool-selection",
    ]);
    expect(stages[0].attempts).toMatchObject([{ score: 1 }]);
    expect(lessons[0]).toMatchObject({
      pattern: "read-before-write",
      status: "kept",
      evidence: { examples: [{ file: "logs/blind.jsonl", call: 1 }] },
    });
    expect(lessons.map(({ pattern }) => pattern)).not.toContain("test-weakening");
  }
});

test.each(["messages", "chat", "responses"])(
  "a nudge comes once, with the result of its call, in the %s API",
  async (api) => {
    const server = await startScriptedServer(
      ({ turn }) => [{ calls: [FIX, READ] }, { calls: [READ] }][turn] ?? { text: "I changed it." },
    );
    onTestFinished(server.close);
    const model = api === "messages" ? "anthropic:m" : "openai:m";
    const forge = forgeProject({
      ...smallCurriculumFiles(),
      "agent.yaml": `model: ${model}\napi: ${api}\nbaseUrl: ${server.url}/v1`,
    });
    const env = { ANTHROPIC_API_KEY: "key-0123456789", OPENAI_API_KEY: "key-0123456789" };
    const args = ["run", "small", "--stage", "first", "--no-feedback", "--agent", "agent.yaml"];
    const nudged = () =>
      server.requests.at(-1).results.map((result) => result.includes("- [read-before-write] "));

    const plain = await forge.json(args, { env });
    expect(nudged()).toEqual([false, false, false]);
    expect(await forge.json([...args, "--nudge"], { env })).toEqual(plain);
    expect(nudged()).toEqual([true, false, false]);
    expect([server.requests.at(-1).api, server.rejections]).toEqual([api, []]);
    const { events } = (await forge.json(["show"])).episode;
    expect(events.slice(2, 6).map(({ type }) => type)).toEqual(["call", "result", "feedback", "call"]);
    expect(events[3].output).not.toContain("read-before-write");

    const asked = server.requests.length;
    await forge.json(["run", "--resume"], { env });
    expect(server.requests).toHaveLength(asked);
  },
);

const playbookOf = (...texts) =>
  JSON.stringify({
    type: "forge-playbook",
    version: 1,
    lessons: texts.map((text) => ({ pattern: "planning", text })),
    candidates: [],
    tasks: { learn: [], select: [], test: [] },
  });

test("Ctrl-C in the middle of an export leaves no temp file", async () => {
  const forge = forgeProject({
    "AGENTS.md": "# Ours\n",
    ".forge/playbook.json": playbookOf("Plan first."),
    ".forge/interrupt.cjs": `const fs = require("node:fs");
      const { renameSync } = fs;
      fs.renameSync = (...paths) => (process.kill(process.pid, "SIGINT"), renameSync(...paths));
      require("node:module").syncBuiltinESMExports();`,
  });
  await forge.run(["train", "--export", "AGENTS.md"], {
    env: { NODE_OPTIONS: "--require ./.forge/interrupt.cjs" },
  });
  expect(readdirSync(forge.folder).sort()).toEqual([".forge", "AGENTS.md"]);
  expect(read(forge, "AGENTS.md")).toContain("Plan first.");
});

test("an export holds the lessons that another training kept meanwhile", async () => {
  const forge = forgeProject({
    ...smallCurriculumFiles(),
    ".forge/playbook.json": playbookOf("Plan first."),
  });
  let written = false;
  const server = await startScriptedServer(({ turn }) => {
    if (!written) forge.write({ ".forge/playbook.json": playbookOf("Plan first.", "Plan again.") });
    written = true;
    return [{ calls: [READ] }, { calls: [FIX] }][turn] ?? { text: "I changed it." };
  });
  onTestFinished(server.close);
  await forge.json([
    "train",
    "./small",
    "--agent",
    "openai-compatible:m",
    "--base-url",
    server.url,
    "--export",
    "AGENTS.md",
  ]);
  expect(read(forge, "AGENTS.md")).toMatch(/Plan first\..*Plan again\./s);
});
