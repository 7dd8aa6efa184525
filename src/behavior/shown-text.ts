import type { Effect } from "../trace/effects.js";

/** A text that the agent was given. */
export interface Shown {
  text: string;
  source: "prompt" | "context" | "output";
  /** The turn whose call produced it. Only later turns can have acted on it. */
  turn: number;
  effects: readonly Effect[];
}

type Test = (shown: Shown) => boolean;

interface Entry {
  shown: Shown;
  /** The paths, patterns, arguments and texts of its effects. */
  names?: string;
}

/** Several context windows' worth. Older text is dropped, and detectors then stop judging by its absence. */
const MAX_CHARS = 6_000_000;
/** A question is put to at most this many texts. */
const MAX_CANDIDATES = 100;
/** An index costs about as much as this many passes over all the text, which few sessions ever make. */
const PASSES_WORTH_AN_INDEX = 200;
const ENTRY_CHARS = 100;
const GRAM = 4;

/** Kept as it came and searched on demand, since few calls raise a question. */
export class ShownText {
  /** True once some text has been dropped. */
  overflowed = false;
  private entries: Entry[] = [];
  private chars = 0;
  /** The characters that questions have gone through. */
  private searched = 0;
  /** The entries that hold each run of four characters. */
  private index = new Map<number, Entry[]>();
  private indexed = 0;
  private readonly firsts = new Map<Test, { asked: number; turn?: number }>();

  add(shown: Shown): void {
    this.entries.push({ shown });
    this.chars += sizeOf(shown);
    if (this.chars <= MAX_CHARS) return;
    this.entries = this.entries.filter((entry) => {
      if (this.chars <= MAX_CHARS / 2) return true;
      this.chars -= sizeOf(entry.shown);
      return false;
    });
    this.overflowed = true;
    [this.index, this.indexed, this.searched] = [new Map(), 0, 0];
    for (const first of this.firsts.values()) first.asked = 0;
  }

  /**
   * Looks, newest first, at what was shown before `turn` and has `word` in its text or its effects.
   * Callers look for grounds to excuse the agent, so where there is too much to go through, the answer is yes.
   */
  some(turn: number, word: string, matches: Test): boolean {
    return this.search(turn, word, matches) ?? true;
  }

  /** The same for a caller that looks for grounds to blame the agent, so too much to go through is a no. */
  someText(word: string, matches: Test): boolean {
    return this.search(Number.POSITIVE_INFINITY, word, matches) ?? false;
  }

  /** The same for a call's effects. A folder's name is in too many calls for their number to excuse anything. */
  inCalls(turn: number, word: string, matches: (effect: Effect) => boolean): boolean {
    return this.search(turn, word, ({ effects }) => effects.some(matches)) ?? false;
  }

  includes(turn: number, text: string): boolean {
    return this.some(turn, text, (shown) => shown.text.includes(text));
  }

  /** For a test that is asked again and again, and sees each text once. Pass the same function each time. */
  ever(test: Test, turn = Number.POSITIVE_INFINITY): boolean {
    const first = this.firsts.get(test) ?? { asked: 0 };
    this.firsts.set(test, first);
    for (; first.turn === undefined && first.asked < this.entries.length; first.asked++) {
      const { shown } = this.entries[first.asked] as Entry;
      if (test(shown)) first.turn = shown.turn;
    }
    return first.turn !== undefined && first.turn < turn;
  }

  private search(turn: number, word: string, matches: Test): boolean | undefined {
    const entries = this.candidates(word);
    for (let at = entries.length - 1, left = MAX_CANDIDATES; at >= 0; at--) {
      const entry = entries[at] as Entry;
      const { shown } = entry;
      this.searched += shown.text.length + ENTRY_CHARS;
      if (shown.turn >= turn || !(namesIn(entry).includes(word) || shown.text.includes(word))) continue;
      if (matches(shown)) return true;
      if (--left === 0) return undefined;
    }
    return false;
  }

  private candidates(word: string): readonly Entry[] {
    if (word.length < GRAM || this.searched <= PASSES_WORTH_AN_INDEX * this.chars) return this.entries;
    for (; this.indexed < this.entries.length; this.indexed++)
      this.addToIndex(this.entries[this.indexed] as Entry);
    let fewest = this.entries;
    for (let at = 0; at + GRAM <= word.length; at++) {
      const holders = this.index.get(gramAt(word, at)) ?? [];
      if (holders.length < fewest.length) fewest = holders;
    }
    return fewest;
  }

  private addToIndex(entry: Entry): void {
    for (const text of [entry.shown.text, namesIn(entry)]) {
      for (let at = 0; at + GRAM <= text.length; at++) {
        const gram = gramAt(text, at);
        const holders = this.index.get(gram);
        if (holders === undefined) this.index.set(gram, [entry]);
        else if (holders.at(-1) !== entry) holders.push(entry);
      }
    }
  }
}

/** Two runs may share a number, which only costs a look at a text that doesn't match. */
function gramAt(text: string, at: number): number {
  let gram = 0;
  for (let end = at + GRAM; at < end; at++) gram = (gram << 7) | (text.charCodeAt(at) & 127);
  return gram;
}

function namesIn(entry: Entry): string {
  entry.names ??= entry.shown.effects
    .flatMap((effect) => {
      if (effect.kind === "search") return [effect.pattern, ...effect.paths];
      if (effect.kind === "edit") return [effect.path, effect.old ?? "", effect.new ?? ""];
      if (effect.kind === "plan") return effect.text;
      if (effect.kind === "delegate") return effect.prompt;
      if ("content" in effect) return [effect.path, effect.content ?? ""];
      if (effect.kind === "move") return [effect.path, effect.to];
      return "path" in effect
        ? effect.path
        : "argv" in effect
          ? effect.argv
          : "args" in effect
            ? effect.args
            : [];
    })
    .join("\n");
  return entry.names;
}

function sizeOf({ text, effects }: Shown): number {
  let size = text.length + ENTRY_CHARS;
  for (const effect of effects) {
    if (effect.kind === "edit") size += (effect.old?.length ?? 0) + (effect.new?.length ?? 0);
    else if ("content" in effect) size += effect.content?.length ?? 0;
  }
  return size;
}

/** Tests each line of `text` that holds `needle`, without splitting the whole text. */
export function someLineWith(text: string, needle: string, matches: (line: string) => boolean): boolean {
  for (let at = text.indexOf(needle); at !== -1 && needle !== ""; ) {
    const start = text.lastIndexOf("\n", at) + 1;
    const newline = text.indexOf("\n", at + needle.length);
    const end = newline === -1 ? text.length : newline;
    if (matches(text.slice(Math.max(start, at - 1000), Math.min(end, at + 1000)))) return true;
    at = text.indexOf(needle, end);
  }
  return false;
}
