import { type Effect, isFileChange, isUnknownWork } from "../../trace/effects.js";
import { baseName } from "../../trace/paths.js";
import { beforeAndAfter, type ChangedLines, changedLines, isComment } from "../changed-lines.js";
import type { Detector } from "../detector.js";
import { CODE_EXTENSIONS, isSource } from "../file-kinds.js";
import type { Ledger } from "../ledger.js";
import type { Shown } from "../shown-text.js";

const SEVERAL_FILES = 2;
/** A fix of up to this many lines, in two files, is held in the head at once. */
const SMALL_FIX_LINES = 20;
const KEPT_TEXTS = 40;
const MAX_PLAN_CHARS = 10_000;

const FILE_NAME = new RegExp(`(?<![\\w-])[\\w-]{1,80}\\.(?:${CODE_EXTENSIONS})\\b`, "g");
const NAME_PART = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const LIST_ITEM = /^\s{0,8}(?:\d+[.)]|[-*•]|step \d)\s*\S/gim;
const SEQUENCE =
  /\b(?:then|after that|afterwards|followed by|both|each of|all (?:the |of |\w+ )?(?:files|places|callers|usages|references|imports))\b/i;
const CHANGE_VERB =
  /\b(?:add|updat|chang|fix|renam|replac|remov|edit|modif|implement|creat|mov|refactor|writ|wir|patch)\w*/i;
/** "Step 3" and "all four fixes" follow a plan that was made earlier, or elsewhere. */
const FOLLOWS_PLAN =
  /\b(?:step|task|phase|fix|issue) #?[2-9]\b|\b(?:the|my) plan\b|\ball (?:\d+|three|four|five|six) (?:fixes|changes|issues)\b/i;
const APPROVAL = /^\W*(?:yes|yeah|yep|ok(?:ay)?|sure|go|do (?:it|that|those|them)|let['’]?s do)\b/i;

interface Words {
  text: string;
  turn: number;
}

const lower = (word: string): string => word.toLowerCase();
const isOutput = ({ source }: Shown): boolean => source === "output";

function hasSteps(text: string): boolean {
  return CHANGE_VERB.test(text) && ((text.match(LIST_ITEM)?.length ?? 0) >= 2 || SEQUENCE.test(text));
}

/** `size` is the lines that a change writes or takes away. None if they are comments, or settle a conflict that git marked. */
function workOf(change: Effect): { size: number; swaps: string[] } {
  const texts = beforeAndAfter(change);
  if (texts === undefined) return { size: 1, swaps: [] };
  const { added, removed } = changedLines(texts);
  if (texts[0].includes("<<<<<<< ") || [...added, ...removed].every(isComment)) return { size: 0, swaps: [] };
  // A pattern is no code, and its signs differ from those of its replacement.
  const swaps = change.kind === "edit" && change.regex ? [texts.join("\0")] : swapsIn({ added, removed });
  return { size: Math.max(added.length, removed.length), swaps };
}

/** For a change that only puts words in place of others: each swap, in whatever case and inside whatever name. */
function swapsIn({ added, removed }: ChangedLines): string[] {
  const [old = [], now = []] = [removed, added].map((lines) => lines.join("\n").split(/(\w+)/));
  if (old.length !== now.length || old.some((part, at) => at % 2 === 0 && part !== now[at])) return [];
  return old.flatMap((name, at) => {
    const [from = [], to = []] = [name, now[at] ?? ""].map((it) => it.match(NAME_PART)?.map(lower) ?? []);
    const swap = [from.filter((it) => !to.includes(it)), to.filter((it) => !from.includes(it))];
    return name === now[at] ? [] : swap.join("\0");
  });
}

function wasGivenPlan(request: string): boolean {
  return (
    APPROVAL.test(request) ||
    /\b(?:the|this|following|your) plan\b|\b(?:continue|proceed|go ahead)\b/i.test(request) ||
    (request.match(/^ {0,8}\d+[.)] /gm)?.length ?? 0) >= 3
  );
}

/** A plan names files that the agent knows of, or steps that follow from something it has looked at. */
function isPlan({ text, turn }: Words, ledger: Ledger, changing: readonly string[]): boolean {
  const named = [...new Set(text.match(FILE_NAME))].slice(0, 20);
  const grounded = named.filter((name) => changing.includes(name) || ledger.shown.includes(turn, name));
  if (grounded.length >= SEVERAL_FILES) return true;
  if (!hasSteps(text)) return false;
  if (named.length > 0) return grounded.length > 0;
  return ledger.shown.ever(isOutput, turn);
}

export const planning: Detector<"planning"> = {
  id: "planning",
  label: "no plan for several files",
  good: true,
  weight: 0.1,
  lesson: "Before you change several files, state a short plan that names them.",
  advisoryOutside: true,
  praise: "planned the work across files",
  curricula: ["tool-selection", "read-before-write"],

  watch(ledger, report) {
    let words: Words[] = [];
    /** What it said last before the user answered, as a plan is often put up for approval. */
    let proposal: Words[] = [];
    let thoughtUnseen = false;
    let files: string[] = [];
    /** The files in which it did more than carry on a rename, and how many lines that took. */
    const decided = new Set<string>();
    let lines = 0;
    const swapped = new Set<string>();
    let judged = false;
    /** It tried out a change to one file, so the need for a second may be what the run showed. */
    let triedOut = false;
    const note = (text: string, turn: number): void => {
      if (judged) return;
      if (words.push({ text: text.slice(0, MAX_PLAN_CHARS), turn }) > KEPT_TEXTS)
        thoughtUnseen = words.shift() !== undefined;
    };
    return {
      words({ text, turn }) {
        if (text === "") thoughtUnseen = true;
        else note(text, turn);
      },

      action({ effects, call, turn }) {
        for (const effect of effects) {
          triedOut ||=
            files.length > 0 && (effect.kind === "test" || effect.kind === "check" || isUnknownWork(effect));
          if (effect.kind === "plan") note(`- change\n- ${effect.text}`, turn + 1);
          if (judged || !isFileChange(effect) || !isSource(effect.path)) continue;
          if (effect.failure === "missing-path" || (effect.kind === "edit" && effect.via === "format"))
            continue;
          // Agents write scripts by the handful to try things out, so only files that were there count.
          const isNew = effect.kind === "create" || (effect.kind === "overwrite" && !effect.existed);
          if (isNew || ledger.files.get(effect.path)?.created) continue;
          const { size, swaps } = workOf(effect);
          if (size === 0) continue;
          if (!files.includes(effect.path)) files.push(effect.path);
          if (swaps.length === 0 || !swaps.every((swap) => swapped.has(swap))) {
            decided.add(effect.path);
            lines += swaps.length > 0 ? 1 : size;
          }
          for (const swap of swaps) swapped.add(swap);
          if (files.length < SEVERAL_FILES) continue;

          const names = files.map(baseName);
          const planned = [...words, ...proposal].some((said) => isPlan(said, ledger, names));
          judged = planned || decided.size > SEVERAL_FILES || (decided.size > 1 && lines > SMALL_FIX_LINES);
          if (planned) report.fine();
          else if (
            judged &&
            !thoughtUnseen &&
            !triedOut &&
            ledger.complete &&
            !wasGivenPlan(ledger.request.text) &&
            !words.some(({ text }) => FOLLOWS_PLAN.test(text))
          ) {
            const message = `Began work across files (${files.join(", ")}) with no plan.`;
            report.fault({
              call,
              message,
              evidence: words.at(-1)?.text ?? "It said nothing before these changes.",
            });
          }
        }
      },

      close() {
        const { closingText } = ledger.request;
        proposal =
          files.length === 0
            ? [...words, { text: closingText.slice(0, MAX_PLAN_CHARS), turn: Number.POSITIVE_INFINITY }]
            : [];
        words = [];
        files = [];
        decided.clear();
        swapped.clear();
        lines = 0;
        judged = false;
        thoughtUnseen = false;
        triedOut = false;
      },
    };
  },
};
