import type { Fields } from "../../transcripts/fields.js";
import type { Usage } from "../model.js";
import type { Environment } from "../models/endpoint.js";

/** What one episode asks of a CLI. */
export interface LaunchOptions {
  /** The program, with the words that the user's `command` gave it. */
  argv: readonly string[];
  model?: string;
  /** A server in place of the vendor's. It gets `key`, and never the user's login. */
  server?: { url: string; key: string };
  /** Replaces the CLI's own system prompt. */
  system?: string;
  /** The agent file's instructions, the playbook and the feedback. May be empty. */
  instructions: string;
  /** It only answers a question. */
  noTools: boolean;
  isolated: boolean;
  sandboxed: boolean;
  /** The CLI's environment so far. */
  env: Environment;
  /** A folder of this episode, outside the workspace. */
  scratch: string;
  /** Writes a file there, and gives its path. */
  save(name: string, text: string): string;
}

interface Launch {
  args: string[];
  env: Environment;
}

/** A folder in which a CLI keeps the user's login, which it must be able to renew. */
export interface StateFolder {
  path: string;
  /** Entries that steer the CLI. An episode may read them and not change them. */
  settings?: readonly string[];
  /** Entries that hold other sessions. An episode gets empty ones of its own. */
  history?: readonly string[];
}

/** What it takes to start a program as the user, or as nobody. */
export interface Account {
  /** Of a CLI that Forge knows. */
  program?: string;
  /** The variables that hold its keys and their servers, which even an isolated episode gets. */
  keys: RegExp;
  /** The variables that hold its settings. */
  variables: RegExp;
  state(env: Environment, home: string): StateFolder[];
  /** Files in the home folder that it rewrites at each start. An episode gets copies. */
  copied?: readonly string[];
}

/** What a line of a CLI's stream says about its model. */
export interface Activity {
  /** The model has answered. These are the ids of the work that its answer starts. */
  answered?: readonly unknown[];
  finished?: readonly unknown[];
  /** A request to the model failed. */
  fault?: string;
}

/** How to run one agent CLI headless, with the prompt on its standard input. */
export interface Cli extends Account {
  title: string;
  program: string;
  npmPackage: string;
  /** Holds the key for a server of the user's choice, unless an agent file names another. */
  keyEnv: string;
  /** Set if it has no model of its own to ask such a server for. */
  serverNeedsModel?: boolean;
  /** Its tools for files and commands. */
  tools: readonly string[];
  launch(options: LaunchOptions): Launch | Promise<Launch>;
  activity(streamed: Fields): Activity | undefined;
  /** Matches a line of its standard error that tells of a failed request. */
  faultLine?: RegExp;
  /** For a CLI whose stream leaves out what was read or changed. */
  stored?: {
    folder(env: Environment, home: string): string;
    /** How the transcript's name ends, from the line of the stream that names the session. */
    ending(streamed: Fields): string | undefined;
  };
  /** From a record of the transcript: one request's tokens, or with no `request`, all so far. */
  tokens(record: Fields): (Usage & { request?: unknown }) | undefined;
}

export function count(...values: unknown[]): number {
  return values.reduce<number>((sum, value) => sum + (typeof value === "number" && value > 0 ? value : 0), 0);
}

/** OpenAI's clients want the version in the base URL. */
export function withVersion(url: string): string {
  return new URL(url).pathname === "/" ? `${url}/v1` : url;
}

/** Anthropic's and Google's clients add the version themselves. */
export function withoutVersion(url: string): string {
  return url.replace(/\/v1(?:beta)?$/, "");
}

export function flag(name: string, value: string | undefined): string[] {
  return value ? [name, value] : [];
}
