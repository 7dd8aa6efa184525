import type { ToolCall } from "../agent/model.js";
import { maskSecrets } from "../text/secrets.js";
import { argumentError } from "../workspace/check-arguments.js";
import { type Tool, ToolError, type ToolResult } from "../workspace/tool.js";
import { proposeDeletion, proposeMove } from "./actions/change-file.js";
import { proposeCommand, runUnasked } from "./actions/command.js";
import { proposeCommit } from "./actions/commit.js";
import { EditBatch } from "./actions/edit-batch.js";
import { denied, type Gate, type Propose } from "./actions/gate.js";
import type { GatheredEdits } from "./actions/gathered-edits.js";
import { look } from "./actions/look.js";
import type { Project } from "./actions/project.js";
import { Refusal } from "./actions/proposal.js";
import { proposePush } from "./actions/push.js";
import { type CommandInput, commits, fallsUnder, readCommand } from "./actions/read-command.js";
import { foreseenChanges } from "./actions/shell-changes.js";
import { checkSymbols } from "./actions/symbol-check.js";
import type { Tests } from "./actions/tests.js";
import { TOOL_SPECS, type ToolName } from "./tool-specs.js";
import type { Verification } from "./verification.js";

type Handler = (call: ToolCall, signal: AbortSignal) => Promise<ToolResult>;

const EDITS: readonly string[] = ["edit_file", "edit_config", "write_file"];
const LOOKS: readonly string[] = ["read_file", "search_code", "list_files", "search_docs"];

export interface ToolboxParts {
  project: Project;
  gate: Gate;
  tests: Tests;
  verification: Verification;
  /** Absent where each response's edits are asked about at once. */
  gathered?: GatheredEdits;
}

/** The assistant's tools, for one request. */
export class Toolbox {
  readonly tools: Tool[];
  private calls: readonly ToolCall[] = [];
  private batch: { calls: readonly ToolCall[]; edits: EditBatch } | undefined;
  /** A review has turned an edit down, and the rest of the response took it for granted. */
  private overtaken = false;

  constructor(private readonly parts: ToolboxParts) {
    const { project, gate, tests, gathered } = parts;
    const looking: Handler = (call, signal) => look(project, gate, call, signal, gathered?.texts);
    const editing: Handler = (call, signal) => this.edit(call, signal);
    const handlers: Record<ToolName, Handler> = {
      read_file: looking,
      search_code: looking,
      list_files: looking,
      search_docs: looking,
      run_tests: (call, signal) => tests.run(call, "model", signal),
      edit_file: editing,
      edit_config: editing,
      write_file: editing,
      move_file: (call, signal) => gate.pass(call, () => proposeMove(project, call), signal),
      delete_file: (call, signal) => gate.pass(call, () => proposeDeletion(project, call), signal),
      git_commit: (call, signal) => this.publish(call, "commit", () => proposeCommit(project, call), signal),
      git_push: (call, signal) => this.publish(call, "push", () => proposePush(project, call, false), signal),
      git_force_push: (call, signal) =>
        this.publish(call, "push", () => proposePush(project, call, true), signal),
      run_command: (call, signal) => this.command(call, signal),
    };
    this.tools = Object.entries(handlers).map(([name, handler]) => ({
      name,
      ...TOOL_SPECS[name as ToolName],
      run: (input, signal) => this.answer(this.callWith(name, input), handler, signal),
    }));
  }

  /** Tells it of a response's calls before they run, so that its edits can be shown together. */
  expect(calls: readonly ToolCall[]): void {
    this.calls = calls;
    this.batch = undefined;
    this.overtaken = false;
  }

  /** For a call that the loop never reached. An edit may have been accepted and applied all the same. */
  async resultAfterStop(call: ToolCall): Promise<ToolResult> {
    return (await this.batch?.edits.settled(call)) ?? denied("The turn ended before this call ran.");
  }

  private callWith(tool: string, input: unknown): ToolCall {
    const at = this.calls.findIndex((call) => call.tool === tool && call.input === input);
    const call = this.calls[at] ?? { id: "", tool, input };
    this.calls = this.calls.slice(at + 1);
    return call;
  }

  private async answer(call: ToolCall, handler: Handler, signal: AbortSignal): Promise<ToolResult> {
    const { gathered } = this.parts;
    if (this.overtaken && !LOOKS.includes(call.tool))
      return denied("An earlier call was not run, so neither was this. Send it again if it still fits.");
    if (gathered && !EDITS.includes(call.tool)) {
      const turnedDown = LOOKS.includes(call.tool) ? undefined : await gathered.review();
      gathered.begin();
      this.overtaken ||= turnedDown !== undefined;
      if (turnedDown)
        return denied(`${turnedDown}\nSo this call was not run. Send it again if it still fits.`);
      if (signal.aborted) return denied("The turn ended before this call ran.");
    }
    const result = await handler(call, signal).catch((error): ToolResult => {
      if (error instanceof ToolError) return { output: error.message, isError: true };
      if (!(error instanceof Refusal)) throw error;
      const { tier, rule, message: detail, hasOtherWay } = error;
      this.parts.project.log.emit({ type: "refused", call: call.id, tool: call.tool, tier, rule, detail });
      return denied(
        `Refused. ${detail}${tier === 4 && !hasOtherWay ? " No answer enables this: don't try another way." : ""}`,
      );
    });
    return { ...result, output: maskSecrets(result.output) };
  }

  private async edit(call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const { project, gate, gathered } = this.parts;
    if (gathered) return gathered.hold(call, this.followingEdits());
    if (!this.batch?.calls.includes(call)) {
      const calls = [call, ...this.followingEdits()];
      this.batch = { calls, edits: new EditBatch(project, gate, signal) };
      await this.batch.edits.add(calls);
      await this.batch.edits.ask(calls);
    }
    return this.batch.edits.settle(call);
  }

  private followingEdits(): ToolCall[] {
    const end = this.calls.findIndex(({ tool }) => !EDITS.includes(tool));
    return this.calls.slice(0, end < 0 ? undefined : end).filter(({ tool, input }) => {
      const spec = this.tools.find(({ name }) => name === tool);
      return spec !== undefined && argumentError(spec, input) === undefined;
    });
  }

  private async publish(
    call: ToolCall,
    aim: "commit" | "push",
    propose: Propose,
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const { project, gate, verification } = this.parts;
    try {
      // A first draft finds out what is refused or impossible before any time goes into tests.
      const { paths } = await propose();
      const failure = aim === "commit" ? await verification.beforeCommit(paths, signal) : undefined;
      if (failure !== undefined) throw new ToolError(failure);
      return await gate.pass(call, withWarnings(propose, verification.warnings()), signal);
    } catch (error) {
      if (error instanceof ToolError)
        project.log.emit({ type: "blocked", call: call.id, tool: call.tool, aim, detail: error.message });
      throw error;
    }
  }

  private async command(call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const { project, gate, tests } = this.parts;
    const input = call.input as CommandInput;
    const read = readCommand(project, input);
    if (read.decision.tier === 1) {
      if (tests.areRunBy(read))
        return tests.run({ ...call, input: { command: input.command } }, "model", signal);
      const result = await runUnasked(project, read, signal);
      return { ...result, output: [result.output, ...(await project.files.unsavedWarnings())].join("\n") };
    }
    const changes = foreseenChanges(project, read.effects).map((change) => ({ ...change, call: call.id }));
    const { rejections, warnings, names } = await checkSymbols(project, changes, signal);
    if (rejections.size > 0) throw new ToolError([...rejections.values()].join("\n"));
    const awaited = [...names.values()].flat();
    const propose = withWarnings(() => proposeCommand(project, input, awaited), [...warnings.values()]);
    const aim = commits(read) ? "commit" : fallsUnder(read, "push") && "push";
    return aim ? this.publish(call, aim, propose, signal) : gate.pass(call, propose, signal);
  }
}

function withWarnings(propose: Propose, warnings: readonly string[]): Propose {
  return async () => {
    const proposal = await propose();
    return { ...proposal, warnings: [...warnings, ...proposal.warnings] };
  };
}
