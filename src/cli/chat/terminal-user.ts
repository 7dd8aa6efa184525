import type { Answer, Question, User } from "../../assistant/consent/user.js";
import { questionPrompt, renderDrafts } from "../../report/chat/draft-view.js";
import type { Keyboard } from "./keyboard.js";
import type { Screen } from "./screen.js";

export function terminalUser(screen: Screen, keyboard: () => Keyboard): User {
  return {
    channel: "terminal",
    async ask(question, signal) {
      screen.working(false);
      if (!question.again) screen.print(renderDrafts(question.drafts, screen.terminal));
      const typed = await keyboard().answer(questionPrompt(question.drafts, screen.terminal), signal);
      if (typed === undefined) return undefined;
      screen.working(true);
      return allowed(typed, question) ?? picked(typed, question) ?? { typed };
    },
  };
}

function allowed(typed: string, { drafts: [draft] }: Question): Answer | undefined {
  const allowable = draft?.kind === "command" && draft.allowable;
  return allowable && /^a(?:llow|lways)?$/i.test(typed.trim())
    ? { approved: [draft.hash], allow: true }
    : undefined;
}

/** "1 3" approves those of several drafts. With a number that names none, it approves nothing. */
function picked(typed: string, { drafts }: Question): Answer | undefined {
  if (drafts.length < 2 || !/^[\d ,]+$/.test(typed)) return undefined;
  const hashes = (typed.match(/\d+/g) ?? []).map((number) => drafts[Number(number) - 1]?.hash);
  return hashes.every((hash) => hash !== undefined) ? { approved: hashes } : undefined;
}
