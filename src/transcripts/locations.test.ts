import { join } from "node:path";
import { expect, test } from "vitest";
import { defaultLocations } from "./locations.js";

const pathsOf = (format, env = {}) =>
  defaultLocations(env, "/home/dev")
    .filter((location) => location.format === format)
    .map(({ path }) => path);

test.each([
  ["claude-code", "/home/dev/.claude/projects", "CLAUDE_CONFIG_DIR", "/moved/projects"],
  ["codex", "/home/dev/.codex/sessions", "CODEX_HOME", "/moved/sessions"],
  ["gemini-cli", "/home/dev/.gemini/tmp", "GEMINI_CLI_HOME", "/moved/.gemini/tmp"],
  ["opencode", "/home/dev/.local/share/opencode/opencode.db", "XDG_DATA_HOME", "/moved/opencode/opencode.db"],
  ["copilot-cli", "/home/dev/.copilot/session-state", "COPILOT_HOME", "/moved/session-state"],
  ["cline", "/home/dev/.cline/data/sessions", "CLINE_DIR", "/moved/data/sessions"],
  ["droid", "/home/dev/.factory/sessions", "FACTORY_HOME_OVERRIDE", "/moved/.factory/sessions"],
  ["pi", "/home/dev/.pi/agent/sessions", "PI_CODING_AGENT_DIR", "/moved/sessions"],
])("%s", (format, usual, variable, moved) => {
  expect(pathsOf(format, { [variable]: "" })).toContain(join(usual));
  expect(pathsOf(format, { [variable]: "/moved" })).toContain(join(moved));
  expect(pathsOf(format, { [variable]: "/moved" })).not.toContain(join(usual));
});

test("only Gemini's chats are transcripts", () => {
  const { include } = defaultLocations({}, "/home/dev").find(({ format }) => format === "gemini-cli");
  const files = ["shop/chats/session-1.json", "shop/chats/session-2.jsonl", "shop/logs.json", "bin/rg"];
  expect(files.filter((file) => include.test(file))).toEqual(files.slice(0, 2));
});
