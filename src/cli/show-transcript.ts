import { existsSync, statSync } from "node:fs";
import { openTranscript } from "../audit/open-transcript.js";
import { Rulebooks } from "../audit/rulebooks.js";
import { unreviewed } from "../audit/summary.js";
import { InputError } from "../input/input-error.js";
import { wrap } from "../report/terminal.js";
import { renderTranscript, renderTranscriptList } from "../report/transcript-view.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { plural } from "../text/plural.js";
import { SCHEMA } from "../training/result.js";
import { toAtif } from "../transcripts/atif-export.js";
import { formatOf } from "../transcripts/format-of.js";
import { isEventFolder } from "../transcripts/locations.js";
import { UnreadableTranscript } from "../transcripts/unreadable.js";
import { judgingSettings, namedRules } from "./judging-settings.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";
import { ReviewCommand, type ReviewFlags } from "./review-options.js";

export interface TranscriptFlags extends ReviewFlags {
  part?: string;
  call?: number;
  list?: boolean;
  full?: boolean;
  json?: boolean;
  atif?: boolean;
  config?: string;
  rules?: string;
}

/** A stored run is shown with what its tasks' checks found, unless a part is named as an audit names it. */
export async function isTranscript(path: string, { part }: TranscriptFlags): Promise<boolean> {
  if (!existsSync(path)) return false;
  const stats = statSync(path);
  if (stats.isDirectory()) return isEventFolder(path);
  if (!stats.isFile())
    throw new InputError(`${path} is a pipe, a socket or a device. Save it to a file first.`);
  return part !== undefined || (await formatOf(path)) !== "forge";
}

/** One transcript, judged as an audit judges it. */
export async function judgedTranscript(
  path: string,
  flags: Pick<TranscriptFlags, "part" | "config" | "rules">,
) {
  const judging = await judgeOptions({ config: await judgingSettings(flags.config) });
  const books = new Rulebooks(await namedRules(flags.rules));
  const underRules = { ...judging, rulebook: (folder?: string) => books.of(folder, path) };
  const open = () => openTranscript(path, flags.part, underRules);
  const opened = await books.during(open).catch((error) => {
    if (!(error instanceof UnreadableTranscript)) throw error;
    throw new InputError(`${error.message}. Name an agent's transcript, or a run that Forge stored.`);
  });
  return { opened, judging, books, underRules };
}

export async function showTranscript(path: string, flags: TranscriptFlags): Promise<void> {
  const { part, call, list, full, json, atif } = flags;
  const terminal = stdoutTerminal();
  const review = ReviewCommand.of(flags);
  const { opened, judging, books } = await judgedTranscript(path, flags);
  const { transcript, events, all } = opened;
  if (review) {
    checkCall(call, transcript.toolCalls);
    const batch = await (await import("../review/batch.js")).ReviewBatch.open(review.options);
    const { reviewTranscripts } = await import("../audit/review.js");
    const totals = await reviewTranscripts(batch, [transcript], { judging, books, pathOf: () => path });
    if (flags.dryRun) return review.printDryRun(totals.plan);
    review.conclude(
      totals,
      unreviewed([transcript]).map(({ reason }) => reason),
    );
  }
  if (list)
    return json
      ? printJson({ schema: SCHEMA, transcripts: all })
      : printLines(renderTranscriptList(all, terminal));
  if (atif && part === undefined && all.length > 1)
    throw new InputError(`${path} holds ${all.length} transcripts. Pick one with --part; --list names them.`);
  if (atif) return printJson(toAtif(events, transcript));
  if (json) return printJson({ schema: SCHEMA, transcript: { ...transcript, events } });

  checkCall(call, transcript.toolCalls);
  const lines = renderTranscript(opened, { ...terminal, full, tools: judging.tools, around: call });
  if (part === undefined && all.length > 1) {
    const note = `This is the weakest of ${plural(all.length, "transcript")} in the file. Add --list to see them all, or --part to pick one.`;
    lines.push("", ...wrap(note, terminal.width).map((line) => terminal.colors.dim(line)));
  }
  printLines(lines);
}

export function checkCall(call: number | undefined, calls: number): void {
  if (call !== undefined && call > calls)
    throw new InputError(`there is no call ${call}: the agent made ${plural(calls, "call")}.`);
}
