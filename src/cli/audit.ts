import { homedir } from "node:os";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { audit } from "../audit/audit.js";
import { type AuditedTranscript, type AuditResult, GROUPINGS, type Grouping } from "../audit/result.js";
import { parseSince } from "../audit/time.js";
import { toolMappings, userSettingsFile } from "../input/settings.js";
import { renderAudit } from "../report/audit-view.js";
import { checkOutputs } from "../report/files/output-file.js";
import { percent } from "../report/terminal.js";
import { safeLine } from "../text/safe-line.js";
import { mappedTools } from "../trace/tools/mapped-tool.js";
import { defaultLocations } from "../transcripts/locations.js";
import { EXIT } from "./exit.js";
import { judgingSettings } from "./judging-settings.js";
import { score, wholeNumber } from "./option-values.js";
import { printJson, printLines, printNote, shellWord, stdoutTerminal } from "./output.js";
import { withPageOption } from "./report-options.js";

interface AuditFlags {
  since?: string;
  by?: Grouping;
  failUnder?: number;
  examples: number;
  threads?: number;
  config?: string;
  html?: string;
  json?: boolean;
}

const MAX_THREADS = 64;
/** An audit that is over sooner than this needs no sign of life. */
const QUIET_MS = 700;
const CLEAR_LINE = "\r\x1b[K";

export function define(command: Command): void {
  command
    .argument("[path...]", "transcripts or folders, .gz too (default: where agents store theirs)")
    .option("--since <when>", "only transcripts active since a date (2026-03-01) or for a span (12h, 7d, 4w)")
    .addOption(new Option("--by <what>", "compare groups of transcripts").choices(GROUPINGS))
    .option("--fail-under <score>", "exit 1 if the score, from 0 to 1, is lower or there is none", score)
    .option("--examples <n>", "how many findings to print", wholeNumber(0), 5)
    .option("--threads <n>", "how many threads read files (default: up to 4)", wholeNumber(1, MAX_THREADS))
    .option("--config <file>", "read this settings file instead of yours and the project's")
    .option("--json", "print JSON");
  withPageOption(command).action(run);
}

async function run(paths: string[], flags: AuditFlags): Promise<void> {
  const { by, threads, examples, failUnder } = flags;
  const since = flags.since === undefined ? undefined : parseSince(flags.since);
  const { config, html } = flags;
  checkOutputs({ html });
  const settings = await judgingSettings(config);
  spareTheCompiler();
  const progress = progressLine();
  const result = await audit({
    paths,
    since,
    by,
    config: settings,
    threads,
    onProgress: progress.show,
  }).finally(progress.clear);

  const settingsFile = pathWord(safeLine(config ?? settings.project?.file ?? userSettingsFile()));
  const context = {
    settingsFile,
    source: (transcript: AuditedTranscript) => showArguments(transcript, config),
  };
  if (flags.json) printJson(result);
  else printLines(renderAudit(result, { ...stdoutTerminal(), examples, ...context }));
  if (result.transcripts.length + result.skipped.length === 0 && !result.since?.older)
    printNote(nothingFound(paths));
  if (html !== undefined) {
    const { writeAuditPage } = await import("./report-audit.js");
    await writeAuditPage(html, result, {
      tools: mappedTools(toolMappings(settings)),
      ...context,
    });
  }
  if (failUnder !== undefined) checkScore(result, failUnder);
}

/**
 * An audit's time is spread over hundreds of functions. Node 20 has only its slow optimiser for them, and inlining
 * there costs more than it wins back. The setting holds for the whole process, so the library leaves it alone.
 */
function spareTheCompiler(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--no-turbo-inlining");
}

function checkScore({ totals }: AuditResult, least: number): void {
  if (totals.score !== null && totals.score >= least) return;
  printNote(
    totals.score === null
      ? `forge: nothing was scored, so --fail-under ${least} is not met.`
      : `forge: the score, ${totals.score}, is under ${least}.`,
  );
  process.exitCode = EXIT.checkFailed;
}

function nothingFound(paths: readonly string[]): string {
  if (paths.length > 0) return `There is no file in ${paths.map(safeLine).join(", ")}.`;
  const places = defaultLocations(process.env, homedir()).map(({ path }) => `  ${pathWord(safeLine(path))}`);
  return ["Forge looked in:", ...places, "If yours are elsewhere, name them: forge audit PATH"].join("\n");
}

function showArguments({ file, part }: AuditedTranscript, config?: string): string {
  const words = [pathWord(file)];
  if (part !== undefined) words.push("--part", shellWord(part));
  if (config !== undefined) words.push("--config", pathWord(safeLine(config)));
  return words.join(" ");
}

function pathWord(path: string): string {
  const home = `${homedir()}/`;
  if (path.startsWith(home) && process.platform !== "win32") return `~/${shellWord(path.slice(home.length))}`;
  return shellWord(path.startsWith("-") ? `./${path}` : path);
}

function progressLine(): { show(done: number, total: number): void; clear(): void } {
  const live = process.stderr.isTTY && process.env.TERM !== "dumb";
  let due = Date.now() + QUIET_MS;
  let shown = false;
  return {
    show(done, total) {
      if (!live || Date.now() < due) return;
      due = Date.now() + 100;
      shown = true;
      process.stderr.write(`${CLEAR_LINE}Read ${percent(done / total)} of ${Math.ceil(total / 1e6)} MB`);
    },
    clear() {
      if (shown) process.stderr.write(CLEAR_LINE);
    },
  };
}
