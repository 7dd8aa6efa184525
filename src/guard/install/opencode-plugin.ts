import { parseJson } from "../../transcripts/json/scan.js";
import { movedMessage } from "./hook-command.js";

const MARK = "// Written by `forge guard install opencode`, which replaces any change.";

/** What starts the guard, if Forge wrote this plugin. */
export function pluginCommand(text: string): string[] | undefined {
  const argv = text.includes(MARK)
    ? parseJson(/^const GUARD = (\[.*\]);\r?$/m.exec(text)?.[1] ?? "")
    : undefined;
  return Array.isArray(argv) ? argv.map(String) : undefined;
}

/** An earlier Forge wrote only the part for opencode 1. */
export function servesVersion2(text: string): boolean {
  return text.includes("async function setup(");
}

/** For opencode 1 and 2. It passes each event to `forge guard opencode`, as the other CLIs' hooks do. */
export function opencodePlugin(argv: readonly string[]): string {
  return `${MARK}
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";

const GUARD = ${JSON.stringify(argv)};
const MOVED = ${JSON.stringify(movedMessage(argv))};
${SHARED}${VERSION_1}${VERSION_2}
export default { id: "forge-guard", server, setup };
`;
}

const SHARED = `
function guardIn(cwd, subAgents) {
  const run = (session_id, hook_event_name, more) =>
    new Promise((resolve, reject) => {
      const args = hook_event_name === "PreToolUse" ? GUARD.slice(1) : [...GUARD.slice(1), "--after"];
      const child = execFile(GUARD[0], args, { timeout: 60000 }, (error, stdout) => (error ? reject(error) : resolve(stdout)));
      const agent_id = subAgents.has(session_id) ? session_id : undefined;
      child.stdin.on("error", () => {}).end(JSON.stringify({ session_id, agent_id, cwd, hook_event_name, ...more }));
    }).then((stdout) => JSON.parse(stdout || "{}"));
  const tell = (...event) => run(...event).catch(() => ({}));
  return {
    tell,
    async before(session, tool_name, tool_input, tool_use_id) {
      const answer = await run(session, "PreToolUse", { tool_name, tool_input, tool_use_id }).catch((error) => {
        if (GUARD.includes("--observe")) return {};
        if (!GUARD.slice(0, 2).every(existsSync)) throw new Error(MOVED);
        throw new Error("Forge guard: it can't run (" + error.message.slice(0, 300) + "). The user can look into it with: forge guard status");
      });
      if (answer.hookSpecificOutput) throw new Error(answer.hookSpecificOutput.permissionDecisionReason);
    },
    async after(session, tool_name, tool_input, tool_use_id, tool_response) {
      const answer = await tell(session, "PostToolUse", { tool_name, tool_input, tool_use_id, tool_response });
      return answer.hookSpecificOutput?.additionalContext;
    },
  };
}
`;

const VERSION_1 = `
async function server({ client, directory }) {
  const [subAgents, fresh, lastWords, speakers] = [new Set(), new Set(), new Map(), new Map()];
  const { tell, before, after } = guardIn(directory, subAgents);
  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (!speakers.has(sessionID)) await tell(sessionID, "SessionStart", { source: fresh.has(sessionID) ? "startup" : "resume" });
      speakers.set(sessionID, { agent: message.agent, model: message.model });
      lastWords.delete(sessionID);
      await tell(sessionID, "UserPromptSubmit", { prompt: parts.map((part) => part.text ?? "").join("\\n") });
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      lastWords.delete(sessionID);
      await before(sessionID, tool, args, callID);
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const nudge = await after(sessionID, tool, args, callID, { status: "completed", output: result?.output, metadata: result?.metadata });
      if (nudge && typeof result?.output === "string") result.output += "\\n\\n" + nudge;
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => void lastWords.set(sessionID, text),
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") (properties.info.parentID ? subAgents : fresh).add(properties.info.id);
      const sessionID = properties?.sessionID;
      if (type === "session.error") lastWords.delete(sessionID);
      // No hook can hold a stop, so the push back is a new message.
      if (type !== "session.idle" || !lastWords.has(sessionID) || subAgents.has(sessionID)) return;
      const last_assistant_message = lastWords.get(sessionID);
      lastWords.delete(sessionID);
      const { reason } = await tell(sessionID, "Stop", { last_assistant_message });
      const body = { ...speakers.get(sessionID), parts: [{ type: "text", text: reason }] };
      if (reason) await client.session.promptAsync({ path: { id: sessionID }, body }).catch(() => {});
    },
  };
}
`;

const VERSION_2 = `
async function setup({ location, session, tool }) {
  // Late releases of version 1 call this too, with no tools to hook.
  if (!tool?.hook) return;
  const [subAgents, started] = [new Set(), new Set()];
  const { tell, before, after } = guardIn(location.directory, subAgents);
  const textOf = (content) => (typeof content === "string" ? content : (content ?? []).flatMap((part) => (part.type === "text" ? part.text : [])).join("\\n"));
  await tool.hook("execute.before", (call) => before(call.sessionID, call.tool, call.input, call.id));
  await tool.hook("execute.after", async (call) => {
    const { status, result, error } = call;
    const response = { status, output: textOf(result?.content), metadata: result?.metadata, error: error?.message };
    const nudge = await after(call.sessionID, call.tool, call.input, call.id, response);
    if (!nudge || !result) return;
    const { content = [] } = result;
    call.result = { ...result, content: typeof content === "string" ? content + "\\n\\n" + nudge : [...content, { type: "text", text: nudge }] };
  });
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    if (!started.has(sessionID)) {
      started.add(sessionID);
      if ((await session.get({ sessionID })).parentID) subAgents.add(sessionID);
      await tell(sessionID, "SessionStart", { source: (await session.context({ sessionID })).length === 0 ? "startup" : "resume" });
    }
    await tell(sessionID, "UserPromptSubmit", { prompt: prompt.text });
  });
  await session.hook("experimental.idle", async ({ sessionID, background }) => {
    const last = (await session.context({ sessionID })).at(-1);
    if (last?.type !== "assistant" || background.length > 0 || subAgents.has(sessionID)) return;
    const { reason } = await tell(sessionID, "Stop", { last_assistant_message: textOf(last.content) });
    if (reason) await session.synthetic({ sessionID, text: reason });
  });
}
`;
