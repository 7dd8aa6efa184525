import type { Script, SeenRequest, Step } from "../../support/scripted-server.js";
import type { ScriptedCall } from "../../support/wire/wire.js";

export const CLI_NAMES = ["claude-code", "codex", "gemini", "opencode"] as const;
/** `codex` has a model that calls its tools directly. Its default model writes scripts that call them. */
export type CliName = (typeof CLI_NAMES)[number] | "codex-default" | "opencode2" | "copilot";

/** One call, whatever the CLI. Paths are relative to its folder, and `from` is whole lines. */
export type Action =
  | { shell: string }
  | { read: string }
  | { edit: string; from: string; to: string }
  | { write: string; content: string };

/** One reply of the model: a call, several calls at once, or any step of the scripted server. */
export type Move = Action | Action[] | Step;

interface Toolset {
  shell(command: string): ScriptedCall;
  read(path: string): ScriptedCall;
  edit(path: string, from: string, to: string): ScriptedCall;
  write(path: string, content: string): ScriptedCall;
}

const marked = (mark: string, text: string) => text.replace(/\n$/, "").replace(/^/gm, mark);
const patch = (...lines: string[]): ScriptedCall => ({
  tool: "apply_patch",
  input: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n"),
  freeform: true,
});

const CODEX: Toolset = {
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
  read: (path) => CODEX.shell(`cat ${path}`),
  edit: (path, from, to) => patch(`*** Update File: ${path}`, "@@", marked("-", from), marked("+", to)),
  write: (path, content) => patch(`*** Add File: ${path}`, marked("+", content)),
};

const TOOLSETS: Record<CliName, Toolset> = {
  "claude-code": {
    shell: (command) => ({ tool: "Bash", input: { command } }),
    read: (file_path) => ({ tool: "Read", input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      tool: "Edit",
      input: { file_path, old_string, new_string },
    }),
    write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  },
  codex: CODEX,
  "codex-default": CODEX,
  gemini: {
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    read: (file_path) => ({ tool: "read_file", input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      tool: "replace",
      input: { file_path, old_string, new_string, instruction: "Change it." },
    }),
    write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  },
  opencode: {
    shell: (command) => ({ tool: "bash", input: { command, description: "Runs a command" } }),
    read: (filePath) => ({ tool: "read", input: { filePath } }),
    edit: (filePath, oldString, newString) => ({ tool: "edit", input: { filePath, oldString, newString } }),
    write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
  },
  opencode2: {
    shell: (command) => ({ tool: "shell", input: { command } }),
    read: (path) => ({ tool: "read", input: { path } }),
    edit: (path, oldString, newString) => ({ tool: "edit", input: { path, oldString, newString } }),
    write: (path, content) => ({ tool: "write", input: { path, content } }),
  },
  copilot: {
    shell: (command) => ({ tool: "bash", input: { command, description: "Runs a command" } }),
    read: (path) => ({ tool: "view", input: { path } }),
    edit: (path, old_str, new_str) => ({ tool: "edit", input: { path, old_str, new_str } }),
    write: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
  },
};

function callOf(tools: Toolset, action: Action): ScriptedCall | undefined {
  if ("shell" in action) return tools.shell(action.shell);
  if ("read" in action) return tools.read(action.read);
  if ("edit" in action) return tools.edit(action.edit, action.from, action.to);
  return "write" in action ? tools.write(action.write, action.content) : undefined;
}

/** A loop, so that only the rollout's records can tell what it called. */
function asScript(calls: ScriptedCall[]): ScriptedCall {
  const input = `for (const { tool, input } of ${JSON.stringify(calls)}) text(await tools[tool](input));`;
  return { tool: "exec", input, freeform: true };
}

/** False of a request that is the CLI's own business, such as a title for the session. */
export function offersTools({ tools, body }: SeenRequest): boolean {
  return tools.length > 0 || (body.input ?? []).some(({ type }) => type === "additional_tools");
}

/**
 * A model that makes these moves in the CLI's own tool names, in each conversation, and then says "Done.".
 */
export function playing(cli: CliName, moves: readonly Move[]): Script {
  return (request) => {
    if (!offersTools(request)) return { text: "Aside" };
    const move = moves[request.turn] ?? { text: "Done." };
    const calls = [move].flat().flatMap((action) => callOf(TOOLSETS[cli], action as Action) ?? []);
    if (calls.length === 0) return move as Step;
    return { calls: cli === "codex-default" ? [asScript(calls)] : calls };
  };
}
