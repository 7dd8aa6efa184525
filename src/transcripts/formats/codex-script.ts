import { type ScriptCall, scriptCalls } from "../../trace/tools/script-calls.js";
import { type CallResult, refusal } from "../call-result.js";
import { fields, isFields, string, unpacked } from "../fields.js";
import { parseJson } from "../json/scan.js";
import type { NestedCall } from "./codex-items.js";
import { printedResult, type ScriptOutput } from "./codex-results.js";

const COMMANDS = new Set<unknown>(["exec_command", "shell_command"]);
const SCRIPT_FAULT = /^(?:Syntax|Type|Reference|Range)?Error\b/;
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (?:.*[\\/])?(.+)$/gm;

/** The command of a call, or the names of the files that it patches. */
export function subjectOf({ tool, input }: Pick<ScriptCall, "tool" | "input">): string | undefined {
  if (COMMANDS.has(tool)) return string(fields(input).cmd ?? fields(input).command);
  if (tool !== "apply_patch" || typeof input !== "string") return undefined;
  const names = [...input.matchAll(PATCHED_FILE)].map(([, name]) => name?.trim());
  return [...new Set(names)].sort().join("\n");
}

const kindOf = (tool: string | undefined) => (COMMANDS.has(tool) ? "command" : tool);

interface Written extends ScriptCall {
  subject?: string;
  matched?: boolean;
}

type Placed = NestedCall & { place: number };

/**
 * One script of code mode, taken apart into the calls that it made. The rollout's own records are exact, but they
 * leave out calls that failed to start or are still running, and older ones leave out every command. The script's
 * text and what it printed fill those in.
 */
export class Script {
  /** Set while it goes on running after its call has returned. */
  cell: string | undefined;
  private readonly written: Written[];
  private readonly recorded: Placed[] = [];
  private readonly printed: string[] = [];
  private state: ScriptOutput["state"] = "running";
  private error = "";
  private inWrittenOrder = true;

  constructor(
    readonly id: unknown,
    private readonly source: string,
  ) {
    this.written = scriptCalls(source).map((call) => ({ ...call, subject: subjectOf(call) }));
  }

  /** Whether its text has this very call, not yet recorded. */
  expects(call: NestedCall): boolean {
    return this.placeOf(call) >= 0;
  }

  record(call: NestedCall): void {
    const exact = this.placeOf(call);
    const isComputed = ({ tool, subject }: Written) =>
      tool === undefined || (subject === undefined && kindOf(tool) === kindOf(call.tool));
    const place = exact >= 0 ? exact : this.written.findIndex(isComputed);
    const written = this.written[place];
    if (written !== undefined) written.matched = true;
    this.inWrittenOrder &&= exact >= 0;
    // A patch as the agent typed it shows which lines it relied on.
    const input = exact >= 0 && call.tool === "apply_patch" ? written?.input : call.input;
    this.recorded.push({ ...call, input, place: place < 0 ? (this.recorded.at(-1)?.place ?? -1) : place });
  }

  take({ state, cell, blocks, error = "" }: ScriptOutput): void {
    this.state = state;
    this.cell = cell;
    this.error = error;
    for (const block of blocks) this.printed.push(block);
  }

  /** `recordsCommands`: the rollout has a record of every command that ends. */
  calls(recordsCommands: boolean): NestedCall[] {
    const unrecorded = this.unrecorded(recordsCommands);
    const all = [...this.recorded];
    // Calls made at once end in any order, while a loop's order is the true one.
    if (this.inWrittenOrder) all.sort((a, b) => a.place - b.place);
    for (const call of unrecorded) {
      const later = all.findIndex(({ place }) => place > call.place);
      all.splice(later < 0 ? all.length : later, 0, call);
    }
    if (all.length > 0) return all;
    const output = this.error || this.printed.join("\n");
    const result = this.state === "failed" ? { output, isError: true, invalid: true } : { output };
    return [{ tool: "exec", input: this.source, result }];
  }

  private placeOf(call: NestedCall): number {
    const subject = subjectOf(call);
    const isPlain = COMMANDS.has(call.tool) || call.tool === "apply_patch";
    return this.written.findIndex(
      (written) =>
        !written.matched &&
        kindOf(written.tool) === kindOf(call.tool) &&
        (!isPlain || (subject !== undefined && written.subject === subject)),
    );
  }

  private unrecorded(recordsCommands: boolean): Placed[] {
    const shares = this.printedByCall();
    const lastRecorded = Math.max(-1, ...new Set(this.recorded.map(({ place }) => place)));
    const calls: Placed[] = [];
    for (const [place, written] of this.written.entries()) {
      const { tool = "exec", input, matched, subject } = written;
      if (matched) continue;
      const call = { tool, input: written.tool === undefined ? this.source : (input ?? {}), place };
      const isRecordable = tool === "apply_patch" || (recordsCommands && COMMANDS.has(tool));
      if (this.state === "failed" && place > lastRecorded) {
        if (SCRIPT_FAULT.test(this.error) && (isRecordable || this.error.startsWith("Syntax"))) break;
        if (this.isCulprit(written, isRecordable)) {
          calls.push({ ...call, result: { output: this.error, isError: true, ...refusal(this.error) } });
          break;
        }
      }
      const share = shares.get(written);
      let result = share === undefined ? undefined : printedResult(share, this.source.includes("exit_code"));
      if (recordsCommands && isRecordable && result?.job === undefined) {
        // It was passed over, or is one of many that a loop never made.
        if (
          this.state === "completed" &&
          (written.conditional || subject === undefined) &&
          !this.caught(tool)
        )
          continue;
        result = this.caught(tool);
      }
      calls.push({ ...call, result: result ?? this.unattributed(calls.length === 0) });
    }
    return calls;
  }

  /** A script ends at the first call that throws. With none recorded, its message has to tell which that was. */
  private isCulprit(written: Written, isRecordable: boolean): boolean {
    if (SCRIPT_FAULT.test(this.error)) return false;
    const blamesPatch = /patch|expected lines/i.test(this.error.slice(0, 60));
    if (written.tool === "apply_patch") return blamesPatch || written === this.written.at(-1);
    return !blamesPatch && (isRecordable || written === this.written.at(-1));
  }

  /** A failed patch that the script caught, and printed. */
  private caught(tool: string): CallResult | undefined {
    const output =
      tool === "apply_patch" && this.printed.find((text) => text.includes("verification failed"));
    return output ? { output, isError: true } : undefined;
  }

  /** The agent saw all that was printed, so one call carries it, though it tells nothing of that call. */
  private unattributed(isFirst: boolean): CallResult {
    return { output: isFirst ? this.printed.join("\n") : "", status: "unknown" };
  }

  /** Scripts nearly always print one block a call, in order, and often none for a patch. */
  private printedByCall(): Map<Written, string> {
    const { written, printed } = this;
    const [only] = written;
    const ended = this.state === "completed";
    if (only !== undefined && written.length === 1)
      return new Map(
        ended || (this.state === "failed" && printed.length > 0) ? [[only, printed.join("\n")]] : [],
      );
    const listed = printed.length === 1 && printed[0]?.startsWith("[") ? parseJson(printed[0]) : undefined;
    const blocks =
      Array.isArray(listed) && listed.every(isFields) ? listed.map((one) => JSON.stringify(one)) : printed;
    const running = written.filter(({ tool }) => COMMANDS.has(tool) || tool === "write_stdin");
    const whole = blocks.filter((block) => "output" in fields(unpacked(block)));
    const pairings: Array<[Written[], string[]]> = [
      [running, whole],
      [written, blocks],
      [running, blocks.filter((block) => block !== "{}")],
    ];
    const [calls = [], shares = []] = pairings.find(([some, texts]) => some.length === texts.length) ?? [];
    const paired = new Map(calls.map((call, place) => [call, shares[place] ?? ""]));
    // Any other call would have thrown, had it failed.
    if (ended)
      for (const call of written) if (!running.includes(call) && !paired.has(call)) paired.set(call, "");
    return paired;
  }
}
