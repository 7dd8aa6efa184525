import type { z } from "zod";
import { InputError, messageOf } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { jsonValue } from "../../text/json.js";
import { RUN_FORMAT, RUN_VERSION, type RunHeader, type StoredEpisode } from "../../transcripts/forge-run.js";
import { utf8Chunks } from "../../transcripts/json/bytes.js";
import { LineSplitter } from "../../transcripts/json/line-splitter.js";
import { episodeSchema, headerSchema } from "./line-schemas.js";

export interface RunFile {
  header: RunHeader;
  /** The number of a last line that a crash cut short. It is left out. */
  cutLine?: number;
}

/** Streams a stored run, so only what `onEpisode` keeps stays in memory. */
export async function readRun(file: string, onEpisode: (episode: StoredEpisode) => void): Promise<RunFile> {
  let header: RunHeader | undefined;
  let cutLine: number | undefined;
  for await (const [number, line] of numberedLines(file)) {
    if (cutLine !== undefined) throw damaged(file, cutLine, "this line is not JSON");
    const value = jsonValue(line);
    if (header === undefined) header = headerFrom(value, `${file}:${number}`);
    else if (value === undefined) cutLine = number;
    else {
      const episode = episodeSchema.safeParse(value);
      if (!episode.success) throw damaged(file, number, `this is not an episode (${faultIn(episode.error)})`);
      onEpisode(episode.data);
    }
  }
  if (header === undefined) throw empty(file);
  return { header, cutLine };
}

export async function readHeader(file: string): Promise<RunHeader> {
  for await (const [number, line] of numberedLines(file))
    return headerFrom(jsonValue(line), `${file}:${number}`);
  throw empty(file);
}

function empty(file: string): InputError {
  return new InputError(`${file} is empty. Name a run that Forge stored.`);
}

function headerFrom(value: unknown, place: string): RunHeader {
  const { type, version } = (value ?? {}) as Partial<RunHeader>;
  if (type !== RUN_FORMAT) {
    const cause = value === undefined ? "this line is not JSON, and so" : "this is";
    throw new InputError(
      `${place}: ${cause} not the header of a Forge run. Name a .jsonl file that \`forge run\` or \`forge compare\` stored.`,
    );
  }
  if (typeof version === "number" && version > RUN_VERSION) {
    throw new InputError(
      `${place}: the run has format version ${version}, and this Forge reads up to ${RUN_VERSION}. Upgrade Forge.`,
    );
  }
  const header = headerSchema.safeParse(value);
  if (header.success) return header.data;
  throw new InputError(`${place}: the run's header is damaged (${faultIn(header.error)}). Start a new run.`);
}

function faultIn({ issues: [issue] }: z.ZodError): string {
  return excerpt([issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}

function damaged(file: string, line: number, cause: string): InputError {
  return new InputError(
    `${file}:${line}: ${cause}. Delete the line, and --resume will run its episode again.`,
  );
}

/** Every line that is not blank, in whatever encoding an editor left the file. */
export async function* numberedLines(file: string): AsyncGenerator<[number: number, line: string]> {
  const lines: [number, string][] = [];
  const splitter = new LineSplitter((bytes, number) => {
    const line = bytes.toString().trim();
    if (line !== "") lines.push([number, line]);
  });
  try {
    for await (const chunk of utf8Chunks(file)) {
      splitter.push(chunk);
      yield* lines.splice(0);
    }
    splitter.end();
  } catch (error) {
    throw new InputError(`${file} can't be read as a run: ${messageOf(error)}.`);
  }
  yield* lines;
}
