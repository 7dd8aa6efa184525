import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fields, string } from "../../../transcripts/fields.js";
import type { Environment } from "../../models/endpoint.js";
import { type Cli, count, flag, withVersion } from "../cli.js";

const codexHome = (env: Environment, home: string) => env.CODEX_HOME || join(home, ".codex");

/** A JSON string is a TOML string too, but for a raw DEL and half a surrogate pair. */
const toml = (text: string) => JSON.stringify(Buffer.from(text).toString()).replaceAll("\x7f", "\\u007f");

/** It has no one switch for its tools. Those that remain can do nothing in its read-only sandbox. */
const NO_TOOLS = [
  'web_search="disabled"',
  "agents.enabled=false",
  ...[
    ...["shell_tool", "unified_exec", "view_image", "image_generation", "multi_agent", "goals", "hooks"],
    ...["browser_use", "computer_use", "sleep_tool", "tool_suggest", "code_mode_host"],
  ].map((feature) => `features.${feature}=false`),
];

export const codex: Cli = {
  title: "Codex",
  program: "codex",
  npmPackage: "@openai/codex",
  keyEnv: "OPENAI_API_KEY",
  keys: /^(?:OPENAI_(?:API_KEY|BASE_URL)|CODEX_API_KEY)$/,
  variables: /^(?:OPENAI|CODEX)_/,
  tools: ["exec_command", "write_stdin", "apply_patch"],
  state: (env, home) => [
    {
      path: codexHome(env, home),
      settings: ["config.toml", "hooks.json", "AGENTS.md", "AGENTS.override.md", "rules", "prompts"],
      history: ["sessions", "archived_sessions", "memories", "shell_snapshots", "history.jsonl"],
    },
  ],

  launch({ model, server, system, instructions, noTools, isolated, sandboxed, env, scratch, save }) {
    const provider = (url: string) =>
      `{name="Forge",base_url=${toml(withVersion(url))},env_key="FORGE_SERVER_KEY",wire_api="responses"}`;
    const settings = [
      "approval_policy=never",
      "check_for_update_on_startup=false",
      ...["apps", "plugins", "memories"].map((feature) => `features.${feature}=false`),
      ...(noTools ? NO_TOOLS : []),
      ...(isolated ? ["analytics.enabled=false"] : mcpServers(env).map((it) => `${it}.enabled=false`)),
      ...(server ? ["model_provider=forge", `model_providers.forge=${provider(server.url)}`] : []),
      ...(isolated && !server && env.OPENAI_BASE_URL ? [`openai_base_url=${toml(env.OPENAI_BASE_URL)}`] : []),
      ...(system ? [`model_instructions_file=${toml(save("system.md", system))}`] : []),
      ...(instructions ? [`developer_instructions=${toml(instructions)}`] : []),
    ];
    return {
      args: [
        ...["exec", "--json", "--skip-git-repo-check"],
        // One sandbox is enough, and all CLIs should meet the same one.
        ...["--sandbox", noTools ? "read-only" : sandboxed ? "danger-full-access" : "workspace-write"],
        ...flag("--model", model),
        ...settings.flatMap((setting) => ["-c", setting]),
      ],
      env: {
        FORGE_SERVER_KEY: server?.key,
        CODEX_API_KEY: env.CODEX_API_KEY ?? (isolated ? env.OPENAI_API_KEY : undefined),
        // Its index of sessions would list ones that are gone with the episode.
        CODEX_SQLITE_HOME: sandboxed ? scratch : env.CODEX_SQLITE_HOME,
      },
    };
  },

  activity({ type, item, message, error }) {
    const { id, type: kind } = fields(item);
    if (type === "item.started") return { answered: kind === "todo_list" ? [] : [id] };
    if (type === "item.completed" && (kind === "agent_message" || kind === "reasoning"))
      return { answered: [], finished: [id] };
    if (type === "item.completed") return { finished: [id] };
    if (type === "turn.completed") return { answered: [] };
    if (type === "error" || type === "turn.failed")
      return { fault: string(message ?? fields(error).message) ?? "a request failed" };
    return undefined;
  },

  stored: {
    folder: (env, home) => join(codexHome(env, home), "sessions"),
    ending: ({ type, thread_id }) => (type === "thread.started" ? `${string(thread_id)}.jsonl` : undefined),
  },

  tokens({ payload }) {
    const { type, info } = fields(payload);
    if (type !== "token_count") return undefined;
    const usage = fields(fields(info).total_token_usage);
    return {
      inputTokens: count(usage.input_tokens),
      outputTokens: count(usage.output_tokens),
      cachedTokens: count(usage.cached_input_tokens),
    };
  },
};

/** Codex has no switch for all of them, and they reach the user's real services. */
function mcpServers(env: Environment): string[] {
  const file = join(codexHome(env, env.HOME ?? ""), "config.toml");
  const tables = (existsSync(file) ? readFileSync(file, "utf8") : "").matchAll(
    /^\s*\[mcp_servers\.["']?([\w-]+)["']?\]/gm,
  );
  return [...tables].map(([, name]) => `mcp_servers.${name}`);
}
