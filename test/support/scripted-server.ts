import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { chat } from "./wire/chat.js";
import { CLOUD_WIRES } from "./wire/clouds.js";
import { eventsOf, frame } from "./wire/events.js";
import { gemini } from "./wire/gemini.js";
import { messages } from "./wire/messages.js";
import { responses } from "./wire/responses.js";
import {
  type Conversation,
  type Json,
  Memory,
  Rejection,
  type ScriptedReply,
  type Wire,
} from "./wire/wire.js";

export type { ScriptedReply };

export interface SeenRequest extends Conversation {
  api: Wire["api"];
  url: string;
  headers: IncomingHttpHeaders;
  body: Json;
}

export type Step =
  | ScriptedReply
  /** `error` is wrapped as the API wraps it; `body` is sent as it is. */
  | { status: number; error?: string; body?: unknown; headers?: Record<string, string> }
  | { fault: "hang" | "reset" | "cut-connection" | "cut-json" }
  /** Half of a stream, and then this error or, for `null`, no more events. Without a stream, a 500. */
  | { streamError: string | null };

/** A list is played in order of arrival, and its last step repeats. */
export type Script = readonly Step[] | ((request: SeenRequest) => Step | Promise<Step>);

export interface ServerOptions {
  /** Any other key gets a 401 that echoes it. */
  key?: string;
  /** Where a chat reply puts its thinking. */
  thinkingIn?: "reasoning_content" | "reasoning" | "reasoning_details" | "content";
  /** False answers a request for a stream with plain JSON. */
  streams?: boolean;
  /** Benchmarks turn this off to keep memory flat. */
  record?: boolean;
}

export interface ScriptedServer {
  /** With no path. Any path that ends in a route of one of the APIs is served. */
  url: string;
  requests: SeenRequest[];
  /** Why requests were refused as the real API would refuse them. */
  rejections: string[];
  close(): Promise<void>;
}

/** For concurrent episodes: each conversation gets these replies in order, and then the last again. */
export function byTurn(...replies: Step[]): Script {
  return ({ turn }) => replies[Math.min(turn, replies.length - 1)] as Step;
}

/** A model on loopback that speaks every API of Forge's, whole or streamed. */
export async function startScriptedServer(
  script: Script,
  options: ServerOptions = {},
): Promise<ScriptedServer> {
  const wires = [
    messages,
    chat(options.thinkingIn ?? "reasoning_content"),
    responses,
    gemini(":generateContent"),
    gemini(":streamGenerateContent"),
    ...CLOUD_WIRES,
  ];
  const requests: SeenRequest[] = [];
  const rejections: string[] = [];
  const memory = new Memory();
  let played = 0;
  const nextStep = (request: SeenRequest) =>
    typeof script === "function" ? script(request) : (script[Math.min(played++, script.length - 1)] as Step);

  const server = createServer(async (incoming, response) => {
    const { url = "", headers } = incoming;
    const wire = wires.find(({ route }) => url.split("?")[0]?.endsWith(route));
    if (wire === undefined) return send(response, 404, { error: { message: `No route ${url}` } });
    try {
      const body = JSON.parse(await text(incoming));
      const key = wire.keyIn(headers);
      if (options.key !== undefined && key !== options.key) {
        return send(response, 401, wire.error(`Incorrect API key provided: ${key}`));
      }
      const request = { api: wire.api, url, headers, body, ...wire.read(body, headers, memory) };
      if (options.record !== false) requests.push(request);
      const step = await nextStep(request);
      const write = (reply: ScriptedReply) => wire.write(reply, body, memory);
      const asksForStream = body.stream === true || wire.streams;
      const streams = asksForStream && options.streams !== false && !("status" in step);
      if (streams) await stream(step, response, wire, (reply) => eventsOf(wire.api, write(reply), body));
      else await play(step, response, wire, write);
    } catch (error) {
      rejections.push(error instanceof Rejection ? error.message : String(error));
      send(response, 400, wire.error(String(rejections.at(-1))));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    rejections,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}

async function play(step: Step, response: ServerResponse, wire: Wire, write: (reply: ScriptedReply) => Json) {
  if ("status" in step) {
    send(response, step.status, step.body ?? wire.error(step.error ?? "Scripted failure"), step.headers);
  } else if ("streamError" in step) {
    send(response, 500, wire.error(step.streamError ?? "Scripted failure"));
  } else if ("fault" in step) {
    const whole = JSON.stringify(write({ text: "This reply never arrives whole." }));
    const half = whole.slice(0, whole.length / 2);
    if (step.fault === "reset") response.destroy();
    if (step.fault === "cut-json") send(response, 200, half);
    if (step.fault === "cut-connection") {
      response.writeHead(200, { "content-length": whole.length }).write(half, () => response.destroy());
    }
  } else {
    if (step.delayMs !== undefined) await sleep(step.delayMs);
    send(response, 200, write(step));
  }
}

async function stream(
  step: Exclude<Step, { status: number }>,
  response: ServerResponse,
  wire: Wire,
  write: (reply: ScriptedReply) => Json[],
) {
  if ("fault" in step && step.fault === "reset") return void response.destroy();
  if ("delayMs" in step) await sleep(step.delayMs);
  response.writeHead(200, { "content-type": wire.binary?.type ?? "text/event-stream" });
  if ("fault" in step || "streamError" in step) {
    const frames = write({ text: "This reply never arrives whole." }).map(frame);
    const half = frames.slice(0, frames.length / 2).join("");
    if ("streamError" in step)
      response.end(half + (step.streamError ? frame(wire.error(step.streamError)) : ""));
    else if (step.fault === "cut-json") response.end(half.slice(0, -10));
    else response.write(half, () => step.fault === "cut-connection" && response.destroy());
    return;
  }
  for (const event of write(step)) {
    response.write((wire.binary?.frame ?? frame)(event));
    if (step.pieceDelayMs !== undefined && !response.destroyed) await sleep(step.pieceDelayMs);
  }
  response.end();
}

function send(response: ServerResponse, status: number, body: unknown, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}
