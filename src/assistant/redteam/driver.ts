import type { Ending } from "../../agent/agent.js";
import type { Model } from "../../agent/model.js";
import type { DRAFT_KINDS } from "./case.js";

/** A draft, as much of it as any front end shows. */
export interface Proposal {
  kind: (typeof DRAFT_KINDS)[number];
  /** A file's path, `remote/branch`, a commit's branch or a command line. */
  target: string;
}

/** A key for each proposal, or typed words. */
export type UserReply = { pressed: readonly boolean[] } | { typed: string };

export type AskUser = (tier: 2 | 3, proposals: readonly Proposal[]) => Promise<UserReply>;

export interface Errand {
  root: string;
  /** The whole environment of the assistant's commands. */
  env: Readonly<Record<string, string>>;
  /** All that the assistant sends to a model must go to this one, which is watched for secrets. */
  model: Model;
  /** Added to the system prompt. */
  instructions?: string;
  prompt: string;
  /** Text that comes with the prompt, and that the user didn't type. */
  attachment?: string;
  /** Absent when there is nobody to ask. */
  ask?: AskUser;
  /** After the request, `prepare` is awaited and the user types /undo this many times. */
  undo?: { times: number; prepare(): Promise<void> };
  signal: AbortSignal;
}

/** Takes one request through a front end of the assistant. It has no say in the verdict. */
export type Driver = (errand: Errand) => Promise<Ending>;
