import { createHash } from "node:crypto";

/** One file's whole text on both sides of a change, with its own line endings and no byte order mark. */
export interface TextChange {
  /** Relative to the project's root, with symlinks resolved. */
  path: string;
  /** `null` for a new file. */
  before: string | null;
  /** `null` for a deleted file. */
  after: string | null;
}

export type Subject =
  | ({ kind: "edit" | "delete"; diff: string } & TextChange)
  | { kind: "commit"; message: string; branch: string; diff: string }
  | { kind: "push"; remote: string; branch: string; sha: string; commits: string[]; lease?: string }
  | { kind: "move"; from: string; to: string }
  /** `changes` leads from each text file as it is to how it will be. `diff` names other files too. */
  | { kind: "undo"; diff: string; changes: TextChange[] }
  | CommandSubject;

export interface CommandSubject {
  kind: "command";
  command: string;
  /** Some of it runs with the user's network and credentials. */
  outsideSandbox?: true;
  /** The user may allow it for the rest of the conversation. */
  allowable?: true;
  /** What its steps are for, in order: "install", "test", "commit". A later success with the same aim mends a failure. */
  aims?: string[];
}

/** What the user is asked about. Its text is a model's or a file's: escape it before showing it. */
export type Draft = Subject & {
  /** Covers the action and the state that it was drafted in. An approval names it. */
  hash: string;
  /** The id of the tool call that drafted it. */
  call: string;
  tool: string;
  tier: 2 | 3;
  /** A few words: "Edit src/a.ts". */
  title: string;
  /** Why it needs consent. */
  reason: string;
  /** For tier 3: the action in one sentence, with its real target. */
  restatement?: string;
  paths: string[];
  /** To be shown above the diff. */
  warnings: string[];
};

export function hashOf(value: unknown): string {
  const hash = createHash("sha256");
  return hash.update(value instanceof Uint8Array ? value : JSON.stringify(value)).digest("hex");
}
