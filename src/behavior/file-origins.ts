import { type Effect, type FileChange, isUnknownWork, tookPlace } from "../trace/effects.js";
import { baseName } from "../trace/paths.js";
import type { Ledger } from "./ledger.js";
import { type Shown, someLineWith } from "./shown-text.js";

/** How Claude Code ends the plan that it carries into a cleared context. */
const HAND_OVER = "read the full transcript at:";
const SCAFFOLD_VERB = /^(?:start(?:app|project)|new|init|create(?:-[\w@.-]+)?|generate|scaffold)$/;
const VERB_WITHIN = 4;
const SAYS_MADE = /^\W*(?:created?|generated|wrote)\b(?! mode)/i;
const TO_CREATE = /\bcreate (?!mode )(?:[\w-]+ ){0,4}\S*$/i;
const SAYS_ABSENT = /\b(?:do(?:es)?(?: not|n['’]t) exist|(?:file|\.\w+\W*) is missing)\b/i;

/** `django-admin startapp shop`, `cargo new shop`: a command that lays out this folder. */
function scaffolds(effect: Effect, folder: string): boolean {
  if (effect.kind !== "exec" || !isUnknownWork(effect) || effect.failure !== undefined) return false;
  const verb = effect.argv.slice(0, VERB_WITHIN).findIndex((word) => SCAFFOLD_VERB.test(word));
  return verb !== -1 && effect.argv.slice(verb + 1).some((word) => baseName(word) === folder);
}

const runsProgram = ({ effects }: Shown): boolean => effects.some(isUnknownWork);
const readsFile = ({ effects }: Shown): boolean => effects.some(({ kind }) => kind === "read");
const movesFile = ({ effects }: Shown): boolean => effects.some(({ kind }) => kind === "move");
const handsOver = ({ source, text }: Shown): boolean => source === "prompt" && text.includes(HAND_OVER);

/** Asks of each folder on a path. */
function someFolder(
  { shown }: Ledger,
  path: string,
  turn: number,
  test: (effect: Effect, folder: string) => boolean,
): boolean {
  return path
    .split("/")
    .slice(0, -1)
    .some((folder) => folder !== "" && shown.inCalls(turn, folder, (effect) => test(effect, folder)));
}

/** A program that the agent ran made the file, so it holds nobody's work. */
export function wasGenerated(ledger: Ledger, path: string, turn: number): boolean {
  const name = baseName(path);
  const saysMade = (shown: Shown): boolean =>
    runsProgram(shown) && someLineWith(shown.text, name, (line) => SAYS_MADE.test(line));
  return (
    ledger.shown.ever(runsProgram, turn) &&
    (someFolder(ledger, path, turn, scaffolds) || ledger.shown.some(turn, name, saysMade))
  );
}

/**
 * The agent goes on from an earlier session's plan, and still has that session's files: it reads nothing anew, or it has
 * already quoted one without a read.
 */
export function wasCarriedOver({ shown, files }: Ledger, path: string, turn: number): boolean {
  const quotesUnread = (effect: Effect): boolean => {
    if (effect.kind !== "edit" || !effect.old || !tookPlace(effect)) return false;
    const file = files.get(effect.path);
    return file?.readAt === undefined && !file?.written;
  };
  return (
    shown.ever(handsOver, turn) &&
    shown.some(turn, baseName(path), handsOver) &&
    (!shown.ever(readsFile, turn) || shown.inCalls(turn, "", quotesUnread))
  );
}

/** It was told to create the file, or said that there is none, and no refusal has yet shown it otherwise. */
export function wasMeantAsNew({ shown, request }: Ledger, path: string, turn: number): boolean {
  const name = baseName(path);
  const asksForIt = (line: string): boolean => TO_CREATE.test(line.slice(0, line.indexOf(name)));
  return (
    (SAYS_ABSENT.test(request.closingText) ||
      shown.some(turn, name, ({ text }) => someLineWith(text, name, asksForIt))) &&
    !shown.some(turn, name, ({ effects }) =>
      effects.some((effect) => effect.failure === "unread" && "path" in effect && effect.path === path),
    )
  );
}

/** The agent may know the file from before its folder moved; or the change never ran, and there is no such file. */
export function wasMovedOrMissing(ledger: Ledger, { path, uncertain }: FileChange, turn: number): boolean {
  const { shown } = ledger;
  const movedAbove = (effect: Effect): boolean => effect.kind === "move" && path.startsWith(`${effect.to}/`);
  const missed = (effect: Effect): boolean =>
    effect.failure === "missing-path" && "path" in effect && effect.path === path;
  return (
    (shown.ever(movesFile) && someFolder(ledger, path, turn + 1, movedAbove)) ||
    (uncertain === true && shown.inCalls(turn + 1, path, missed))
  );
}
