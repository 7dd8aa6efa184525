/** What the extension and its panel tell each other. Every string in an item is text, never markup. */

import type { Offer, PartRole, Wait } from "../../../src/assistant/acp/additions.js";

export type Item = { id: number } & ItemBody;

export type ItemBody =
  | { type: "user"; text: string; attached: Attached[] }
  | { type: "answer" | "thought" | "notice" | "error"; text: string }
  | { type: "report"; changed: string; tests: string; left: string }
  | Call;

export interface Place {
  /** Relative to the project's folder, for a file in it. */
  path: string;
  line?: number;
}

/** A file or some of its lines, which went with a message. */
export interface Attached extends Place {
  label: string;
  /** As it was when the message was sent. */
  text?: string;
}

/** A tool call. It is drawn as one line, and as a card once it has a `question`. */
export interface Call {
  type: "call";
  title: string;
  status: "pending" | "in_progress" | "completed" | "failed" | "skipped";
  output?: string;
  /** What `/diff` shows. */
  diff?: string;
  question?: Asked;
}

/** A piece of a draft. `edit` is the diff of one file, whose both sides the extension has. */
export interface Part {
  role: Exclude<PartRole, "output"> | "edit";
  text: string;
}

/** A draft as it was put to the user. Later updates of its call don't touch it. */
export interface Asked {
  tier: 2 | 3;
  title: string;
  /** For tier 3: the action in one sentence. */
  sentence?: string;
  warnings: string[];
  parts: Part[];
  /** `answered`: words were typed, and the server has yet to judge them. */
  state: "open" | "accepted" | "rejected" | "outdated" | "answered" | "void";
  /** A command that can be allowed for the conversation. */
  allowable?: boolean;
  /** The typed answer, or the reason for a rejection. */
  words?: string;
  /** The file is no longer the one that the draft was made for. */
  stale?: boolean;
}

export interface Status {
  /** What keeps the assistant from starting. */
  needs?: "trust" | "folder" | "model";
  busy: boolean;
  model: string;
  /** Names the open file or the selection, which would go with a message. */
  inFront?: string;
  wait?: Wait;
  offers: Offer[];
}

export type Reply =
  | { choice: "accept"; allow?: boolean }
  | { choice: "redraft" }
  | { choice: "reject"; reason?: string }
  | { choice: "type"; text: string };

export type ToPanel =
  | { type: "all"; items: Item[] }
  | { type: "items"; items: Item[] }
  | { type: "remove"; id: number }
  | { type: "status"; status: Status }
  | { type: "files"; paths: string[] }
  | { type: "unsent"; text: string }
  | { type: "focus" };

export type FromPanel =
  | { type: "ready" | "stop" | "set-up" | "list-files" | Offer }
  | { type: "focused"; focused: boolean }
  | { type: "send"; text: string; withInFront: boolean }
  | { type: "reply"; ids: number[]; reply: Reply }
  | { type: "open-diff"; ids: number[] }
  | { type: "open-output"; id: number; kind: "log" | "diff" }
  | { type: "open-file"; place: Place }
  | { type: "copy" | "unsent"; text: string };

/** A double click or a held key must not accept the next draft unseen. */
export const ACCEPT_DELAY_MS = 500;
