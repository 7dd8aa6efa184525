import type { ResultEvent } from "../../events.js";
import type { Flow, Part } from "../flow.js";
import { runsCode } from "../program.js";
import { diagnose, type Fault, isSyntaxError, shellMessages } from "./diagnosis.js";
import { EITHER, type Exits, FAILED, type PartResult, partResults, RAN, SUCCEEDED } from "./exits.js";
import { endsOf } from "./output.js";
import { Reports } from "./reports.js";

/** OpenHands refuses a call of several lines, and runs none of them. */
const ONE_AT_A_TIME = "Cannot execute multiple commands at once";
const NO_FAULTS: Fault[] = [];
const UNKNOWN_RESULT: PartResult = { ran: "maybe", exits: EITHER };
const CRASH =
  /^Traceback \(most recent call last\):\n(?: .*\n)+\w[\w.]*(?::.*)?\s*(?![\s\S]{200})|^Node\.js v\d/m;

/** Weighs the exit code, the error messages and the runners' summaries against the shape of a command. */
export class Evidence {
  readonly hasExit: boolean;
  readonly failed: boolean;
  readonly badSyntax: boolean = false;
  readonly reports: Reports;
  private readonly faultsOf = new Map<Part, Fault[]>();
  private readonly results: Map<Part, PartResult> | undefined;
  private crasher: Part | undefined;
  private ends: string | undefined;

  constructor(
    flow: Flow,
    private readonly parts: Part[],
    private readonly result: ResultEvent,
  ) {
    const { exitCode, isError } = result;
    this.hasExit = exitCode !== undefined || isError !== undefined;
    this.failed = exitCode === undefined ? isError === true : exitCode !== 0;
    const whole = this.failed ? FAILED : this.hasExit ? SUCCEEDED : EITHER;
    // Whatever a part that is known to have succeeded printed, it is not an error. Perl alone exits
    // with 0 after failing to open a file.
    const byCode = exitCode === 0 ? partResults(flow, SUCCEEDED, () => EITHER) : undefined;
    const suspects = parts.filter(
      (part) => byCode?.get(part)?.exits !== SUCCEEDED || part.program === "perl",
    );
    this.reports = new Reports(parts, result, () => this.text, byCode);
    if (suspects.length > 0) {
      const shell = shellMessages(this.text);
      const credible = this.failed || !parts.some(displaysFiles);
      const unparsed = shell.some(isSyntaxError) && !parts.some(runsOtherCode);
      this.badSyntax = credible && exitCode !== 0 && (unparsed || this.text.startsWith(ONE_AT_A_TIME));
      // A runner that got as far as its verdict was called correctly, whatever its tests printed.
      this.findFaults(
        suspects.filter((part) => this.reports.verdict(part) === undefined),
        shell,
        credible,
      );
      this.findCrash(suspects, credible);
    }
    const weighed = (part: Part) => this.stated(part) ?? presumed(part);
    // Evidence that contradicts the exit code is dropped, the weakest first.
    this.results =
      (suspects.length === 0 ? byCode : undefined) ??
      partResults(flow, whole, weighed) ??
      (exitCode === undefined && !this.failed ? partResults(flow, EITHER, weighed) : undefined) ??
      partResults(flow, whole, (part) => (this.faultsOf.has(part) ? FAILED : presumed(part))) ??
      partResults(flow, whole, (part) => (part.fails === "never" ? SUCCEEDED : EITHER));
  }

  get text(): string {
    this.ends ??= endsOf(this.result.output);
    return this.ends;
  }

  resultOf(part: Part): PartResult {
    return this.results?.get(part) ?? UNKNOWN_RESULT;
  }

  faults(part: Part): Fault[] {
    return this.faultsOf.get(part) ?? NO_FAULTS;
  }

  crashed(part: Part): boolean {
    return part === this.crasher;
  }

  /** The output shows that it ran. */
  leftTrace(part: Part): boolean {
    return this.stated(part) !== undefined;
  }

  /** No other part could have dropped what this search found. */
  isOnlyFilter(part: Part): boolean {
    return part.shown === "all" || !this.parts.some((it) => it !== part && it.fails === "answer");
  }

  printsAlone(part: Part): boolean {
    const prints = (it: Part) => it.shown !== "none" && (it.fails !== "loudly" || it.operands.length > 0);
    return !this.parts.some((it) => it !== part && prints(it));
  }

  private stated(part: Part): Exits | undefined {
    if (this.faultsOf.has(part) || this.crashed(part)) return FAILED | RAN;
    const verdict = this.reports.verdict(part);
    return verdict && (verdict === "failed" ? FAILED : SUCCEEDED) | RAN;
  }

  private findFaults(suspects: Part[], shell: string[], credible: boolean): void {
    const { text, parts } = this;
    // A lone `cat` prints its error or its file, never both.
    const [only, second] = parts.filter((part) => part.operands.length > 0 && part.program !== "cd");
    const showsFile = !this.failed && !second && only?.operands.length === 1 && displaysFiles(only);
    const ownOutput = showsFile && this.printsAlone(only) && text.trim().split("\n", 4).length > 3;
    for (const part of suspects) {
      if (ownOutput && part === only) continue;
      const alone = !suspects.some((it) => it !== part && it.program === part.program);
      const faults = diagnose(part, { text, shell, alone, credible });
      if (faults.length > 0) this.faultsOf.set(part, faults);
    }
  }

  /** An uncaught exception at the end of the output, where only one script could have raised it. */
  private findCrash(suspects: Part[], credible: boolean): void {
    const [script, other] = suspects.filter(runsOtherCode);
    if (script && !other && credible && !this.failed && CRASH.test(this.text.slice(-3000)))
      this.crasher = script;
  }
}

/** Programs that complain when they fail are taken to have worked unless they did. */
function presumed({ fails, muted }: Part): Exits {
  if (fails === "always") return FAILED;
  return fails === "never" || (fails === "loudly" && !muted) ? SUCCEEDED : EITHER;
}

function displaysFiles({ shown, effects }: Part): boolean {
  return shown !== "none" && effects.some((it) => (it.kind === "read" && !it.unseen) || it.kind === "search");
}

function runsOtherCode({ fails, effects }: Part): boolean {
  return fails === undefined && effects.some(runsCode);
}
