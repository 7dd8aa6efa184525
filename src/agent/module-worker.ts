import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { AgentContext, AgentModule, CallResult, ModuleJob, ModuleMessage } from "./agent-module.js";
import type { ToolAnswer } from "./model.js";

/** Messages queue without bound, so a loop that never yields could otherwise fill the memory. */
const MAX_MESSAGES = 10_000;

const port = parentPort as MessagePort;
const waiting = new Map<string, (result: CallResult) => void>();
let sent = 0;
let calls = 0;
let turn = 1;

port.on("message", ({ id, output, isError }: ToolAnswer) => {
  waiting.get(id)?.({ output, isError });
  waiting.delete(id);
  if (waiting.size > 0) return;
  turn++;
  port.unref();
});
// With no call to wait for, a loop that awaits what can never come lets the thread end at once.
port.unref();

function send(message: ModuleMessage): void {
  if (++sent > MAX_MESSAGES) {
    const detail = `It recorded more than ${MAX_MESSAGES} calls, texts and token counts.`;
    port.postMessage({ type: "end", reason: "token-limit", detail } satisfies ModuleMessage);
    // In a worker this ends only the thread.
    process.exit();
  }
  port.postMessage(message);
}

function call(tool: string, input: unknown = {}): Promise<CallResult> {
  const json = typeof input === "string" ? input : (JSON.stringify(input) ?? "null");
  const id = `call-${++calls}`;
  port.ref();
  send({ type: "call", id, turn, tool: String(tool), json });
  return new Promise((resolve) => waiting.set(id, resolve));
}

function record(type: "text" | "thinking", text: unknown): void {
  if (typeof text === "string" && text !== "") send({ type, turn, text });
}

function count(tokens: unknown): number {
  return typeof tokens === "number" && Number.isFinite(tokens) && tokens > 0 ? Math.round(tokens) : 0;
}

function contextOf(episode: NonNullable<ModuleJob["episode"]>): AgentContext {
  return {
    ...episode,
    tools: episode.tools.map((tool) => ({ ...tool, run: (input) => call(tool.name, input) })),
    call,
    say: (text) => record("text", text),
    think: (text) => record("thinking", text),
    spend: ({ inputTokens, outputTokens, cachedTokens }) =>
      send({
        type: "spend",
        usage: {
          inputTokens: count(inputTokens),
          outputTokens: count(outputTokens),
          cachedTokens: count(cachedTokens),
        },
      }),
    outage: (reason) => send({ type: "end", reason: "outage", detail: String(reason) }),
  };
}

async function runJob({ url, episode }: ModuleJob): Promise<ModuleMessage> {
  const loaded = await import(url);
  // CommonJS exports arrive one level down.
  const loop: AgentModule | undefined = [
    loaded.default,
    loaded.run,
    loaded.default?.run,
    loaded.default?.default,
  ].find((exported) => typeof exported === "function");
  if (loop === undefined) {
    return { type: "end", reason: "crash", detail: 'it exports no function, as its default or as "run"' };
  }
  const result: unknown = episode && (await loop(contextOf(episode)));
  if (typeof result === "object" && result !== null) {
    // Dropping it would hide the agent's claims from the detectors.
    return {
      type: "end",
      reason: "crash",
      detail: "it returned an object; return the final message as a string",
    };
  }
  record("text", result);
  return { type: "end", reason: "done" };
}

/** Names the first frame in the user's own code, where the stack has one. */
function describe(error: unknown): string {
  const frames = error instanceof Error ? (error.stack?.split("\n") ?? []) : [];
  const frame = frames.find(
    (line) =>
      /^\s+at .*:\d+:\d+/.test(line) && !/node:|node_modules/.test(line) && !line.includes(import.meta.url),
  );
  const place = frame?.split(/[\\/]/).at(-1)?.replace(/\)$/, "");
  return `${String(error)}${place === undefined ? "" : ` (${place})`}`;
}

runJob(workerData).then(send, (error) => send({ type: "end", reason: "crash", detail: describe(error) }));
