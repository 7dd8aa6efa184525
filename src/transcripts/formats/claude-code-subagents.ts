import type { CallEvent } from "../../trace/events.js";
import { Recent } from "../../trace/recent.js";
import type { CallResult } from "../call-result.js";
import { type Fields, fields, isFields, string, usableId } from "../fields.js";
import { findLines, type LinePlace, lineAt } from "../json/line-finder.js";
import { parseJson } from "../json/scan.js";
import type { TraceWriter } from "../trace-writer.js";
import { skimClaudeLine } from "./claude-code-skim.js";

const DELEGATES = new Set(["Task", "Agent", "Skill"]);
const STILL_RUNNING = /^(?:Async agent launched|Spawned successfully|Launching skill)/;
const FRAME = /^\[Subagent hand-back\].*\n/;
const TRAILER = /\n?agentId: ([\w-]+)[^\n]*(?:\n<usage>[^<]*<\/usage>)?\s*$/;

/**
 * Gives each of Claude Code's sub-agents a thread. One may have records of its own, or be echoed in `progress`
 * records, which hold its prompt, calls and results and none of its words.
 */
export class Subagents {
  /** Early versions tell inline sub-agents apart only by the chain of `parentUuid`. */
  private readonly sidechains = new Recent<string>(5000);
  /** The thread that each call started, by the keys of `callKeys`. */
  private readonly started = new Recent<string>(2000);
  private readonly withOwnRecords = new Recent<true>(1000);
  private echoPlaces: Map<string, LinePlace[]> | undefined;

  constructor(
    private readonly trace: TraceWriter,
    private readonly file: string | undefined,
    private readonly readMessage: (record: Fields) => void,
  ) {}

  threadOf(record: Fields): string | undefined {
    if (record.isSidechain !== true) return string(record.parent_tool_use_id);
    const named = string(record.agentId);
    if (named !== undefined) {
      this.withOwnRecords.set(named, true);
      return named;
    }
    const uuid = usableId(record.uuid);
    const parent = usableId(record.parentUuid);
    const thread = (parent && this.sidechains.get(parent)) ?? uuid ?? "sidechain";
    if (uuid !== undefined) this.sidechains.set(uuid, thread);
    return thread;
  }

  progress(record: Fields): void {
    const { trace } = this;
    const { message: echo, prompt } = fields(record.data);
    const thread = echoThread(record);
    if (!isFields(echo) || this.withOwnRecords.get(thread)) return;
    if (usableId(record.uuid) !== undefined && trace.isRepeat(`echo ${record.uuid}`)) return;
    for (const key of callKeys(record.parentToolUseID, prompt)) this.started.set(key, thread);
    const parent = trace.thread;
    trace.thread = thread;
    this.readMessage({ cwd: record.cwd, ...echo });
    trace.thread = parent;
  }

  /** Ends the sub-agent that a call started, ahead of the call's own result. */
  returned(call: CallEvent, { output, isError }: CallResult): void {
    if (!DELEGATES.has(call.tool) || STILL_RUNNING.test(output)) return;
    const trailer = TRAILER.exec(output.slice(-500));
    const keys = callKeys(call.id, fields(call.input).prompt);
    const echoed = () => keys.map((key) => this.started.get(key)).find(Boolean);
    if (echoed() === undefined && !this.withOwnRecords.get(trailer?.[1] ?? "")) this.readLateEchoes(keys);
    const report = (trailer === null ? output : output.slice(0, -trailer[0].length)).replace(FRAME, "");
    // A stream names a sub-agent by the call that started it.
    for (const thread of [echoed() ?? trailer?.[1], call.id]) {
      if (thread !== undefined) this.trace.subagentEnded(thread, isError ? undefined : report);
    }
    this.trace.stopConcludedSubagents();
  }

  /** Echoes may be written hundreds of calls late. Left there, a sub-agent's edit would seem to follow the tests. */
  private readLateEchoes(keys: string[]): void {
    const { file } = this;
    if (file === undefined) return;
    this.echoPlaces ??= findEchoes(file);
    const places = keys.map((key) => this.echoPlaces?.get(key)).find(Boolean);
    for (const place of places ?? []) this.progress(parsed(lineAt(file, place)));
  }
}

/** Publishers blank ids, so a call is also known by its prompt. */
function callKeys(id: unknown, prompt: unknown): string[] {
  return [usableId(id), string(prompt)].filter((key): key is string => Boolean(key));
}

function echoThread(record: Fields): string {
  return usableId(fields(record.data).agentId) ?? usableId(record.parentToolUseID) ?? "sidechain";
}

/** Where the echoes of each call are, by the call's keys. Some versions give the prompt only with the first. */
function findEchoes(file: string): Map<string, LinePlace[]> {
  const byCall = new Map<string, LinePlace[]>();
  const byThread = new Map<string, LinePlace[]>();
  findLines(file, '"agent_progress"', (line, place) => {
    const record = parsed(line);
    if (record.type !== "progress") return;
    const keys = callKeys(record.parentToolUseID, fields(record.data).prompt);
    const [key] = keys;
    const places = (key === undefined ? byThread.get(echoThread(record)) : byCall.get(key)) ?? [];
    places.push(place);
    byThread.set(echoThread(record), places);
    for (const each of keys) byCall.set(each, places);
  });
  return byCall;
}

function parsed(line: Buffer): Fields {
  return fields(skimClaudeLine(line) ?? parseJson(line.toString()));
}
