import type { IncomingHttpHeaders } from "node:http";
import { crc32 } from "node:zlib";
import { messages } from "./messages.js";
import { bearer, DEFAULT_USAGE, demand, type Json, type Wire } from "./wire.js";

const AWS_STREAM = "application/vnd.amazon.eventstream";

/** A signed request gives its access key's id. */
const awsKey = (headers: IncomingHttpHeaders) =>
  /Credential=(\w+)/.exec(headers.authorization ?? "")?.[1] ?? bearer(headers);

/** One message of AWS's event stream: lengths, headers and payload, with a checksum after the first and the last. */
function awsFrame(type: string, payload: Json): Buffer {
  const number = (value: number, bytes: number) =>
    Buffer.from(value.toString(16).padStart(2 * bytes, "0"), "hex");
  const summed = (...parts: Buffer[]) => Buffer.concat([...parts, number(crc32(Buffer.concat(parts)), 4)]);
  const headers = Buffer.concat(
    Object.entries({ ":message-type": "event", ":event-type": type }).flatMap(([name, value]) => [
      number(name.length, 1),
      Buffer.from(`${name}\x07`),
      number(value.length, 2),
      Buffer.from(value),
    ]),
  );
  const body = Buffer.from(JSON.stringify(payload));
  return summed(
    summed(number(16 + headers.length + body.length, 4), number(headers.length, 4)),
    headers,
    body,
  );
}

const converse: Wire = {
  api: "converse",
  route: "/converse",
  keyIn: awsKey,
  error: (message) => ({ message }),

  read(body) {
    const blocks = (message: Json, field: string): Json[] =>
      (message?.content ?? []).flatMap((it: Json) => it[field] ?? []);
    const all = (field: string, role: string): Json[] =>
      body.messages.filter((it: Json) => it.role === role).flatMap((it: Json) => blocks(it, field));
    for (const [at, message] of body.messages.entries()) {
      demand(message.role === (at % 2 === 0 ? "user" : "assistant"), "roles must alternate, from the user's");
      demand(
        blocks(message, "toolUse").length === blocks(body.messages[at + 1], "toolResult").length,
        "each toolUse needs a toolResult",
      );
    }
    return {
      system: (body.system ?? []).map(({ text }: Json) => text).join("\n"),
      user: all("text", "user"),
      turn: Math.floor(body.messages.length / 2),
      results: all("toolResult", "user").map(({ content }) => content[0].text),
      tools: (body.toolConfig?.tools ?? []).map(({ toolSpec }: Json) => toolSpec.name),
    };
  },

  write({ text, calls = [], finish, usage = DEFAULT_USAGE }, _request, memory) {
    const uses = calls.map(({ tool, input }) => ({
      toolUse: { toolUseId: memory.id("use"), name: tool, input },
    }));
    const whole = calls.length > 0 ? "tool_use" : "end_turn";
    return {
      output: {
        message: { role: "assistant", content: [...(text === undefined ? [] : [{ text }]), ...uses] },
      },
      stopReason: { cut: "max_tokens", refusal: "content_filtered", whole }[finish ?? "whole"],
      usage: usage && {
        inputTokens: usage.input,
        outputTokens: usage.output,
        totalTokens: usage.input + usage.output,
      },
    };
  },
};

const invoke: Wire = { ...messages, route: "/invoke", keyIn: awsKey, error: converse.error };

/** Claude on Vertex and on Bedrock, and Bedrock's own Converse. */
export const CLOUD_WIRES: Wire[] = [
  { ...messages, route: ":rawPredict", keyIn: bearer },
  { ...messages, route: ":streamRawPredict", keyIn: bearer },
  invoke,
  {
    ...invoke,
    route: "/invoke-with-response-stream",
    streams: true,
    binary: {
      type: AWS_STREAM,
      frame: (event) => awsFrame("chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") }),
    },
  },
  converse,
  {
    ...converse,
    route: "/converse-stream",
    streams: true,
    binary: { type: AWS_STREAM, frame: (event) => awsFrame(...(Object.entries(event)[0] as [string, Json])) },
  },
];
