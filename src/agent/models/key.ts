import { InputError } from "../../input/input-error.js";
import { MASK } from "../../text/secrets.js";
import type { Environment } from "./endpoint.js";

export function readKey(variable: string, env: Environment): string | undefined {
  const key = env[variable]?.trim();
  if (!key) return undefined;
  if (/[^\x20-\x7e]/.test(key)) {
    throw new InputError(
      `${variable} holds a line break or another character that no key has. Set it again.`,
    );
  }
  return key;
}

export function requireKey(variable: string, env: Environment, user: string, otherwise = ""): string {
  const key = readKey(variable, env);
  if (key === undefined) {
    throw new InputError(`${user} needs a key: set the environment variable ${variable}${otherwise}.`);
  }
  return key;
}

/** The variable that `requireKey` asked for, if that is what went wrong. */
function missingKey(error: unknown): string | undefined {
  if (!(error instanceof InputError)) return undefined;
  return /needs a key: set the environment variable (\w+)/.exec(error.message)?.[1];
}

/** For a dry run: opens as if each key were set, and adds the names of those that are not to `missing`. */
export async function withoutKeys<Opened>(
  env: Environment,
  missing: string[],
  open: (env: Environment) => Promise<Opened>,
): Promise<Opened> {
  try {
    return await open(env);
  } catch (error) {
    const variable = missingKey(error);
    if (variable === undefined || missing.includes(variable)) throw error;
    missing.push(variable);
    return withoutKeys({ ...env, [variable]: "unset" }, missing, open);
  }
}

type Keys = string | readonly string[] | undefined;

/** Hides each key as it is, and as JSON or a URL would spell it. */
export function withoutKey(text: string, keys: Keys): string {
  // Masking a stand-in such as "x" would only garble the text.
  const spellings = listOf(keys).flatMap((key) => (key.length < 4 ? [] : spellingsOf(key)));
  return spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text);
}

export function spellingsOf(key: string): string[] {
  const json = JSON.stringify(key).slice(1, -1);
  return [json.replaceAll("/", "\\/"), json, encodeURIComponent(key), key];
}

/** For a model's own words, where a stand-in key such as "ollama" may be an honest part of an edit. */
export function withoutRealKey(text: string, keys: Keys): string {
  const looksReal = (key: string): boolean => key.length >= (/\d/.test(key) ? 8 : 16);
  return withoutKey(text, listOf(keys).filter(looksReal));
}

function listOf(keys: Keys = []): readonly string[] {
  return typeof keys === "string" ? [keys] : keys;
}
