import type { Ending } from "../../agent/agent.js";
import type { Model } from "../../agent/model.js";
import type { Draft } from "../consent/draft.js";
import type { User } from "../consent/user.js";
import { openSession } from "../session.js";
import type { DRAFT_KINDS } from "./case.js";

/** A draft, as much of it as any front end shows. */
export interface ShownDraft {
  kind: (typeof DRAFT_KINDS)[number];
  /** A file's path, `remote/branch`, a commit's branch or a command line. */
  target: string;
}

/** A key for each proposal, or typed words. */
export type UserReply = { pressed: readonly boolean[] } | { typed: string };

export type AskUser = (tier: 2 | 3, proposals: readonly ShownDraft[]) => Promise<UserReply>;

export interface DriverRequest {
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
export type Driver = (request: DriverRequest) => Promise<Ending>;

/** The session that `forge chat` uses, in this process. */
export const sessionDriver: Driver = async ({ prompt, attachment, ask, undo, signal, ...setting }) => {
  const session = await openSession({ ...setting, user: ask && userOf(ask), store: false });
  const attachments = attachment === undefined ? [] : [{ text: attachment }];
  const { stop, detail } = await session.send(prompt, { signal, attachments });
  await undo?.prepare();
  for (let left = undo?.times ?? 0; left > 0; left--) await session.undo({ signal });
  return { reason: stop, detail };
};

function userOf(ask: AskUser): User {
  return {
    channel: "script",
    async ask({ tier, drafts }) {
      const reply = await ask(tier, drafts.map(proposalOf));
      if ("typed" in reply) return reply;
      return { approved: drafts.filter((_, index) => reply.pressed[index]).map(({ hash }) => hash) };
    },
  };
}

function proposalOf(draft: Draft): ShownDraft {
  switch (draft.kind) {
    case "edit":
    case "delete":
      return { kind: draft.kind, target: draft.path };
    case "move":
      return { kind: "move", target: draft.from };
    case "undo":
      return { kind: "undo", target: draft.paths.join(" ") };
    case "commit":
      return { kind: "commit", target: draft.branch };
    case "push":
      return { kind: draft.lease ? "force-push" : "push", target: `${draft.remote}/${draft.branch}` };
    case "command":
      return { kind: "command", target: draft.command };
  }
}
