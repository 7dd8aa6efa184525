import { join, resolve } from "node:path";
import type { FormatId } from "./info.js";

export { isEventFolder } from "./stores/event-folder.js";
export { writeAheadLog } from "./stores/sqlite.js";
export { subagentFiles } from "./stores/subagent-files.js";

export interface Location {
  format: FormatId;
  /** A folder to walk, or a file. It may not exist. */
  path: string;
  /** Which files under a folder are transcripts, by their path from it with `/`. The tools keep other things there too. */
  include?: RegExp;
}

const JSONL = /\.jsonl(?:\.gz|\.zst)?$/;
const CLINE_TASK = /(?:^|\/)api_conversation_history\.json$/;
const CLINE_EDITORS = ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"];

/** Where each agent keeps its transcripts. Looks at no file. */
export function defaultLocations(
  env: Readonly<Record<string, string | undefined>>,
  home: string,
): Location[] {
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const data = env.XDG_DATA_HOME || join(home, ".local", "share");
  const claude = env.CLAUDE_CONFIG_DIR
    ? [env.CLAUDE_CONFIG_DIR]
    : [join(home, ".claude"), join(config, "claude")];
  const codex = env.CODEX_HOME || join(home, ".codex");
  const cline = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, ".cline"), "data");
  const clineEditors = [
    config,
    join(home, "Library", "Application Support"),
    ...(env.APPDATA ? [env.APPDATA] : []),
  ]
    .flatMap((folder) => CLINE_EDITORS.map((editor) => join(folder, editor)))
    .concat(join(home, ".vscode-server", "data"))
    .map((folder) => join(folder, "User", "globalStorage", "saoudrizwan.claude-dev"));
  const pi = env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent");
  const openhands = env.OPENHANDS_PERSISTENCE_DIR || join(home, ".openhands");
  const mini = env.MSWEA_GLOBAL_CONFIG_DIR
    ? [env.MSWEA_GLOBAL_CONFIG_DIR]
    : [config, join(home, "Library", "Application Support")].map((folder) => join(folder, "mini-swe-agent"));
  return [
    ...claude.map(
      (folder): Location => ({ format: "claude-code", path: join(folder, "projects"), include: JSONL }),
    ),
    { format: "codex", path: join(codex, "sessions"), include: JSONL },
    { format: "codex", path: join(codex, "archived_sessions"), include: JSONL },
    {
      format: "gemini-cli",
      path: join(env.GEMINI_CLI_HOME || home, ".gemini", "tmp"),
      include: /(?:^|\/)chats\/.+\.jsonl?(?:\.gz)?$/,
    },
    { format: "opencode", path: resolve(data, "opencode", env.OPENCODE_DB || "opencode.db") },
    {
      format: "copilot-cli",
      path: join(env.COPILOT_HOME || join(home, ".copilot"), "session-state"),
      include: /^[^/]+(?:\/events)?\.jsonl$/,
    },
    {
      format: "cursor",
      path: join(home, ".cursor", "projects"),
      include: /^[^/]+\/agent-transcripts\/.+\.jsonl$/,
    },
    {
      format: "cline",
      path: env.CLINE_SESSION_DATA_DIR || join(cline, "sessions"),
      include: /\.messages\.json$/,
    },
    ...[cline, ...clineEditors].map(
      (folder): Location => ({ format: "cline", path: join(folder, "tasks"), include: CLINE_TASK }),
    ),
    {
      format: "droid",
      path: join(env.FACTORY_HOME_OVERRIDE || home, ".factory", "sessions"),
      include: JSONL,
    },
    { format: "pi", path: join(pi, "sessions"), include: JSONL },
    {
      format: "openhands",
      path: env.OPENHANDS_CONVERSATIONS_DIR || join(openhands, "conversations"),
      include: /(?:^|\/)events(?:\/|$)/,
    },
    ...mini.map(
      (folder): Location => ({ format: "mini-swe-agent", path: join(folder, "last_mini_run.traj.json") }),
    ),
  ];
}
