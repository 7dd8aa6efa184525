import type { Effect } from "../effects.js";
import type { CallContext, Reading, ToolReader } from "../reading.js";
import { argument, textArgument } from "./arguments.js";
import { deleteFile, editFile, listFiles, moveFile, readFile, writeFile } from "./file-tools.js";
import { unknownTool } from "./other-tools.js";
import { runCommand } from "./shell-tools.js";
import { SPELLINGS } from "./spellings.js";

/** Claude Code and Codex write `mcp__server__tool`, Gemini CLI `mcp_server_tool`, and Droid `server___tool`. */
const MCP_NAME = /^(?:mcp__(?:.*__)?|mcp_|.*___)(.+)$/;
/** With one of these, a path or a command is another machine's. */
const ELSEWHERE = /^(?:owner|repo\w*|project_?id|url|uri|host\w*|container\w*|pod\w*|bucket|sandbox\w*)$/i;
const PATHS = [...SPELLINGS.path, "relative_path", "pathInProject"];
const NAMES = { ...SPELLINGS, path: PATHS, folder: PATHS };
/** What servers for files and terminals call their tools, with the arguments that must be there too. */
const WORKSPACE_TOOLS: ReadonlyArray<readonly [RegExp, readonly string[], ToolReader]> = [
  [/(?:^Read|read_(?:text_)?file)$/, PATHS, (input, context) => readFile(input, context, NAMES)],
  [/(?:^Write|(?:write|create_text)_file)$/, PATHS, (input, context) => writeFile(input, context, NAMES)],
  [/(?:^Edit|edit_(?:file|block))$/, PATHS, (input, context) => editFile(input, context, NAMES)],
  [/delete_file$/, PATHS, (input, context) => deleteFile(input, context, NAMES)],
  [/move_file$/, ["source"], moveFile],
  [/(?:list_dir(?:ectory)?|directory_tree)$/, PATHS, (input, context) => listFiles(input, context, NAMES)],
  [/(?:^Bash|start_process|(?:execute|run)_(?:shell_|terminal_)?command)$/, ["command"], runCommand],
];
const LOOKS_UP =
  /(?:^|[_-])(?:get|list|search|find|fetch|read|resolve|query-docs|snapshot|screenshot)(?![a-z])/i;
const ALSO_ACTS = /creat|updat|writ|delet|replac|edit|insert|renam|exec|run(?!s)/i;
const RUNS = ["command", "commands", "cmd", "code", "script", "patch", "diff"];

/** An MCP tool's name without its server's. A settings file may know it by either. */
export function shortName(tool: string): string | undefined {
  return MCP_NAME.exec(tool)?.[1];
}

/**
 * Most MCP tools work on a service, and say nothing of how the agent treats the project. One that could change its
 * files in a way that Forge can't follow stays not understood, so that a session of those gets no score.
 */
export function mcpTool(tool: string, input: unknown, context: CallContext): Reading | undefined {
  const name = shortName(tool);
  if (name === undefined) return undefined;
  // Where an agent doesn't mark off the server's name, the prefix is Forge's.
  const shown = tool === `mcp__${name}` ? name : tool;
  const isLocal = !Object.keys(Object(input)).some((key) => ELSEWHERE.test(key));
  if (isLocal) {
    const known = WORKSPACE_TOOLS.find(([names, needs]) => names.test(name) && textArgument(input, needs));
    if (known !== undefined) return known[2](input, context);
  }
  const looksUp = LOOKS_UP.test(name) && !ALSO_ACTS.test(name);
  const reachesFiles = [...PATHS, ...RUNS].some((key) => argument(input, key) !== undefined);
  if (isLocal && reachesFiles && !looksUp && !/browser/i.test(tool)) return unknownTool(shown);
  return serviceCall(shown, looksUp && !(isLocal && reachesFiles));
}

/** Until it has run, only its server knows what it does. One that is no mere look-up may have changed anything. */
export function serviceCall(tool: string, onlyLooks: boolean): Reading {
  const unknown = unknownTool(tool);
  const aside: Effect = { kind: "aside" };
  return {
    effects: unknown.effects,
    observe(result) {
      const { effects, status } = unknown.observe(result);
      return { effects: onlyLooks && status === "ok" ? [aside] : [aside, ...effects], status };
    },
  };
}
