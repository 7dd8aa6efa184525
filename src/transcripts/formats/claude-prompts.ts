import type { TraceWriter } from "../trace-writer.js";

const INJECTED =
  /^\s*(?:<(?:system-reminder|local-command-|bash-(?:input|stdout|stderr)|ide_|user-prompt-submit-hook|user-memory-input|cross-session-m)|Caveat: The messages below|Stop hook feedback:|Operation stopped by hook:|Tool loaded\.$)/;
const FROM_PEER = /^(?:<teammate-message|Another Claude session sent a message[^\n]{0,80}\n\s*<)/;
const NOTICE = /^\s*<(?:task|agent|bash)-notification>/;
/** Apps that wrap Claude Code put their own instructions ahead of the person's first message. */
const PREAMBLE = /^\s*(?:<system[_-]instruction>[\s\S]*?<\/system[_-]instruction>\s*)+/;

export function isClaudeSummary(text: string): boolean {
  return text.startsWith("This session is being continued from a previous conversation");
}

export function isClaudeCommand(text: string): boolean {
  return text.startsWith("<command-");
}

/** Passes on a text that Claude Code wrote in the person's role. False if it is not one. */
export function passedInjected(trace: TraceWriter, text: string): boolean {
  // The first message from another agent of a team sets the task. Later ones mostly report.
  const isReport = FROM_PEER.test(text) && trace.hasConversation;
  if (text.startsWith("[Request interrupted by user")) trace.stop("interrupted");
  else if (NOTICE.test(text)) notice(trace, text);
  else if (isReport) {
    trace.stopIfConcluded();
    trace.context(text);
  } else if (INJECTED.test(text)) trace.context(text);
  else return false;
  return true;
}

/**
 * Sorts the text blocks of a `user` message by who wrote them, and passes them on. `queued`: the message waited
 * while the agent worked. Returns what the person typed.
 */
export function claudePrompt(trace: TraceWriter, texts: readonly string[], queued = false): string {
  const typed: string[] = [];
  for (const text of texts) {
    if (passedInjected(trace, text)) continue;
    const preamble = PREAMBLE.exec(text)?.[0] ?? "";
    const words = text.slice(preamble.length);
    trace.guidance("instructions", preamble);
    if (isClaudeCommand(words)) {
      trace.stopIfConcluded();
      trace.context(words);
      typed.push(commandLine(words));
    } else typed.push(words);
  }
  const request = typed.join("\n");
  if (queued) trace.queued(request);
  else trace.user(request);
  return request;
}

/** A command that prompts the model opens with its message. The others change a setting, unless given a sentence. */
function commandLine(text: string): string {
  const args = element(text, "command-args") ?? "";
  const prompts = text.startsWith("<command-message>") || /\s/.test(args);
  return prompts ? `${element(text, "command-name") ?? ""} ${args}`.trim() : "";
}

/** Something that ran in the background has ended, which wakes an agent that had handed back. */
function notice(trace: TraceWriter, text: string): void {
  trace.stopIfConcluded();
  for (const one of text.split(/(?=<(?:task|agent|bash)-notification>)/).filter((part) => part.trim())) {
    const id = element(one, "task-id") ?? element(one, "agent-id") ?? element(one, "shell-id");
    const [status, summary = ""] = [element(one, "status"), element(one, "summary")];
    taskEnded(trace, { job: id, thread: id, status, summary, report: element(one, "result") }, one);
  }
}

interface TaskEnd {
  /** What the task is known by, if it is a command. */
  job?: string;
  /** And if it is a sub-agent. */
  thread?: string;
  status?: string;
  summary: string;
  report?: string;
}

export function taskEnded(
  trace: TraceWriter,
  { job, thread, status, summary, report }: TaskEnd,
  text = summary,
): void {
  const hasEnded = status !== undefined && status !== "running";
  if (hasEnded && job !== undefined && /^Background command|\bexit code -?\d+\)?$/.test(summary)) {
    // The summary quotes the command's description first.
    const exit = /exit code (-?\d+)[^"]*$/.exec(summary.slice(-300))?.[1];
    trace.jobEnded(job, exit === undefined ? undefined : Number(exit), text);
    return;
  }
  // In a stream, a sub-agent's summary is its report.
  const words = summary.startsWith('Agent "') ? report : summary;
  if (hasEnded && thread !== undefined)
    trace.subagentEnded(thread, status === "completed" ? words : undefined);
  trace.context(text);
}

function element(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = text.indexOf(`</${name}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + name.length + 2, end).trim();
}
