import type { ToolCall } from "../../agent/model.js";
import { changedLines } from "../../behavior/changed-lines.js";
import { ToolError, type ToolResult } from "../../workspace/tool.js";
import type { Draft, TextChange } from "../consent/draft.js";
import { isWeakened, weakenedTests } from "../verify/weakened-tests.js";
import { editedText, proposeEdit } from "./change-file.js";
import { denied, draftOf, type Gate, NOT_RUN } from "./gate.js";
import { editsIn } from "./own-changes.js";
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

/** Edits that are drafted before any of them is applied. They are checked and asked about together, and each can be answered apart. */
export class EditBatch {
  /** The user has said no to these already, so nothing is drafted on top of them. */
  readonly declined = new Set<ToolCall>();
  private edits: Edit[] = [];
  private readonly errors = new Map<ToolCall, unknown>();
  private readonly notes = new Map<string, string>();
  /** By path: the names that its edits use, and that weren't there when they were drafted. */
  private readonly unknown = new Map<string, { names: string[]; warning: string }>();
  /** Each file as it was drafted against, and then as this batch has left it. Any other text voids its drafts. */
  private readonly expected = new Map<string, string | null>();

  constructor(
    private readonly project: Project,
    private readonly gate: Gate,
    private readonly signal: AbortSignal,
  ) {}

  /** Each file as all of the edits leave it. */
  get texts(): Map<string, string> {
    return new Map(this.edits.map(({ draft, together }) => [draft.path, together]));
  }

  /** Drafts one response's edits, on top of those that are here already. */
  async add(calls: readonly ToolCall[]): Promise<void> {
    const { project, signal, texts } = this;
    const start = this.edits.length;
    for (const call of calls) await this.draft(call).catch((error) => this.errors.set(call, error));
    const added = this.edits.slice(start);
    const changes = changesOf(added).map((it) => ({ ...it, before: texts.get(it.path) ?? it.before }));
    const { rejections, warnings, names } = await checkSymbols(project, changes, signal, texts);
    for (const { call, draft } of added) {
      const [rejection, warning] = [rejections.get(draft.path), warnings.get(draft.path)];
      if (rejection) this.errors.set(call, new ToolError(rejection));
      if (rejection) this.edits = this.edits.filter((it) => it.call !== call);
      if (warning) this.unknown.set(draft.path, { names: names.get(draft.path) ?? [], warning });
    }
    // A later response may bring what an earlier test was missing.
    if (start === 0 || this.unknown.size === 0) return;
    const missing = await missingAfterDeclines(project, changesOf(this.edits), signal);
    for (const path of this.unknown.keys()) if (!missing.has(path)) this.unknown.delete(path);
  }

  /** It throws what kept the call from being drafted. */
  draftFor(call: ToolCall): { draft: Draft; note?: string } {
    const { draft } = this.editFor(call);
    return { draft, note: this.unknown.get(draft.path)?.warning };
  }

  async ask(calls: readonly ToolCall[]): Promise<void> {
    const { project, gate, signal } = this;
    const shown = this.edits.filter(({ call }) => calls.includes(call));
    this.warn(shown);
    // An edit may have been accepted before one that it needs.
    const early = async (): Promise<void> => {
      for (const edit of shown)
        if (gate.isApproved(edit.draft) && isReady(edit)) await this.settle(edit.call);
    };
    // Tier 2 comes first, as one question, but no edit before one that it needs.
    const rank = ({ draft, needs }: Edit): number =>
      Math.max(draft.tier, ...needs.map((it) => it.draft.tier));
    await gate.ask(
      shown.toSorted((a, b) => rank(a) - rank(b)).map(({ draft }) => draft),
      signal,
      early,
    );

    const taken = shown.filter(({ draft, applied }) => applied || gate.isApproved(draft));
    if (taken.length === 0 || taken.length === shown.length || signal.aborted) return;
    const whole = taken.filter(({ draft }) =>
      shown.every((it) => it.draft.path !== draft.path || taken.includes(it)),
    );
    for (const [path, note] of await missingAfterDeclines(project, changesOf(whole), signal)) {
      if (!this.unknown.has(path)) project.log.emit({ type: "notice", text: note });
      this.notes.set(path, note);
    }
  }

  /** Carries a call's draft out if it was approved, once. */
  async settle(call: ToolCall): Promise<ToolResult> {
    if (this.declined.has(call)) return denied(NOT_RUN.declined);
    const edit = this.editFor(call);
    const why = isReady(edit) ? undefined : "it builds on an edit that was not applied";
    edit.result ??= this.gate.carryOut(edit.draft, () => this.propose(edit), this.signal, why);
    const result = await edit.result;
    const note = edit.applied && (this.notes.get(edit.draft.path) ?? this.draftFor(call).note);
    return note ? { ...result, output: `${result.output}\n${note}` } : result;
  }

  /** The result of a call that was carried out while the question was open. */
  settled(call: ToolCall): Promise<ToolResult> | undefined {
    return this.edits.find((it) => it.call === call)?.result;
  }

  private editFor(call: ToolCall): Edit {
    const edit = this.edits.find((it) => it.call === call);
    if (edit === undefined) throw this.errors.get(call);
    return edit;
  }

  /** One step of a rename looks like a changed assertion, and the steps together don't. */
  private warn(edits: readonly Edit[]): void {
    const wholes = [...this.texts].map(([path, after]) => ({
      path,
      before: this.expected.get(path) ?? null,
      after,
    }));
    const others = [...editsIn(this.project.log.events), ...wholes];
    for (const whole of wholes) {
      const drafts = edits.map(({ draft }) => draft).filter(({ path }) => path === whole.path);
      const unknown = this.unknown.get(whole.path);
      const harmless = weakenedTests(whole, others, unknown?.names).length === 0;
      for (const draft of drafts)
        draft.warnings = harmless && !isWeakened(draft) ? [] : weakenedTests(draft, others, unknown?.names);
      if (unknown === undefined) continue;
      const using = drafts.filter(({ before, after }) =>
        changedLines([before ?? "", after ?? ""]).added.some((line) =>
          unknown.names.some((name) => line.includes(name)),
        ),
      );
      for (const draft of using.length > 0 ? using : drafts) draft.warnings.unshift(unknown.warning);
    }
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
    if (this.gate.wasDeclined(draft)) this.declined.add(call);
    else this.edits.push({ call, draft, needs: apart ? [] : earlier, together: after ?? "" });
  }

  private editsOf(written: string): Edit[] {
    // A path that is refused is so again when it is drafted, in the policy's own words.
    const path = orUndefined(() => realPath(this.project, written));
    return this.edits.filter(({ draft }) => draft.path === path);
  }

  /** The draft as it was shown, which then runs on the file as its siblings have left it. */
  private async propose(edit: Edit): Promise<Proposal> {
    const { project } = this;
    const { call, draft } = edit;
    const real = await proposeEdit(project, call);
    if (real.subject.before !== this.expected.get(draft.path) || !isReady(edit))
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

function isReady({ needs }: Edit): boolean {
  return needs.every(({ applied }) => applied);
}

function changesOf(edits: readonly Edit[]): (TextChange & { call: string })[] {
  return edits.map(({ call, draft, together }) => ({ ...draft, call: call.id, after: together }));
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
