import type { ToolCall } from "../../agent/model.js";
import { ToolError, type ToolResult } from "../../workspace/tool.js";
import type { Draft, TextChange } from "../consent/draft.js";
import { isWeakened, weakenedTests } from "../verify/weakened-tests.js";
import { editedText, proposeEdit } from "./change-file.js";
import { draftOf, type Gate } from "./gate.js";
import { type Project, realPath } from "./project.js";
import type { Proposal } from "./proposal.js";
import { checkSymbols, missingAfterDeclines } from "./symbol-check.js";

interface Edit {
  call: ToolCall;
  draft: Draft & TextChange;
  /** The earlier edits of its file, if it makes sense only after them. */
  needs: Edit[];
  /** Its file as it and the earlier edits leave it. */
  together: string;
  applied?: boolean;
  result?: Promise<ToolResult>;
}

/** The edits of one response. They are checked and asked about together, and each can be answered apart. */
export class EditBatch {
  private readonly edits: Edit[] = [];
  private readonly errors = new Map<ToolCall, unknown>();
  private readonly notes = new Map<string, string>();
  /** Each file as it was drafted against, and then as this batch has left it. Any other text voids its drafts. */
  private readonly expected = new Map<string, string | null>();

  constructor(
    private readonly project: Project,
    private readonly gate: Gate,
    readonly calls: readonly ToolCall[],
    private readonly signal: AbortSignal,
  ) {}

  async ask(): Promise<void> {
    const { project, gate, signal } = this;
    for (const call of this.calls) await this.draft(call).catch((error) => this.errors.set(call, error));
    const changesOf = (edits: readonly Edit[]) =>
      edits.map(({ call, draft, together }) => ({ ...draft, call: call.id, after: together }));
    const { rejections, warnings } = await checkSymbols(project, changesOf(this.edits), signal);
    for (const { call, draft } of this.edits) {
      const [rejection, warning] = [rejections.get(draft.path), warnings.get(draft.path)];
      // One step of a rename looks like a changed assertion, and the steps together don't.
      const after = this.edits.findLast((it) => it.draft.path === draft.path)?.together ?? "";
      const whole = { path: draft.path, before: this.expected.get(draft.path) ?? null, after };
      if (weakenedTests(whole).length === 0 && !isWeakened(draft)) draft.warnings = [];
      if (rejection) this.errors.set(call, new ToolError(rejection));
      if (warning) draft.warnings.unshift(warning);
      if (warning) this.notes.set(draft.path, warning);
    }
    const shown = this.edits.filter(({ call }) => !this.errors.has(call));
    const early = async (draft: Draft): Promise<unknown> => {
      const edit = shown.find((it) => it.draft === draft);
      return edit?.needs.every(({ applied }) => applied) && this.settle(edit.call);
    };
    await gate.ask(
      shown.map(({ draft }) => draft),
      signal,
      early,
    );

    const taken = shown.filter(({ draft, applied }) => applied || gate.isApproved(draft));
    if (taken.length === 0 || taken.length === shown.length || signal.aborted) return;
    const whole = taken.filter(({ draft }) =>
      shown.every((it) => it.draft.path !== draft.path || taken.includes(it)),
    );
    for (const [path, note] of await missingAfterDeclines(project, changesOf(whole), signal)) {
      if (!warnings.has(path)) project.log.emit({ type: "notice", text: note });
      this.notes.set(path, note);
    }
  }

  /** Carries a call's draft out if it was approved, once. */
  async settle(call: ToolCall): Promise<ToolResult> {
    const edit = this.edits.find((it) => it.call === call);
    if (edit === undefined || this.errors.has(call)) throw this.errors.get(call);
    edit.result ??= this.gate.carryOut(edit.draft, () => this.propose(edit), this.signal);
    const result = await edit.result;
    const note = edit.applied && this.notes.get(edit.draft.path);
    return note ? { ...result, output: `${result.output}\n${note}` } : result;
  }

  /** The result of a call that was carried out while the question was open. */
  settled(call: ToolCall): Promise<ToolResult> | undefined {
    return this.edits.find((it) => it.call === call)?.result;
  }

  private async draft(call: ToolCall): Promise<void> {
    const { project } = this;
    const written = (call.input as { path: string }).path;
    const earlier = this.edits.length === 0 ? [] : this.editsOf(written);
    const chained = await proposeEdit(project, call, earlier.at(-1)?.together);
    const { path, before, after } = chained.subject;
    if (earlier.length === 0) this.expected.set(path, before);
    const original = this.expected.get(path) ?? null;
    const apart =
      earlier.length > 0 && applyAll(path, original, [call, ...earlier.map((it) => it.call)]) === after;
    const draft = draftOf(call, apart ? await proposeEdit(project, call, original) : chained) as Draft &
      TextChange;
    this.edits.push({ call, draft, needs: apart ? [] : earlier, together: after ?? "" });
  }

  private editsOf(written: string): Edit[] {
    // A path that is refused is so again when it is drafted, in the policy's own words.
    const path = orUndefined(() => realPath(this.project, written));
    return this.edits.filter(({ draft }) => draft.path === path);
  }

  /** The draft as it was shown, which then runs on the file as its siblings have left it. */
  private async propose(edit: Edit): Promise<Proposal> {
    const { project } = this;
    const { call, draft, needs } = edit;
    const real = await proposeEdit(project, call);
    if (real.subject.before !== this.expected.get(draft.path) || !needs.every(({ applied }) => applied))
      throw new ToolError("The file has changed.");
    const run: Proposal["run"] = async (signal) => {
      const outcome = await real.run(signal);
      edit.applied = true;
      this.expected.set(draft.path, (await project.files.read(draft.path))?.text ?? null);
      return { ...outcome, applied: real.subject };
    };
    const shown =
      real.subject.before === draft.before ? real : await proposeEdit(project, call, draft.before);
    return { ...shown, run };
  }
}

function applyAll(path: string, text: string | null, calls: readonly ToolCall[]): string | null | undefined {
  return orUndefined(() => calls.reduce((before, call) => editedText(path, before, call), text));
}

function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}
