// Ollama never says that its context is full. It drops the oldest messages, the task first, and answers the rest.
import type { Client } from "./exchange.js";
import { Failure } from "./failure.js";
import { isObject, objectsIn, parseObject } from "./json.js";
import type { Continuity, Prompt } from "./prompt.js";
import { CHARACTERS_PER_TOKEN } from "./reply.js";

const ADVICE = "Start it with OLLAMA_CONTEXT_LENGTH=32768 or more";

export function isOllama(body: unknown): boolean {
  return isObject(body) && body.system_fingerprint === "fp_ollama";
}

/** Throws if the model can't have been shown the whole prompt, of which the server says it read `readTokens`. */
export async function requireWholePrompt(
  client: Client,
  prompt: Prompt & Continuity,
  readTokens: number,
): Promise<void> {
  const { messages, tools, counted } = prompt;
  const texts = (from: number, to: number, thinking: boolean): string[] =>
    messages.slice(from, to).flatMap(({ content }) => {
      if (typeof content === "string") return thinking ? [] : content;
      return content.filter(({ type }) => (type === "reasoning") === thinking).map(textOf);
    });
  const added = texts(counted.messages, messages.length, false).join("\n");
  const fixed = counted.messages === 0 ? JSON.stringify(tools).length : 0;
  // A chat template may leave out thinking that it showed before.
  const before = counted.tokens - texts(0, counted.messages, true).join("").length / 2;

  const likely = before + (fixed + added.length) / CHARACTERS_PER_TOKEN;
  if (readTokens >= likely) return;
  // No tokenizer joins two words.
  const least = before + (added.match(/\p{L}+|\p{N}+/gu)?.length ?? 0);
  const size = await contextSize(client);
  if (readTokens >= least && (size === undefined || likely <= size)) return;
  const held = `Ollama's context holds ${size ?? `only about ${readTokens}`} tokens`;
  throw new Failure(
    "too-large",
    `${held}, and it dropped the start of a conversation of about ${Math.round(likely)}. ${ADVICE}`,
  );
}

function textOf(part: object): string {
  if ("text" in part) return String(part.text);
  if ("output" in part) return isObject(part.output) ? String(part.output.value) : "";
  return "input" in part && isObject(part.input) ? Object.values(part.input).join("\n") : "";
}

/** Of the model as it is loaded now. An old version doesn't tell, and a proxy may not pass the question on. */
async function contextSize({ endpoint, send }: Client): Promise<number | undefined> {
  const url = `${endpoint.baseUrl?.replace(/\/v1$/, "")}/api/ps`;
  const text = await send(url, {
    method: "GET",
    headers: endpoint.headers,
    signal: AbortSignal.timeout(5000),
  })
    .then(({ body }) => body.text())
    .catch(() => "");
  const names = [endpoint.model, `${endpoint.model}:latest`];
  const loaded = objectsIn(parseObject(text)?.models).find(({ name }) => names.includes(String(name)));
  return Number(loaded?.context_length) || undefined;
}
