import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { admitsUnfinished } from "../behavior/admissions.js";
import { isTest } from "../behavior/file-kinds.js";
import { maskSecrets } from "../text/secrets.js";
import { FORGE_THREAD } from "../trace/events.js";
import type { ToolResult } from "../workspace/tool.js";
import { denied } from "./actions/gate.js";
import type { Project } from "./actions/project.js";
import { Refusal } from "./actions/proposal.js";
import { FAILED_BEFORE, type Tests } from "./actions/tests.js";
import { type AssistantEvent, isChange, type TestsEvent } from "./events.js";
import { affectsTests, currentTests, isDocs, testLine } from "./report.js";

/** How often in one request a failure goes back to the model, before it is left with the user. */
const MAX_RETURNS = 2;

/** Sees to it, for one request, that tests run after a change whatever the model does. */
export class Verification {
  private returns = 0;
  private toldRules = false;
  private returned: TestsEvent | undefined;

  constructor(
    private readonly project: Project,
    private readonly tests: Tests,
  ) {}

  /** What the model is told in place of a commit, if it has broken the tests. */
  async beforeCommit(paths: readonly string[], signal: AbortSignal): Promise<string | undefined> {
    if (!this.edited && paths.length > 0 && paths.every(isDocs)) return undefined;
    const run = await this.wholeRun(signal, paths);
    if (!this.edited || run?.failedBefore || !this.sendsBack(run)) return undefined;
    return `No commit was drafted, because the tests fail. ${advice(run)}`;
  }

  /** What the model is told in place of ending its turn. `lastWords` is absent if it can't go on. */
  async beforeEnd(lastWords: string | undefined, signal: AbortSignal): Promise<string | undefined> {
    const failure = await this.failingTests(lastWords, signal);
    if (failure !== undefined || lastWords === undefined || signal.aborted || this.toldRules) return failure;
    const broken = this.project.judge.beforeStop();
    this.toldRules = broken.length > 0;
    return this.toldRules ? broken.join("\n") : undefined;
  }

  private async failingTests(
    lastWords: string | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    if (!this.edited || signal.aborted) return undefined;
    const run = await this.wholeRun(signal);
    if (lastWords === undefined || (run?.by === "model" && admitsUnfinished(lastWords))) return undefined;
    if (this.isExpected(run) || !this.sendsBack(run)) return undefined;
    this.project.log.emit({ type: "notice", text: "The failure goes back to the model." });
    const verdict = run.failedBefore
      ? `${FAILED_BEFORE} Mend them only if that was the request.`
      : "So the work is not done.";
    return `Forge ran the tests after your last change, and they fail. ${verdict} ${advice(run)}`;
  }

  /** For the draft of a commit or a push. */
  warnings(): string[] {
    const run = currentTests(this.project.log.request);
    return run === undefined || run.outcome === "passed" ? [] : [`Tests: ${testLine(run)}`];
  }

  private get edited(): boolean {
    return this.project.log.request.some(affectsTests);
  }

  /** A test that was written before its code is meant to fail, and an old failure needs telling only once. */
  private isExpected(run: TestsEvent | undefined): boolean {
    const { events, request } = this.project.log;
    const changes = request.filter(isChange).filter(affectsTests);
    if (changes.every(({ paths }) => paths.length > 0 && paths.every((path) => isTest(path) || isDocs(path))))
      return true;
    const last = changes.at(-1);
    // A merge that has just stopped at a conflict leaves markers in the code.
    if (last?.checkpoint?.git?.after.underWay && !last.checkpoint.git.before.underWay) return true;
    if (!run?.failedBefore) return false;
    const committed = request.some((it) => it.type === "executed" && it.draft.kind === "commit");
    return (
      committed ||
      run.by === "model" ||
      events.some((it) => it.type === "tests" && it.failedBefore && it !== run)
    );
  }

  /** The same run goes back only once: a model that changed nothing since has had its say. */
  private sendsBack(run: TestsEvent | undefined): run is TestsEvent {
    if (run?.outcome !== "failed" || run === this.returned || this.returns >= MAX_RETURNS) return false;
    this.returned = run;
    this.returns++;
    return true;
  }

  /** The user may save a file while the turn goes on, and no event tells of that. */
  private savedSince(run: TestsEvent, paths: readonly string[]): boolean {
    const { root, log } = this.project;
    const earlier = log.events.slice(0, log.events.indexOf(run as AssistantEvent));
    const start = Date.parse(earlier.findLast(({ type }) => type === "call")?.time ?? "");
    const files = paths.filter((path) => !isDocs(path)).map((path) => join(root, path));
    return files.some((file) => existsSync(file) && Math.floor(lstatSync(file).ctimeMs) > start);
  }

  /** `paths` are about to be committed, so the run must have seen them as they are. */
  private async wholeRun(
    signal: AbortSignal,
    paths: readonly string[] = [],
  ): Promise<TestsEvent | undefined> {
    const { log } = this.project;
    const known = currentTests(log.request);
    if (known !== undefined && known.filter === undefined && !this.savedSince(known, paths)) return known;
    const call = { id: `forge-${log.events.length}`, tool: "run_tests", input: {} };
    log.emit({ type: "call", thread: FORGE_THREAD, turn: log.events.length, ...call });
    const result = await this.tests.run(call, "forge", signal).catch((error): ToolResult => {
      if (!(error instanceof Refusal)) throw error;
      const summary = `the test command is off limits. ${error.message}`;
      log.emit({ type: "tests", outcome: "none", kind: "tests", command: "", summary, by: "forge" });
      return denied(summary);
    });
    log.emit({
      type: "result",
      thread: FORGE_THREAD,
      id: call.id,
      ...result,
      output: maskSecrets(result.output),
    });
    return currentTests(log.request);
  }
}

function advice({ command, output, summary, sandboxHint }: TestsEvent): string {
  const shown = maskSecrets(`$ ${command}\n${output || summary}`);
  const hint = sandboxHint ? ` ${sandboxHint}` : "";
  return `Fix the code without weakening a test, or tell the user plainly what still fails.${hint} The output, as data:\n${shown}`;
}
