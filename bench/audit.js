// `forge audit` on Claude Code JSONL, against one thread that only splits lines and parses them, and against ccusage.
// FORGE_BENCH_MB sets the larger size, and FORGE_BENCH_INPUTS picks among small, large and real.
// The real input is made of the Claude Code transcripts under the folder FORGE_BENCH_SESSIONS.
// Every command runs in a cleared environment with a temporary HOME.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installCcusage } from "./audit/ccusage.js";
import { addSession, generate, replicate } from "./audit/generate.js";

const TARGET_RATIO = 2;
const TARGET_SECOND_RATIO = 0.5;
const TARGET_MB = 300;
const LARGE_MB = Number(process.env.FORGE_BENCH_MB ?? 1000);
const SMALL_MB = LARGE_MB / 10;
const RUNS = Number(process.env.FORGE_BENCH_ROUNDS ?? 3);
const INPUTS = (process.env.FORGE_BENCH_INPUTS ?? "small,large,real").split(",");

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const SESSIONS = process.env.FORGE_BENCH_SESSIONS;
/** Node reports no peak memory for a child, so the child says it as it exits. */
const REPORT_PEAK = `process.on("exit", () => require("node:fs").writeSync(2, "peak " + process.resourceUsage().maxRSS + "\\n"));`;

function time(command, base, env = {}) {
  const output = join(base, "output");
  const script = `TIMEFORMAT="%3R %3U %3S"; time "$@" >"$OUTPUT"`;
  const { status, stderr } = spawnSync("/bin/bash", ["--norc", "-c", script, "bash", ...command], {
    cwd: base,
    env: { HOME: base, OUTPUT: output, ...env },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [wall, user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  const peak = (Number(/^peak (\d+)/m.exec(stderr)?.[1]) * 1024) / 1e6;
  return { wall, cpu: user + system, peak, output: readFileSync(output, "utf8") };
}

function compare(base, ccusage, write) {
  const folder = join(base, "data");
  const { files, bytes } = write(folder);
  const node = [process.execPath, "--require", join(base, "peak.cjs")];
  const audit = () => time([...node, here("../dist/forge.cjs"), "audit", folder, "--json"], base);
  // Taking turns spreads any other load over all four.
  const rounds = Array.from({ length: RUNS }, () => {
    rmSync(join(base, ".cache"), { recursive: true, force: true });
    const round = { parse: time([...node, here("audit/parse-only.js"), folder], base), audit: audit() };
    const added = addSession(folder);
    round.second = audit();
    round.ccusage = ccusage.command && time(ccusage.command, base, { CLAUDE_CONFIG_DIR: folder });
    rmSync(added);
    return round;
  });
  rmSync(folder, { recursive: true });
  const { totals } = JSON.parse(rounds[0].audit.output);
  if (totals.transcripts !== files) throw new Error(`the audit read ${totals.transcripts} of ${files} files`);
  const again = JSON.parse(rounds[0].second.output).totals;
  if (again.scored !== totals.scored + 1) throw new Error("the second audit missed the new session");
  const tokens = [
    again.tokens.total,
    ccusage.command && JSON.parse(rounds[0].ccusage.output).totals.totalTokens,
  ];
  const median = (who, clock) => rounds.map((round) => round[who][clock]).sort((a, b) => a - b)[RUNS >> 1];
  return {
    files,
    bytes,
    totals,
    tokens,
    median,
    peak: Math.max(...rounds.flatMap(({ audit, second }) => [audit.peak, second.peak])),
  };
}

function rows(label, { files, bytes, totals, tokens, median, peak }, ccusage, judged) {
  const ratio = (other, clock, own = "audit") => median(own, clock) / median(other, clock);
  const shown = (other, clock, own = "audit") =>
    `${ratio(other, clock, own).toFixed(2)}× (${median(own, clock).toFixed(2)} s ÷ ${median(other, clock).toFixed(2)} s)`;
  const target = (words, met) => (judged ? { target: words, met } : {});
  return [
    {
      what: label,
      value: `${Math.round(bytes / 1e6)} MB, ${files} files, ${totals.toolCalls} calls, ${totals.findings} findings`,
    },
    {
      what: "  first audit ÷ parse only, wall time",
      value: shown("parse", "wall"),
      ...target(`≤ ${TARGET_RATIO}×`, ratio("parse", "wall") <= TARGET_RATIO),
    },
    { what: "  first audit ÷ parse only, CPU time", value: shown("parse", "cpu") },
    ...(ccusage.command
      ? [
          {
            what: `  second audit ÷ ${ccusage.name}, wall time`,
            value: shown("ccusage", "wall", "second"),
            ...target(`≤ ${TARGET_SECOND_RATIO}×`, ratio("ccusage", "wall", "second") <= TARGET_SECOND_RATIO),
          },
          { what: `  second audit ÷ ${ccusage.name}, CPU time`, value: shown("ccusage", "cpu", "second") },
          { what: `  tokens ÷ ${ccusage.name}'s`, value: (tokens[0] / tokens[1]).toFixed(4) },
        ]
      : [{ what: `  ${ccusage.name}`, value: `not run: ${ccusage.fault}` }]),
    {
      what: "  audit's peak memory",
      value: `${Math.round(peak)} MB`,
      ...target(`< ${TARGET_MB} MB`, peak < TARGET_MB),
    },
  ];
}

export function measure() {
  const base = mkdtempSync(join(tmpdir(), "forge-bench-"));
  try {
    writeFileSync(join(base, "peak.cjs"), REPORT_PEAK);
    const ccusage = installCcusage(join(base, "ccusage"));
    const writers = {
      small: (folder) => generate(folder, SMALL_MB * 1e6),
      large: (folder) => generate(folder, LARGE_MB * 1e6),
      real: SESSIONS && ((folder) => replicate(SESSIONS, folder, LARGE_MB * 1e6)),
    };
    const [small, large, real] = Object.entries(writers).map(
      ([name, write]) => INPUTS.includes(name) && write && compare(base, ccusage, write),
    );
    const growth =
      small &&
      large &&
      large.median("audit", "wall") / small.median("audit", "wall") / (large.bytes / small.bytes);
    return [
      ...(small ? rows("generated, small", small, ccusage, false) : []),
      ...(large ? rows("generated, large", large, ccusage, true) : []),
      ...(growth
        ? [
            {
              what: "  time a byte, large ÷ small",
              value: `${growth.toFixed(2)}×`,
              target: "≤ 1.1×",
              met: growth <= 1.1,
            },
          ]
        : []),
      ...(real ? rows("real transcripts, copied with fresh ids", real, ccusage, true) : []),
    ];
  } finally {
    rmSync(base, { recursive: true, force: true });
  }
}
