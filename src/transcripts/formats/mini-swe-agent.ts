import type { StopReason } from "../../trace/events.js";
import type { CallResult } from "../call-result.js";
import { contentText, type Fields, fields, items, number, string, unpacked } from "../fields.js";
import { documentFormat } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { chatTokens } from "../usage.js";

const SUBMIT = /COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT/;
const FENCE = /```(?:bash|mswea_bash_command)[ \t]*\r?\n/g;
const STOPS = new Map<unknown, StopReason>([
  ["LimitsExceeded", "call-limit"],
  ["TimeExceeded", "time-limit"],
  ["ContextWindowExceededError", "token-limit"],
]);

interface Action {
  id?: unknown;
  tool: unknown;
  input: unknown;
}

export const miniSweAgent = documentFormat(
  "mini-swe-agent",
  (record) =>
    string(record.trajectory_format)?.startsWith("mini-swe-agent") ?? "mini_version" in fields(record.info),
  (document, trace) => {
    const info = fields(document.info);
    const config = fields(info.config);
    trace.session({
      id: document.instance_id,
      cwd: fields(config.environment).cwd,
      model: fields(config.model).model_name,
    });
    let asked = false;
    for (const message of items(document.messages)) {
      const extra = fields(message.extra);
      const text = contentText(message.content ?? message.output);
      trace.at(extra.timestamp ?? message.timestamp ?? fields(extra.response).created);
      if (message.role === "assistant" || message.object === "response") reply(trace, message);
      else if (message.role === "system") trace.context(text);
      else if (trace.waitingCall(undefined) !== undefined) answer(trace, message, text);
      else if (message.role === "user" && (!asked || text.startsWith("The user added a new task"))) {
        trace.user(text);
        asked = true;
      } else if (message.role === "user") trace.context(text);
    }
    const stop = STOPS.get(info.exit_status);
    if (stop !== undefined) trace.stop(stop);
  },
);

function reply(trace: TraceWriter, message: Fields): void {
  const content = contentText(message.content ?? items(message.output).flatMap((item) => item.content));
  const { prose, commands } = fencedCommands(content);
  const actions = listedActions(message) ?? (commands.length === 1 ? [bash(commands[0])] : []);
  const submits = actions.some(({ input }) => SUBMIT.test(string(fields(input).command) ?? ""));
  trace.respond();
  const response = fields(fields(message.extra).response);
  trace.used(chatTokens(fields(response.usage)), undefined, response.model);
  if (typeof message.reasoning_content === "string") trace.thinking(message.reasoning_content);
  // Only what it says as it submits is addressed to anyone; in the text format the rest is its thinking.
  if (submits || items(message.tool_calls).length > 0) trace.text(prose);
  else if (prose !== "") trace.thinking(prose);
  for (const { id, tool, input } of actions) trace.call(id, tool, input);
  if (submits) trace.concluded();
}

function bash(command: unknown, id?: unknown): Action {
  return { id, tool: "bash", input: { command } };
}

function listedActions(message: Fields): Action[] | undefined {
  const { actions } = fields(message.extra);
  if (Array.isArray(actions))
    return items(actions).map((action) => bash(action.command, action.tool_call_id));
  const calls = items(message.tool_calls);
  if (calls.length === 0) return undefined;
  return calls.map(({ id, function: called }) => ({
    id,
    tool: fields(called).name,
    input: unpacked(fields(called).arguments),
  }));
}

/** As the agent finds them: a block ends at the first fence that starts a line. */
function fencedCommands(content: string): { prose: string; commands: string[] } {
  const commands: string[] = [];
  let prose = "";
  let from = 0;
  for (const opening of content.matchAll(FENCE)) {
    if (opening.index < from) continue;
    const start = opening.index + opening[0].length;
    const end = content.indexOf("\n```", start);
    if (end < 0) break;
    commands.push(content.slice(start, end).trim());
    prose += content.slice(from, opening.index);
    from = end + "\n```".length;
  }
  return { prose: (prose + content.slice(from)).replace(/^\s*THOUGHT:/, "").trim(), commands };
}

function answer(trace: TraceWriter, message: Fields, text: string): void {
  const id = message.tool_call_id ?? message.call_id;
  const submits = SUBMIT.test(string(fields(trace.waitingCall(id)?.input).command) ?? "");
  trace.result(id, miniResult(text, fields(message.extra), submits));
}

function between(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end).replace(/^\n/, "");
}

export function miniResult(text: string, extra: Fields = {}, submits = false): CallResult {
  const json = fields(unpacked(text));
  const tagged = /<returncode>(-?\d+)</.exec(text)?.[1];
  const exitCode =
    number(extra.returncode) ?? number(json.returncode) ?? (tagged ? Number(tagged) : undefined);
  const long = /^<returncode>.*\n<warning>/.test(text) || "output_head" in json;
  const part = (name: string): string | undefined => string(json[name]) ?? between(text, name);
  const output = long
    ? `${part("output_head") ?? ""}\n${part("output_tail") ?? ""}`
    : (part("output") ?? text);
  if (exitCode === -1 || (exitCode === undefined && text.includes("</command> timed out"))) {
    return { output, status: "infra" };
  }
  if (exitCode !== undefined)
    return { output, exitCode, isError: exitCode !== 0, truncated: long || undefined };
  if (/^Commands? not executed/.test(text)) return { output, status: "denied" };
  // What follows a submit command is the work handed in.
  return submits ? { output, exitCode: 0, isError: false } : { output, status: "unknown" };
}
