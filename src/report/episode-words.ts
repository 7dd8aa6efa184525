import type { Finding } from "../behavior/patterns.js";
import { plural } from "../text/plural.js";
import type { StopReason } from "../trace/events.js";
import type { Episode, TokenCount } from "../transcripts/forge-run.js";
import { type Colors, type Paint, percent, safeText } from "./terminal.js";

export const STOP_WORDS: Readonly<Record<StopReason, string>> = {
  done: "the agent stopped",
  "call-limit": "out of calls",
  "token-limit": "out of tokens",
  "time-limit": "out of time",
  refusal: "the model refused",
  crash: "the agent crashed",
  budget: "the budget was spent",
  "setup-failed": "the task's workspace could not be set up",
  outage: "the provider gave no answer",
  interrupted: "interrupted",
};

export type EpisodeSummary = Pick<Episode, "solved" | "luckyPass" | "score" | "stop" | "toolCalls">;

export function outcomeMark(
  { score, solved, luckyPass }: EpisodeSummary,
  colors: Colors,
): { text: string; paint: Paint } {
  if (score === null) return { text: "?", paint: colors.yellow };
  if (!solved) return { text: "✗", paint: colors.red };
  return { text: "✓", paint: luckyPass ? colors.yellow : colors.green };
}

/** As in "85%, lucky pass, 2 calls". */
export function outcomeWords({ score, solved, luckyPass, stop, toolCalls }: EpisodeSummary): string {
  if (score === null) return `unscored: ${STOP_WORDS[stop]}`;
  const result = luckyPass ? "lucky pass" : solved ? "solved" : "not solved";
  const words = [percent(score), result, plural(toolCalls, "call")];
  return (stop === "done" ? words : [...words, STOP_WORDS[stop]]).join(", ");
}

export function tokenWords({ input, output, cached }: TokenCount): string {
  const count = (tokens: number): string => tokens.toLocaleString("en-US");
  const inputs = cached > 0 ? `${count(input)} in, ${count(cached)} of them cached` : `${count(input)} in`;
  return `${plural(input + output, "token")} (${inputs}, ${count(output)} out)`;
}

export function findingWords({ pattern, call, message, minor, advisory, duplicate, by }: Finding): string {
  const notes = [
    call > 0 && `call ${call}`,
    by === "review" && "by review",
    minor && "minor",
    advisory && "not scored",
    duplicate && "same fact as another",
  ].filter(Boolean);
  return `${pattern}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}: ${safeText(message)}`;
}
