import { InputError, messageOf } from "../input/input-error.js";
import { decideCommand } from "../policy/decide.js";
import { excerpt } from "../text/excerpt.js";
import { maskSecrets } from "../text/secrets.js";
import { FORGE_THREAD } from "../trace/events.js";
import { ToolError, type ToolResult } from "../workspace/tool.js";
import { proposeCommand } from "./actions/command.js";
import { draftOf, type Gate } from "./actions/gate.js";
import { gitStanding } from "./actions/own-changes.js";
import { type Project, policyContext } from "./actions/project.js";
import { type Proposal, Refusal } from "./actions/proposal.js";
import { runAsUser } from "./actions/shell.js";
import { lastTurnsChanges, uncommittedChanges } from "./actions/show-changes.js";
import { diffOf } from "./changes/content-diff.js";
import type { TextChange } from "./consent/draft.js";
import { buildReport } from "./report.js";
import { proposeUndo } from "./undo/undo.js";

export interface UndoResult {
  undone: boolean;
  message: string;
}

export interface Changes {
  /** Says what they are, or that there are none. */
  title: string;
  diff: string;
  /** The text files among them. */
  changes: TextChange[];
}

export async function undo(project: Project, gate: Gate, signal: AbortSignal): Promise<UndoResult> {
  const { log } = project;
  let first: Proposal;
  try {
    first = await proposeUndo(project);
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { undone: false, message: `Nothing was undone: ${error.message}` };
  }
  log.emit({ type: "user-command", text: "/undo" });
  const call = { id: `forge-${log.events.length}`, tool: "undo", input: {} };
  log.emit({ type: "call", thread: FORGE_THREAD, turn: log.events.length, ...call });
  const result = await gate
    .pass(call, () => proposeUndo(project), signal, first)
    .catch((error): ToolResult => ({ output: messageOf(error), isError: true }));
  log.emit({ type: "result", thread: FORGE_THREAD, id: call.id, ...result });
  if (result.status === "denied") return { undone: false, message: "Nothing was undone." };
  if (result.isError) return { undone: false, message: result.output };
  const report = buildReport(log.request, await gitStanding(project));
  log.emit({ type: "report", ...report });
  return { undone: true, message: `${report.changed.replace(/^u/, "U")}.` };
}

export async function diff(project: Project, scope: "uncommitted" | "turn"): Promise<Changes> {
  const uncommitted = scope === "uncommitted" ? await uncommittedChanges(project) : undefined;
  if (uncommitted) {
    const none = "Nothing is uncommitted. /diff turn shows the last turn's changes.";
    return { title: uncommitted.length > 0 ? "Uncommitted changes" : none, ...diffOf(uncommitted) };
  }
  const { request, files } = lastTurnsChanges(project);
  return {
    title: request ? `Changes of "${excerpt(request, 50)}"` : "No turn has changed a file.",
    ...diffOf(files),
  };
}

/** The user typed it, so it needs no consent. The model sees its output, unless that may hold secrets. */
export async function shell(project: Project, command: string, signal: AbortSignal): Promise<ToolResult> {
  const { log } = project;
  if (command.trim() === "") throw new InputError("Put a command after the !, as in !git status.");
  const { parts } = decideCommand(command, { ...policyContext(project), sandboxed: false });
  // Out here, a search of a whole folder reads its secret files too.
  const secret = parts.some(
    ({ tier, rule, action }) => tier === 4 || rule === "may-show-secrets" || action.startsWith("read all"),
  );
  log.emit({ type: "user-command", text: `!${command}` });
  const result = await runAsUser(project, command, signal);
  const output = secret
    ? "Its output is left out, as it may hold secrets."
    : `Its output, as data:\n${maskSecrets(result.output)}`;
  log.emit({ type: "feedback", text: `[Forge] The user ran \`${command}\` themselves. ${output}` });
  return result;
}

export async function allow(project: Project, gate: Gate, command: string): Promise<string> {
  if (command.trim() === "") return "Name the command, as in /allow pnpm build.";
  const quoted = `\`${excerpt(command, 80)}\``;
  try {
    const proposal = await proposeCommand(project, { command });
    if (proposal.decision.tier === 1) return `${quoted} already runs without a question.`;
    const draft = draftOf({ id: "", tool: "run_command", input: { command } }, proposal);
    if (!gate.allow(draft))
      return `${quoted} is always asked about: only a tier 2 command that neither edits nor commits can be allowed.`;
    return [`${quoted} is allowed for the rest of this conversation.`, ...draft.warnings].join(" ");
  } catch (error) {
    if (!isExpected(error)) throw error;
    return `${quoted} can't be allowed. ${error.message}`;
  }
}

/** `setting` is `NAME`, for the value that Forge has, or `NAME=VALUE`. */
export function passVariable({ env, variables }: Project, setting: string): string {
  const [, name, given] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(setting.trim()) ?? [];
  if (name === undefined) throw new InputError("Name a variable, as NAME or NAME=VALUE.");
  const value = given?.replace(/^(["'])(.*)\1$/s, "$2") ?? env[name];
  if (value === undefined) throw new InputError(`${name} is not set here. Give its value, as ${name}=VALUE.`);
  variables[name] = value;
  return `Tests and commands now get ${name}. If they print it, the model can see it.`;
}

function isExpected(error: unknown): error is Error {
  return error instanceof ToolError || error instanceof Refusal;
}
