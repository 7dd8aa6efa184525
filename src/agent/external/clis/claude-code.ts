import { join } from "node:path";
import { fields, items, string } from "../../../transcripts/fields.js";
import { type Cli, count, flag, withoutVersion } from "../cli.js";

const TOOLS = ["Bash", "Read", "Edit", "Write", "NotebookEdit", "Glob", "Grep"];

export const claudeCode: Cli = {
  title: "Claude Code",
  program: "claude",
  npmPackage: "@anthropic-ai/claude-code",
  keyEnv: "ANTHROPIC_API_KEY",
  keys: /^(?:ANTHROPIC_(?:API_KEY|AUTH_TOKEN|BASE_URL)|CLAUDE_CODE_OAUTH_TOKEN)$/,
  variables: /^(?:ANTHROPIC|CLAUDE|AWS|CLOUD_ML|VERTEX|GOOGLE_APPLICATION)_/,
  tools: TOOLS,
  copied: [".claude.json"],
  state: (env, home) => [
    {
      path: env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
      settings: ["settings.json", "CLAUDE.md", "rules", "hooks", "agents", "commands", "skills", "plugins"],
      history: ["projects", "file-history", "plans", "shell-snapshots", "backups", "history.jsonl"],
    },
  ],

  launch({ model, server, system, instructions, noTools, isolated, save }) {
    const endpoint = server && {
      ANTHROPIC_BASE_URL: withoutVersion(server.url),
      ANTHROPIC_API_KEY: server.key,
      ANTHROPIC_AUTH_TOKEN: "",
      CLAUDE_CODE_OAUTH_TOKEN: "",
      CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: "1",
      ...(model && { ANTHROPIC_DEFAULT_HAIKU_MODEL: model }),
    };
    const settings = { env: endpoint, disableAllHooks: noTools || undefined };
    return {
      args: [
        ...["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
        // The mode that skips all checks refuses to run as root.
        ...(noTools ? ["--tools", ""] : ["--permission-mode", "acceptEdits", `--allowedTools=${TOOLS}`]),
        "--strict-mcp-config",
        ...flag("--model", model),
        // The user's settings outrank the environment.
        ...flag(
          "--settings",
          endpoint || noTools ? save("settings.json", JSON.stringify(settings)) : undefined,
        ),
        ...flag("--system-prompt-file", system && save("system.md", system)),
        ...flag("--append-system-prompt-file", instructions && save("instructions.md", instructions)),
      ],
      env: {
        ...endpoint,
        CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
        DISABLE_AUTOUPDATER: "1",
        ...((isolated || server) && { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" }),
      },
    };
  },

  activity(record) {
    const message = fields(record.message);
    const blocks = items(message.content);
    if (record.type === "user") return { finished: blocks.map((block) => block.tool_use_id) };
    if (record.type === "assistant" && message.model !== "<synthetic>")
      return { answered: blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id) };
    if (record.subtype === "api_retry")
      return { fault: `a request failed (${[record.error_status ?? "no answer", record.error].join(", ")})` };
    if (record.type === "result" && record.subtype === "success" && record.is_error === true)
      return { fault: string(record.result) ?? "a request failed" };
    return undefined;
  },

  tokens(record) {
    if (record.type === "result") {
      const models = items(Object.values(fields(record.modelUsage)));
      const sum = (name: string) => count(...models.map((model) => model[name]));
      const cachedTokens = sum("cacheReadInputTokens");
      const inputTokens = sum("inputTokens") + sum("cacheCreationInputTokens") + cachedTokens;
      return { inputTokens, outputTokens: sum("outputTokens"), cachedTokens };
    }
    if (record.type !== "assistant") return undefined;
    const message = fields(record.message);
    const usage = fields(message.usage);
    return {
      request: message.id,
      inputTokens: count(
        usage.input_tokens,
        usage.cache_creation_input_tokens,
        usage.cache_read_input_tokens,
      ),
      outputTokens: count(usage.output_tokens),
      cachedTokens: count(usage.cache_read_input_tokens),
    };
  },
};
