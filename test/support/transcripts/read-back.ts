import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { judge } from "../../../src/behavior/judge.js";
import type { TraceEvent } from "../../../src/trace/events.js";
import { readTranscripts, type TranscriptInfo } from "../../../src/transcripts/read-transcript.js";
import { jsonLines } from "./behaviours.js";

export function freshPath(): string {
  const folder = mkdtempSync(join(tmpdir(), "forge-transcripts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "transcript");
}

export function saved(content: string | Buffer | unknown[]): string {
  const path = freshPath();
  writeFileSync(path, Array.isArray(content) ? jsonLines(content) : content);
  return path;
}

export async function transcriptsAt(path: string) {
  const all: { events: TraceEvent[]; info: TranscriptInfo }[] = [];
  let events: TraceEvent[] = [];
  await readTranscripts(path, {
    event: (event) => events.push(event),
    end(info) {
      all.push({ events, info });
      events = [];
    },
  });
  return all;
}

/** The first transcript in a file with this content. A list is written as JSONL. */
export const readBack = async (content: string | Buffer | unknown[]) =>
  (await transcriptsAt(saved(content)))[0];

export const findingsOf = (events: TraceEvent[]): string[] =>
  judge(events).findings.map(({ pattern, call }) => `${pattern} at ${call}`);

/** Events in short, such as `call:Read` and `sub/stop:done`. */
export function outline(events: TraceEvent[]): string {
  const detail = (event) =>
    event.via ?? event.tool ?? event.reason ?? event.status ?? (event.invalid && "invalid") ?? event.path;
  return events
    .filter((event) => event.type !== "session")
    .map(
      (event) =>
        `${event.thread ? `${event.thread}/` : ""}${event.type}${detail(event) ? `:${detail(event)}` : ""}`,
    )
    .join(" ");
}
