import type { Effect, Run } from "../../effects.js";
import type { ResultEvent } from "../../events.js";
import type { Part } from "../flow.js";
import { type PartResult, SUCCEEDED } from "./exits.js";
import { checkSummaries, overall, type Summary, testSummaries } from "./summaries.js";

type RunKind = Run["kind"];

/** A file of tests run as a plain script. It may print a summary, or anything else, or run no test at all. */
export function isTestScript(effect: Effect): boolean {
  if (effect.kind !== "test") return false;
  const [program = "", script = "-"] = effect.argv;
  return (
    /(?:python[\d.]*|node|tsx)$/.test(program) &&
    !/^-|run_?tests?\.py$|(?:manage|setup)\.py$|bin\/\w+$/.test(script)
  );
}

/** The runners' own summary lines, each traced to the part that printed it where that can be told. */
export class Reports {
  /** Whether there is any, traced or not. */
  any = false;
  /** One says that something failed, or that nothing ran. */
  bad = false;
  private readonly traced = { test: new Map<Part, Summary>(), check: new Map<Part, Summary>() };

  constructor(
    parts: Part[],
    result: ResultEvent,
    text: () => string,
    byCode: Map<Part, PartResult> | undefined,
  ) {
    const running = (kind: RunKind) => parts.filter(({ effects }) => effects.some((it) => it.kind === kind));
    const succeeded = (part: Part) => byCode?.get(part)?.exits === SUCCEEDED;
    const [tests, checks] = [running("test"), running("check")];
    if (tests.length > 0) {
      let found = testSummaries(text());
      // Tests of a test runner print failures of their own on the way.
      if (tests.length === 1 && tests.every(succeeded) && found.at(-1)?.outcome === "passed")
        found = found.slice(-1);
      this.trace("test", tests, found, !result.truncated && text().length >= result.output.length);
    }
    // A check's exit code is its verdict. Its lines count where that code is hidden, or say which check failed.
    if (!checks.every(succeeded)) {
      const failed = result.exitCode === undefined ? result.isError : result.exitCode !== 0;
      const found = checkSummaries(text());
      this.trace("check", checks, failed ? found.filter((it) => it.outcome === "failed") : found, false);
    }
  }

  summary(part: Part, kind: RunKind): Summary | undefined {
    return this.traced[kind].get(part);
  }

  verdict(part: Part): "passed" | "failed" | undefined {
    const outcomes = [this.summary(part, "test")?.outcome, this.summary(part, "check")?.outcome];
    return outcomes.includes("failed") ? "failed" : outcomes.includes("passed") ? "passed" : undefined;
  }

  private trace(kind: RunKind, runners: Part[], found: Summary[], complete: boolean): void {
    const whole = overall(found);
    if (whole === undefined) return;
    this.any = true;
    this.bad ||= whole.outcome !== "passed";
    const proper = runners.filter(({ effects }) => !effects.some(isTestScript));
    const candidates = found.length < runners.length && proper.length > 0 ? proper : runners;
    const [first] = candidates;
    const alike = candidates.every((part) => part.program === first?.program && part.shown === "all");
    // A chain that stops at its first failure leaves the later runners without a line.
    const stopped =
      complete && alike && found.length < candidates.length && found.at(-1)?.outcome === "failed";
    if (first && candidates.length === 1) this.traced[kind].set(first, whole);
    else if (kind === "test" && (found.length === candidates.length || stopped)) {
      for (const [at, summary] of found.entries())
        if (candidates[at]) this.traced.test.set(candidates[at], summary);
    }
  }
}
