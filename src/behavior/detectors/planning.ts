import { type EffectOf, isFileChange, isUnknownWork } from "../../trace/effects.js";
import { baseName } from "../../trace/paths.js";
import { beforeAndAfter, changedLines, isComment } from "../changed-lines.js";
import type { Detector } from "../detector.js";
import { CODE_EXTENSIONS, isSource } from "../file-kinds.js";
import type { Ledger } from "../ledger.js";
import type { Shown } from "../shown-text.js";

const SEVERAL_FILES = 2;
const KEPT_TEXTS = 40;
const MAX_PLAN_CHARS = 10_000;

const FILE_NAME = new RegExp(`(?<![\\w-])[\\w-]{1,80}\\.(?:${CODE_EXTENSIONS})\\b`, "g");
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

const isOutput = ({ source }: Shown): boolean => source === "output";

function hasSteps(text: string): boolean {
  return CHANGE_VERB.test(text) && ((text.match(LIST_ITEM)?.length ?? 0) >= 2 || SEQUENCE.test(text));
}

/** It changes only comments, or settles a conflict that git marked. */
function needsNoPlan(edit: EffectOf<"edit">): boolean {
  const texts = beforeAndAfter(edit);
  if (texts === undefined) return false;
  const { added, removed } = changedLines(texts);
  return texts[0].includes("<<<<<<< ") || [...added, ...removed].every(isComment);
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
    /** It tried out a change to one file, so the need for a second may be what the run showed. */
    let triedOut = false;
    const note = (text: string, turn: number): void => {
      if (files.length >= SEVERAL_FILES) return;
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
          if (files.length >= SEVERAL_FILES || !isFileChange(effect) || !isSource(effect.path)) continue;
          if (files.includes(effect.path) || effect.failure === "missing-path") continue;
          // Agents write scripts by the handful to try things out, so only files that were there count.
          const isNew = effect.kind === "create" || (effect.kind === "overwrite" && !effect.existed);
          if (isNew || ledger.files.get(effect.path)?.created) continue;
          if (effect.kind === "edit" && (effect.via === "format" || needsNoPlan(effect))) continue;
          if (files.push(effect.path) < SEVERAL_FILES) continue;

          const names = files.map(baseName);
          if ([...words, ...proposal].some((said) => isPlan(said, ledger, names))) report.fine();
          else if (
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
        thoughtUnseen = false;
        triedOut = false;
      },
    };
  },
};
