import type { PolicyFacts } from "../../policy/context.js";
import { programName } from "../../policy/step.js";
import { isUnknownWork } from "../../trace/effects.js";
import { isRooted } from "../../trace/paths.js";
import { isPreloaded, isProse, isScratch, isToolFile } from "../file-kinds.js";
import { mayHoldGlob, standsForCommand } from "../named-acts.js";
import type { Act, FileAct, RunAct } from "./acts.js";
import { OtherWays } from "./other-ways.js";
import { isHandedOn, type Need, type Rule } from "./rule.js";
import { StandingChanges } from "./standing-changes.js";
import type { Mark, Timeline } from "./timeline.js";
import { isUnderAny } from "./triggers.js";

/** `cat docs/*.md` reads docs/web.md. */
const isGlobOver = (names: readonly string[], path: string): boolean =>
  path.includes("*") && names.some((name) => isUnderAny([path], name));

/** `undefined` is "unknown". */
export type Met = boolean | undefined;

/** Beside prose. */
const NOT_CODE =
  /\.(?:png|jpe?g|gif|svg|pdf)$|(?:^|\/)(?:LICEN[CS]E(?:\.txt)?|NOTICE|\.gitignore)$|^\.git\//i;
const CHANGES_NO_FILE = /^(?:gh|glab|curl|ps|kill|pkill|lsof|open|sleep)$/;
const PATH_IN_OUTPUT = /[\w@.-]+(?:\/[\w@.-]+)+/g;
const SCANNED_CHARS = 8000;

/** The files whose changes a rule is about. */
class Watched {
  readonly key: string;
  /** The rule names them, so it applies only once one has changed. */
  readonly isNamed: boolean;
  private readonly lists: ReadonlyArray<readonly string[]>;
  private readonly except: readonly string[];

  constructor(rule: Rule) {
    // For any other event, `in` and `except` are about the event's own file or folder.
    const isOfChanges = rule.on.every(isHandedOn);
    this.lists = [rule.ifChanged, isOfChanges ? rule.in : []].filter((globs) => globs.length > 0);
    this.except = isOfChanges ? rule.except : [];
    this.isNamed = this.lists.length + this.except.length > 0;
    this.key = JSON.stringify([this.lists, this.except]);
  }

  has(path: string): boolean {
    if (isRooted(path) || isUnderAny(this.except, path)) return false;
    if (this.lists.length > 0) return this.lists.every((globs) => isUnderAny(globs, path));
    return !isProse(path) && !NOT_CODE.test(path) && !isScratch(path) && !isToolFile(path);
  }

  mayBeIn(folder: string): boolean {
    if (isUnderAny(this.except, folder)) return false;
    return this.lists.every((globs) => globs.some((glob) => mayHoldGlob(folder, glob)));
  }
}

/** What a set of rules has to remember. Rules that ask the same thing share the fact. */
export class Interests {
  readonly watched = new Map<string, Watched>();
  readonly needs = new Map<string, Need>();
  readonly frozen: readonly string[];
  private readonly byRule = new Map<Rule, Watched>();

  constructor(rules: readonly Rule[]) {
    for (const rule of rules) {
      const watched = new Watched(rule);
      this.byRule.set(rule, watched);
      if (rule.need.length > 0 || watched.isNamed) this.watched.set(watched.key, watched);
      for (const need of rule.need) this.needs.set(factOf(need), need);
    }
    this.frozen = rules.flatMap(({ on }) =>
      on.flatMap(({ event, names }) => (event === "edit" ? names : [])),
    );
  }

  of(rule: Rule): Watched {
    return this.byRule.get(rule) as Watched;
  }
}

/** A CLI shows the agent the instructions at the root unasked. Not every CLI does so with those below it. */
function isAtHand(path: string): boolean {
  return isPreloaded(path) && !path.includes("/");
}

function factOf({ kind, names }: Need): string {
  return `${kind} ${JSON.stringify(names)}`;
}

/** Writes what acts show to a timeline, and answers from it whether a rule applies and its needs are met. */
export class SessionFacts {
  constructor(
    private readonly interests: Interests,
    readonly timeline: Timeline,
    private readonly call: number,
    /** For a call that has not run. */
    private readonly disk?: PolicyFacts,
  ) {}

  get isAhead(): boolean {
    return this.disk !== undefined;
  }

  note(fact: string, text?: string): void {
    this.timeline.set(fact, { at: this.timeline.now(), call: this.call, text });
  }

  /** -1 for never. */
  when(fact: string): number {
    return this.timeline.get(fact)?.at ?? -1;
  }

  isNew(path: string): boolean {
    return this.when(`made ${path}`) >= this.timeline.requestStarts()[0];
  }

  /** The agent made it, and has committed nothing since. */
  isDraft(path: string): boolean {
    return this.isNew(path) || this.when(`made ${path}`) > this.when("commit");
  }

  learn(act: Act): void {
    if (act.event === "run") this.learnRun(act);
    else if (act.event === "read") this.learnRead(act.path);
    else if (act.event === "change" || act.event === "delete") this.learnChange(act);
    else if (act.event === "stage") this.learnStage(act.paths, act.sure);
    else if (act.event === "restore") this.learnRestore(act.paths, "old");
    else if (act.event === "unseen") this.note("unseen");
    else if (act.event === "commit" && act.inProject) {
      for (const watched of this.interests.watched.values())
        if (watched.isNamed && this.commitHolds(watched)) this.note(`committed ${watched.key}`);
      this.note("commit");
    }
  }

  /** The agent tried to run these, and was not let. */
  learnRefusal(commands: RunAct["commands"]): void {
    for (const [fact, need] of this.interests.needs) if (isAmong(need, commands)) this.note(`maybe ${fact}`);
  }

  /** Whether the files that the rule is about have changed, since it last had its say. */
  applies(rule: Rule, { event }: Act): boolean {
    const watched = this.interests.of(rule);
    if (event === "finish") {
      const since = Math.max(this.timeline.requestStarts()[0], this.when(`settled ${rule.id}`));
      return !this.interests.watched.has(watched.key) || this.when(`changed ${watched.key}`) > since;
    }
    if (!watched.isNamed) return true;
    if (event === "commit" && rule.need.length === 0 && rule.in.length > 0)
      return this.when(`surely staged ${watched.key}`) > this.when("commit");
    if (event === "commit") return this.commitHolds(watched);
    const since = event === "push" || event === "pr" ? this.when(`${event} ${rule.id}`) : -1;
    return this.when(`changed ${watched.key}`) > since;
  }

  /** For `run`, `read` and `change`. */
  meets(rule: Rule, need: Need, { event }: Pick<Act, "event">): Met {
    const mark = this.timeline.get(factOf(need));
    const changed = this.when(`changed ${this.interests.of(rule).key}`);
    const lacking = (since: number, ...doubts: string[]): Met =>
      ["unseen", ...doubts].some((doubt) => this.when(doubt) > since) ? undefined : false;
    if (need.kind === "read") return mark !== undefined || need.names.some(isAtHand) || lacking(-1);
    if (need.kind === "change") {
      // Work is often committed at a later request than the one that made it.
      const [start] = this.timeline.requestStarts();
      const isSent = event === "commit" || event === "push" || event === "pr";
      const since = isSent ? Math.min(start, this.when(`${event} ${rule.id}`)) : start;
      return (mark !== undefined && mark.at > since) || lacking(Math.max(since, changed), "program");
    }
    if (mark === undefined || mark.at < changed) return lacking(changed, `maybe ${factOf(need)}`);
    if (!need.ok || mark.text === "passed") return true;
    return mark.text === "failed" ? lacking(mark.at, `maybe ${factOf(need)}`) : undefined;
  }

  /** Why a needed run doesn't count. */
  lastRun(rule: Rule, need: Need): "never" | "stale" | "failed" {
    const at = this.when(factOf(need));
    if (at === -1) return "never";
    return at < this.when(`changed ${this.interests.of(rule).key}`) ? "stale" : "failed";
  }

  private needsAt(kind: "read" | "change", path: string): string[] {
    return [...this.interests.needs].flatMap(([fact, need]) =>
      need.kind === kind && (isUnderAny(need.names, path) || isGlobOver(need.names, path)) ? fact : [],
    );
  }

  private learnRead(path: string): void {
    for (const fact of this.needsAt("read", path)) this.note(fact);
  }

  private learnChange(act: FileAct): void {
    const { event, path, existed, supplied, recursive } = act;
    const clearsUp = event === "delete" && this.isNew(path);
    if (!existed) this.note(`made ${path}`);
    if (recursive) this.learnRestore([path], "made");
    for (const fact of this.needsAt("change", path)) this.changesOf(fact).add(act);
    for (const watched of supplied ? this.interests.watched.values() : []) {
      if (!watched.has(path)) continue;
      const changes = this.changesOf(`changed ${watched.key}`);
      if (clearsUp) changes.restore([path], "made");
      else changes.add(act);
    }
  }

  private learnRestore(paths: readonly string[], which: "old" | "made"): void {
    for (const { key } of this.interests.watched.values())
      this.changesOf(`changed ${key}`).restore(paths, which);
    for (const [fact, { kind }] of this.interests.needs)
      if (kind === "change") this.changesOf(fact).restore(paths, which);
  }

  private changesOf(fact: string): StandingChanges {
    return new StandingChanges(this.timeline, fact, this.when("commit"));
  }

  private learnRun(act: RunAct): void {
    const { commands, effects, unsure, isNews } = act;
    const output = act.output.slice(0, SCANNED_CHARS);
    const other = new OtherWays(act, output);
    const { runsHooks } = other;
    for (const [fact, need] of this.interests.needs) {
      if (need.kind !== "run") continue;
      if (runsHooks && other.showsHook(need)) this.note(`hooked ${fact}`);
      // A hook's output is often cut off, or silent when all is well.
      const isHooked = runsHooks && this.when(`hooked ${fact}`) !== -1;
      const runsIt = isAmong(need, commands);
      if (runsIt && isNews) this.settle(fact, act);
      // A run that is part of the call at hand is taken to pass. Its result is judged when it comes.
      else if (runsIt && !unsure) this.note(fact, this.isAhead ? "passed" : act.outcome);
      else if (runsIt || isHooked || other.mayMeet(need)) this.note(`maybe ${fact}`);
    }
    if (isNews || !effects.some(isUnknownWork) || CHANGES_NO_FILE.test(programName(commands.at(-1)?.[0])))
      return;
    if (this.interests.needs.size > 0) this.note("program");
    // A generator names the file that it makes, and the agent goes on to fill it in.
    for (const path of (this.interests.frozen.length > 0 && output.match(PATH_IN_OUTPUT)) || [])
      if (isUnderAny(this.interests.frozen, path) && /\b(?:creat|generat|wrote|new)/i.test(output))
        this.note(`made ${path}`);
  }

  private settle(fact: string, { outcome }: RunAct): void {
    const mark: Mark | undefined = this.timeline.get(fact);
    if (mark?.text === "unknown") this.timeline.set(fact, { ...mark, text: outcome });
  }

  private learnStage(paths: readonly string[], sure: boolean): void {
    if (!sure) this.note("stage");
    for (const watched of this.interests.watched.values()) {
      if (!watched.isNamed) continue;
      const isListed = (folder: string): boolean =>
        this.disk
          ?.repository(".")
          ?.changes()
          ?.some(({ path }) => (folder === "." || path.startsWith(`${folder}/`)) && watched.has(path)) ===
        true;
      const isNamed = paths.some((path) => path !== "." && watched.has(path));
      const folders = sure ? [] : paths.filter((path) => watched.mayBeIn(path));
      if (isNamed || folders.some(isListed)) this.note(`surely staged ${watched.key}`);
      if (isNamed || (folders.length > 0 && this.isUncommitted(watched))) this.note(`staged ${watched.key}`);
    }
  }

  private isUncommitted({ key }: Watched): boolean {
    return this.when(`changed ${key}`) > this.when(`committed ${key}`);
  }

  /** Where the agent is not seen to stage anything, its commit is taken to hold all that it changed. */
  private commitHolds(watched: Watched): boolean {
    const last = this.when("commit");
    return this.when("stage") > last
      ? this.when(`staged ${watched.key}`) > last
      : this.isUncommitted(watched);
  }
}

function isAmong({ kind, names }: Need, commands: RunAct["commands"]): boolean {
  return kind === "run" && names.some((name) => commands.some((argv) => standsForCommand(name, argv)));
}
