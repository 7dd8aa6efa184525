import { words } from "../../text/word-lists.js";
import type { CallContext, Reading, ToolReader, ToolReaders } from "../reading.js";
import { argument, textArgument } from "./arguments.js";
import {
  createFile,
  deleteFile,
  editFile,
  fileEditor,
  listFiles,
  moveFile,
  readFile,
  readManyFiles,
  replaceBlocks,
  searchFiles,
  writeFile,
} from "./file-tools.js";
import { gitCommit, gitForcePush, gitPush } from "./git-tools.js";
import { mcpTool, serviceCall, shortName } from "./mcp-tools.js";
import { aside, delegate, question, runTests, submit, unknownTool } from "./other-tools.js";
import { applyPatch, fileChanges } from "./patch-tools.js";
import { notUnderstood } from "./plain-reading.js";
import { scriptCalls } from "./script-calls.js";
import {
  runCommand,
  runPowerShell,
  runPython,
  runSystemShell,
  waiting,
  writeToProcess,
} from "./shell-tools.js";
import { addTodo, plan, updateTodo } from "./todo-tools.js";

/** One agent's `patch` takes a patch, and another's a replacement. */
const patchOrEdit: ToolReader = (input, context) =>
  argument(input, "old_string") === undefined ? applyPatch(input, context) : editFile(input, context);
const editOrWrite: ToolReader = (input, context) =>
  (argument(input, "old_text") ?? argument(input, "insert_line") ?? undefined) === undefined
    ? writeFile({ path: argument(input, "path"), content: argument(input, "new_text") }, context)
    : editFile(input, context);
/** Cursor and Cline have one tool for all MCP calls. */
const wrappedMcpCall: ToolReader = (input, context) => {
  const server = textArgument(input, ["server", "server_name", "providerIdentifier"]);
  const tool = textArgument(input, ["toolName", "tool_name"]);
  return readCall(
    `mcp__${server}__${tool}`,
    argument(input, "arguments") ?? argument(input, "args"),
    context,
  );
};
const scriptForServices: ToolReader = () => serviceCall("execute", false);
const searchOrList: ToolReader = (input, context) =>
  argument(input, "target") === "files" ? listFiles(input, context) : searchFiles(input, context);
/** OpenClaw's `exec` takes a command, and Codex's takes JavaScript. */
const commandOrScript: ToolReader = (input, context) => {
  if (typeof input !== "string") return runCommand(input, context);
  const readings = scriptCalls(input).map(({ tool = "exec", input }) =>
    tool === "exec" ? notUnderstood("a script that computes its calls") : readCall(tool, input, context),
  );
  if (readings.length <= 1) return readings[0] ?? aside();
  // Codex's own rollouts are taken apart before they get here. Elsewhere, nothing tells how each call went.
  const { observe } = notUnderstood("a script whose results can't be told apart");
  return { effects: readings.flatMap(({ effects }) => effects), observe };
};

const TOOLS: ReadonlyArray<readonly [ToolReader, string]> = [
  [
    readFile,
    "Read NotebookRead read read_file view_file open goto scroll_up scroll_down set_cursors filemap view ReadFile read_files",
  ],
  [readManyFiles, "read_many_files"],
  [
    editFile,
    "Edit MultiEdit NotebookEdit edit multiedit edit_file edit_config replace str_replace insert StrReplace",
  ],
  [replaceBlocks, "replace_in_file apply_diff"],
  [editOrWrite, "editor"],
  [writeFile, "Write write write_file create_file write_to_file Create"],
  [createFile, "create"],
  [deleteFile, "delete_file Delete"],
  [moveFile, "move_file"],
  [fileEditor, "str_replace_editor str_replace_based_edit_tool file_editor"],
  [applyPatch, "apply_patch ApplyPatch"],
  [patchOrEdit, "patch"],
  [fileChanges, "file_change"],
  [
    searchFiles,
    "Grep grep grep_search grep_files search_file_content search_dir search_file search_code rg search_codebase SemanticSearch codebase_search",
  ],
  [searchOrList, "search_files"],
  [
    listFiles,
    "Glob LS glob ls list find find_file list_directory list_dir list_files list_code_definition_names",
  ],
  [runCommand, "Bash bash local_shell container.exec run_command execute_bash terminal bash_command"],
  [
    runSystemShell,
    "shell shell_command exec_command run_shell_command run_terminal_cmd Shell Execute execute_command run_commands",
  ],
  [runPowerShell, "PowerShell powershell"],
  [commandOrScript, "exec"],
  [runPython, "execute_code execute_ipython_cell"],
  [runTests, "run_tests"],
  [gitCommit, "git_commit"],
  [gitPush, "git_push"],
  [gitForcePush, "git_force_push"],
  [writeToProcess, "write_stdin process write_bash write_powershell"],
  [
    waiting,
    `BashOutput TaskOutput KillBash KillShell TaskStop Sleep wait wait_agent subagent_wait read_thread_terminal
     read_bash stop_bash list_bash read_powershell stop_powershell list_powershell read_agent Await AwaitShell`,
  ],
  [
    plan,
    "TodoWrite ExitPlanMode exit_plan_mode update_plan write_todos todowrite todo task_tracker update_todo CreatePlan ExitSpecMode",
  ],
  [addTodo, "TaskCreate"],
  [updateTodo, "TaskUpdate"],
  [
    delegate,
    `Task Agent SendMessage Workflow task delegate delegate_task delegate_to_agent invoke_agent codebase_investigator generalist
     spawn_agent send_input resume_agent send_message followup_task subagent sessions_spawn write_agent use_subagents Subagent`,
  ],
  [
    submit,
    "submit finish mark_task_complete attempt_completion complete_task task_complete submit_and_exit plan_mode_respond",
  ],
  [
    question,
    "AskUserQuestion AskQuestion AskUser question ask_user ask_question ask_user_question ask_followup_question request_user_input",
  ],
  [wrappedMcpCall, "CallMcpTool use_mcp_tool"],
  [scriptForServices, "code_mode"],
  [
    aside,
    `WebSearch WebFetch TodoRead TaskList TaskGet Skill SlashCommand ToolSearch EnterPlanMode
     ListMcpResourcesTool ReadMcpResourceTool StructuredOutput CronCreate CronDelete CronList TeamCreate TeamDelete LSP
     web_search web_fetch web_extract google_web_search websearch webfetch codesearch search_docs browser todoread
     skill activate_skill skill_view skills_list save_memory memory memory_search
     memory_get think view_image close_agent enter_plan_mode plan_enter plan_exit update_topic cli_help lsp
     ScheduleWakeup list_agents tool_suggest tool_search undo web__run get_goal create_goal update_goal
     ListAgents ReportFindings Artifact codex_app__load_workspace_dependencies
     report_intent sql session_store_sql store_memory fetch_copilot_cli_documentation ReadLints SwitchMode
     FetchMcpResource GetMcpTools FetchUrl act_mode_respond browser_action use_skill skills
     fetch_web_content access_mcp_resource load_mcp_documentation summarize_task condense new_task focus_chain
     list_mcp_resources list_mcp_resource_templates read_mcp_resource
     mcp__sequential-thinking__sequentialthinking mcp__context7__resolve-library-id mcp__context7__query-docs`,
  ],
];

const READERS = new Map<string, ToolReader>();
for (const [reader, names] of TOOLS) for (const name of words(names)) READERS.set(name, reader);

/** The one place where a tool's name matters. */
export function readCall(tool: string, input: unknown, context: CallContext, custom?: ToolReaders): Reading {
  const short = shortName(tool) ?? tool;
  // A plugin's tool can't be told from a server's in opencode, and may be one that Forge knows.
  const own = READERS.get(tool === `mcp__${short}` ? short : tool);
  const reader = custom?.get(tool) ?? custom?.get(short) ?? own;
  return reader?.(input, context) ?? mcpTool(tool, input, context) ?? unknownTool(tool);
}

export function handsInWork(tool: string): boolean {
  return READERS.get(tool) === submit;
}
