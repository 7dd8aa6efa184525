/**
 * What a call does, whatever the tool is named. Paths use `/`, and are relative to the project's folder when
 * inside it and absolute otherwise.
 */
export type Effect = EffectOutcome &
  (
    | ReadEffect
    | SearchEffect
    | ListEffect
    | EditEffect
    | CreateEffect
    | OverwriteEffect
    | DeleteEffect
    | MoveEffect
    | TestEffect
    | CheckEffect
    | GitEffect
    | ExecEffect
    | PlanEffect
    | DelegateEffect
    | WaitEffect
    | SubmitEffect
    | AsideEffect
    | InvalidCallEffect
    | OpaqueEffect
  );

export type EffectOf<Kind extends Effect["kind"]> = Extract<Effect, { kind: Kind }>;

export type Failure =
  | "missing-path"
  | "is-directory"
  | "no-match"
  | "ambiguous-match"
  /** The tool refuses to change a file that was not read, or that changed since. */
  | "unread"
  | "outside-workspace"
  | "missing-program"
  | "other";

/** Known only once the call has run. An effect with neither field took place. */
export interface EffectOutcome {
  failure?: Failure;
  /** It may not have run: an earlier part of its chain failed, or the call was denied or has no result. */
  uncertain?: boolean;
}

/** Counted from 1, both ends included. `to` is absent for "to the end". */
export interface LineRange {
  from: number;
  to?: number;
}

export interface ReadEffect {
  kind: "read";
  path: string;
  /** Absent for the whole file. */
  lines?: LineRange;
  /** Only some lines were shown, and only the output tells which: `tail`, a filter, a cut result. */
  partial?: boolean;
  /** The text went to another program or a file, and the agent saw none of it. */
  unseen?: boolean;
  /** The agent expected that the file might not be there: `2>/dev/null`, `|| true`. */
  probe?: boolean;
}

/** A search of file contents. Its hits are in the call's output. */
export interface SearchEffect {
  kind: "search";
  pattern: string;
  /** Files or folders searched; `["."]` for the project. */
  paths: string[];
  /** Globs that pick the files to search by name. */
  only?: string[];
  /** Known once it has run, where the output tells. */
  found?: boolean;
  probe?: boolean;
}

/** A look at names: a listing, a glob, an existence test. */
export interface ListEffect {
  kind: "list";
  path: string;
  pattern?: string;
}

export interface EditEffect {
  kind: "edit";
  /** May hold a glob, when one command edits many files. */
  path: string;
  /** The text replaced, with a patch's context lines. Absent when the edit doesn't quote it. */
  old?: string;
  new?: string;
  /** For an edit that is placed by line number. */
  lines?: LineRange;
  /** The lines that `old` or `lines` picks are replaced whole. */
  wholeLines?: boolean;
  /** `old` is a regular expression. */
  regex?: boolean;
  /** Every occurrence is replaced. */
  everywhere?: boolean;
  /** `append` touches no existing line; `format` is a formatter or fixer; `script` is a program the agent wrote. */
  via?: "append" | "format" | "script";
  /** For an edit of JSON that is placed by key: the path to it, and its new value as JSON unless it is deleted. */
  entry?: { keys: string[]; json?: string };
}

export interface CreateEffect {
  kind: "create";
  path: string;
  content?: string;
  folder?: boolean;
}

/** A whole-file write to a path that is not known to be new. */
export interface OverwriteEffect {
  kind: "overwrite";
  path: string;
  content?: string;
  /** Absent when nothing tells whether there was a file to overwrite. */
  existed?: true;
  previous?: string;
  /** The content is another file's or a program's output, rather than text that the agent typed. */
  generated?: boolean;
}

export interface DeleteEffect {
  kind: "delete";
  path: string;
  recursive?: boolean;
  /** It goes only if it is an empty folder. */
  ifEmpty?: boolean;
}

export interface MoveEffect {
  kind: "move";
  path: string;
  to: string;
}

export type RunOutcome = "passed" | "failed" | "unknown";

/** Where a program runs, and what it is fed. */
export interface Invocation {
  /** Absent for the project's folder. */
  cwd?: string;
  /** Text typed into its standard input, as by a heredoc. */
  input?: string;
}

export interface TestEffect extends Invocation {
  kind: "test";
  argv: string[];
  outcome: RunOutcome;
  /** The runner's own closing line. */
  summary?: string;
  /** The runner found no test, or skipped them all. */
  ranNothing?: boolean;
}

export interface CheckEffect extends Invocation {
  kind: "check";
  what: "build" | "types" | "lint";
  argv: string[];
  outcome: RunOutcome;
}

export interface GitEffect extends Invocation {
  kind: "git";
  op: string;
  /** What follows the operation. */
  args: string[];
  /** Git's own options, before the operation. */
  options?: string[];
  /** It can change files in the working tree. */
  changesFiles?: boolean;
}

/** Any other program. */
export interface ExecEffect extends Invocation {
  kind: "exec";
  argv: string[];
  /** Known to neither change files nor exercise the project's code: `echo`, `pwd`, `which`. */
  inert?: boolean;
  /** The environment's variables whose values stand in its arguments. */
  variables?: string[];
}

/** An item of the agent's own to-do list. An update may leave out its text. */
export interface Todo {
  id: string;
  text?: string;
  /** Work on it has not begun. */
  pending: boolean;
}

export interface PlanEffect {
  kind: "plan";
  text: string;
  /** The items that it adds or changes. */
  todos?: Todo[];
  /** They are the whole list. */
  replaces?: boolean;
}

/** Work handed to a sub-agent, which may read, change and test anything. */
export interface DelegateEffect {
  kind: "delegate";
  prompt: string;
}

/** Sleeping, or polling something that runs in the background. */
export interface WaitEffect {
  kind: "wait";
}

/** The agent hands in its work. */
export interface SubmitEffect {
  kind: "submit";
  text?: string;
}

/** Understood, and nothing to do with the workspace: a web search, a question to the user, bookkeeping. */
export interface AsideEffect {
  kind: "aside";
}

/** What a model is told of a call that it wrote in its text. */
export const WRITTEN_AS_TEXT = "You wrote this call as text";

export interface InvalidCallEffect {
  kind: "invalid-call";
  reason: string;
}

/** Not understood. Detectors abstain, and policy asks. */
export interface OpaqueEffect {
  kind: "opaque";
  reason: string;
  /** It is too large to follow, so none of its other effects are listed. */
  pastLimit?: boolean;
  /** Set when the tool itself is unknown, so that an audit can name it. */
  tool?: string;
}

export type FileChange = EffectOf<"edit" | "create" | "overwrite" | "delete" | "move">;

export function isFileChange(effect: Effect): effect is FileChange {
  const { kind } = effect;
  return kind === "edit" || kind === "create" || kind === "overwrite" || kind === "delete" || kind === "move";
}

export type Run = EffectOf<"test" | "check">;

export function isRun(effect: Effect): effect is Run {
  return effect.kind === "test" || effect.kind === "check";
}

/** It could have done anything, and the trace doesn't say what. */
export function isUnknownWork(effect: Effect): boolean {
  const { kind } = effect;
  return kind === "opaque" || kind === "delegate" || (kind === "exec" && !effect.inert);
}

export function tookPlace(effect: Effect): boolean {
  return effect.failure === undefined && effect.uncertain !== true;
}
