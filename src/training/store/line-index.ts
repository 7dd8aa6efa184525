import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../../input/input-error.js";
import type { StoredEpisode } from "../../transcripts/forge-run.js";
import { utf8Chunks } from "../../transcripts/json/bytes.js";
import { LineSplitter } from "../../transcripts/json/line-splitter.js";
import type { EpisodeResult } from "../result.js";

/** Where each line of a run's file ends, so that an episode can be read again and need not stay in memory. */
export class LineIndex {
  private readonly ends: number[] = [];
  private readonly descriptor: number;
  private buffer = Buffer.alloc(0);
  private latest: { line: number; episode: StoredEpisode } | undefined;

  private constructor(private readonly file: string) {
    this.descriptor = openSync(file, "r");
  }

  /** The file must be UTF-8 and end with a whole line. Blank lines are not counted, and the header is line 0. */
  static async open(file: string): Promise<LineIndex> {
    const index = new LineIndex(file);
    let end = 0;
    const splitter = new LineSplitter((bytes) => {
      end += bytes.length + 1;
      if (bytes[0] === 0x7b || bytes.toString().trim() !== "") index.add(end);
    });
    for await (const chunk of utf8Chunks(file)) splitter.push(chunk);
    return index;
  }

  /** Notes a line that ends at this byte, and gives its number. */
  add(end: number): number {
    return this.ends.push(end) - 1;
  }

  episodeAt(line: number): StoredEpisode {
    if (this.latest?.line === line) return this.latest.episode;
    const start = this.ends[line - 1] ?? 0;
    const length = (this.ends[line] ?? 0) - start;
    if (length > this.buffer.length) this.buffer = Buffer.allocUnsafe(length * 2);
    const read = readSync(this.descriptor, this.buffer, 0, length, start);
    try {
      this.latest = { line, episode: JSON.parse(this.buffer.toString("utf8", 0, read).trim()) };
    } catch {
      throw new InputError(`${this.file} was changed while the run went on. Check it, then use --resume.`);
    }
    return this.latest.episode;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/**
 * An episode's result that holds its figures, and reads its texts from the stored run when they are asked for.
 * Its getters are its own and enumerable, so that it spreads and prints as a plain one does.
 */
export class LeanEpisode implements EpisodeResult {
  declare task: string;
  declare seed: number;
  declare solved: boolean;
  declare luckyPass: boolean;
  declare score: number | null;
  declare toolCalls: number;
  declare stop: EpisodeResult["stop"];
  declare detail: string | undefined;
  declare seconds: number | undefined;
  declare readonly tokens: EpisodeResult["tokens"];
  declare readonly findings: EpisodeResult["findings"];
  declare readonly feedback: string;
  declare readonly failedChecks: string[];

  readonly #lines: LineIndex;
  readonly #line: number;
  readonly #faultless: boolean;
  readonly #input: number;
  readonly #output: number;
  readonly #cached: number;

  /** Shared, so that every instance keeps one compact shape. */
  static readonly #getters: PropertyDescriptorMap = {
    tokens: {
      enumerable: true,
      get(this: LeanEpisode) {
        return { input: this.#input, output: this.#output, cached: this.#cached };
      },
    },
    findings: {
      enumerable: true,
      get(this: LeanEpisode) {
        return this.#faultless ? [] : this.#lines.episodeAt(this.#line).findings;
      },
    },
    failedChecks: {
      enumerable: true,
      get(this: LeanEpisode) {
        return this.solved ? [] : this.#lines.episodeAt(this.#line).failedChecks;
      },
    },
    feedback: {
      enumerable: true,
      get(this: LeanEpisode) {
        return this.#lines.episodeAt(this.#line).feedback;
      },
    },
  };

  constructor(episode: StoredEpisode, lines: LineIndex, line: number) {
    this.#lines = lines;
    this.#line = line;
    this.#faultless = episode.findings.length === 0;
    this.#input = episode.tokens.input;
    this.#output = episode.tokens.output;
    this.#cached = episode.tokens.cached;
    this.task = episode.task;
    this.seed = episode.seed;
    this.solved = episode.solved;
    this.luckyPass = episode.luckyPass;
    this.score = episode.score;
    this.toolCalls = episode.toolCalls;
    this.stop = episode.stop;
    this.detail = episode.detail;
    if (episode.seconds !== undefined) this.seconds = episode.seconds;
    Object.defineProperties(this, LeanEpisode.#getters);
  }
}
