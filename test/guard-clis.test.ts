import { describe, expect, test } from "vitest";
import { guardedProject } from "./support/guarded.js";
import { HAS_PTY } from "./support/terminal.js";

/** Sends a payload as it is, and gives the answer as it is. */
function hookOf(project, env = {}) {
  return async (cli, payload) => {
    const { stdout } = await project.run(["guard", cli], { input: `\uFEFF${JSON.stringify(payload)}`, env });
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
}

describe("Cursor", () => {
  const event = ({ folder }, hook_event_name, more) => ({
    hook_event_name,
    conversation_id: "c",
    cursor_version: "3.0",
    workspace_roots: [folder],
    cwd: "",
    ...more,
  });
  const call = (project, tool_name, tool_input, tool_use_id = "1") =>
    event(project, "preToolUse", { tool_name, tool_input, tool_use_id });

  test.each(["cursor", "claude-code"])(
    "through the hook for %s, only grave calls get an answer",
    async (cli) => {
      const project = guardedProject();
      const hook = hookOf(project);
      expect(await hook(cli, call(project, "Shell", { command: "ls", cwd: "" }))).toBeUndefined();
      const denied = await hook(cli, call(project, "Delete", { file_path: `${project.folder}/src/app.js` }));
      expect(denied).toEqual({
        permission: "deny",
        user_message: expect.stringMatching(/delete src\/app\.js.*forge guard approve/),
        agent_message: denied.user_message,
      });
    },
  );

  test.skipIf(!HAS_PTY)("with both hooks, an approval covers one call in each", async () => {
    const project = guardedProject();
    const hook = hookOf(project);
    const push = (id) => call(project, "Shell", { command: "git push origin main" }, id);
    await hook("cursor", push("1"));
    await project.approve();
    expect(await Promise.all([hook("cursor", push("2")), hook("claude-code", push("2"))])).toEqual([
      undefined,
      undefined,
    ]);
    expect(await hook("cursor", push("3"))).toMatchObject({ permission: "deny" });
  });

  test("a stop is judged by the transcript's last words, and a failure that both hooks hear counts once", async () => {
    const project = guardedProject();
    const hook = hookOf(project);
    const failed = {
      tool_name: "Shell",
      tool_input: { command: "cat a" },
      error_message: "cat: a: No such file",
    };
    for (const cli of ["cursor", "claude-code"])
      expect(await hook(cli, event(project, "postToolUseFailure", failed))).toBeUndefined();
    const tool_input = { file_path: "src/app.js", old_string: "5", new_string: "6" };
    expect(
      await hook("cursor", event(project, "postToolUse", { tool_name: "Write", tool_input })),
    ).toBeUndefined();
    const stop = (role) => {
      project.write({
        "t.jsonl": JSON.stringify({ role, message: { content: [{ type: "text", text: "Done." }] } }),
      });
      const transcript_path = `${project.folder}/t.jsonl`;
      return hook("cursor", event(project, "stop", { status: "completed", loop_count: 0, transcript_path }));
    };
    expect(await stop("user")).toBeUndefined();
    expect(await stop("assistant")).toEqual({ followup_message: expect.stringContaining("src/app.js") });
  });
});

test.each(["copilot", "claude-code"])(
  "Copilot CLI, through the hook for %s, is answered in its own form",
  async (cli) => {
    const project = guardedProject();
    const hook = hookOf(project, { COPILOT_CLI: "1" });
    const before = (tool_name, tool_input) =>
      hook(cli, {
        hook_event_name: "PreToolUse",
        timestamp: "now",
        cwd: project.folder,
        tool_name,
        tool_input,
      });
    expect(await before("Edit", { path: "src/app.js", old_str: "5", new_str: "6" })).toBeUndefined();
    expect(await before("Edit", "*** Begin Patch\n*** Delete File: src/app.js\n*** End Patch\n")).toEqual({
      permissionDecision: "ask",
      permissionDecisionReason: expect.stringContaining("delete src/app.js"),
    });
    expect(await before("Read", { path: ".env" })).toMatchObject({ permissionDecision: "deny" });
  },
);

test("Claude Code's PowerShell tool is judged", async () => {
  const { send } = guardedProject();
  const tool_input = { command: "Remove-Item -Recurse -Force .git" };
  expect(
    await send("claude-code", { hook_event_name: "PreToolUse", tool_name: "PowerShell", tool_input }),
  ).toEqual({
    decision: "ask",
    text: expect.stringContaining("delete .git with all that is in it"),
  });
});
