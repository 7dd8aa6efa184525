import { realpathSync, statSync } from "node:fs";
import type { Ending } from "../agent/agent.js";
import { InputError, messageOf } from "../input/input-error.js";
import { loadSettings } from "../input/settings.js";
import { loadRules } from "../rules/load-rules.js";
import { projectAt } from "../rules/project.js";
import { plural } from "../text/plural.js";
import type { StopReason } from "../trace/events.js";
import { sandboxAvailable } from "../workspace/sandbox.js";
import type { ToolResult } from "../workspace/tool.js";
import { Gate } from "./actions/gate.js";
import { heldOutcomes } from "./actions/gathered-edits.js";
import { attachMentions } from "./actions/look.js";
import { gitStanding } from "./actions/own-changes.js";
import type { Project } from "./actions/project.js";
import { Tests } from "./actions/tests.js";
import { Copies } from "./changes/copies.js";
import { ChangeWatcher } from "./changes/watcher.js";
import { DEFAULT_CONTEXT_TOKENS, FittedModel } from "./conversation/fitted-model.js";
import { addToHistory, historyOf, isUnended, openCalls } from "./conversation/history.js";
import { conversationJudge } from "./conversation/judging.js";
import { Log } from "./conversation/log.js";
import { conversationWriter, loadConversation, newConversationId } from "./conversation/store.js";
import { type AssistantEvent, isFleeting, type Report } from "./events.js";
import { ProjectFiles } from "./files/project-files.js";
import { Git } from "./git/git.js";
import type { SendOptions, SessionOptions } from "./options.js";
import { buildReport } from "./report.js";
import { lastWords, needsReport, type RequestParts, runRequest } from "./request.js";
import { systemPrompt } from "./system-prompt.js";
import { TOOL_SPECS } from "./tool-specs.js";
import * as commands from "./user-commands.js";

export interface TurnResult {
  stop: StopReason;
  detail?: string;
  /** The model's last words. */
  text: string;
  /** Absent when the turn only answered a question. */
  report?: Report;
}

/** One conversation. It knows nothing of terminals or editors, and does one thing at a time. */
export interface Session {
  readonly id: string;
  readonly root: string;
  /** All so far, a resumed conversation's included: those are not sent to `onEvent` again. */
  readonly events: readonly AssistantEvent[];
  /** `text` is what the user typed, and nothing else. It resolves when the turn ends, also by an outage or a stop. */
  send(text: string, options?: SendOptions): Promise<TurnResult>;
  /** Shows what taking back the last turn would do, and asks. */
  undo(options?: Stoppable): Promise<commands.UndoResult>;
  diff(scope?: "uncommitted" | "turn"): Promise<commands.Changes>;
  /** Runs the user's own command, outside the sandbox. Its output comes as events. */
  shell(command: string, options?: Stoppable): Promise<ToolResult>;
  /** These two give a sentence for the user. */
  allow(command: string): Promise<string>;
  passVariable(setting: string): string;
}

type Stoppable = Pick<SendOptions, "signal">;

const NEVER = new AbortController().signal;

const ENDINGS: Partial<Record<StopReason, string>> = {
  outage: "The model gave no answer. The conversation and your files are kept; send a message to try again.",
  "token-limit": "The model ran out of room. Try a shorter message, or ask for less at a time.",
  "call-limit": "The turn reached its limit of tool calls. Send a message to go on.",
  refusal: "The model refused to answer.",
  crash: "The turn ended on an error. The conversation and your files are kept.",
};

export async function openSession(options: SessionOptions): Promise<Session> {
  const { env = process.env, onEvent } = options;
  if (!statSync(options.root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${options.root}: no such folder. Give the project's folder.`);
  }
  const root = realpathSync(options.root);
  const settings = options.settings ?? (await loadSettings({ folder: root, env }));
  const rules = await loadRules({ folder: root, env });
  const stored = options.resume === undefined ? undefined : loadConversation(root, options.resume);
  const id = stored?.id ?? newConversationId();
  let store = options.store === false ? undefined : conversationWriter(root, id);
  let messages: RequestParts["messages"] = [];

  const { judge, hear } = await conversationJudge(
    settings,
    { rules, roots: projectAt(root).roots },
    stored?.events ?? [],
    (text) => log.emit({ type: "notice", text }),
  );
  const log: Log = new Log(stored?.events ?? [], (event) => {
    addToHistory(messages, event);
    try {
      if (!isFleeting(event)) store?.(event);
    } catch (error) {
      store = undefined;
      log.emit({ type: "notice", text: `This conversation is no longer being saved: ${messageOf(error)}` });
    }
    onEvent?.(event);
    hear(event);
  });
  for (const { id, thread } of openCalls(log.events)) {
    const output =
      "Forge was closed during this call. A draft that was waiting is void. Check what state things are in.";
    log.emit({ type: "result", id, thread, output, isError: true, status: "unknown" });
  }
  if (isUnended(log.events)) {
    log.emit({ type: "stop", reason: "interrupted" });
    const outcomes = heldOutcomes(log.request).join("; ");
    if (outcomes !== "") {
      const text = `Forge was closed in the middle of that turn. ${outcomes}.`;
      log.emit({ type: "notice", text });
      log.emit({ type: "feedback", text: `[Forge] ${text} Read a file before you rely on it.` });
    }
  }
  messages = historyOf(log.events);
  if (stored?.damaged)
    log.emit({
      type: "notice",
      text: `Skipped ${plural(stored.damaged, "damaged line")} of the stored conversation.`,
    });

  const files = new ProjectFiles(root, options.buffers);
  const git = new Git(root, env);
  const project: Project = {
    root,
    env,
    settings,
    sandboxed: options.sandbox !== false && sandboxAvailable(),
    files,
    git,
    log,
    judge,
    watcher: new ChangeWatcher(root, git, files, new Copies(root, options.store !== false)),
    variables: {},
  };
  for (const setting of options.variables ?? []) commands.passVariable(project, setting);
  const gate = new Gate(log, options.user);
  const model = new FittedModel(options.model, options.contextTokens ?? DEFAULT_CONTEXT_TOKENS, () => {
    log.emit({ type: "gap", reason: "compaction" });
    log.emit({
      type: "notice",
      text: "Older parts of the conversation were dropped to fit the model's context window.",
    });
  });
  const parts = { project, gate, model, messages, tests: new Tests(project, gate) };
  let system: string | undefined;

  async function send(
    text: string,
    { signal = NEVER, attachments = [] }: SendOptions = {},
  ): Promise<TurnResult> {
    if (text.trim() === "") throw new InputError("The message is empty. Say what you want done.");
    if (system === undefined)
      log.emit({ type: "session", cwd: root, model: options.modelName, tools: Object.keys(TOOL_SPECS) });
    system ??= systemPrompt(project, options.instructions, rules);
    log.emit({ type: "user", text });
    for (const attachment of attachments) log.emit({ type: "context", ...attachment });
    await attachMentions(project, text, signal);
    const { reason, detail } = await runRequest({ ...parts, system }, signal).catch(
      (error): Ending => ({ reason: "crash", detail: messageOf(error) }),
    );
    if (ENDINGS[reason])
      log.emit({ type: "notice", text: [ENDINGS[reason], detail].filter(Boolean).join(" ") });
    log.emit({ type: "stop", reason, detail });
    const report = needsReport(log.request)
      ? buildReport(log.request, await gitStanding(project))
      : undefined;
    if (report) log.emit({ type: "report", ...report });
    return { stop: reason, detail, text: lastWords(log.request), report };
  }

  let busy = false;
  const alone = async <T>(work: () => Promise<T>): Promise<T> => {
    if (busy) throw new InputError("A turn is still running. Stop it, or wait for it to end.");
    busy = true;
    return work().finally(() => {
      busy = false;
    });
  };
  return {
    id,
    root,
    events: log.events,
    send: (...args) => alone(() => send(...args)),
    undo: ({ signal = NEVER } = {}) => alone(() => commands.undo(project, gate, signal)),
    diff: (scope = "uncommitted") => commands.diff(project, scope),
    shell: (command, { signal = NEVER } = {}) => alone(() => commands.shell(project, command, signal)),
    allow: (command) => commands.allow(project, gate, command),
    passVariable: (setting) => commands.passVariable(project, setting),
  };
}
