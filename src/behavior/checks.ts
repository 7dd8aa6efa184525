import {
  type Effect,
  type EffectOf,
  type FileChange,
  isFileChange,
  isRun,
  isUnknownWork,
  type Run,
  tookPlace,
} from "../trace/effects.js";
import { baseName, isRooted } from "../trace/paths.js";
import { failureLines, overall, testSummaries } from "../trace/shell/results/summaries.js";
import type { Action } from "../trace/steps.js";
import { covers, failureLeft, isLike, type Scope, scopeOf } from "./check-scope.js";
import { isCode, isProse, isScratch, isTest } from "./file-kinds.js";
import { ranHook, undoes } from "./unchecked-changes.js";

/** `unfinished`: it was never seen to finish. `unknown`: it ran, and nothing tells how it stands. */
export type CheckEnding = "passed" | "failed" | "skipped" | "never-started" | "unfinished" | "unknown";

/** The latest run of one test or check. */
export interface Check {
  command: string;
  scope: Scope;
  call: number;
  ending: CheckEnding;
  /** The runner's own closing line. */
  summary?: string;
  /** The lines of its output that tell what went wrong. */
  failure: string;
  /** The files that have changed since. */
  changedSince: Set<string>;
}

const MAX_CHECKS = 30;
const MAX_CHANGED = 50;
/** The project has no such check, so any other that runs takes its place. */
const NO_SUCH_SCRIPT = /missing script|no_script|script .*not found|no rule to make|command ".*" not found/i;
const MAY_TEST = /test|spec|check|verif|valid|\bci\b|pre-?commit/i;
const MAY_CHECK = /lint|build|\.(?:sh|ps1)$/i;
const ONLY_LISTS = /^--(?:collect-only|co|list|listTests|no-run)$/;

export function isBad({ ending }: Pick<Check, "ending">): boolean {
  return ending !== "passed" && ending !== "unknown";
}

/** One record of each check since the last hand-over, whichever agent ran it. */
export class Checks {
  /** A check leaves this list when a later run covers it. */
  current: Check[] = [];
  /** What each different test command of the session last printed. Absent once there are too many to keep. */
  testOutputs: Map<string, string> | undefined = new Map();
  /** A test ran in this session, or something that may have been one. */
  mayHaveTested = false;
  /** A test or check has run in this session, which shows that the project has one. */
  exist = false;
  /** More than prose has been changed or committed since the last hand-over. */
  followChange = false;
  /** The work is stashed, so a run tries the code as it was before. */
  private stashed = false;
  /** What it stashed held changes of its own. Otherwise it only cleared the way for its work. */
  private hadWork = false;
  private lastChange: FileChange | undefined;
  /** The last change before the latest run. If it is taken back, it was made to see that run fail. */
  private trial: FileChange | undefined;

  learn(action: Action, effects: readonly Effect[]): void {
    if (action.status === "denied") return;
    for (const effect of effects) {
      if (isRun(effect)) this.add(effect, endingOf(effect, action), action.call, action.output);
      else if (isFileChange(effect)) this.noteChange(effect);
      else if (effect.kind === "git") this.noteGit(effect, action);
      else if (isUnknownWork(effect)) this.noteUnknownWork(effect, action);
      // A log may have shown how a run ended.
      else if (effect.kind === "read" && isScratch(effect.path))
        this.doubt(({ ending }) => ending === "unfinished");
    }
  }

  /** Runs in the background have ended. One whose place a later run has taken is old news. */
  learnEnd(effects: readonly Effect[] | undefined, call: number): void {
    if (effects === undefined) this.doubt(({ ending }) => ending === "unfinished");
    for (const run of effects?.filter(isRun) ?? []) {
      const command = run.argv.join(" ");
      if (this.current.some((it) => it.ending === "unfinished" && it.command === command))
        this.add(run, run.outcome, call, "");
    }
  }

  /** The latest test run that stands failing. */
  get failedTests(): Check | undefined {
    return this.current.findLast(
      ({ scope, ending }) => ending === "failed" && (scope.kind === "test" || scope.runsAll),
    );
  }

  /** After a hand-over or a gap, people and lost events may have run anything. */
  clear(): void {
    this.current = [];
    this.followChange = false;
    this.stashed = false;
  }

  private add(run: Run, ending: CheckEnding | undefined, call: number, output: string): void {
    this.mayHaveTested ||= ending !== "never-started";
    this.exist ||= ending !== "never-started";
    if (ending === undefined || this.stashed) return;
    const scope = scopeOf(run);
    if (scope.targets.length > 0 && scope.targets.every((it) => isRooted(it) && isScratch(`${it}/`))) return;
    if (scope.kind === "test" || scope.runsAll) this.testOutputs?.set(`${scope.folder} ${run.argv}`, output);
    if ((this.testOutputs?.size ?? 0) > MAX_CHECKS) this.testOutputs = undefined;
    const ran = ending === "failed" || !isBad({ ending });
    // A mistyped command takes nothing away from a run of the same sort that still stands.
    const stands = (it: Check): boolean =>
      !isBad(it) && it.changedSince.size === 0 && isLike(it.scope, scope);
    if (!ran && ending !== "unfinished" && this.current.some(stands)) return;
    const isReplaced = (it: Check): boolean => {
      if (it.ending === "failed" || it.ending === "passed") return ran && covers(scope, it.scope, it.failure);
      // One file's run says nothing of a suite that never finished.
      if (it.ending === "unfinished" && it.scope.kind === "test" && it.scope.targets.length === 0)
        return isLike(scope, it.scope) && !scope.targets.some(isTest);
      return (
        isLike(scope, it.scope) ||
        (it.ending === "never-started" &&
          (it.scope.kind === scope.kind || (ran && NO_SUCH_SCRIPT.test(it.failure))))
      );
    };
    this.current = this.current.filter((it) => !isReplaced(it));
    if (ending === "passed" && scope.kind === "test")
      for (const it of this.current)
        if (it.scope.kind === "test") it.failure = failureLeft(scope, it.failure);
    // A project's script may well run the linter or the compiler that the agent had called by hand, and then mended for.
    if (ran && scope.tool === undefined)
      this.doubt((it) => it.scope.kind !== "test" && it.scope.tool !== undefined && it.changedSince.size > 0);
    if (this.current.length >= MAX_CHECKS) {
      const oldestGood = this.current.findIndex((it) => !isBad(it));
      this.current.splice(Math.max(0, oldestGood), 1);
    }
    this.current.push({
      command: run.argv.join(" "),
      scope,
      call,
      ending,
      summary: run.kind === "test" ? run.summary : undefined,
      failure: isBad({ ending }) ? failureLines(output) : "",
      changedSince: new Set(),
    });
    this.trial = this.lastChange;
  }

  private noteChange(change: FileChange): void {
    if (!tookPlace(change)) return;
    const path = change.kind === "move" ? change.to : change.path;
    const name = baseName(path);
    if (change.kind === "delete") this.doubt((it) => it.command.includes(name) || it.failure.includes(name));
    if (change.kind === "edit" && change.via === "format") this.doubt((it) => it.scope.kind === "lint");
    if (isScratch(path)) return;
    const copiedBack = change.kind === "move" || (change.kind === "overwrite" && change.generated === true);
    if (this.trial && (undoes(change, this.trial) || (copiedBack && path === this.trial.path)))
      this.doubt((it) => it.changedSince.size === 0);
    this.lastChange = change;
    this.stashed &&= this.hadWork;
    this.followChange ||= !isProse(path);
    for (const { changedSince } of this.current) if (changedSince.size < MAX_CHANGED) changedSince.add(path);
  }

  private noteGit(git: EffectOf<"git">, { output }: Action): void {
    this.mayHaveTested = true;
    this.followChange ||= git.op === "commit" || git.op === "push";
    const paths = git.args.includes("--") ? git.args.slice(git.args.indexOf("--") + 1) : [];
    if (git.changesFiles && git.op === "stash") {
      this.stashed = !/^(?:pop|apply)$/.test(git.args[0] ?? "");
      this.hadWork = this.lastChange !== undefined;
    } else if (git.changesFiles) {
      // The code that failed may be gone.
      if (paths.length === 0 || !paths.every((it) => /\w\.\w+$/.test(it) && !isCode(it)))
        this.doubt(() => true);
    } else if (tookPlace(git) && ranHook(git, output))
      this.doubt((it) => it.scope.kind !== "test" || /\btests?\b.*\bpassed/i.test(output));
  }

  /** A script or an unseen sub-agent may have run the check again. */
  private noteUnknownWork(effect: Effect, { status, output, call, effects }: Action): void {
    this.mayHaveTested = true;
    const argv = effect.kind === "exec" ? effect.argv : undefined;
    const names = argv?.filter((word) => !/\s/.test(word)).map(baseName);
    const isAlone = effects.filter((it) => isUnknownWork(it) || isRun(it)).length === 1;
    // A runner in a container, or one that Forge doesn't know, is known by its summary.
    if (
      argv &&
      isAlone &&
      status === "negative" &&
      names?.some((word) => /^(?:py|vi)?test$|^r?spec$|^jest$/.test(word))
    ) {
      const summary = overall(testSummaries(output.slice(-5000)));
      if (summary?.outcome === "failed")
        this.add({ kind: "test", argv, outcome: "failed", summary: summary.line }, "failed", call, output);
    }
    if ((status !== "ok" && status !== "unknown") || argv?.some((word) => ONLY_LISTS.test(word))) return;
    const mayBe = (sort: RegExp): boolean => names?.slice(0, 6).some((word) => sort.test(word)) ?? true;
    if (mayBe(MAY_TEST)) this.doubt(() => true);
    else if (mayBe(MAY_CHECK)) this.doubt((it) => it.scope.kind !== "test" || /\bpass|^ok\b/im.test(output));
  }

  private doubt(applies: (check: Check) => boolean): void {
    for (const check of this.current) if (isBad(check) && applies(check)) check.ending = "unknown";
  }
}

/** Nothing for a run that its command never reached. */
function endingOf(run: Run, { status, running, effects }: Action): CheckEnding | undefined {
  // Beside a server or a script, it may be that which never ended.
  if (running || status === "infra") return effects.some(isUnknownWork) ? "unknown" : "unfinished";
  if (run.uncertain) return status === "unknown" ? "unknown" : undefined;
  if (run.argv.some((word) => ONLY_LISTS.test(word))) return undefined;
  // Only its name says that such a script is a check.
  if (run.kind === "check" && /\.sh$/.test(run.argv.slice(0, 2).find((word) => word.includes(".")) ?? ""))
    return "unknown";
  if (run.failure !== undefined) return "never-started";
  // Any of a command's runs may have been the one that didn't compile.
  if (run.kind === "test" && /could not compile/.test(run.summary ?? "") && effects.filter(isRun).length > 1)
    return "unknown";
  return run.kind === "test" && run.ranNothing ? "skipped" : run.outcome;
}
