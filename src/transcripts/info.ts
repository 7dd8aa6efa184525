import type { TraceEvent } from "../trace/events.js";
import type { ResponseUsage } from "./usage.js";

export type FormatId =
  | "claude-code"
  | "codex"
  | "gemini-cli"
  | "opencode"
  | "copilot-cli"
  | "cursor"
  | "cline"
  | "droid"
  | "pi"
  | "mini-swe-agent"
  | "swe-agent"
  | "openhands"
  | "atif"
  | "openai"
  | "anthropic"
  | "forge";

export interface TranscriptInfo {
  format: FormatId;
  /** Tells the transcripts of one file apart: an episode of a run, a session of a database. */
  part?: string;
  sessionId?: string;
  /** The model that gave the most responses. */
  model?: string;
  /** The folder that the agent started in. */
  project?: string;
  /** ISO 8601, as is `lastTime`. */
  firstTime?: string;
  lastTime?: string;
  /** The address of the project's git remote, where the format records it. */
  remote?: string;
  /** Time at work, without the waits for a person. */
  seconds?: number;
  /** The tokens of each response, sub-agents' included. */
  responses?: ResponseUsage[];
  /** The format holds calls without their results, so no failure can be seen in it. */
  resultsMissing?: true;
  /** The agent's work ends at a record that can't be read, which may have been its report. */
  reportLost?: true;
  /** Lines in the middle that could not be read, with the numbers of the first few. */
  damaged: { count: number; lines: number[] };
  /** The file ends in the middle of a record, as it does while an agent is still writing. */
  cutShort: boolean;
}

export interface TranscriptListener {
  /** Comes before a transcript's events. One that turns out to hold no conversation gets no `end`. */
  begin?(format: FormatId): void;
  event(event: TraceEvent): void;
  /** Closes a transcript. Any event after it belongs to the file's next one. */
  end(info: TranscriptInfo): void;
}
