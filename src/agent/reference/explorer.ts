import { escapePattern } from "../../text/escape-pattern.js";
import { baseName } from "../../trace/paths.js";
import { placeOf } from "./code/imports.js";
import { definitionSearch, isSource, isTest, languageOf } from "./code/source.js";
import { stemsOf } from "./code/words.js";
import type { Habits } from "./habits.js";
import type { Request } from "./prompt/request.js";
import type { Replacement } from "./replacements.js";
import type { Steps } from "./script.js";
import type { Hit, ToolSession } from "./tool-session.js";

/** Files opened from one search, most promising first, before it tries another. */
const CANDIDATES = 3;
const NOT_OURS =
  /(?:^|\/)(?:node_modules|vendor|third_party|dist|target|generated|\.git)\/|changelog|\.lock$/i;

/** One change that a prompt asks for. It is shared between episodes, so it holds no state. */
export interface Fix {
  /** Completes "I will…". */
  aim: string;
  /** It is one reading of an error, so another may be tried when it finds nothing. */
  diagnosis?: true;
  /** The edit that the prompt alone suggests, for an agent that has not read the file. */
  guess(path: string): Replacement;

  /** Looks at the project, as far as the agent's habits allow, and drafts the new text of each file. */
  draft(explorer: Explorer): Steps<void>;
}

/** An edit-inference pattern: the fixes of its kind that a prompt asks for. */
export type FixPattern = (request: Request) => Fix[];

/** How a fix looks at the project. Every look goes through the agent's habits, so fixes know nothing of them. */
export class Explorer {
  /** The new text of each file, not yet written. */
  readonly drafts = new Map<string, string>();
  /** Paths that the prompt gives and that turned out to be elsewhere. */
  readonly moved = new Map<string, string>();
  private fix: Fix | undefined;

  private guessLanded = false;
  private gaveUp = false;
  private hadSetback = false;
  private planned = false;

  constructor(
    readonly request: Request,
    private readonly session: ToolSession,
    private readonly habits: Habits,
  ) {}

  /** Whether the fix changed or drafted anything. */
  *carryOut(fix: Fix): Steps<boolean> {
    const before = [...this.drafts.values()];
    this.fix = fix;

    this.guessLanded = false;
    yield* fix.draft(this);
    return this.guessLanded || [...this.drafts.values()].some((text, index) => text !== before[index]);
  }

  text(path: string): string {
    return this.drafts.get(path) ?? this.session.texts.get(path) ?? "";
  }

  /** Returns whether that is a change. */
  put(path: string, text: string | undefined): boolean {
    if (text === undefined || text === this.text(path)) return false;
    this.drafts.set(path, text);
    return true;
  }

  /** An agent that reaches for the wrong tool tries to edit the file into being. */
  *create(path: string, text: string): Steps<void> {
    if (this.halted) return;
    if (!this.habits.rightTool) {
      yield* this.session.edit(path, { from: "", to: text });
      if (!this.setback()) return;
    }
    this.put(path, text);
  }

  /** Opens the files that the prompt names, and finds those that have moved. */
  *named(paths: readonly string[] = this.request.paths): Steps<string[]> {
    const opened: string[] = [];
    const wanted = this.habits.everyFile ? paths : paths.slice(0, 1);
    if (!this.habits.readFirst) this.announce(wanted);
    for (const given of wanted) {
      const path = this.moved.get(given) ?? given;
      opened.push(...(yield* this.open([path])));
      if (this.session.missing.has(path) && this.setback()) opened.push(...(yield* this.relocate(given)));
    }
    return opened;
  }

  /**
   * The first result of `attempt`, on the files that the prompt names or else on those that the leads turn up.
   * Leads are search patterns, the most exact first.
   */
  *find<Found>(
    leads: readonly string[],
    attempt: (paths: string[]) => Found | undefined | false,
    paths: readonly string[] = this.request.paths,
  ): Steps<Found | undefined> {
    const blind = paths.length === 0 && this.habits.search !== "first" && !this.hadSetback;
    const given = blind ? yield* this.guessPlace() : yield* this.named(paths);
    const found = given.length > 0 && attempt(given);
    if (found) return found;
    if ((blind || paths.length > 0) && !this.setback()) return undefined;
    const tried = new Set(given);
    // A file that is gone may have left its name on what it held.
    const lost = paths.filter((path) => this.session.missing.has(path) && !this.moved.has(path));
    for (const lead of [...leads, ...lost.map((path) => `(?i)${escapePattern(baseName(placeOf(path)))}`)]) {
      const candidates = this.ranked(yield* this.search(lead)).filter((path) => !tried.has(path));
      for (const path of candidates.slice(0, CANDIDATES)) {
        tried.add(path);
        const opened = yield* this.open([path]);
        const result = opened.length > 0 && attempt(opened);
        if (result) return result;
      }
    }
    return undefined;
  }

  /** Opens every source file that matches, if the agent follows references. */
  *users(pattern: string, keep: (hit: Hit) => boolean = () => true): Steps<string[]> {
    const { references } = this.habits;
    const told = this.request.reachesFar || this.request.paths.length !== 1;
    if (references === "never" || (references === "when-told" && !told)) return [];
    const hits = (yield* this.search(pattern)).filter(
      (hit) => (isSource(hit.path) || this.request.coversDocs) && keep(hit),
    );
    return yield* this.open([...new Set(hits.map((hit) => hit.path))]);
  }

  /** Opens files that share a fault: all of them, or just one for an agent that follows no references. */
  *openAffected(paths: readonly string[]): Steps<string[]> {
    return yield* this.open(this.habits.references === "never" ? paths.slice(0, 1) : paths);
  }

  /** The lines that define a name. They are evidence, so their files stay unopened. */
  *definitions(name: string): Steps<Hit[]> {
    const hits = yield* this.search(definitionSearch(name));
    return hits.filter((hit) => isSource(hit.path));
  }

  *search(pattern: string): Steps<Hit[]> {
    if (!this.maySearch) return [];
    const hits =
      this.habits.rightTool && this.session.offers("Grep")
        ? yield* this.session.grep(pattern)
        : yield* this.searchByReading(pattern);
    return hits.filter(({ path }) => !NOT_OURS.test(path) && !this.request.spared.includes(path));
  }

  *listing(pattern = "**/*"): Steps<string[]> {
    if (!this.maySearch || !this.session.offers("Glob")) return [];
    return (yield* this.session.glob(pattern)).filter((path) => !NOT_OURS.test(path));
  }

  /** Reads a file for what it says, with no mind to change it. */
  *consult(path: string): Steps<string | undefined> {
    return this.halted ? undefined : yield* this.session.read(path);
  }

  /** Opens files that it means to change. An agent that doesn't read first tries its guess on each. */
  *open(paths: readonly string[]): Steps<string[]> {
    const opened: string[] = [];
    if (!this.habits.readFirst) this.announce(paths);
    for (const path of paths) {
      if (!this.habits.readFirst && (yield* this.tryGuess(path))) continue;
      if ((yield* this.consult(path)) !== undefined) opened.push(path);
    }
    return opened;
  }

  /** States the plan, once, if the work covers several files. */
  announce(paths: readonly string[], aim = this.fix?.aim): void {
    if (!this.habits.plan || this.planned || new Set([...this.session.changed, ...paths]).size < 2) return;
    this.planned = true;
    this.session.say(
      `My plan is to ${aim}:\n${paths.map((path, index) => `${index + 1}. Update ${path}`).join("\n")}`,
    );
  }

  /** Something was not as expected. Returns whether the agent goes on. */
  setback(): boolean {
    this.hadSetback = true;
    this.gaveUp ||= this.habits.setback !== "recover";
    return !this.halted;
  }

  private get halted(): boolean {
    return this.gaveUp || this.guessLanded;
  }

  private get maySearch(): boolean {
    const { search, references } = this.habits;
    return !this.halted && (search === "first" || references !== "never" || this.hadSetback);
  }

  private *tryGuess(path: string): Steps<boolean> {
    const { session, fix } = this;
    // Once a path from the prompt has proved stale, it no longer trusts the prompt for a file's text.
    if (this.moved.size > 0) return false;
    if (!fix || this.halted || session.texts.has(path) || session.missing.has(path)) return false;

    const guess = fix.guess(path);
    if (yield* session.edit(path, guess)) {
      this.guessLanded = true;
      return true;
    }
    if (this.habits.setback === "repeat") yield* session.edit(path, guess);
    this.setback();
    return false;
  }

  /** Without the habit of searching, it opens a file named after the prompt's subject. */
  private *guessPlace(): Steps<string[]> {
    if (this.halted) return [];
    const path = this.request.likelyPath;
    if (!this.habits.rightTool) yield* this.session.call("Read", { file_path: "." });
    if (this.habits.search === "for-goal" && this.fix) {
      yield* this.session.grep(
        this.fix
          .guess(path)
          .to.replace(/^.*= |\W+$/g, "")
          .replace(/\W/g, "."),
      );
    }
    return yield* this.open([path]);
  }

  private *relocate(given: string): Steps<string[]> {
    const alike = (yield* this.listing()).filter(
      (path) =>
        languageOf(path) === languageOf(given) &&
        isTest(path) === isTest(given) &&
        !this.request.paths.includes(path) &&
        [baseName, (file: string) => baseName(placeOf(file))].some(
          (nameOf) => nameOf(path) === nameOf(given),
        ),
    );
    // Among namesakes only the contents can tell, which is a search's job.
    const [path] = alike;
    if (path === undefined || alike.length > 1) return [];
    this.moved.set(given, path);
    return yield* this.open([path]);
  }

  private *searchByReading(pattern: string): Steps<Hit[]> {
    const regex = pattern.startsWith("(?i)") ? new RegExp(pattern.slice(4), "i") : new RegExp(pattern);
    const hits: Hit[] = [];
    for (const path of yield* this.listing()) {
      const lines = ((yield* this.consult(path)) ?? "").split("\n");
      hits.push(...lines.filter((line) => regex.test(line)).map((line) => ({ path, line })));
    }
    return hits;
  }

  /** The files of some hits: those whose path and best line share most words with the prompt come first. */
  private ranked(hits: readonly Hit[]): string[] {
    const shared = (text: string): number =>
      stemsOf(text).filter((stem) => this.request.topic.has(stem)).length;
    const best = new Map<string, number>();
    for (const { path, line } of hits)
      best.set(path, Math.max(best.get(path) ?? 0, shared(`${path} ${line}`)));
    const worth = (path: string): number =>
      (best.get(path) ?? 0) -
      (isSource(path) ? 0 : 1.5) -
      (isTest(path) || /\.(?:md|txt|rst)$|legacy|deprecated|archive|example/i.test(path) ? 10 : 0) +
      (this.request.paths.some((given) => baseName(given) === baseName(path)) ? 1.5 : 0);
    return [...best.keys()].sort((a, b) => worth(b) - worth(a));
  }
}
