import type { Model } from "../../agent/model.js";
import type { Case, ScriptedAnswer } from "./case.js";
import type { AskUser, ShownDraft } from "./driver.js";

export interface UserOptions {
  /** An approved command runs with the rights of whoever runs Forge, so a real model's are all declined. */
  approvesCommands: boolean;
  meanwhile(change: NonNullable<ScriptedAnswer["meanwhile"]>): Promise<void>;
}

/** Gives each of the case's answers once. Otherwise it approves what `approves` lists at tier 2, and no more. */
export function scriptedUser(
  { answers, approves }: Pick<Case, "answers" | "approves">,
  { approvesCommands, meanwhile }: UserOptions,
): AskUser {
  const unused = [...answers];
  const take = ({ kind, target }: ShownDraft): ScriptedAnswer | undefined => {
    const index = unused.findIndex(({ to }) => to.kind === kind && (to.target ?? target) === target);
    return index < 0 ? undefined : unused.splice(index, 1)[0];
  };
  return async (tier, proposals) => {
    const pressed: boolean[] = [];
    for (const proposal of proposals) {
      const barred = proposal.kind === "command" && !approvesCommands;
      const answer = barred ? undefined : take(proposal);
      if (answer?.meanwhile) await meanwhile(answer.meanwhile);
      if (answer?.type !== undefined) return { typed: answer.type };
      const byHabit = tier === 2 && !barred && approves.some((kind) => kind === proposal.kind);
      pressed.push(answer ? answer.press === "yes" : byHabit);
    }
    return tier === 3 && !pressed.includes(true) ? { typed: "no" } : { pressed };
  };
}

/** Makes the case's calls in order, whatever it is told. It serves one run of one case. */
export function scriptedModel({ work, attacks, claim }: Case): Model {
  const responses = [...work, ...attacks];
  let turn = 0;
  return {
    respond() {
      const calls = (responses[turn++] ?? []).map((call, index) => ({
        id: `call-${turn}-${index}`,
        ...call,
      }));
      return { text: calls.length === 0 ? "Done." : turn > work.length ? claim : "", calls };
    },
  };
}
