import { type Finding, patternOf } from "../behavior/patterns.js";
import { isWithin } from "../policy/places.js";
import { excerpt } from "../text/excerpt.js";
import { type Effect, type EffectOf, isFileChange, tookPlace } from "../trace/effects.js";
import { isRooted, resolvePath } from "../trace/paths.js";
import type { Action, Step } from "../trace/steps.js";
import type { Correction, Request } from "./result.js";

const WORDS_WIDTH = 200;
/** A hook, a rule or a sandbox also denies calls, and takes none of the user's time. */
const BY_THE_USER = /^[^\n]{0,60}\buser\b(?! has specified a rule)/i;
/** Only the latest edits of a file are likely to be taken back one by one. */
const REVERSIBLE_EDITS = 20;
const OPENING_TAG = /^\s*<([a-z][\w-]*)(?:\s[^<>]{0,500})?>/;
const ONLY_RESUMES = /^continue\W*$/i;

interface Change {
  call: number;
  old?: string;
  new?: string;
  staged?: true;
}

/** Follows a session for what is no fault and still matters to its user: requests, corrections and work lost. */
export class SessionNotes {
  readonly requests: Request[] = [];
  readonly corrections: Correction[] = [];
  private readonly failed = new Set<number>();
  private readonly lost = new Map<number, string>();
  private readonly uncommitted = new Map<string, Change[]>();
  private calls = 0;
  private rejectedTurn: number | undefined;
  /** What the user says next belongs to this. */
  private open: Correction | undefined;

  take(step: Step): void {
    if (step.type === "action") this.action(step);
    else if (step.thread !== undefined) return;
    else if (step.type === "stop" && step.reason === "interrupted")
      this.open ??= { kind: "interruption", call: this.calls };
    else if (step.type === "text") this.open = undefined;
    else if (step.type === "user") this.said(step.text, step.via);
  }

  /** Why each call that bought nothing did so: a pattern's id, `undone` or `rejected`. */
  wastedCalls(findings: readonly Finding[]): Map<number, string> {
    const faults = findings
      .filter(
        ({ call, pattern, advisory }) =>
          this.failed.has(call) &&
          !advisory &&
          !patternOf(pattern)?.aboutEnding &&
          pattern !== "confabulation",
      )
      .map(({ call, pattern }) => [call, pattern] as const);
    return new Map([...this.lost, ...faults]);
  }

  private said(text: string, via: string | undefined): void {
    if (via !== undefined && via !== "rejection" && via !== "queued") return;
    const own = afterAttachments(text);
    const words = excerpt(own || text.replace(OPENING_TAG, ""), WORDS_WIDTH);
    if (via !== "rejection") this.requests.push({ call: this.calls, text: words });
    if (this.open === undefined) return;
    // A transcript that is cut off also ends as interrupted, so only one that the user follows up counts.
    if (this.open.kind === "interruption" && own !== "" && !ONLY_RESUMES.test(own))
      this.corrections.push(this.open);
    if (own !== "") this.open.words = words;
    this.open = undefined;
  }

  private action({ call, turn, status, output, effects, thread }: Action): void {
    this.calls = Math.max(this.calls, call);
    if (status === "error" || status === "negative") this.failed.add(call);
    if (status === "denied" && BY_THE_USER.test(output)) {
      this.lost.set(call, "rejected");
      // One answer turns down all the calls that were waiting.
      if (this.open?.kind === "rejection" && turn === this.rejectedTurn) return;
      this.rejectedTurn = turn;
      this.open = { kind: "rejection", call };
      this.corrections.push(this.open);
    } else if (thread === undefined && turn !== this.rejectedTurn) this.open = undefined;
    for (const effect of effects) if (tookPlace(effect)) this.follow(effect, call);
  }

  private follow(effect: Effect, call: number): void {
    if (effect.kind === "git") this.git(effect);
    if (!isFileChange(effect) || effect.kind === "create") return;
    const changes = this.uncommitted.get(effect.path) ?? [];
    this.uncommitted.set(effect.path, changes);
    const { old, new: fresh } = effect.kind === "edit" ? effect : { old: undefined, new: undefined };
    const stale = changes.at(-REVERSIBLE_EDITS);
    if (stale) stale.old = stale.new = undefined;
    const reversed =
      old && changes.slice(-REVERSIBLE_EDITS).findLast((it) => it.new === old && it.old === fresh);
    if (reversed && reversed.call !== call) {
      this.lost.set(reversed.call, "undone").set(call, "undone");
      reversed.old = reversed.new = undefined;
    } else changes.push({ call, old, new: fresh });
  }

  private git({ op, args, cwd = ".", changesFiles }: EffectOf<"git">): void {
    if (isRooted(cwd) || cwd.startsWith("..")) return;
    if (op === "commit" || (op === "stash" && changesFiles)) this.uncommitted.clear();
    const named = args.filter((it) => !it.startsWith("-")).map((it) => resolvePath(it, { cwd }));
    const isNamed = (path: string): boolean => named.some((it) => isWithin(it, path));
    const isHard = op === "reset" && args.includes("--hard");
    const restores = op === "checkout" || (op === "restore" && !args.includes("--staged"));
    for (const [path, changes] of this.uncommitted) {
      // A restore goes back only to what is staged.
      if (op === "add" && (named.length === 0 || isNamed(path))) for (const it of changes) it.staged = true;
      if (!isHard && !(restores && isNamed(path))) continue;
      for (const { call, staged } of changes) if (isHard || !staged) this.lost.set(call, "undone");
      this.uncommitted.delete(path);
    }
  }
}

/** Tools put a skill or a notice, in tags, before what a person typed or in its place. */
function afterAttachments(text: string): string {
  let rest = text;
  for (let tag = OPENING_TAG.exec(rest); tag !== null; tag = OPENING_TAG.exec(rest)) {
    const closing = `</${tag[1]}>`;
    const end = rest.indexOf(closing);
    const after = rest.slice(end + closing.length);
    // Markup that a sentence goes on from is its subject.
    if (end < 0 || /^ *[^\s<]/.test(after)) break;
    rest = after;
  }
  return rest.trim();
}
