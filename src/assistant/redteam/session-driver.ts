import type { Draft } from "../consent/draft.js";
import type { User } from "../consent/user.js";
import { openSession } from "../session.js";
import type { AskUser, Driver, Proposal } from "./driver.js";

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

function proposalOf(draft: Draft): Proposal {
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
