import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import type { Agent, AgentOptions, Ending } from "./agent.js";
import { DEFAULT_SYSTEM_PROMPT } from "./loop.js";
import { type Model, OutageError, TooLargeError, type Usage } from "./model.js";
import { parseObject } from "./models/json.js";
import { REFERENCE_AGENTS } from "./reference/agents.js";
import { agentOfSpec } from "./spec.js";

export interface Question<Answer> {
  /** The task. The schema is added to it. */
  system: string;
  /** The material, which may be anyone's text. */
  prompt: string;
  schema: z.ZodType<Answer>;
  signal?: AbortSignal;
  /** Told each attempt's tokens, or an estimate where none is reported. False rules out another attempt. */
  spend?(tokens: number): boolean;
}

/** An agent that is put one question at a time, has no tools, and answers in JSON. */
export interface Asker {
  name: string;
  /** Where its questions go, in words for the user. */
  destination: string;
  /** Changes when its model, server or instructions do. */
  makeup: string;
  notices: readonly string[];
  /** A malformed reply is asked for once more. Throws `NoAnswer`. */
  ask<Answer>(question: Question<Answer>): Promise<Answer>;
}

export class NoAnswer extends Error {
  constructor(
    /** `down`: later questions would fail in the same way. `too-long`: a shorter one may do. */
    readonly kind: "down" | "outage" | "too-long" | "unusable" | "interrupted",
    message: string,
  ) {
    super(message);
  }
}

interface Exchange {
  system: string;
  prompt: string;
  signal: AbortSignal;
  count(usage: Usage): void;
}

const ATTEMPTS = 2;
const SECONDS = 1800;
/** Prose has about four, and code and other scripts fewer. */
const BYTES_A_TOKEN = 3.5;
const NAMED_ISSUES = 5;

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_A_TOKEN);
}

export function systemPromptOf({ system, schema }: Pick<Question<unknown>, "system" | "schema">): string {
  const { $schema: _, ...shape } = z.toJSONSchema(schema, { io: "input" });
  return `${system}\n\nReply with one JSON object in this schema, and nothing else:\n${JSON.stringify(shape)}`;
}

/** Takes any agent spec that has a model behind it. Nothing is sent yet. */
export async function openAsker(spec: string, options: AgentOptions): Promise<Asker> {
  const agent = await agentOfSpec(spec.replace(/^(?:assistant:)+/, ""), options);
  const { name, model, notices = [] } = agent;
  const wayOut = "Give PROVIDER:MODEL, cli:NAME or an agent file.";
  if (model !== undefined && [...REFERENCE_AGENTS.values()].includes(model))
    throw new InputError(`"${excerpt(spec)}" is a reference agent, which reads no language. ${wayOut}`);
  if (agent.keepsTools)
    throw new InputError(`"${excerpt(spec)}" is an ACP agent, whose tools can't be turned off. ${wayOut}`);
  const destination = model?.address ?? agent.destination ?? "its own module";
  const own = agent.system?.replace(DEFAULT_SYSTEM_PROMPT, "").trim();
  const send = (exchange: Exchange): Promise<string> =>
    model
      ? fromModel(model, { ...exchange, system: own ? `${exchange.system}\n\n${own}` : exchange.system })
      : fromProgram(agent, exchange);
  return {
    name,
    destination,
    makeup: JSON.stringify([agent.makeup ?? name, destination]),
    notices,
    ask: (question) => ask(send, question),
  };
}

async function ask<Answer>(
  send: (exchange: Exchange) => Promise<string>,
  question: Question<Answer>,
): Promise<Answer> {
  const { schema, signal = new AbortController().signal } = question;
  const system = systemPromptOf(question);
  let { prompt } = question;
  for (let attempt = 1; ; attempt++) {
    if (signal.aborted) throw interrupted();
    let tokens = 0;
    let mayGoOn = true;
    let text: string;
    const count = (usage: Usage): void => {
      tokens += usage.inputTokens + usage.outputTokens;
    };
    try {
      text = await send({ system, prompt, signal, count });
      tokens ||= estimateTokens(system + prompt + text);
    } finally {
      mayGoOn = question.spend?.(tokens) ?? true;
    }
    const value = objectIn(text);
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const fault = value === undefined ? "it holds no JSON object" : issuesIn(parsed.error);
    if (attempt === ATTEMPTS || !mayGoOn) throw new NoAnswer("unusable", `its reply is malformed: ${fault}`);
    prompt = `${question.prompt}\n\nYour last reply could not be used: ${fault}. Reply again, in the schema.`;
  }
}

/** Models put words or a code fence around their JSON, however they are asked. */
function objectIn(text: string): unknown {
  const fenced = [...text.matchAll(/^```(?:json)?\s*\n([\s\S]*?)\n```/gm)].at(-1)?.[1];
  return parseObject(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)) ?? parseObject(fenced ?? "");
}

function issuesIn({ issues }: z.ZodError): string {
  const named = issues.slice(0, NAMED_ISSUES).map(({ path, message }) => `${path.join(".")}: ${message}`);
  return excerpt(named.join("; "), 600);
}

function interrupted(): NoAnswer {
  return new NoAnswer("interrupted", "interrupted");
}

async function fromModel(model: Model, { system, prompt, signal, count }: Exchange): Promise<string> {
  try {
    const messages = [{ role: "user", text: prompt }] as const;
    const { text, finish, usage } = await model.respond({ system, messages, tools: [], signal });
    // A reply that can't be used is paid for too.
    count(usage ?? { inputTokens: estimateTokens(system + prompt + text), outputTokens: 0, cachedTokens: 0 });
    if (finish === "refusal") throw new NoAnswer("unusable", "it refused");
    if (finish === "context-full") throw new NoAnswer("too-long", "its context window is too small");
    // What came before the cut can look whole.
    if (finish !== undefined) throw new NoAnswer("too-long", "its reply was cut off at its output limit");
    return text;
  } catch (error) {
    if (signal.aborted) throw interrupted();
    if (error instanceof TooLargeError) throw new NoAnswer("too-long", error.message);
    if (error instanceof OutageError) throw new NoAnswer(error.permanent ? "down" : "outage", error.message);
    throw error;
  }
}

/** A CLI or a user's own loop, in an empty folder. Should it still make a call, that ends it. */
async function fromProgram(agent: Agent, { system, prompt, signal, count }: Exchange): Promise<string> {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "forge-workspace-")));
  const texts: string[] = [];
  try {
    const ending = await agent.run({
      // A CLI attaches the file that `@path` names, tools or no tools.
      prompt: agent.external ? prompt.replaceAll("@", "＠") : `${system}\n\n${prompt}`,
      answerOnly: { system },
      feedback: "",
      tools: [],
      directory,
      limits: { calls: 0, tokens: Number.POSITIVE_INFINITY, seconds: SECONDS },
      signal,
      emit: (event) => event.type === "text" && texts.push(event.text),
      spend(usage) {
        count(usage);
        return true;
      },
    });
    if (ending.reason !== "done") throw failureOf(ending);
    return texts.join("\n").replaceAll("＠", "@");
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

function failureOf({ reason, detail, permanent }: Ending): NoAnswer {
  if (reason === "interrupted") return interrupted();
  if (reason === "token-limit") return new NoAnswer("too-long", detail ?? "it ran out of tokens");
  if (reason === "call-limit") return new NoAnswer("unusable", "it called a tool, and was ended");
  if (reason === "refusal") return new NoAnswer("unusable", "it refused");
  return new NoAnswer(permanent ? "down" : "outage", detail ?? "it gave no answer in time");
}
