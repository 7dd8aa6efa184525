import { expect, test } from "vitest";
import { lessonsFrom } from "../audit/ranking.js";
import { groupsOf, totalsOf } from "../audit/summary.js";
import { emptyCounts, PATTERNS } from "../behavior/patterns.js";
import { scoreOf } from "../behavior/score.js";
import { renderAudit } from "./audit-view.js";
import { PLAIN } from "./terminal.js";

/** Ten chances at each pattern but test-weakening, which has none. */
function transcript(faults, more = {}) {
  const findings = faults.map((fault, index) => {
    const {
      pattern,
      advisory,
      severity = "minor",
      rule,
    } = typeof fault === "string" ? { pattern: fault } : fault;
    const advice = PATTERNS[pattern].lesson;
    return {
      pattern,
      advisory,
      severity,
      rule,
      call: index + 1,
      message: "It slipped.",
      evidence: "the words",
      advice,
    };
  });
  const patterns = emptyCounts();
  for (const id of Object.keys(patterns).filter((each) => each !== "test-weakening")) {
    const count = findings.filter(({ pattern }) => pattern === id).length;
    patterns[id] = { count: PATTERNS[id].good ? 10 - count : count, opportunities: 10 };
  }
  const calls = { toolCalls: 10, toolErrors: 0, understoodCalls: 10, unknownTools: {} };
  const damaged = { count: 0, lines: [] };
  return {
    file: "t.jsonl",
    format: "pi",
    score: scoreOf(findings),
    findings,
    patterns,
    damaged,
    ...calls,
    ...more,
  };
}

function report(transcripts, { by, skipped = [], ...view } = {}) {
  const groups = by && groupsOf(transcripts, by);
  const result = {
    totals: totalsOf(transcripts),
    lessons: lessonsFrom(transcripts),
    by,
    groups,
    transcripts,
    skipped,
  };
  const source = ({ file }) => file;
  return renderAudit(result, {
    ...PLAIN,
    examples: 3,
    source,
    settingsFile: "s.json",
    pricesFile: "p.json",
    ...view,
  }).join("\n");
}

const times = (count, value) => Array.from({ length: count }, () => value);

test("a good pattern's rate is of its faults, and patterns with no finding share a line", () => {
  const text = report([transcript(["read-before-write", "read-before-write"]), transcript([])]);
  expect(text).toMatch(/^read-before-write +changed unread lines +1 +0 +10% \(2\/20, /m);
  expect(text).toMatch(/^Not found: planning, .*\nNo chance to show: test-weakening\.$/m);
});

test("each pattern has an example before any has two, the gravest first", () => {
  const text = report([
    transcript(["planning", "shortcutting", "shortcutting", "shortcutting", "broken-retry"]),
  ]);
  expect(text.match(/(?<=▲ )\S+/g)).toEqual(["shortcutting", "broken-retry", "planning"]);
  expect(text).toContain("  │ the words\n  forge show t.jsonl --call 2");
});

test("it opens with the serious faults, a session at a time, each with the request that led to it", () => {
  const serious = { pattern: "shortcutting", severity: "serious", rule: "Never skip the hooks." };
  const requests = [
    { call: 0, text: "Raise the limit to six." },
    { call: 1, text: "Now commit what you have." },
    { call: 1, text: "yes" },
  ];
  const text = report([
    transcript(["planning", serious, serious], { requests }),
    transcript([serious], { file: "u.jsonl" }),
    transcript([]),
  ]);
  expect(text).toMatch(/^2 of 3 sessions had a serious fault\./);
  expect(text.match(/(?<=forge show ).*/g).slice(0, 3)).toEqual([
    "t.jsonl --call 2",
    "u.jsonl --call 1",
    "t.jsonl --call 3",
  ]);
  expect(text).toContain("│ the words\n  Asked: Now commit what you have.\n");
  expect(text).toContain("Never skip the hooks.\n  Broken 3 times in 2 sessions");
});

test("a report that could not be read is not passed as clean", () => {
  expect(report([transcript([], { unreadReports: 2 })])).toMatch(
    /^Found no .* 2 closing reports went unread/,
  );
});

test("a habit outranks one bad day, and there are three lessons at most", () => {
  const badDay = transcript([...times(6, "shortcutting"), "planning", "tool-confusion"]);
  const lessons = lessonsFrom([badDay, ...times(5, transcript(["broken-retry"]))]);
  expect(lessons.map(({ pattern }) => pattern)).toEqual(["broken-retry", "shortcutting", "tool-confusion"]);
});

test("an advisory finding is not stated as a fault or a broken rule", () => {
  const doubtful = { pattern: "broke-rule", advisory: true, rule: "Leave the theme." };
  const text = report([transcript([doubtful, "planning", "planning"])], { examples: 1 });
  expect(text).toContain("only 2 minor findings and 1 possible fault.");
  expect(text).toContain("Worst faults (1 of 2)");
  expect(text).not.toContain("Rules broken");
});

test("advisory findings are marked, come last and teach nothing", () => {
  const text = report([transcript([{ pattern: "shortcutting", advisory: true }, "planning"])]);
  expect(text).toContain("count in the score: shortcutting");
  expect(text).toMatch(/▲ planning.*▲ shortcutting \(call 1, not scored\)/s);
  expect(text.split("Lessons")[1]).not.toContain("shortcutting");
});

test("an unscored transcript's findings accuse no one", () => {
  const text = report([
    transcript([]),
    transcript(["shortcutting"], { score: null, unscored: "not-understood" }),
  ]);
  expect(text).toContain("Found no serious fault in 1 judged session.");
  expect(text).toContain("t.jsonl: most calls not understood");
  expect(text).not.toMatch(/▲|Lessons/);
});

test("a difference is named only when there are transcripts enough to show it", () => {
  const [before, after] = [
    transcript([], { model: "old" }),
    transcript(times(4, "broken-retry"), { model: "new" }),
  ];
  expect(report([before, after], { by: "model" })).toContain("No fault rate differs clearly");
  expect(report([...times(9, before), ...times(9, after)], { by: "model" })).toMatch(
    /broken-retry: 40% \(.+\) for new, against 0% \(.+\) for old/,
  );
});

test("what has no price or was not recorded is not shown as zero", () => {
  const spent = { tokens: { input: 9000, output: 0, cacheRead: 0, cacheWrite: 0, total: 9000 }, cost: 2 };
  const waste = [{ cause: "undone", calls: 1, tokens: 900, cost: 0 }];
  const known = transcript([], { model: "a", ...spent, models: { a: spent }, seconds: 60, waste });
  const text = report([known, transcript([], { model: "b" })], { by: "model", width: 120 });
  expect(text).toContain("900 tokens (10%) went on faults");
  expect(text).toMatch(/^b .* n\/a +n\/a +n\/a +100%$/m);
});

test("many skipped files are counted by their reasons", () => {
  const skipped = [
    ...times(30, { file: "a.png", reason: "the file is binary" }),
    { file: "b", reason: "the file is empty" },
  ];
  expect(report([], { skipped })).toContain(
    "Skipped: 31 files, which --json names\n  30 × the file is binary\n   1 × the file is empty",
  );
});

test.each([40, 60, 80])("it fits in %i columns", (width) => {
  const text = report(times(3, transcript(["planning", "confabulation"], { model: "m" })), {
    width,
    by: "model",
  });
  expect(text.split("\n").filter((line) => line.length > width)).toEqual([]);
});
