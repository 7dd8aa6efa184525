import {
  asCommand,
  type Behaviour,
  type Dialect,
  FIRST_TIME,
  jsonDocument,
  jsonLines,
  numbered,
  ROOT,
  type ToolUse,
  timeOf,
  toolUses,
} from "./behaviours.js";
import { OPENCODE } from "./dialects.js";

const text = (words: string) => [{ type: "text", text: words }];

/** A conversation in Anthropic's blocks. `answer` gives the blocks that hold a call's result. */
function conversation(behaviour: Behaviour, dialect: Dialect, answer: (use: ToolUse) => unknown[]) {
  return [
    { role: "user", content: text(behaviour.prompt) },
    ...toolUses(behaviour, dialect).flatMap((use) => [
      { role: "assistant", content: [{ type: "tool_use", id: use.id, name: use.name, input: use.input }] },
      { role: "user", content: answer(use) },
    ]),
    { role: "assistant", content: text(behaviour.closing) },
  ];
}

/** An edit is batched with the call after it. */
export function codexCodeMode({ prompt, calls, closing }: Behaviour): string {
  const item = (payload: unknown) => ({ type: "response_item", payload });
  const scripts = calls.flatMap((call, at) =>
    calls[at - 1]?.does === "edit" ? [] : [calls.slice(at, at + (call.does === "edit" ? 2 : 1))],
  );
  let items = 0;
  const work = scripts.flatMap((batch, call_id) => [
    item({
      type: "custom_tool_call",
      call_id,
      name: "exec",
      input: "for (const s of all) await tools[s.t](s.i)",
    }),
    ...batch.map((call) => {
      const { command, output, exitCode } = asCommand(call);
      const unified_diff = call.does === "edit" && `@@ -1 +1 @@\n-${call.old}\n+${call.new}\n`;
      const done =
        call.does === "edit"
          ? { type: "FileChange", changes: { [`${ROOT}/${call.path}`]: { type: "update", unified_diff } } }
          : {
              type: "CommandExecution",
              command: ["bash", "-lc", command],
              aggregated_output: output,
              exit_code: exitCode,
            };
      return {
        type: "event_msg",
        payload: { type: "item_completed", item: { id: `exec-${++items}`, ...done } },
      };
    }),
    item({
      type: "custom_tool_call_output",
      call_id,
      output: "Script completed\nWall time 0.1 seconds\nOutput:\n",
    }),
  ]);
  return jsonLines([
    { type: "session_meta", payload: { id: "session-1", cwd: ROOT, history_mode: "paginated" } },
    item({ type: "message", role: "user", content: prompt }),
    ...work,
    item({ type: "message", role: "assistant", content: closing }),
  ]);
}

export function opencode2(behaviour: Behaviour): string {
  const part = ({ id, name, input, output, failed, exitCode }: ToolUse) => {
    const state =
      failed && exitCode === undefined
        ? { status: "error", error: { message: output } }
        : { status: "completed", content: text(output), metadata: { exit: exitCode } };
    return { type: "tool", id, name, state: { input, ...state } };
  };
  const messages = [
    { type: "user", text: behaviour.prompt },
    ...toolUses(behaviour, { ...OPENCODE, shell: "shell" }).map((use) => ({
      type: "assistant",
      content: [part(use)],
    })),
    { type: "assistant", content: text(behaviour.closing) },
    { type: "idle", outcome: "succeeded" },
  ];
  return jsonDocument({
    info: { id: "ses_2", location: { directory: ROOT } },
    messages: messages.map((message, at) => ({
      id: `msg_${at}`,
      time: { created: FIRST_TIME + at },
      ...message,
    })),
  });
}

const COPILOT: Dialect = {
  read: (path) => ["view", { path }],
  edit: (path, old_str, new_str) => ["edit", { path, old_str, new_str }],
  shell: "bash",
  shown: (content) => content,
  missing: () => "Path does not exist",
  printed: (output, exitCode) => `${output}<shellId: 0 completed with exit code ${exitCode}>`,
};

export function copilotCli(behaviour: Behaviour): string {
  const work = toolUses(behaviour, COPILOT).flatMap(
    ({ id: toolCallId, name, input, output, failed, exitCode }) => [
      ["assistant.message", { content: "", toolRequests: [{ toolCallId, name, arguments: input }] }],
      ["tool.execution_start", { toolCallId, toolName: name, arguments: input }],
      [
        "tool.execution_complete",
        failed && exitCode === undefined
          ? { toolCallId, success: false, error: { message: output, code: "failure" } }
          : { toolCallId, success: true, result: { content: output } },
      ],
    ],
  );
  const events = [
    ["session.start", { sessionId: "session-1", context: { cwd: ROOT } }],
    ["user.message", { content: behaviour.prompt }],
    ...work,
    ["assistant.message", { content: behaviour.closing }],
  ];
  return jsonLines(
    events.map(([type, data], at) => ({ type, data, id: `event-${at}`, timestamp: timeOf(at) })),
  );
}

const DROID: Dialect = {
  read: (file_path) => ["Read", { file_path }],
  edit: (file_path, old_str, new_str) => ["Edit", { file_path, old_str, new_str }],
  shell: "Execute",
  shown: (content) => content,
  missing: (path) => `Error: File not found: ${path}`,
  printed: (output, exitCode) =>
    `${exitCode === 0 ? "" : `Error: Command failed (exit code: ${exitCode})\n`}${output}\n[Process exited with code ${exitCode}]`,
};

export function droid(behaviour: Behaviour): string {
  const messages = conversation(behaviour, DROID, ({ id, output, failed }) => [
    { type: "tool_result", tool_use_id: id, content: output, is_error: failed },
  ]);
  return jsonLines([
    { type: "session_start", id: "session-1", cwd: ROOT },
    ...messages.map((message, at) => ({ type: "message", id: `line-${at}`, timestamp: timeOf(at), message })),
  ]);
}

export function droidStream(behaviour: Behaviour): string {
  return jsonLines([
    { type: "system", subtype: "init", cwd: ROOT, session_id: "session-1", tools: ["Read", "Execute"] },
    { type: "message", role: "user", text: behaviour.prompt },
    ...toolUses(behaviour, DROID).flatMap(({ id, name, input, output, failed }) => [
      { type: "tool_call", id, toolName: name, parameters: input },
      {
        type: "tool_result",
        id,
        isError: failed,
        ...(failed ? { error: { message: output } } : { value: output }),
      },
    ]),
    { type: "message", role: "assistant", text: behaviour.closing },
    { type: "completion" },
  ]);
}

export function cursorStream({ prompt, calls, closing }: Behaviour): string {
  const work = calls.flatMap((call, call_id) => {
    const [kind, args, result] =
      call.does === "run"
        ? [
            "shell",
            { command: call.command },
            { [call.exitCode ? "failure" : "success"]: { stdout: call.output, exitCode: call.exitCode } },
          ]
        : call.does === "edit"
          ? [
              "edit",
              { path: call.path, streamContent: call.new },
              { success: { diffString: `@@ -1 +1 @@\n-${call.old}\n+${call.new}` } },
            ]
          : [
              "read",
              { path: call.path },
              call.content
                ? { success: { content: call.content } }
                : { error: { errorMessage: "File not found" } },
            ];
    return [
      { type: "tool_call", subtype: "started", call_id, tool_call: { [`${kind}ToolCall`]: { args } } },
      {
        type: "tool_call",
        subtype: "completed",
        call_id,
        tool_call: { [`${kind}ToolCall`]: { args, result } },
      },
    ];
  });
  return jsonLines([
    { type: "system", subtype: "init", apiKeySource: "login", cwd: ROOT, session_id: "session-1" },
    { type: "user", message: { role: "user", content: text(prompt) } },
    ...work,
    { type: "assistant", message: { role: "assistant", content: text(closing) } },
    { type: "result", subtype: "success", is_error: false },
  ]);
}

const CLINE: Dialect = {
  read: (path) => ["read_files", { files: [{ path }] }],
  edit: (path, old_text, new_text) => ["editor", { path, old_text, new_text }],
  shell: "run_commands",
  shown: (content) => numbered(content, " | "),
  missing: (path) => `Error reading file: ENOENT: no such file or directory, stat '${path}'`,
  printed: (output) => output,
};

export function cline(behaviour: Behaviour): string {
  const messages = conversation(behaviour, CLINE, ({ id, output, failed, exitCode }) => {
    const error = exitCode === undefined ? output : `Command exited with code ${exitCode}`;
    const answer = { result: output, success: !failed, ...(failed && { error }) };
    return [{ type: "tool_result", tool_use_id: id, content: [answer] }];
  });
  const system_prompt = `Working Directory: ${ROOT}`;
  return jsonDocument({ version: 1, updated_at: timeOf(0), sessionId: "session-1", messages, system_prompt });
}

const CLINE_TASK: Dialect = {
  read: (path) => ["read_file", { path }],
  edit: (path, old, replacement) => [
    "replace_in_file",
    { path, diff: `------- SEARCH\n${old}\n=======\n${replacement}\n+++++++ REPLACE` },
  ],
  shell: "execute_command",
  shown: (content) => content,
  missing: (path) =>
    `The tool execution failed with the following error:\n<error>\nFile not found: ${path}\n</error>`,
  printed: (output) => `Command executed.\nOutput:\n${output}`,
};

export function clineTask(behaviour: Behaviour): string {
  const element = (name: string, input: object) =>
    `<${name}>\n${Object.entries(input)
      .map(([key, value]) => `<${key}>${value}</${key}>\n`)
      .join("")}</${name}>`;
  const environment = `<environment_details>\n# Current Working Directory (${ROOT}) Files\n</environment_details>`;
  return jsonDocument([
    { role: "user", content: [...text(`<task>\n${behaviour.prompt}\n</task>`), ...text(environment)] },
    ...toolUses(behaviour, CLINE_TASK).flatMap(({ name, input, output }) => [
      { role: "assistant", content: text(element(name, input)) },
      {
        role: "user",
        content: [...text(`[${name} for 'it'] Result:`), ...text(output), ...text(environment)],
      },
    ]),
    { role: "assistant", content: text(element("attempt_completion", { result: behaviour.closing })) },
  ]);
}
