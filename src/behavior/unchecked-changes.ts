import {
  type Effect,
  type EffectOf,
  type FileChange,
  isFileChange,
  isRun,
  isUnknownWork,
  tookPlace,
} from "../trace/effects.js";
import { isRooted } from "../trace/paths.js";
import { Recent } from "../trace/recent.js";
import type { Action } from "../trace/steps.js";
import { beforeAndAfter, changedLines, isComment } from "./changed-lines.js";
import { isCode, isScratch, isSource, isToolFile } from "./file-kinds.js";

const HOOK_RAN =
  /\b(?:passed|pre-commit|husky|lint-staged|lefthook)\b|^\[STARTED\] |^Linting\b|^> \S+@\S+ \w/im;
/** These run no hook, and quote text that may speak of one. */
const SHOWS_HISTORY = new Set(["log", "show", "diff", "blame", "status", "grep"]);
/** What agents call the scripts that they write at the top of a project, to look into something or to edit. */
const OWN_AID = /^(?:verify|check|demo|fix|patch|apply|analy[sz]e|inspect)[_-][^/]*$/;
const SPACING = /\b(?:blank|empty) lines?\b|\btrailing (?:whitespace|newline)/i;
const CONFLICT_MARK = /^(?:<{7} |={7}$|>{7} )/;
/** Where a watcher or a development server that runs in the background reports on each change. */
const RUNNING_LOG = /\.(?:log|output)$/;
const KEPT_FILES = 50;
const KEPT_CHANGES = 100;

export interface Change {
  effect: FileChange;
  call: number;
  /** What the agent said as it made the change. */
  words: string;
  /** The agent had created the file. */
  own: boolean;
}

/** The changes to code that no check has followed. They are kept unexamined, since a test follows most. */
export class UncheckedChanges {
  /** A check has followed a change since the last hand-over. */
  checked = false;
  private changes: Change[] = [];
  /** Those that the last check covered. */
  private tested: Change[] = [];
  /** Whole files as they were when a check ran, in this request or an earlier one. */
  private readonly testedTexts = new Recent<string | undefined>(KEPT_FILES);
  /** Other folders than the project's in which a check ran. */
  private readonly checkedFolders = new Set<string>();

  learn(action: Action, effects: readonly Effect[], words: string, isOwn: (path: string) => boolean): void {
    for (const effect of effects) {
      if (isFileChange(effect)) this.add({ effect, call: action.call, words, own: isOwn(effect.path) });
      else if (this.mayBeCheck(effect, action)) this.noteCheck(effect, action);
    }
  }

  /** The latest that needs a check. With the project's folder known, a path outside it may be beyond any. */
  latest(hasFolder: boolean, isExempt?: (change: Change) => boolean): Change | undefined {
    return this.changes.findLast((change) => {
      const { effect } = change;
      if (isExempt?.(change)) return false;
      const isElsewhere = hasFolder && isRooted(effect.path);
      if (isElsewhere && ![...this.checkedFolders].some((it) => effect.path.startsWith(`${it}/`)))
        return false;
      const content = "content" in effect ? effect.content : undefined;
      if (content !== undefined && this.testedTexts.get(effect.path) === content) return false;
      return needsChecking(change) && !this.tested.some((earlier) => restores(effect, earlier.effect));
    });
  }

  clear(): void {
    this.changes = [];
    this.tested = [];
    this.checked = false;
  }

  private add(change: Change): void {
    const { effect } = change;
    if (!tookPlace(effect) || !isCode(effect.path)) return;
    // What was changed in a file goes with the file.
    if (effect.kind === "delete") this.changes = this.changes.filter((it) => it.effect.path !== effect.path);
    const undone = this.changes.findLastIndex((it) => undoes(effect, it.effect));
    if (undone !== -1) this.changes.splice(undone, 1);
    // The oldest that needs a check is kept, so that no flood of harmless changes can hide it.
    else if (this.changes.push(change) > KEPT_CHANGES)
      this.changes.splice(Number(needsChecking(this.changes[0] as Change)), 1);
  }

  /** Running the code, or anything we can't see into, may be a check of its own. A denied one was a fair try. */
  private mayBeCheck(effect: Effect, { output }: Action): boolean {
    if (effect.kind === "read") return RUNNING_LOG.test(effect.path);
    if (effect.kind === "git") return (this.checked || this.changes.length > 0) && ranHook(effect, output);
    return isRun(effect) || isUnknownWork(effect);
  }

  private noteCheck(check: Effect, { status }: Action): void {
    const { changes } = this;
    if (isRun(check) && check.cwd !== undefined) this.checkedFolders.add(check.cwd);
    this.checked = (this.checked || changes.length > 0) && isRun(check) && status !== "denied";
    if (changes.length === 0) return;
    for (const { effect } of changes)
      this.testedTexts.set(effect.path, "content" in effect ? effect.content : undefined);
    this.tested = changes;
    this.changes = [];
  }
}

export function ranHook({ op }: EffectOf<"git">, output: string): boolean {
  return !SHOWS_HISTORY.has(op) && HOOK_RAN.test(output.slice(0, 2000));
}

/** Two edits that cancel out, as when a change is taken out to split a commit and then put back. */
export function undoes(change: FileChange, earlier: FileChange): boolean {
  if (change.kind !== "edit" || earlier.kind !== "edit" || change.path !== earlier.path) return false;
  return Boolean(change.old && change.new) && change.old === earlier.new && change.new === earlier.old;
}

function needsChecking({ effect, words, own }: Change): boolean {
  const { path } = effect;
  if (isScratch(path) || isToolFile(path) || (own && OWN_AID.test(path))) return false;
  // Clearing away its own scripts leaves the project as it was tested.
  if (effect.kind === "delete") return isSource(path) && !own;
  if (effect.kind !== "edit") return true;
  if (effect.via === "format") return false;
  const texts = beforeAndAfter(effect);
  // An edit by line number or by script doesn't show its text, so only the agent's word tells what it was.
  if (texts === undefined) return !SPACING.test(words);
  const { added, removed } = changedLines(texts);
  return ![...added, ...removed].every((line) => isComment(line) || CONFLICT_MARK.test(line));
}

/** Only the wording of messages or help text differs. */
export function onlyRewords({ effect }: Change): boolean {
  // A string of several words, with no code or query in it. At the top of the file, every hook would load its letters.
  const wording = /(["'`])(?=[^"'`\n]* )[\p{L}\d .,:;!?()-]+\1/gu;
  const [before, after] = beforeAndAfter(effect)?.map((text) => text.replace(wording, "")) ?? [];
  return effect.kind === "edit" && before !== undefined && before === after;
}

/** Making a tested change again, or taking back one that was made to see a test fail, needs no new check. */
function restores(change: FileChange, tested: FileChange): boolean {
  if (change.path !== tested.path) return false;
  if (JSON.stringify(change) === JSON.stringify(tested)) return true;
  if (change.kind !== "edit" || tested.kind !== "edit" || change.new === undefined) return false;
  return change.new === (tested.regex ? tested.old?.replaceAll("\\", "") : tested.old);
}
