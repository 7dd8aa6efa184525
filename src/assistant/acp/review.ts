import type { Draft } from "../consent/draft.js";
import type { Answer, Question } from "../consent/user.js";

/** The answer to one draft of tier 2. */
export interface Verdict {
  approved: boolean;
  words?: string;
  /** The command may run again unasked in this conversation. */
  allow?: boolean;
}

export interface Reviewer {
  /** All drafts may be put to it at once. */
  together: boolean;
  /** `undefined` if the question was closed. */
  verdictOn(draft: Draft): Promise<Verdict | undefined>;
}

/**
 * Puts a tier 2 question's drafts to an editor, each as a request of its own. Each answer goes to the gate as it
 * comes, so that nothing which happens to the rest can cost an accepted edit.
 */
export async function review(
  { drafts, answerOne }: Question,
  reviewer: Reviewer,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  let allowed: Answer | undefined;
  const ask = async (draft: Draft): Promise<boolean> => {
    const verdict = signal.aborted ? undefined : await reviewer.verdictOn(draft).catch(() => undefined);
    if (verdict === undefined || signal.aborted) return false;
    // Only a whole answer can allow a command, and a command is asked about alone.
    if (verdict.allow && draft.kind === "command") allowed = { approved: [draft.hash], allow: true };
    else await answerOne?.(draft.hash, verdict);
    return true;
  };
  if (reviewer.together) await Promise.all(drafts.map(ask));
  else for (const draft of drafts) if (!(await ask(draft))) break;
  return allowed;
}
