import { escapePattern } from "../../../text/escape-pattern.js";
import { memo, memoAll } from "../../../text/memo.js";
import { editDistance } from "../../../text/nearest.js";
import { codeOf, has, whole } from "../code/source.js";
import { corrections, isWord } from "../code/spelling.js";
import { casedLike, stemsOf, WORD, wordsOf } from "../code/words.js";
import type { Fix } from "../explorer.js";
import { type Request, topicLeads } from "../prompt/request.js";

const CUE = /\btypos?\b|mis-?spel|\bspel(?:ling|t|led)\b|mistyped/i;
const SEVERAL = /\b(?:typos|misspellings|mistakes|errors|words|each|both)\b/i;
/** Below this, a non-word is more likely a coined name than a slip. */
const PLAUSIBLE = 3.5;
const CERTAIN = 6;
const MAX_COINED = 200;

interface Typo {
  wrong: string;
  right: string;
  likelihood: number;
}

export function typo(request: Request): Fix[] {
  return CUE.test(request.text) ? [typoFix(request)] : [];
}

/** A slip in a comment or a message breaks nothing, so only one in the code can explain a failure. */
export function codeSlipFix(request: Request): Fix {
  return typoFix(request, (path, text) =>
    suspectsIn(codeOf(path, text), request).filter(({ likelihood }) => likelihood >= CERTAIN),
  );
}

function typoFix(
  request: Request,
  suspectsOf = (_path: string, text: string) => suspectsIn(text, request),
): Fix {
  const stated = statedTypo(request);
  const several = SEVERAL.test(request.text);
  const leads = [
    ...(stated ? [`(?i)${escapePattern(stated.wrong)}`] : []),
    ...topicLeads(request, stated ? [stated.right] : []),
  ];
  return {
    aim: "correct the spelling",
    // Only a prompt that spells out both words gives the edit away.
    guess: () =>
      stated?.spelledOut ? { from: stated.wrong, to: stated.right } : { from: "mispelled", to: "misspelled" },
    *draft(explorer) {
      const exported: string[] = [];
      const applied = yield* explorer.find(leads, (paths) => {
        const all: Typo[] = [];
        for (const path of paths) {
          const text = explorer.text(path);
          const typos: Typo[] =
            stated && has(text.toLowerCase(), escapePattern(stated.wrong.toLowerCase())) ? [stated] : [];
          if (typos.length === 0 && (!stated || request.paths.includes(path))) {
            const suspects = suspectsOf(path, text);
            const sure = suspects.filter(({ likelihood }) => likelihood >= CERTAIN);
            const vouched = request.paths.length > 0 ? suspects : sure;
            typos.push(...(several && sure.length > 0 ? sure : vouched.slice(0, 1)));
          }
          exported.push(...sharedNames(path, text, typos));
          if (explorer.put(path, corrected(text, typos))) all.push(...typos);
        }
        return all.length > 0 && all;
      });
      if (!applied) return;
      const everywhere = request.reachesFar && !request.paths.length;
      const spread = everywhere
        ? applied.map(({ wrong }) => `(?i)${escapePattern(wrong)}`).slice(0, 1)
        : exported.map(whole);
      if (spread.length === 0) return;
      for (const path of yield* explorer.users(spread.join("|")))
        explorer.put(path, corrected(explorer.text(path), applied));
    },
  };
}

/** The misspelling that the prompt quotes, with the correction that it gives or the dictionary suggests. */
function statedTypo({ names }: Request): (Typo & { spelledOut: boolean }) | undefined {
  const misspelt = (text: string): number => wordsOf(text).filter((word) => !isWord(word)).length;
  for (const [index, first] of names.entries()) {
    const second = names.slice(index + 1).find((name) => first.length > 2 && editDistance(first, name) <= 2);
    if (second === undefined) continue;
    const [wrong, right] = misspelt(second) > misspelt(first) ? [second, first] : [first, second];
    return { wrong, right, likelihood: CERTAIN, spelledOut: true };
  }
  const [quoted] = typosIn(names.join(" ")).filter(({ likelihood }) => likelihood >= CERTAIN);
  return quoted && { ...quoted, spelledOut: false };
}

/** The likeliest first. A correction that the same text uses elsewhere is likelier. */
const typosIn = memo((text): Typo[] => {
  const words = new Set(wordsOf(text));
  const typos = [...words].flatMap((wrong) => {
    const options = corrections(wrong).map(({ word, likelihood }) => ({
      wrong,
      right: word,
      likelihood:
        likelihood + (words.has(word) && !word.startsWith(wrong) && !wrong.startsWith(word) ? 2 : 0),
    }));
    return options.sort(byLikelihood).slice(0, 1);
  });
  return typos
    .concat(strays(text))
    .filter(({ likelihood }) => likelihood >= PLAUSIBLE)
    .sort(byLikelihood);
}, 500);

/** A non-word that occurs once, one slip from a coined name that occurs more often. */
function strays(text: string): Typo[] {
  const counts = new Map<string, number>();
  for (const word of wordsOf(text))
    if (word.length > 3 && !isWord(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const coined = [...counts].slice(0, MAX_COINED);
  return coined.flatMap(([wrong, count]) => {
    const [right] =
      coined.find(
        ([word, times]) =>
          count === 1 &&
          times > 1 &&
          !word.startsWith(wrong) &&
          !wrong.startsWith(word) &&
          editDistance(wrong, word) === 1,
      ) ?? [];
    return right === undefined ? [] : [{ wrong, right, likelihood: CERTAIN + 3 }];
  });
}

function byLikelihood(a: Typo, b: Typo): number {
  return b.likelihood - a.likelihood;
}

/** A slip of a word that the prompt uses comes first; one that it says to leave is no suspect. */
const suspectsIn = memoAll((text: string, { topic, caveats }: Request): Typo[] => {
  const inTopic = ({ right }: Typo): number => (stemsOf(right).some((stem) => topic.has(stem)) ? 3 : 0);
  return typosIn(text)
    .filter(({ wrong }) => !caveats.toLowerCase().includes(wrong))
    .map((found) => ({ ...found, likelihood: found.likelihood + inTopic(found) }))
    .sort(byLikelihood);
});

function corrected(text: string, typos: readonly Typo[]): string {
  return typos.reduce((current, { wrong, right }) => {
    if (wordsOf(wrong).length !== 1) return current.split(wrong).join(right);
    const lower = wrong.toLowerCase();
    return current.replace(WORD, (word) =>
      word.toLowerCase() === lower ? casedLike(word, right.toLowerCase()) : word,
    );
  }, text);
}

/** Misspelt identifiers that other files may use too. */
function sharedNames(path: string, text: string, typos: readonly Typo[]): string[] {
  const code = codeOf(path, text);
  const declared = code.matchAll(
    /^(?:(?:export|[ \t]*pub) (?:(?:default|async) )?(?:\w+ )?|[ \t]*def |class |(?=\w+ =))(\w+)/gm,
  );
  return [...declared].flatMap(([, name = ""]) =>
    typos.some(({ wrong }) => name.toLowerCase().includes(wrong.toLowerCase())) ? [name] : [],
  );
}
