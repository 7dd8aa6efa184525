import { dirname, join } from "node:path";
import { fields, string } from "../../../transcripts/fields.js";
import type { Environment } from "../../models/endpoint.js";
import { type Cli, count, flag, withoutVersion } from "../cli.js";

const geminiHome = (env: Environment, home: string) => join(env.GEMINI_CLI_HOME || home, ".gemini");

const QUIET_SETTINGS = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

export const gemini: Cli = {
  title: "Gemini CLI",
  program: "gemini",
  npmPackage: "@google/gemini-cli",
  keyEnv: "GEMINI_API_KEY",
  // With none, it first asks the server to choose, in a form that only Google's answers.
  serverNeedsModel: true,
  keys: /^(?:GEMINI_API_KEY|GOOGLE_GEMINI_BASE_URL)$/,
  variables: /^(?:GEMINI|GOOGLE)_/,
  tools: ["run_shell_command", "read_file", "replace", "write_file", "grep_search", "glob", "list_directory"],
  state: (env, home) => [
    {
      path: geminiHome(env, home),
      settings: [
        "settings.json",
        "GEMINI.md",
        ".env",
        "policies",
        "commands",
        "extensions",
        "skills",
        "agents",
      ],
      history: ["tmp", "history"],
    },
  ],

  launch({ model, server, system, instructions, noTools, isolated, save }) {
    if (isolated) save("home/.gemini/settings.json", JSON.stringify(QUIET_SETTINGS));
    return {
      args: [
        ...["--output-format", "stream-json"],
        ...(noTools ? ["--policy", save("no-tools.toml", DENY_ALL)] : ["--approval-mode", "yolo"]),
        // A list that names no server turns them all off.
        "--allowed-mcp-server-names=none-in-an-episode",
        ...flag("--model", model),
        ...flag("--include-directories", instructions && dirname(save("notes/GEMINI.md", instructions))),
      ],
      env: {
        ...(server && { GOOGLE_GEMINI_BASE_URL: withoutVersion(server.url), GEMINI_API_KEY: server.key }),
        // A base URL alone selects a kind of login that a headless run rejects.
        ...((server || isolated) && { GEMINI_CLI_AUTH_OVERRIDE: "gemini-api-key" }),
        ...(system && { GEMINI_SYSTEM_MD: save("system.md", system) }),
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },

  activity({ type, role, tool_id, status, error }) {
    if (type === "tool_use") return { answered: [tool_id] };
    if (type === "tool_result") return { finished: [tool_id] };
    if (type === "message" && role === "assistant") return { answered: [] };
    if (type !== "result") return undefined;
    const message = string(fields(error).message) ?? "";
    // Its other errors, such as an empty reply or too many turns, are the agent's own.
    return status === "error" && message.includes("API Error") ? { fault: message } : undefined;
  },
  faultLine: /^Attempt \d+ failed.*/,

  stored: {
    folder: (env, home) => join(geminiHome(env, home), "tmp"),
    ending: ({ type, session_id }) =>
      type === "init" ? `-${string(session_id)?.slice(0, 8)}.jsonl` : undefined,
  },

  tokens({ type, id, tokens }) {
    if (type !== "gemini") return undefined;
    const { input, output, thoughts, cached } = fields(tokens);
    return {
      request: id,
      inputTokens: count(input),
      outputTokens: count(output, thoughts),
      cachedTokens: count(cached),
    };
  },
};
