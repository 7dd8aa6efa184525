import { z } from "zod";
import type { Question } from "../agent/ask.js";
import { excerpt } from "../text/excerpt.js";
import { readPrompt } from "./reviewer.js";

export interface Said {
  words: string;
  lesson?: string;
}

export interface Group<Correction> {
  says: string;
  members: Correction[];
}

const GROUPS = z.object({
  groups: z.array(z.object({ says: z.string().min(1), members: z.array(z.number()) })),
});
type Groups = z.infer<typeof GROUPS>;

export function groupingQuestion(corrections: readonly Said[]): Question<Groups> {
  const lines = corrections.map(
    ({ words, lesson }, index) => `${index + 1}. ${JSON.stringify({ words, lesson })}`,
  );
  return { system: readPrompt("review-corrections"), prompt: lines.join("\n"), schema: GROUPS };
}

/** The largest first. A group stands only on two or more real corrections, and each counts in one group. */
export function checkedGroups<Correction>(
  { groups }: Groups,
  corrections: readonly Correction[],
): Group<Correction>[] {
  const taken = new Set<Correction>();
  return groups
    .flatMap(({ says, members: numbers }) => {
      const members = corrections.filter((it, index) => numbers.includes(index + 1) && !taken.has(it));
      if (members.length < 2) return [];
      for (const member of members) taken.add(member);
      return [{ says: excerpt(says, 200), members }];
    })
    .sort((a, b) => b.members.length - a.members.length);
}
