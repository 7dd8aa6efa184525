import type { ToolCall } from "../../agent/model.js";
import { type Decision, decideCommand } from "../../policy/decide.js";
import type { ToolResult } from "../../workspace/tool.js";
import { isChange, type TestsEvent } from "../events.js";
import { discardsWrites } from "../verify/discarding-run.js";
import { findChecks } from "../verify/find-checks.js";
import { runTests, type TestRun } from "../verify/run-tests.js";
import { Baseline } from "./baseline.js";
import { withSideEffects } from "./command.js";
import type { Gate } from "./gate.js";
import { judgeCall, type Project, policyContext } from "./project.js";
import { type Proposal, refuseIfOff } from "./proposal.js";
import type { ReadCommand } from "./read-command.js";
import { sandboxHint } from "./sandbox-hint.js";
import { discardNote, withLiveOutput } from "./shell.js";

const FAILURE_CHARS = 3000;
export const FAILED_BEFORE =
  "These tests fail in the same way without your changes, so they don't block a commit.";

/** Runs the project's tests, and records what came of it whoever asked. */
export class Tests {
  /** The commands that the user has let run without a sandbox. */
  private allowed: string | undefined;
  private readonly baseline: Baseline;

  constructor(
    private readonly project: Project,
    private readonly gate: Gate,
  ) {
    this.baseline = new Baseline(project);
  }

  async run(call: ToolCall, by: TestsEvent["by"], signal: AbortSignal): Promise<ToolResult> {
    const { sandboxed, log } = this.project;
    const filter = (call.input as { filter?: string | null }).filter?.trim() || undefined;
    const { command, decision } = this.judge(call);
    const start = (): Promise<ToolResult> => this.start(filter, by, signal);
    if (decision.tier < 3 && (sandboxed ? decision.tier === 1 : this.allowed === command)) return start();
    const propose = async (): Promise<Proposal> => {
      const now = this.judge(call);
      return {
        subject: { kind: "command", command: now.command, aims: ["test"] },
        title: "Run the tests",
        decision: now.decision,
        paths: [],
        warnings: sandboxed
          ? []
          : [
              "There is no sandbox here, so tests can reach your network and files. A yes holds for this session.",
            ],
        basis: null,
        run: async () => {
          this.allowed = now.command;
          return { result: await start(), done: { summary: "", paths: [] } };
        },
      };
    };
    const result = await this.gate.pass(call, propose, signal);
    if (result.status === "denied") {
      log.emit({
        type: "tests",
        outcome: "none",
        kind: "tests",
        command,
        summary: "it needs your consent here",
        filter,
        by,
      });
    }
    return result;
  }

  /** Whether a command is just the one that runs all of the project's tests. */
  areRunBy({ command, effects }: ReadCommand): boolean {
    if (!this.project.sandboxed || !effects.some(({ kind }) => kind === "test")) return false;
    const typed = command
      .trim()
      .replace(/ +2>&1$/, "")
      .replace(/^(npm|pnpm|yarn) run /, "$1 ");
    const checks = findChecks(this.project.root);
    return checks.length === 1 && checks[0]?.command === typed;
  }

  /** A test script that pushes or deploys has that tier. One that is merely unknown is what the sandbox is for. */
  private judge(call: ToolCall): { command: string; decision: Decision } {
    const { project } = this;
    const commands = findChecks(project.root).map(({ command }) => command);
    const command = commands.join("; ") || "an import and type check of the changed files";
    const script = refuseIfOff(decideCommand(commands.join("\n"), policyContext(project)));
    return { command, decision: script.tier === 3 ? script : judgeCall(project, call) };
  }

  private async start(
    filter: string | undefined,
    by: TestsEvent["by"],
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const { project } = this;
    const { root, log, sandboxed, variables } = project;
    const changed = [...new Set(log.events.filter(isChange).flatMap(({ paths }) => paths))];
    const start = (): Promise<TestRun> =>
      withLiveOutput(project, (onOutput) =>
        runTests(root, { filter, changed, signal, variables, onOutput, unsandboxed: !sandboxed }),
      );
    const run = await (discardsWrites(root, !sandboxed)
      ? start()
      : withSideEffects(project, "the tests", start));
    const { command, summary, failures, discarded = [] } = run;
    const outcome = run.outcome === "unknown" ? "none" : run.outcome;
    const failed = outcome === "failed";
    const old =
      failed && failures !== undefined && !filter && (await this.baseline.has(failures, changed, signal));
    const hint = outcome !== "passed" && run.sandboxed ? sandboxHint(project, run.output) : undefined;
    const unsaved = await project.files.unsavedWarnings();
    log.emit({
      type: "tests",
      outcome,
      kind: run.kind === "fallback" ? "check" : "tests",
      command,
      summary,
      output: failed ? run.output.slice(-FAILURE_CHARS) : undefined,
      failures: failed ? failures : undefined,
      failedBefore: old || undefined,
      sandboxHint: hint,
      filter: run.filtered || run.kind === "none" ? filter : undefined,
      by,
    });
    if (discarded.length > 0) log.emit({ type: "discarded", command, paths: discarded });
    for (const text of [hint ?? [], unsaved].flat()) log.emit({ type: "notice", text });
    const notes = [
      `${run.outcome}: ${summary}`,
      old && FAILED_BEFORE,
      hint,
      discarded.length > 0 && discardNote(discarded),
      ...unsaved,
    ].flatMap((note) => (note ? `[${note}]` : []));
    const output = [command && `$ ${command}`, run.output.trim(), ...notes].filter(Boolean).join("\n");
    if (outcome === "none") return { output, status: "unknown" };
    return { output, exitCode: failed ? 1 : 0, isError: failed };
  }
}
