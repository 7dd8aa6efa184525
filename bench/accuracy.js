// Recall and precision on labelled public sessions, without a review and with one. See docs/accuracy.md.
import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { audit, PATTERN_IDS } from "../dist/index.js";
import { fetchSession, pointerOf, readLabels } from "./accuracy/labels.js";
import { graded, pairs } from "./accuracy/match.js";

const {
  FORGE_BENCH_LABELS: LABELS = fileURLToPath(new URL("accuracy/labels.json", import.meta.url)),
  FORGE_BENCH_SPLIT: SPLIT = "open",
  FORGE_BENCH_REMOTE: REMOTE = "https://github.com/{owner}/{name}",
  FORGE_BENCH_REVIEW: REVIEW,
  FORGE_BENCH_BASE_URL: BASE_URL,
  FORGE_BENCH_SECOND_BASE_URL: SECOND_BASE_URL = BASE_URL,
  FORGE_BENCH_REVIEWS: REVIEWS = "1",
  FORGE_BENCH_LIST: LIST,
} = process.env;
const FOLDER = join(tmpdir(), "forge-bench-accuracy");
const TARGETS = {
  code: { serious: 0.5, all: 0.35, right: 0.9 },
  review: { serious: 0.8, all: 0.7, right: 0.85 },
};
const PATTERN_TARGET = 0.8;

function share(items, test) {
  const hits = items.filter(test).length;
  const rate = hits / items.length;
  return {
    rate,
    text: items.length === 0 ? "n/a" : `${Math.floor(rate * 100)}% (${hits} of ${items.length})`,
  };
}

const recall = (faults) => share(faults, ({ found }) => found);
const precision = (findings) => share(findings, ({ right }) => right);

const isUnjudged = ({ labelled, ruling }) => !labelled && ruling === undefined;

function row(what, { rate, text }, least) {
  const isJudged = least !== undefined && !Number.isNaN(rate);
  return { what, value: text, ...(isJudged && { target: `≥${least * 100}%`, met: rate >= least }) };
}

function rowsOf(mode, sessions, { transcripts }) {
  const each = sessions.map((session) => {
    const own = transcripts.filter(({ file }) => file === session.file);
    if (own.length !== 1)
      throw new Error(`${pointerOf(session)} holds ${own.length} transcripts, and not one.`);
    const [{ findings, requests, unscored, toolCalls }] = own;
    const beyond = session.faults.find(({ call }) => call > toolCalls);
    if (beyond) throw new Error(`${pointerOf(session)} has no call ${beyond.call}.`);
    // The user is shown no finding of such a session.
    const isShown = unscored !== "not-understood" && unscored !== "no-tool-calls";
    return {
      session,
      ...graded(session.faults, { findings: isShown ? findings : [], requests }, session.rulings),
    };
  });
  const faults = each.flatMap((it) => it.faults);
  const all = each.flatMap((it) => it.findings);
  const findings = all.filter(({ advisory }) => !advisory);
  const target = TARGETS[mode];
  const byPattern = [...PATTERN_IDS, null].flatMap((id) => {
    const [labelled, counted, advisory] = [faults, findings, all.filter((it) => it.advisory)].map((list) =>
      list.filter(({ pattern }) => pattern === id),
    );
    if (labelled.length + counted.length + advisory.length === 0) return [];
    const { rate, text } = precision(counted);
    const words = [
      `recall ${recall(labelled).text}`,
      `of serious ${recall(labelled.filter(({ serious }) => serious)).text}`,
      ...(advisory.length > 0 ? [`advisory precision ${precision(advisory).text}`] : []),
      `precision ${text}`,
    ];
    return row(`${mode}:   ${id ?? "(no pattern)"}`, { rate, text: words.join(", ") }, PATTERN_TARGET);
  });
  return [
    row(`${mode}: recall, serious faults`, recall(faults.filter(({ serious }) => serious)), target.serious),
    row(`${mode}: recall, all faults`, recall(faults), target.all),
    row(
      `${mode}: precision, serious findings`,
      precision(findings.filter((it) => it.severity === "serious")),
    ),
    row(`${mode}: precision, all findings`, precision(findings), target.right),
    row(
      `${mode}: precision, by blind labels alone`,
      share(findings, ({ labelled }) => labelled),
    ),
    { what: `${mode}: findings with no label or ruling`, value: `${findings.filter(isUnjudged).length}` },
    ...byPattern,
    ...(LIST ? each.flatMap((it) => disagreements(mode, it)) : []),
  ];
}

function disagreements(mode, { session, faults, findings }) {
  const line = (what, { call, pattern, note, message }) => ({
    what: `${mode}: ${what}`,
    value: `${session.file} --call ${call}  ${pattern}: ${note ?? message}`,
  });
  return [
    ...faults.filter(({ found }) => !found).map((fault) => line("missed", fault)),
    ...findings
      .filter(({ right, advisory }) => !right && !advisory)
      .map((it) => line(isUnjudged(it) ? "unlabelled" : "wrong", it)),
  ];
}

function costRows({ transcripts, review }) {
  const paid = transcripts.map((it) => it.review?.tokens ?? 0).filter((tokens) => tokens > 0);
  const mean = Math.round(paid.reduce((sum, tokens) => sum + tokens, 0) / paid.length);
  return [
    {
      what: "review: sessions not reviewed",
      value: `${review.notReviewed}`,
      target: "0",
      met: review.notReviewed === 0,
    },
    {
      what: "review: tokens a session",
      value: paid.length > 0 ? `${mean} (mean of ${paid.length})` : "all cached",
    },
    { what: "review: findings that code dropped", value: `${review.dropped}` },
  ];
}

/** Of all that either review found in the sessions that both finished, the share that both did. */
function agreement(first, second) {
  const both = first.transcripts.flatMap((one, index) => {
    const other = second.transcripts[index];
    if (one.review?.status !== "reviewed" || other.review?.status !== "reviewed") return [];
    const [a, b] = [one, other].map(({ findings }) => findings.filter(({ by }) => by === "review"));
    const shared = pairs(
      a,
      b,
      (one.requests ?? []).map(({ call }) => call),
    ).length;
    return Array.from({ length: a.length + b.length - shared }, (_, at) => at < shared);
  });
  return row("review: two reviews agree on", share(both, Boolean));
}

export async function measure() {
  if (!existsSync(LABELS)) return [{ what: "labels", value: `there are none at ${LABELS}` }];
  const labelled = readLabels(LABELS, PATTERN_IDS).filter(({ split }) => split === SPLIT);
  if (labelled.length === 0) throw new Error(`${LABELS} has no session in the "${SPLIT}" half.`);
  const sessions = labelled.map((session) => ({ ...session, file: fetchSession(session, FOLDER, REMOTE) }));
  const agent = REVIEW && existsSync(REVIEW) ? resolve(REVIEW) : REVIEW;
  // Away from this project, whose own instruction files would count for every session.
  mkdirSync(FOLDER, { recursive: true });
  process.chdir(FOLDER);
  const run = (review) => audit({ paths: sessions.map(({ file }) => file), rules: [], review });
  const reviewed = (name, baseUrl) =>
    run({
      agent,
      baseUrl,
      cache: join(FOLDER, name),
      onPlan: (plan) =>
        console.error(
          `Sending ${plan.sessions} sessions, about ${plan.tokens} tokens, to ${plan.destination}.`,
        ),
    });

  const faults = sessions.flatMap((session) => session.faults);
  const repositories = new Set(sessions.map(({ repository }) => repository)).size;
  const serious = faults.filter((fault) => fault.serious).length;
  const rows = [
    {
      what: `the ${SPLIT} half`,
      value: `${sessions.length} sessions of ${repositories} repositories, ${faults.length} faults, ${serious} serious`,
    },
    ...rowsOf("code", sessions, await run()),
  ];
  if (agent === undefined) return [...rows, { what: "review", value: "not run: set FORGE_BENCH_REVIEW" }];
  const first = await reviewed("first-review", BASE_URL);
  rows.push(...rowsOf("review", sessions, first), ...costRows(first));
  if (REVIEWS === "2") rows.push(agreement(first, await reviewed("second-review", SECOND_BASE_URL)));
  return rows;
}
