import { amended } from "../../amended.js";
import { type Effect, isFileChange, isRun, type Run } from "../../effects.js";
import type { ResultEvent, Status } from "../../events.js";
import { doubted, type Observation, unconfirmed } from "../../reading.js";
import type { CallPart } from "../../steps.js";
import { callPart, type Flow, type Part } from "../flow.js";
import type { Fault } from "./diagnosis.js";
import { Evidence } from "./evidence.js";
import { EITHER, FAILED, SUCCEEDED } from "./exits.js";
import { lostNetwork, wasCutOff } from "./infrastructure.js";
import { isBlank } from "./output.js";
import { isTestScript } from "./reports.js";

const SAYS_FAILED = /\bFAIL(?:ED|URE)?\b|^Traceback /m;

/** What a command's result says became of its effects. */
export function observe(flow: Flow, parts: Part[], result: ResultEvent): Observation {
  const intended = () => parts.flatMap((part) => part.effects);
  if (wasCutOff(result)) return unconfirmed(intended(), "infra");
  const evidence = new Evidence(flow, parts, result);
  if (evidence.badSyntax) return unconfirmed(intended(), "error");
  const effects: Effect[] = [];
  const observed: CallPart[] = [];
  let lost = false;
  for (const part of parts) {
    const { ran, exits } = evidence.resultOf(part);
    const from = effects.length;
    const isSure = !lost && (ran === "yes" || evidence.leftTrace(part));
    if (!isSure) effects.push(...part.effects.map(doubted));
    else {
      for (const effect of part.effects) effects.push(...observeEffect(effect, part, evidence, result));
      // After a failed `cd`, the rest ran somewhere else than its paths say.
      lost = part.program === "cd" && evidence.faults(part).length > 0;
    }
    const exit = exits === SUCCEEDED ? "passed" : exits === FAILED ? "failed" : "unknown";
    observed.push(callPart(part, effects.slice(from), isSure ? "yes" : ran === "no" ? "no" : "maybe", exit));
  }
  return { effects, status: statusOf(parts, effects, evidence), parts: observed };
}

function observeEffect(effect: Effect, part: Part, evidence: Evidence, result: ResultEvent): Effect[] {
  const faults = evidence.faults(part);
  if (faults.length > 0) return afterFaults(effect, part, faults);
  const { exits } = evidence.resultOf(part);
  if (isRun(effect)) return [observeRun(effect, part, evidence, result)];
  if (effect.kind === "search") return [amended(effect, { found: found(part, evidence, result) })];
  if (exits === FAILED && part.fails !== "answer") {
    if (effect.kind === "git") return [amended(effect, { failure: "other" })];
    if (part.muted && part.effects.length === 1 && (effect.kind === "read" || effect.kind === "list")) {
      return [amended(effect, { failure: "missing-path" })];
    }
    if (isFileChange(effect) || (effect.kind === "read" && part.fails === "loudly")) return [doubted(effect)];
  }
  // The command failed somewhere, and it may have been here.
  const suspect = exits === EITHER && (evidence.failed || part.muted);
  if (suspect && (isFileChange(effect) || (effect.kind === "git" && evidence.failed)))
    return [doubted(effect)];
  if (effect.kind === "read" && !effect.unseen) {
    if (part.muted && exits !== SUCCEEDED && isBlank(result.output)) return [doubted(effect)];
    if (result.truncated) return [amended(effect, { partial: true })];
  }
  return [effect];
}

function observeRun(run: Run, part: Part, evidence: Evidence, { output, exitCode }: ResultEvent): Effect {
  const { exits } = evidence.resultOf(part);
  const summary = evidence.reports.summary(part, run.kind);
  // With several runs in one part, its exit code doesn't say which failed.
  const failed = exits === FAILED && part.effects.filter(isRun).length === 1;
  if (summary === undefined) {
    // Such a script often exits with 0 whatever it found, and a file of pytest functions runs none of them.
    const unclear = isTestScript(run) && (isBlank(output) || SAYS_FAILED.test(evidence.text));
    return amended(run, {
      outcome: failed ? "failed" : exits === SUCCEEDED && !unclear ? "passed" : "unknown",
    });
  }
  const { outcome, line } = summary;
  if (run.kind === "check") return amended(run, { outcome });
  // For no tests, pytest and unittest exit with 4 or 5, and Jest and Vitest with 1.
  if (
    outcome === "unknown" &&
    (!failed || exitCode === 4 || exitCode === 5 || /^No test|no tests ran/.test(line))
  )
    return amended(run, { outcome, summary: line, ranNothing: true });
  return amended(run, { outcome: outcome === "unknown" ? "failed" : outcome, summary: line });
}

function afterFaults(effect: Effect, part: Part, faults: Fault[]): Effect[] {
  const whole = faults.find((fault) => fault.path === undefined);
  if (whole) {
    // A patch's message doesn't say which of its files or hunks is at fault, and the others may have applied.
    const paths = new Set(part.effects.filter(isFileChange).map((it) => it.path));
    const unclear =
      "path" in effect && part.complaints && (paths.size > 1 || (paths.size === 1 && !isFileChange(effect)));
    return [unclear ? doubted(effect) : amended(effect, { failure: whole.failure })];
  }
  const faultAt = (path: string) => faults.find((fault) => fault.path === path);
  if (effect.kind === "search") {
    // Searching several places at once is a way of finding out which are there.
    const probe = effect.probe || effect.paths.length > 1 || undefined;
    const searched = effect.paths.filter((path) => !faultAt(path));
    const failed = effect.paths.flatMap((path) =>
      faultAt(path) ? [amended(effect, { paths: [path], probe, failure: faultAt(path)?.failure })] : [],
    );
    return searched.length > 0 ? [amended(effect, { paths: searched }), ...failed] : failed;
  }
  if (!("path" in effect)) {
    // A script that stumbled on a file did run.
    const ran = part.fails === undefined && effect.kind !== "git";
    return [ran ? effect : amended(effect, { failure: faults[0]?.failure })];
  }
  const fault = faultAt(effect.path);
  if (fault) return [amended(effect, { failure: fault.failure })];
  const independent =
    part.fails === "loudly" && part.program !== "cp" && part.program !== "" && effect.kind !== "move";
  return [independent ? effect : doubted(effect)];
}

function found(part: Part, evidence: Evidence, { output, exitCode }: ResultEvent): boolean | undefined {
  const { exits } = evidence.resultOf(part);
  if (part.fails === "answer" && exits === FAILED) return (exitCode ?? 1) === 1 ? false : undefined;
  // Some harnesses report grep's "nothing found" as a success, so their flag doesn't tell.
  if (part.fails === "answer" && exits === SUCCEEDED && exitCode !== undefined) return true;
  if (part.shown === "none" || !evidence.isOnlyFilter(part)) return undefined;
  if (isBlank(output)) return false;
  return evidence.printsAlone(part) && !/^0\s*$/.test(output) && !output.startsWith(`${part.program}: `)
    ? true
    : undefined;
}

function statusOf(parts: Part[], effects: Effect[], evidence: Evidence): Status {
  let answeredNo = evidence.failed;
  let unsettled = false;
  for (const part of parts) {
    const { ran, exits } = evidence.resultOf(part);
    if (ran === "no") continue;
    const faults = evidence.faults(part);
    if (faults.some((fault) => isMistake(fault, part))) return "error";
    if (evidence.failed && exits !== SUCCEEDED && !evidence.reports.any && lostNetwork(part, evidence.text))
      return "infra";
    answeredNo ||= faults.length > 0 || evidence.crashed(part);
    unsettled ||= !evidence.hasExit && part.fails === undefined && exits !== SUCCEEDED && exits !== FAILED;
  }
  const searches = effects.filter((effect) => effect.kind === "search");
  answeredNo ||= searches.length > 0 && searches.every((search) => search.found === false);
  answeredNo ||= evidence.reports.bad;
  if (answeredNo) return "negative";
  return unsettled ? "unknown" : "ok";
}

function isMistake({ failure, path, excused }: Fault, part: Part): boolean {
  if (excused) return false;
  if (failure === "other" && path === undefined) return true;
  if (part.probe || part.effects.some((it) => it.kind === "search" && it.paths.length > 1)) return false;
  // Listing a path is how one asks whether it is there, and `--version` whether a program is.
  if (failure === "missing-program")
    return !part.effects.some((it) => it.kind === "exec" && /^-+(?:v|V|version)$/.test(it.argv.at(-1) ?? ""));
  return !part.effects.some(
    (effect) => (effect.kind === "list" || effect.kind === "delete") && effect.path === path,
  );
}
