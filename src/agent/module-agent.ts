import { EventEmitter, on } from "node:events";
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { InputError } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import type { Agent, Assignment, Ending } from "./agent.js";
import type { ModuleJob, ModuleMessage } from "./agent-module.js";
import { EpisodeLimits } from "./episode-limits.js";
import { shownOutput } from "./model.js";
import type { Environment } from "./models/endpoint.js";
import { parseInput } from "./models/json.js";
import { withoutKey, withoutRealKey } from "./models/key.js";
import { runCall } from "./run-call.js";

export interface ModuleSettings {
  path: string;
  system: string;
  baseUrl?: string;
  key?: string;
  env: Environment;
}

const LOAD_SECONDS = 30;

/**
 * A user's own loop. Each episode gets a fresh thread, so a loop that spins, exits or throws from a timer
 * ends only that episode, and nothing but feedback carries over to the next.
 */
export async function moduleAgent(name: string, settings: ModuleSettings): Promise<Agent> {
  const { path, system, baseUrl, key } = settings;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`no module at ${path}; its path is relative to the agent file`);
  }
  const url = pathToFileURL(path).href;
  const loaded = await runThread({ url }, settings, {
    tools: [],
    limits: { calls: 0, tokens: 0, seconds: LOAD_SECONDS },
    emit: () => {},
    spend: () => true,
  });
  if (loaded.reason !== "done") {
    throw new InputError(`can't use ${path}: ${loaded.detail ?? `it did not load within ${LOAD_SECONDS} s`}`);
  }
  return {
    name,
    run(assignment) {
      const { prompt, feedback } = assignment;
      const tools = assignment.tools.map(({ name, description, parameters }) => ({
        name,
        description,
        parameters,
      }));
      return runThread(
        { url, episode: { prompt, feedback, system, baseUrl, apiKey: key, tools } },
        settings,
        assignment,
      );
    },
  };
}

async function runThread(
  job: ModuleJob,
  { key, env }: ModuleSettings,
  assignment: Omit<Assignment, "prompt" | "feedback">,
): Promise<Ending> {
  const limits = new EpisodeLimits(assignment);
  const worker = new Worker(new URL("./module-worker.js", import.meta.url), {
    workerData: job,
    env,
    stdout: true,
    // Node's flags carry over, such as a TypeScript loader, but this one is refused for a file.
    execArgv: process.execArgv.some((flag) => flag.startsWith("--input-type")) ? [] : undefined,
  });
  // With --json, stdout holds one document and nothing else.
  worker.stdout.on("data", (chunk: Buffer) => process.stderr.write(chunk));

  const handle = async (message: ModuleMessage): Promise<Ending | undefined> => {
    switch (message.type) {
      case "end":
        return {
          reason: message.reason,
          detail: message.detail && excerpt(withoutKey(message.detail, key), 300),
        };
      case "call": {
        const over = limits.countCall();
        if (over) return over;
        const { id, tool, json, turn } = message;
        const call = { id, tool, input: parseInput(withoutRealKey(json, key)) };
        const answer = await runCall(assignment, call, { turn, signal: limits.signal });
        if (!limits.spent) worker.postMessage({ ...answer, output: shownOutput(answer) });
        return limits.spent;
      }
      case "spend":
        if (limits.spent) return limits.spent;
        limits.countTokens(message.usage);
        return undefined;
      default:
        assignment.emit({ ...message, text: withoutRealKey(message.text, key) });
        return undefined;
    }
  };

  try {
    for await (const [message] of messagesOf(worker, limits.signal)) {
      const ending = limits.ending() ?? (await handle(message));
      if (ending) return ending;
    }
    return limits.ending() ?? { reason: "crash" };
  } finally {
    limits.release();
    // A thread inside a blocking system call ends only after it, which the run need not wait for.
    void worker.terminate();
    worker.unref();
  }
}

/** The thread's messages in order, its failure or exit among them, until `signal` aborts. */
function messagesOf(worker: Worker, signal: AbortSignal): AsyncIterable<[ModuleMessage]> {
  // Listening to the worker itself, `on` would throw its error.
  const relay = new EventEmitter();
  const push = (message: ModuleMessage): boolean => relay.emit("message", message);
  const crash = (detail: string): boolean => push({ type: "end", reason: "crash", detail });
  worker.on("message", push);
  worker.on("error", (error) => crash(String(error)));
  worker.on("exit", (code) =>
    crash(
      `it ended (exit code ${code}) without returning: it called process.exit, or awaits what never comes`,
    ),
  );
  signal.addEventListener("abort", () => relay.emit("abort"));
  return on(relay, "message", { close: ["abort"] }) as AsyncIterable<[ModuleMessage]>;
}
