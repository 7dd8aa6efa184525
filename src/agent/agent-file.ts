import { readFileSync, statSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { z } from "zod";
import { decodeIfText } from "../input/decode.js";
import { InputError, messageOf } from "../input/input-error.js";
import { openYamlFile } from "../input/yaml-file.js";
import { printable } from "../text/printable.js";
import type { Agent, AgentOptions } from "./agent.js";
import { DEFAULT_SYSTEM_PROMPT, modelAgent } from "./loop.js";
import { API_STYLES } from "./models/endpoint.js";
import { requireKey } from "./models/key.js";
import { resolveModel } from "./models/providers.js";
import { moduleAgent } from "./module-agent.js";
import { readAdvice } from "./playbook/playbook-file.js";
import { REFERENCE_AGENTS } from "./reference/agents.js";

const MAX_PROMPT_BYTES = 1024 * 1024;
const MAX_TIMEOUT_SECONDS = 86_400;
const REQUEST_FIELDS = ["api", "maxOutputTokens", "timeout", "request", "headers"] as const;
const CLI_FIELDS = ["command", "args", "isolated", "show", "share", "passEnv"] as const;

const text = z.string().trim().min(1);

export const AgentFile = z.strictObject({
  version: z
    .custom<1>((value) => value === 1, "this version of agent file needs a newer Forge, which reads 1")
    .optional(),
  name: text
    .max(100)
    .refine(
      (name) => printable(name) === name && !name.includes("\n"),
      '"name" must be one line of plain text',
    )
    .optional(),
  model: text.optional(),
  module: text.optional(),
  cli: text.optional(),
  command: z.union([text, z.array(z.string()).min(1)]).optional(),
  args: z.array(z.string()).optional(),
  isolated: z.boolean().optional(),
  show: z.array(text).optional(),
  share: z.array(text).optional(),
  passEnv: z.array(z.string().regex(/^[A-Za-z_]\w*$/, '"passEnv" lists the names of variables')).optional(),
  baseUrl: text.optional(),
  // The message leaves the value out, as the likely mistake is to paste the key here.
  keyEnv: z
    .string()
    .refine(
      (name) => /^[A-Z_][A-Z\d_]*$/.test(name) || /^[A-Za-z_]{1,30}$/.test(name),
      '"keyEnv" must be the name of an environment variable, such as MY_API_KEY, and not the key itself',
    )
    .optional(),
  system: z.string().optional(),
  instructions: z.string().optional(),
  playbook: text.optional(),
  api: z.enum(API_STYLES).optional(),
  maxOutputTokens: z.int().min(1).optional(),
  timeout: z.number().positive().max(MAX_TIMEOUT_SECONDS).optional(),
  request: z.record(z.string(), z.unknown()).optional(),
  headers: z
    .record(
      z.string().regex(/^[\w-]+$/, "a header's name has only letters, digits and hyphens"),
      z.string().regex(/^[ -~]*$/, "a header's value must be one line of ASCII"),
    )
    .optional(),
});

/** The agent that a YAML file describes. Paths in it are relative to the file. */
export async function loadAgentFile(
  path: string,
  { baseUrl: commonUrl, env, isolated }: AgentOptions,
): Promise<Agent> {
  const { value: file, errorAt } = openYamlFile(path, AgentFile);
  const at = async <T>(field: string, load: () => T | Promise<T>): Promise<T> => {
    try {
      return await load();
    } catch (error) {
      throw error instanceof InputError ? errorAt([field], error.message) : error;
    }
  };
  const { model, module, keyEnv, name = parse(path).name, baseUrl = commonUrl } = file;
  const folder = dirname(path);
  const base = await at("system", () => promptText(file.system ?? DEFAULT_SYSTEM_PROMPT, folder));
  const instructions = await at("instructions", () => promptText(file.instructions ?? "", folder));
  const system = [base, instructions].filter((part) => part !== "").join("\n\n");
  const { playbook } = file;
  const advice = playbook && (await at("playbook", () => readAdvice(resolve(folder, playbook))));
  const makeup = JSON.stringify([model, module, system, file.request]);

  const { cli } = file;
  if (cli !== undefined) {
    const unused = (["module", ...REQUEST_FIELDS] as const).find((field) => file[field] !== undefined);
    if (unused) throw errorAt([unused], `"${unused}" doesn't go with "cli", which makes its own requests`);
    const { cliAgent } = await import("./external/cli-agent.js");
    const prompts = { system: file.system === undefined ? undefined : base, instructions };
    const settings = { ...file, ...prompts, cli, baseUrl, env, folder, isolated: isolated || file.isolated };
    return { ...(await at("cli", () => cliAgent(name, settings))), advice };
  }
  const misplaced = CLI_FIELDS.find((field) => file[field] !== undefined);
  if (misplaced) throw errorAt([misplaced], `"${misplaced}" goes with "cli"`);

  if (module !== undefined) {
    if (model !== undefined) throw errorAt(["module"], 'give "model" or "module", not both');
    const unused = REQUEST_FIELDS.find((field) => file[field] !== undefined);
    if (unused) throw errorAt([unused], `"${unused}" goes with "model"; a module makes its own requests`);
    const key = keyEnv === undefined ? undefined : await at("keyEnv", () => requireKey(keyEnv, env, name));
    const agent = await at("module", () =>
      moduleAgent(name, { path: resolve(folder, module), system, baseUrl, key, env }),
    );
    return { ...agent, makeup, advice };
  }
  if (model === undefined) {
    throw errorAt(
      [],
      'the file needs "model" (PROVIDER:MODEL), "cli" (an agent CLI) or "module" (the path of your own loop)',
    );
  }
  const resolved =
    REFERENCE_AGENTS.get(model) ?? (await at("model", () => resolveModel(model, { ...file, baseUrl }, env)));
  return { ...modelAgent(name, resolved, system), makeup, advice };
}

/** A prompt is given in place, or as the path of a Markdown or text file. */
function promptText(given: string, folder: string): string {
  const value = given.trim();
  if (!/^(?:\.{0,2}\/[^\n]*|\S+)\.(?:md|txt)$/i.test(value)) return value;
  const path = resolve(folder, value);
  let content: string | undefined;
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= MAX_PROMPT_BYTES) content = decodeIfText(readFileSync(path));
  } catch (error) {
    throw new InputError(
      `can't read the prompt, whose path is relative to the agent file: ${messageOf(error)}`,
    );
  }
  if (content === undefined) throw new InputError(`${path} must be a text file of at most 1 MB`);
  return content.replace(/\r\n?/g, "\n").trim();
}
