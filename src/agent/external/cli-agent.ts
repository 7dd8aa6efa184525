import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { InputError, unknownChoice } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { Agent, AgentOptions } from "../agent.js";
import { readKey, requireKey } from "../models/key.js";
import { parseBaseUrl } from "../models/providers.js";
import type { Access } from "./agent-sandbox.js";
import type { Account, Cli } from "./cli.js";
import { claudeCode } from "./clis/claude-code.js";
import { codex } from "./clis/codex.js";
import { gemini } from "./clis/gemini.js";
import { opencode } from "./clis/opencode.js";
import { type OutsideAgent, runOutsideAgent } from "./episode.js";
import { converseHeadless } from "./headless.js";
import { LOGINS, type Login } from "./logins.js";
import { findProgram, wordsOf } from "./program.js";

const CLIS: ReadonlyMap<string, Cli> = new Map(
  Object.entries({ "claude-code": claudeCode, codex, gemini, opencode }),
);
/** Codex takes them as one argument, which Linux limits to 128 KiB, and the feedback needs room too. */
const MAX_CODEX_INSTRUCTION_BYTES = 100_000;
/** A CLI won't start without a key, and with none of its own it would send the user's login. */
const STAND_IN_KEY = "none";

/** A spec's parts, or an agent file's fields. */
export interface CliSettings extends AgentOptions {
  cli: string;
  model?: string;
  /** In place of the CLI's program. For `acp`, what starts the agent. */
  command?: string | readonly string[];
  /** After Forge's own. */
  args?: readonly string[];
  keyEnv?: string;
  system?: string;
  instructions?: string;
  show?: readonly string[];
  share?: readonly string[];
  passEnv?: readonly string[];
  /** What paths are relative to. */
  folder?: string;
}

/** `cli:NAME`, `cli:NAME:MODEL` or `cli:acp:COMMAND`. */
export function cliAgentOf(spec: string, options: AgentOptions): Agent {
  const [, cli = "", ...parts] = spec.split(":");
  const rest = parts.join(":").trim() || undefined;
  return cliAgent(spec, { ...options, cli, ...(cli === "acp" ? { command: rest } : { model: rest }) });
}

export function cliAgent(name: string, settings: CliSettings): Agent {
  const cli = CLIS.get(settings.cli);
  if (cli === undefined && settings.cli !== "acp")
    throw unknownChoice("agent CLI", excerpt(settings.cli), [...CLIS.keys(), "acp"]);
  const agent = cli ? headlessAgent(cli, settings) : acpAgent(settings);
  const { model, command, args, system, instructions } = settings;
  return {
    name,
    makeup: JSON.stringify([settings.cli, model, command, args, system, instructions, agent.access.isolated]),
    notices: agent.access.logins.flatMap(({ notice }) => (notice ? `${name}: ${notice}` : [])),
    needsDisk: true,
    external: true,
    destination: settings.baseUrl
      ? serverUrl(settings.baseUrl)
      : `the provider that ${agent.title} is set up for`,
    keepsTools: cli === undefined,
    run: (assignment) => runOutsideAgent(agent, assignment),
  };
}

function headlessAgent(cli: Cli, settings: CliSettings): OutsideAgent {
  const { env, baseUrl, keyEnv, model, system, instructions = "", args: extra = [] } = settings;
  const install = `Install ${cli.title} with: npm install -g ${cli.npmPackage}`;
  const { argv, programs } = locate(settings.command ?? cli.program, settings, install);
  const key = keyEnv === undefined ? readKey(cli.keyEnv, env) : requireKey(keyEnv, env, cli.title);
  const server = baseUrl === undefined ? undefined : { url: serverUrl(baseUrl), key: key ?? STAND_IN_KEY };
  if (server && cli.serverNeedsModel && model === undefined) {
    throw new InputError(
      `${cli.title} must be told which model to ask that server for. Write cli:${settings.cli}:MODEL, or set "model" in an agent file.`,
    );
  }
  if (cli === codex && Buffer.byteLength(JSON.stringify(instructions)) > MAX_CODEX_INSTRUCTION_BYTES) {
    throw new InputError(`Codex can be given at most ${MAX_CODEX_INSTRUCTION_BYTES} bytes of instructions.`);
  }
  const withKey = keyEnv === undefined || server ? env : { ...env, [cli.keyEnv]: key };
  // With a server of the user's choice, no other key has any use.
  const account = server ? { ...cli, keys: /^$/ } : cli;
  const access = accessOf({ ...settings, env: withKey }, account, programs);
  return {
    title: cli.title,
    access,
    tools: cli.tools,
    instructions,
    faultLine: cli.faultLine,
    async launch({ sandboxed, env, scratch, save }, instructions, answerOnly) {
      const { isolated } = access;
      const launch = await cli.launch({
        argv,
        model,
        server,
        system: answerOnly?.system ?? system,
        instructions,
        noTools: answerOnly !== undefined,
        isolated,
        sandboxed,
        env,
        scratch,
        save,
      });
      return { argv: [...argv, ...launch.args, ...extra], env: launch.env };
    },
    converse: (conversation) => converseHeadless(cli, conversation),
  };
}

function acpAgent(settings: CliSettings): OutsideAgent {
  const { command, env, baseUrl, keyEnv, instructions = "", args = [], passEnv = [] } = settings;
  if (command === undefined) {
    throw new InputError(
      'cli:acp needs the command that starts the agent. Write it as "cli:acp:gemini --acp", or set "command" in an agent file.',
    );
  }
  const unused = (["model", "system"] as const).find((field) => settings[field] !== undefined);
  if (unused)
    throw new InputError(`an ACP agent takes no "${unused}". Put its own flag for that in "command".`);
  const { argv, programs } = locate(command, settings, "Install it, or give its path.");
  if (keyEnv !== undefined) requireKey(keyEnv, env, "the ACP agent");
  const added = { ...settings, passEnv: keyEnv === undefined ? passEnv : [...passEnv, keyEnv] };
  return {
    title: basename(argv[0] ?? ""),
    access: accessOf(added, accountOf([command].flat().join(" "), argv[0] ?? ""), programs),
    tools: ["shell", "read_file", "apply_patch"],
    instructions,
    launch: async () => ({
      argv: [...argv, ...args],
      env: { FORGE_BASE_URL: baseUrl && serverUrl(baseUrl) },
    }),
    converse: async (conversation) => (await import("./acp.js")).converseOverAcp(conversation),
  };
}

/** A known CLI and its ACP adapter share a login. Any other agent's is looked for under its program's name. */
function accountOf(command: string, program: string): Account {
  const names = command.split(" ", 3).map((word) => basename(word));
  const known = [...CLIS.values()].find((cli) => names.some((name) => name.startsWith(cli.program)));
  if (known) return known;
  const name = basename(program).replace(/(?:[-_]acp)?(?:\.\w+)?$/, "");
  const folders = [`.${name}`, `.config/${name}`, `.local/share/${name}`];
  return {
    keys: /^$/,
    variables: new RegExp(`^${name.replace(/\W/g, "_")}_`, "i"),
    state: (_, home) => folders.map((folder) => ({ path: join(home, folder) })),
  };
}

function accessOf(settings: CliSettings, account: Account, programs: readonly string[]): Access {
  const { env, isolated = false, passEnv = [], folder = "." } = settings;
  const paths = (field: "show" | "share") =>
    (settings[field] ?? []).map((given) => {
      const path = resolve(folder, given.replace(/^~(?=\/|$)/, env.HOME || homedir()));
      if (!existsSync(path))
        throw new InputError(`"${field}" names ${excerpt(path, 200)}, which isn't there.`);
      return path;
    });
  const logins = loginsOf(account, settings);
  return { account, logins, env, isolated, programs, passEnv, show: paths("show"), share: paths("share") };
}

/** None where the user has named another way in: a temp HOME, a server or a key. */
function loginsOf(account: Account, { env, isolated, baseUrl, keyEnv, model }: CliSettings): Login[] {
  if (isolated || baseUrl !== undefined || keyEnv !== undefined) return [];
  const home = env.HOME || homedir();
  const folders = account.state(env, home).map(({ path }) => path);
  return LOGINS[account.program ?? ""]?.({ env, home, folders, model }) ?? [];
}

/** The command with its program and its files as real paths, since it will run in another folder. */
function locate(command: string | readonly string[], { env, folder = "." }: CliSettings, wayOut: string) {
  const [name, ...words] = (typeof command === "string" ? wordsOf(command) : command) ?? [];
  if (name === undefined)
    throw new InputError(`the command "${excerpt(String(command))}" has an open quote.`);
  const found = findProgram(name, env, folder);
  if (found === undefined) throw new InputError(`can't find the program "${excerpt(name, 200)}". ${wayOut}`);
  const isFile = (word: string) =>
    /[./]/.test(word) && existsSync(resolve(folder, word)) && statSync(resolve(folder, word)).isFile();
  const args = words.map((word) => (isFile(word) ? realpathSync(resolve(folder, word)) : word));
  // A shim or a virtualenv's Python goes by the name that it was started under.
  return {
    argv: [found, ...args],
    programs: [found, ...args.filter((_, index) => isFile(words[index] ?? ""))],
  };
}

function serverUrl(address: string): string {
  const { origin, pathname, search } = parseBaseUrl(address);
  if (search !== "") throw new InputError("an agent CLI can't be given a base URL with a query.");
  return origin + pathname.replace(/\/+$/, "");
}
