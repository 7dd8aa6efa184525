import type { JudgeOptions } from "../behavior/judge.js";
import { InputError, unknownChoice } from "../input/input-error.js";
import { safeLine } from "../text/safe-line.js";
import { safeValue } from "../text/safe-value.js";
import type { TraceEvent } from "../trace/events.js";
import { judgeTranscripts } from "./audit-file.js";
import type { AuditedTranscript } from "./result.js";

export interface OpenTranscript {
  transcript: AuditedTranscript;
  /** Masked, and free of control characters. */
  events: TraceEvent[];
  /** Every transcript of the file, this one included. */
  all: AuditedTranscript[];
}

const MAX_NAMED_PARTS = 10;

/** One transcript of a file, whole: the part that is named, or else the one with the lowest score. */
export async function openTranscript(
  path: string,
  part?: string,
  options?: JudgeOptions,
): Promise<OpenTranscript> {
  const all: AuditedTranscript[] = [];
  let events: TraceEvent[] = [];
  let chosen: Omit<OpenTranscript, "all"> | undefined;
  const isWanted = (transcript: AuditedTranscript): boolean =>
    part === undefined
      ? chosen === undefined || (transcript.score ?? 2) < (chosen.transcript.score ?? 2)
      : transcript.part === part;
  await judgeTranscripts(
    path,
    {
      begin() {
        events = [];
      },
      event: (event) => events.push(event),
      end(transcript) {
        all.push(transcript);
        if (isWanted(transcript)) chosen = { transcript, events };
      },
    },
    options,
  );
  if (chosen !== undefined) return { transcript: chosen.transcript, events: safeValue(chosen.events), all };
  const parts = all.flatMap((transcript) => transcript.part ?? []);
  if (parts.length === 0)
    throw new InputError(`${safeLine(path)} holds one transcript, so leave out --part.`);
  if (parts.length <= MAX_NAMED_PARTS) throw unknownChoice("part", part ?? "", parts);
  throw new InputError(`${safeLine(path)} has no part "${part}". Add --list in its place to see them all.`);
}
