import { contentText, type Fields, fields, items, string, unpacked, usableId } from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { chatTokens } from "../usage.js";
import { openhandsResult } from "./openhands-results.js";

const NOT_CALLS = new Set<unknown>(["recall", "change_agent_state", "condensation_request", "null"]);
const TOOLS = new Map<unknown, string>([
  ["run", "execute_bash"],
  ["run_ipython", "execute_ipython_cell"],
  ["browse", "browser"],
  ["browse_interactive", "browser"],
  ["task_tracking", "task_tracker"],
]);

const isEvent = (record: Fields): boolean =>
  typeof record.source === "string" &&
  (typeof record.action === "string" || typeof record.observation === "string");

/** Early evaluation output pairs each action with its observation. */
function wrappedEvents(record: Fields): Fields[] | undefined {
  const list = record.events ?? record.history ?? record.trajectory;
  const events = Array.isArray(list) ? items(list.flat()) : [];
  return events[0] !== undefined && isEvent(events[0]) ? events : undefined;
}

export const openhandsClassic: Format = {
  id: "openhands",
  recognises: (record) => isEvent(record) || wrappedEvents(record) !== undefined,
  begins: (record) => wrappedEvents(record) !== undefined,
  open: (trace) => new ClassicReader(trace),
};

class ClassicReader implements RecordReader {
  private cwd: string | undefined;

  constructor(private readonly trace: TraceWriter) {}

  read(record: Fields): void {
    this.trace.session({ id: record.instance_id });
    for (const event of wrappedEvents(record) ?? [record]) {
      if (this.trace.isRepeat(event.id)) continue;
      this.trace.at(event.timestamp);
      if (typeof event.action === "string") this.action(event, fields(event.args));
      else this.observation(event, fields(event.extras));
    }
  }

  private action(event: Fields, args: Fields): void {
    const { trace } = this;
    const { action, source } = event;
    if (action === "system") trace.context(contentText(args.content));
    else if (action === "message" && source === "user") trace.user(contentText(args.content));
    else if (action === "condensation") trace.gap("compaction");
    else if (source !== "agent" || NOT_CALLS.has(action)) return;
    else if (action === "message") {
      trace.respond();
      trace.text(contentText(args.content));
    } else this.call(event, args);
  }

  private call(event: Fields, args: Fields): void {
    const { trace } = this;
    const metadata = fields(event.tool_call_metadata);
    const response = fields(metadata.model_response);
    trace.session({ model: response.model });
    trace.respond(usableId(response.id));
    trace.used(chatTokens(fields(response.usage)), usableId(response.id));
    if (event.action === "think") trace.thinking(contentText(args.thought));
    else trace.text(contentText(args.thought));
    const [tool, input] = callOf(event.action, args, sentArguments(response, metadata.tool_call_id));
    trace.call(event.id, tool, input, this.cwd);
    if (event.action === "finish") trace.result(event.id, { output: "" });
  }

  private observation(event: Fields, extras: Fields): void {
    const { trace } = this;
    const output = contentText(extras.formatted_output_and_error ?? event.content);
    if (event.observation === "agent_state_changed" && extras.agent_state === "error") {
      const reason = contentText(extras.reason);
      trace.stop(/maximum iteration/i.test(reason) ? "call-limit" : "crash", reason);
    }
    this.cwd = string(fields(extras.metadata).working_dir) ?? this.cwd;
    trace.session({ cwd: this.cwd });
    if (event.observation === "null" || event.observation === "agent_state_changed") return;
    // The environment runs commands of its own, whose output answers no call.
    if (trace.waitingCall(event.cause) === undefined) trace.context(output);
    else if (event.observation === "user_rejected") trace.result(event.cause, { output, status: "denied" });
    else
      trace.result(event.cause, openhandsResult(output, extras, event.observation === "error" || undefined));
  }
}

/** The arguments as the model sent them. Some versions keep an edit's text nowhere else but in Python source. */
function sentArguments(response: Fields, id: unknown): Fields {
  const calls = items(fields(items(response.choices)[0]?.message).tool_calls);
  return fields(unpacked(fields(calls.find((call) => call.id === id)?.function).arguments));
}

function callOf(action: unknown, args: Fields, sent: Fields): [tool: unknown, input: Fields] {
  if (action === "read")
    return ["str_replace_editor", { command: "view", path: args.path, view_range: args.view_range }];
  if (action === "call_tool_mcp") return [args.name, fields(args.arguments)];
  if (action !== "edit" && action !== "run_ipython") return [TOOLS.get(action) ?? action, args];
  if ("command" in sent && "path" in sent) return ["str_replace_editor", sent];
  if (action === "run_ipython") return [TOOLS.get(action), args];
  const command = args.command || /'command': '(\w+)'/.exec(contentText(args.translated_ipython_code))?.[1];
  return command ? ["str_replace_editor", { ...args, command }] : ["edit_file", { path: args.path }];
}
