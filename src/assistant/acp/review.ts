import type { Draft } from "../consent/draft.js";
import type { Answer, Question } from "../consent/user.js";

/** The answer to one draft of tier 2. */
export interface Verdict {
  approved: boolean;
  words?: string;
}

export interface Reviewer {
  /** All drafts may be put to it at once. */
  together: boolean;
  /** `undefined` if the question was closed. */
  verdictOn(draft: Draft): Promise<Verdict | undefined>;
}

/** Puts a tier 2 question's drafts to an editor, each as a request of its own. */
export async function review(
  { drafts }: Question,
  reviewer: Reviewer,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const verdicts = new Map<Draft, Verdict>();
  const ask = async (draft: Draft): Promise<boolean> => {
    const verdict = signal.aborted ? undefined : await reviewer.verdictOn(draft).catch(() => undefined);
    if (verdict) verdicts.set(draft, verdict);
    return verdict !== undefined;
  };
  if (reviewer.together) await Promise.all(drafts.map(ask));
  else for (const draft of drafts) if (!(await ask(draft))) break;
  if (verdicts.size === 0) return undefined;
  const words = new Set([...verdicts.values()].flatMap((verdict) => verdict.words ?? []));
  return {
    approved: drafts.filter((draft) => verdicts.get(draft)?.approved).map(({ hash }) => hash),
    words: [...words].join("\n"),
  };
}
