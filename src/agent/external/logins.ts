import { existsSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { parseEnv } from "node:util";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { decodeText } from "../../input/decode.js";
import { type Fields, fields, string } from "../../transcripts/fields.js";
import type { Variables } from "../../workspace/process.js";
import { wordsOf } from "./program.js";

/** What the login that a CLI is set up with needs beyond the CLI's own folders and variables. */
export interface Login {
  /** Names of variables. Their values are masked. */
  keys?: readonly string[];
  variables?: RegExp;
  /** Paths to read. */
  shown?: readonly string[];
  /** Folders in which it is renewed. */
  shared?: readonly string[];
  /** A shell command that prints a key, and the variables that get it. It may need a vault, so it runs outside. */
  keyCommand?: { command: string; variables: readonly string[] };
  /** What the user should know before the first episode. */
  notice?: string;
}

export interface LoginContext {
  env: Variables;
  home: string;
  /** The CLI's own, in the order of its `state`. */
  folders: readonly string[];
  model?: string;
}

const CLAUDE_MANAGED = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

/** By the name of the CLI's program. A cloud's files are given only to a CLI that is set to use that cloud. */
export const LOGINS: Readonly<Record<string, (context: LoginContext) => Login[]>> = {
  claude({ env: exported, home, folders: [folder = ""] }) {
    const files = [
      join(folder, "settings.json"),
      ...CLAUDE_MANAGED.map((it) => join(it, "managed-settings.json")),
    ];
    const layers = files.map((file) => settingsIn(file));
    const settings: Fields = Object.assign({}, ...layers);
    const env: Variables = Object.assign({}, exported, ...layers.map((layer) => fields(layer.env)));
    const uses = (...names: string[]) => names.some((name) => isOn(env[`CLAUDE_CODE_USE_${name}`]));
    const commands = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];
    const scripts = { shown: commands.flatMap((name) => filesOf(string(settings[name]), home)) };
    if (uses("BEDROCK", "MANTLE", "ANTHROPIC_AWS")) return [scripts, aws(env, home)];
    if (uses("VERTEX", "ANTHROPIC_GOOGLE_CLOUD")) return [scripts, google(env, home)];
    if (uses("FOUNDRY")) return [scripts, AZURE];

    const variables = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"];
    const key = variables.find((name) => env[name]);
    const command = string(settings.apiKeyHelper);
    if (key === undefined && command) return [scripts, { keyCommand: { command, variables } }];
    const account = settingsIn(join(exported.CLAUDE_CONFIG_DIR || home, ".claude.json")).oauthAccount;
    const subscribed = account || env.CLAUDE_CODE_OAUTH_TOKEN;
    if (key && exported[key] && subscribed) return [replacesSubscription(key, "Claude")];
    // On a Mac the login is kept, and renewed, in the keychain.
    return key ? [] : [{ shared: [join(home, "Library/Keychains")] }];
  },

  codex({ env, home, folders: [folder = ""] }) {
    const settings = settingsIn(join(folder, "config.toml"), parseToml);
    const profile = fields(fields(settings.profiles)[string(settings.profile) ?? ""]);
    const name = string(profile.model_provider ?? settings.model_provider) ?? "openai";
    if (name.startsWith("amazon-bedrock")) return [aws(env, home)];
    if (name === "openai") {
      const subscribed = settingsIn(join(folder, "auth.json")).tokens;
      return env.CODEX_API_KEY && subscribed ? [replacesSubscription("CODEX_API_KEY", "ChatGPT")] : [];
    }
    const { env_key, env_http_headers, auth } = fields(fields(settings.model_providers)[name]);
    const keys = [env_key, ...Object.values(fields(env_http_headers))].flatMap((it) => string(it) ?? []);
    return [{ keys, shown: filesOf(string(fields(auth).command), home) }];
  },

  gemini({ env: exported, home, folders: [folder = ""] }) {
    const env = { ...(settingsIn(join(folder, ".env"), parseEnv) as Variables), ...exported };
    const { selectedType } = fields(fields(settingsIn(join(folder, "settings.json")).security).auth);
    const usesCloud = selectedType
      ? selectedType === "vertex-ai" || selectedType === "compute-default-credentials"
      : isOn(env.GOOGLE_GENAI_USE_VERTEXAI);
    return usesCloud ? [google(env, home)] : [];
  },

  opencode({ env, home, folders, model }) {
    const files = folders.flatMap((it) => ["opencode.json", "opencode.jsonc"].map((name) => join(it, name)));
    const settings: Fields = Object.assign({}, ...files.map((file) => settingsIn(file)));
    const [name = ""] = (model ?? string(settings.model) ?? "").split("/");
    const provider = JSON.stringify(fields(fields(settings.provider)[name]));
    const named = (kind: string) =>
      Array.from(provider.matchAll(new RegExp(`\\{${kind}:([^}]+)\\}`, "g")), ([, it = ""]) => it);
    return [
      { keys: named("env"), shown: named("file").map((path) => fromHome(path, home)) },
      ...(name.startsWith("amazon-bedrock") ? [aws(env, home)] : []),
      ...(name.startsWith("google-vertex") ? [google(env, home)] : []),
      ...(name.startsWith("azure") ? [AZURE] : []),
    ];
  },
};

const AZURE: Login = { variables: /^AZURE_/ };

function aws(env: Variables, home: string): Login {
  const files = [env.AWS_CONFIG_FILE, env.AWS_SHARED_CREDENTIALS_FILE, env.AWS_WEB_IDENTITY_TOKEN_FILE];
  return {
    variables: /^AWS_/,
    shown: [join(home, ".aws"), ...files, env.AWS_CA_BUNDLE].flatMap((path) => path || []),
    shared: ["sso/cache", "login/cache"].map((folder) => join(home, ".aws", folder)),
    notice: "It logs in through AWS, so its commands can use your AWS credentials too.",
  };
}

function google(env: Variables, home: string): Login {
  const gcloud = env.CLOUDSDK_CONFIG || join(home, ".config/gcloud");
  return {
    variables: /^(?:GOOGLE|GCLOUD|CLOUDSDK|VERTEX)_/,
    shown: [env.GOOGLE_APPLICATION_CREDENTIALS || join(gcloud, "application_default_credentials.json")],
    notice: "It logs in through Google Cloud, so its commands can use your default credentials there too.",
  };
}

function replacesSubscription(variable: string, plan: string): Login {
  return {
    notice: `${variable} is set, so its episodes are billed to that key and not to your ${plan} login. Unset it to use the login.`,
  };
}

/** A file that is missing or broken is the CLI's to complain of. */
function settingsIn(file: string, parse: (text: string) => unknown = parseJsonc): Fields {
  try {
    return fields(parse(decodeText(readFileSync(file))));
  } catch {
    return {};
  }
}

function isOn(value: unknown): boolean {
  return /^(?:1|true|yes|on)$/i.test(String(value));
}

function fromHome(path: string, home: string): string {
  return path.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => home);
}

/** The scripts and other files that a command names. */
function filesOf(command: string | undefined, home: string): string[] {
  const words = (wordsOf(command ?? "") ?? []).map((word) => fromHome(word, home));
  return words.filter((word) => isAbsolute(word) && existsSync(word) && statSync(word).isFile());
}
