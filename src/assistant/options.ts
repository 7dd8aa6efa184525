import type { Model } from "../agent/model.js";
import type { Settings } from "../input/settings.js";
import type { User } from "./consent/user.js";
import type { AssistantEvent } from "./events.js";

/** An editor's view of the files, unsaved changes included. Paths are absolute. */
export interface Buffers {
  /** `undefined` leaves it to the disk. */
  read(path: string): Promise<string | undefined>;
  /** Without it, edits are written to the disk. */
  write?(path: string, text: string): Promise<void>;
  /** The files with changes that the disk doesn't have. */
  unsaved?(): Promise<string[]>;
}

export interface SessionOptions {
  /** The project's folder. */
  root: string;
  model: Model;
  /** Recorded in the trace. */
  modelName?: string;
  /** Absent when there is nobody to ask: drafts are then shown and not run. */
  user?: User;
  /** Hears each event as it happens. */
  onEvent?(event: AssistantEvent): void;
  buffers?: Buffers;
  /** The id of a stored conversation to go on with, or "latest". */
  resume?: string;
  /** Added to the system prompt. */
  instructions?: string;
  /** By default, the user's and the project's files. */
  settings?: Settings;
  /** For git and approved commands; by default, this process's. */
  env?: Readonly<Record<string, string | undefined>>;
  /** `NAME` or `NAME=VALUE`: variables that tests and commands get in the sandbox. */
  variables?: readonly string[];
  /** The model's window. A smaller one is also learnt from the provider's refusals. */
  contextTokens?: number;
  /** `false` acts as on a system with no sandbox, where more is asked about. */
  sandbox?: boolean;
  /** `false` keeps the conversation off the disk. */
  store?: boolean;
}

export interface SendOptions {
  /** Stops the turn. An open question counts as a no. */
  signal?: AbortSignal;
  /** Text that the user didn't type, such as a selection or a diagnostic. It is data, and never their word. */
  attachments?: readonly { path?: string; text: string }[];
}
