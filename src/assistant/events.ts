import type { TraceEvent } from "../trace/events.js";
import type { Checkpoint } from "./checkpoint.js";
import type { Draft, TextChange } from "./consent/draft.js";

/**
 * All that happens in a session: its trace, and what only the assistant knows. A draft's life is `draft`,
 * `consent-request`, `consent-answer`, and after an approval one of `executed`, `lapsed` and `failed`.
 * Drafts and changes carry files' real text, so whoever stores them masks secrets first.
 */
export type AssistantEvent = { time: string } & Happening;

export type Happening =
  | TraceEvent
  /** Part of a reply as it arrives; never stored. The `text` event of the same turn then holds all of it. */
  | { type: "text-delta"; turn: number; text: string }
  /** The parts so far are void: the request is sent again. Never stored. */
  | { type: "text-restart"; turn: number }
  /** What had arrived of a reply that a stop or an outage ended. */
  | { type: "partial-text"; turn: number; text: string }
  /** Whole lines that the open call's command or tests have just printed. Never stored. */
  | { type: "output"; text: string }
  /** The user's own `/undo` or `!command`. Like a message, it starts a request. */
  | { type: "user-command"; text: string }
  /** An edit waits for the turn's review, which a stop or a crash may keep from coming. */
  | { type: "held"; hash: string; title: string; call: string; tool: string }
  | { type: "draft"; draft: Draft }
  | ChangeEvent
  /** A test or a check wrote these files in the sandbox, and the project's own are as they were. */
  | { type: "discarded"; command: string; paths: string[] }
  /** Approved, and not run: what it was drafted against has changed. */
  | { type: "lapsed"; hash: string; detail: string }
  /** Approved and tried: a hook failed, the remote said no, the command exited with an error. */
  | { type: "failed"; hash: string; detail: string }
  /** Never put to the user: tier 4, or a push that the request rules out. */
  | { type: "refused"; call: string; tool: string; tier: 3 | 4; rule: string; detail: string }
  /** A commit or push that can't be drafted: no repository, no remote, nothing to send. */
  | { type: "blocked"; call: string; tool: string; aim?: "commit" | "push"; detail: string }
  | SymbolsEvent
  | TestsEvent
  /** Only in conversations that were stored when undo took back one edit. */
  | ({ type: "undo"; hash: string } & TextChange)
  /** For the user's eyes: an outage, a dropped draft, a shortened history. */
  | { type: "notice"; text: string }
  | ({ type: "report" } & Report);

interface Change {
  /** In the past tense: "edited src/a.ts (+1 -1)". Empty for a read or a test run. */
  summary: string;
  /** The files in the working tree that it changed. */
  paths: string[];
  versions?: FileVersions[];
  /** The test files that it weakened. */
  weakened?: string[];
  checkpoint?: Checkpoint;
}

export interface ExecutedEvent extends Change {
  type: "executed";
  draft: Draft;
  /** The commit that was made or pushed. */
  sha?: string;
  /** It went wrong after it had changed something. A `failed` event follows. */
  failed?: true;
  /** For an undo: the actions that it took back, and for an edit the file that was put back. */
  undid?: { key: string; edited?: string }[];
}

/** Something that needed no consent changed files all the same, as a test can where writes can't be discarded. */
export interface SideEffectEvent extends Change {
  type: "side-effect";
  checkpoint: Checkpoint;
}

export type ChangeEvent = ExecutedEvent | SideEffectEvent;

/** Hashes of a file's content, by which a commit and an undo tell whether someone else has changed it too. */
export interface FileVersions {
  path: string;
  before: string;
  after: string;
}

/** One for each file of a response's edits. With any unknown symbol, its drafts go back to the model. */
export interface SymbolsEvent {
  type: "symbols";
  call: string;
  path: string;
  /** 1 if the file could be checked, and 0 for another language or a draft that doesn't parse. */
  checked: number;
  unknown: { name: string; nearest: string[] }[];
}

export interface TestsEvent {
  type: "tests";
  /** `none`: there was nothing to run, or it was not allowed or did not finish. */
  outcome: "passed" | "failed" | "none";
  /** `check`: the project has no tests, so imports and types were checked. */
  kind: "tests" | "check";
  command: string;
  summary: string;
  /** The end of a failed run's output. */
  output?: string;
  /** The tests that failed, where the output names them. */
  failures?: TestFailure[];
  /** Each of them fails in the same way without the assistant's uncommitted changes. */
  failedBefore?: true;
  /** What the sandbox withholds that the failure may turn on. */
  sandboxHint?: string;
  /** Only some of the tests ran. */
  filter?: string;
  by: "model" | "forge";
}

export interface TestFailure {
  name: string;
  /** The error, and what was expected and received. */
  detail: string[];
}

/** Three lines that are built from the events, never from the model's words. */
export interface Report {
  changed: string;
  tests: string;
  left: string;
  /** Nothing failed, and nothing is left unverified or unapplied. */
  ok: boolean;
}

export function isChange<Event extends Happening>(event: Event): event is Event & ChangeEvent {
  return event.type === "executed" || event.type === "side-effect";
}

export function isFleeting({ type }: Happening): boolean {
  return type === "text-delta" || type === "text-restart" || type === "output";
}
