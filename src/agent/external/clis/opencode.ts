import { join } from "node:path";
import { Recent } from "../../../trace/recent.js";
import { fields, string } from "../../../transcripts/fields.js";
import { opencodeTokens } from "../../../transcripts/formats/opencode.js";
import { runProcess } from "../../../workspace/process.js";
import { type Cli, flag, type LaunchOptions, withVersion } from "../cli.js";

/** Only the tools of MCP servers and these two permissions have an underscore in their names. */
const NO_MCP_TOOLS = { "*_*": "deny", external_directory: "allow", doom_loop: "allow" };

const VERSION_SECONDS = 60;
const openSteps = new Recent<true>(1000);
const isFirstMajor = new Map<string, Promise<boolean>>();

/** The two major versions share their program's name, and each rejects the other's flags. */
async function flagsFor({ argv, env, scratch }: LaunchOptions): Promise<string[]> {
  const key = argv.join(" ");
  if (!isFirstMajor.has(key)) {
    const asked = runProcess(
      { argv: [...argv, "--version"], cwd: scratch, env: { PATH: env.PATH, HOME: join(scratch, "version") } },
      { seconds: VERSION_SECONDS },
    );
    isFirstMajor.set(
      key,
      asked.then(({ stdout }) => /^\D*[01]\./.test(stdout.toString())),
    );
  }
  // Without `--standalone`, opencode 2 hands the work to the user's own background service.
  return (await isFirstMajor.get(key)) ? ["--log-level", "ERROR"] : ["--standalone", "--log-level", "error"];
}

export const opencode: Cli = {
  title: "opencode",
  program: "opencode",
  npmPackage: "opencode-ai",
  keyEnv: "OPENAI_COMPATIBLE_API_KEY",
  serverNeedsModel: true,
  keys: /^(?:ANTHROPIC|OPENAI|GEMINI|GOOGLE_GENERATIVE_AI|OPENROUTER|OPENCODE|MINIMAX)_(?:API_KEY|BASE_URL)$/,
  variables: /^(?:OPENCODE_|XDG_(?:CONFIG|DATA|CACHE)_HOME$)/,
  tools: ["bash", "shell", "read", "edit", "write", "grep", "glob"],
  state: (env, home) => [
    {
      path: join(env.XDG_DATA_HOME || join(home, ".local/share"), "opencode"),
      history: ["opencode.db", "opencode.db-wal", "storage", "snapshot", "tool-output", "shell", "log"],
    },
    {
      path: join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode"),
      settings: [
        "opencode.json",
        "opencode.jsonc",
        "AGENTS.md",
        "plugins",
        "plugin",
        "agents",
        "tools",
        "skills",
      ],
    },
    { path: join(env.XDG_CACHE_HOME || join(home, ".cache"), "opencode") },
  ],

  async launch(options) {
    const { model, server, system, instructions, noTools, isolated, scratch, save } = options;
    const permission = noTools ? { "*": "deny" } : undefined;
    const settings = {
      share: "disabled",
      snapshot: false,
      permission: permission ?? NO_MCP_TOOLS,
      instructions: instructions ? [save("instructions.md", instructions)] : undefined,
      agent: system ? { build: { prompt: `{file:${save("system.md", system)}}`, permission } } : undefined,
      provider: server && {
        forge: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: withVersion(server.url), apiKey: "{env:FORGE_SERVER_KEY}" },
          models: { [model ?? ""]: {} },
        },
      },
    };
    return {
      args: [
        // A title saves the request that would make one up. Only its log tells of retries.
        ...["run", "--format", "json", "--thinking", "--title", "Forge episode"],
        ...(noTools ? [] : ["--auto"]),
        ...["--print-logs", ...(await flagsFor(options))],
        ...flag("--model", server ? `forge/${model}` : model),
      ],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
        OPENCODE_DB: join(scratch, "opencode.db"),
        OPENCODE_LOG_LEVEL: "ERROR",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        FORGE_SERVER_KEY: server?.key,
        ...(server && { OPENCODE_DISABLE_MODELS_FETCH: "1" }),
        ...(isolated && { OPENCODE_DISABLE_LSP_DOWNLOAD: "1" }),
      },
    };
  },

  activity({ type, part, error }) {
    const step = string(fields(part).messageID) ?? "";
    if (type === "step_start") {
      // opencode 2 starts a step even for a request that failed, and says no more of a retry than to start it again.
      if (openSteps.get(step)) return { fault: "a request failed and was made again" };
      openSteps.set(step, true);
      return { answered: [step] };
    }
    if (type === "step_finish") {
      openSteps.delete(step);
      return { answered: [], finished: [step] };
    }
    if (type !== "error") return undefined;
    const { name, data = error } = fields(error);
    const { message, status, statusCode = status } = fields(data);
    return { fault: [statusCode, string(message) ?? name].join(" ").trim() };
  },
  faultLine: /(?<=message="stream error".* )error[.=].*/,

  tokens({ type, part }) {
    if (type !== "step_finish") return undefined;
    const { id, tokens } = fields(part);
    const { input, output, cacheRead, cacheWrite } = opencodeTokens(tokens);
    return {
      request: id,
      inputTokens: input + cacheRead + cacheWrite,
      outputTokens: output,
      cachedTokens: cacheRead,
    };
  },
};
