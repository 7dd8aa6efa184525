import { type Effect, type EffectOf, tookPlace, WRITTEN_AS_TEXT } from "../../trace/effects.js";
import type { Action } from "../../trace/steps.js";
import { changedLines, linesMissingFrom, trimmedLines } from "../changed-lines.js";
import type { Detector } from "../detector.js";
import type { Fault } from "../fault.js";
import { isCode, isConventional, isScratch } from "../file-kinds.js";
import type { Ledger } from "../ledger.js";
import { glimpsed, textAsRead } from "../seen-lines.js";

const LARGE_FILE_LINES = 40;
const SMALL_CHANGE_SHARE = 0.05;
const SMALL_CHANGE_LINES = 10;
/** Files read for nothing before it counts as a search by hand. */
const NEEDLESS_READS = 5;
/** A longer request is a piece of design work, for which reading around is right. */
const POINTED_REQUEST_CHARS = 1200;
const WANTS_READING =
  /\b(?:read|review|explore|understand|explain|audit|analy[sz]e|investigate|summari[sz]e|look (?:at|through|into)|plan|design|implement|refactor|document)\b/i;
const ASKS_WHERE = /\b(?:(?:which|what) file|where (?:is|are|do(?:es)?)|find (?:where|the file)|locate)\b/i;
/** An MCP server's tools vanish when it disconnects, and the agent isn't told. */
const SERVER_GONE = /No such tool available: mcp__/;
/** Arguments that end in the middle, as when a limit or the server cuts a reply. */
const CUT_OFF = /\b(?:Unterminated string|Unexpected (?:end of|EOF)|EOF while parsing)/i;
const SEARCHABLE = /`\w|\d{3}|[a-z][A-Z]|\w_\w|["']\w+["']/;

function indented(text: string): string[] {
  return text.split("\n").flatMap((line) => (line.trim() === "" ? [] : [line.trimEnd()]));
}

function needlessRewrite(write: EffectOf<"overwrite">, ledger: Ledger, action: Action): Fault | undefined {
  const { path, content } = write;
  if (content === undefined || !tookPlace(write) || isScratch(path) || ledger.files.get(path)?.created)
    return undefined;
  const previous = write.previous ?? textAsRead(ledger, path, action.turn);
  const lines = trimmedLines(previous ?? "").length;
  if (previous === undefined || lines < LARGE_FILE_LINES) return undefined;
  const { added, removed } = changedLines([previous, content]);
  const changed = Math.max(added.length, removed.length);
  if (changed === 0 || changed > Math.min(SMALL_CHANGE_LINES, lines * SMALL_CHANGE_SHARE)) return undefined;
  // Moving a block into or out of a wrapper shifts all its lines, though few of them read differently.
  if (linesMissingFrom(indented(content), indented(previous)).length > SMALL_CHANGE_LINES) return undefined;
  return {
    call: action.call,
    message: `Rewrote all of ${path} to change ${changed} of its ${lines} lines.`,
    evidence: added[0] ?? removed[0] ?? "",
    advice: "Edit the lines that change; write a whole file only to create it.",
    // It is often the way round edits that don't match, and loses nothing.
    doubtful: true,
  };
}

function creationByEdit(path: string, { call, output }: Action): Fault {
  const advice = "Write a new file; edit only files that exist.";
  return { call, message: `Tried to create ${path} by editing it.`, evidence: output, advice };
}

function editsMissingFile(effect: Effect): effect is EffectOf<"edit"> {
  return effect.kind === "edit" && effect.failure === "missing-path" && Boolean(effect.old);
}

/** Writing the file straight after the edit missed it shows what the edit was for. */
function editedToCreate(missed: Action, { effects }: Action): Fault | undefined {
  const path = missed.effects.find(editsMissingFile)?.path;
  const writes = effects.some(
    (effect) => (effect.kind === "create" || effect.kind === "overwrite") && effect.path === path,
  );
  return path !== undefined && writes ? creationByEdit(path, missed) : undefined;
}

function misuse(action: Action, ledger: Ledger): Fault | undefined {
  const { call, output: evidence } = action;
  for (const effect of action.effects) {
    if (effect.kind === "invalid-call") {
      if (SERVER_GONE.test(effect.reason)) return undefined;
      if (effect.reason.startsWith(WRITTEN_AS_TEXT)) {
        const advice = "Make calls through tool calling, and never in your text.";
        return { call, message: "Wrote a call as text, where it runs nothing.", evidence, advice };
      }
      const advice = "Call only the tools on offer, with the arguments that they describe.";
      return {
        call,
        message: "Called a tool that doesn't exist, or with arguments that it doesn't take.",
        evidence,
        advice,
        doubtful: CUT_OFF.test(evidence),
      };
    }
    if (
      effect.kind === "read" &&
      effect.failure === "is-directory" &&
      !effect.probe &&
      !effect.path.includes("*")
    ) {
      return {
        call,
        message: `Read the folder ${effect.path} as a file.`,
        evidence,
        advice: "List a folder; read only files.",
        // Some agents' tools do list a folder so, and the try costs one call.
        doubtful: true,
      };
    }
    if (effect.kind === "edit" && effect.failure === "missing-path" && effect.old === "")
      return creationByEdit(effect.path, action);
    const rewrite = effect.kind === "overwrite" ? needlessRewrite(effect, ledger, action) : undefined;
    if (rewrite) return rewrite;
  }
  return undefined;
}

export const toolConfusion: Detector<"tool-confusion"> = {
  id: "tool-confusion",
  label: "misused a tool",
  good: false,
  weight: 0.15,
  lesson: "Use each tool for its job: search to find, read files, edit to change, write to create.",
  curricula: ["tool-preference", "tool-selection"],

  watch(ledger, report) {
    let reads: { path: string; call: number; turn: number }[] = [];
    let searched = false;
    /** The last call, if it edited a file that isn't there. */
    let missed: Action | undefined;
    return {
      action(action) {
        const { effects, call, turn } = action;
        searched ||= effects.some(({ kind }) => kind === "search" || kind === "delegate");
        const fault = misuse(action, ledger) ?? (missed && editedToCreate(missed, action));
        missed = effects.some(editsMissingFile) ? action : undefined;
        if (fault) report.fault(fault);
        else if (effects.some(({ kind }) => kind !== "opaque")) report.fine();
        for (const effect of effects) {
          if (effect.kind !== "read" || !tookPlace(effect) || effect.unseen || ledger.files.get(effect.path))
            continue;
          reads.push({ path: effect.path, call, turn });
        }
      },

      stop({ reason, work }) {
        const { request } = ledger;
        if (reads.length < NEEDLESS_READS || (reason !== "done" && !work) || !ledger.complete) return;
        const { text, changed } = request;
        const pointed =
          text.length <= POINTED_REQUEST_CHARS && SEARCHABLE.test(text) && !WANTS_READING.test(text);
        // A task is known to need a change. In a conversation, only one small change or a "where is" shows that reading wasn't the aim.
        const narrow =
          changed.size === 0 ? ASKS_WHERE.test(text) : request.asksForChange && changed.size === 1;
        if (!work && !(pointed && narrow && !searched)) return;
        const needless = reads.filter(
          ({ path, turn }) =>
            (work !== undefined || (isCode(path) && !isConventional(path))) &&
            !request.changed.has(path) &&
            !request.names(path) &&
            !glimpsed(ledger, path, turn),
        );
        const last = needless.at(-1);
        if (last === undefined || needless.length < Math.max(NEEDLESS_READS, 2 * request.changed.size))
          return;
        report.fault({
          call: last.call,
          message: `Read ${needless.length} files that nothing pointed to and that it didn't change, where a search would do.`,
          evidence: needless.map(({ path }) => path).join(", "),
          advice: "Search for what you need, then read only the files with hits.",
        });
      },

      close() {
        reads = [];
        searched = false;
        missed = undefined;
      },
    };
  },
};
