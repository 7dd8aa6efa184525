import { type Behaviour, jsonDocument, jsonLines } from "./behaviours.js";
import * as blocks from "./block-writers.js";
import * as documents from "./document-writers.js";
import * as lines from "./line-writers.js";

/** Every layout that Forge reads: the format that it belongs to, its name, and how a behaviour is written in it. */
export const WRITERS: ReadonlyArray<
  [format: string, layout: string, write: (behaviour: Behaviour) => string]
> = [
  ["claude-code", "project file", lines.claudeCode],
  ["claude-code", "stream-json", lines.claudeStream],
  ["codex", "rollout", lines.codex],
  ["codex", "old rollout", lines.codexOld],
  ["codex", "exec --json", lines.codexExec],
  ["gemini-cli", "document", documents.gemini],
  ["gemini-cli", "JSONL", lines.geminiLines],
  ["gemini-cli", "stream-json", lines.geminiStream],
  ["opencode", "export", documents.opencode],
  ["opencode", "run --format json", lines.opencodeRun],
  ["codex", "code mode", blocks.codexCodeMode],
  ["opencode", "export of version 2", blocks.opencode2],
  ["copilot-cli", "events", blocks.copilotCli],
  ["cursor", "stream-json", blocks.cursorStream],
  ["cline", "session", blocks.cline],
  ["cline", "task with calls in text", blocks.clineTask],
  ["droid", "session", blocks.droid],
  ["droid", "stream-json", blocks.droidStream],
  ["pi", "session", lines.pi],
  ["mini-swe-agent", "text actions", documents.miniText],
  ["mini-swe-agent", "tool calls", documents.miniTools],
  ["swe-agent", "trajectory", documents.sweAgent],
  ["openhands", "SDK", lines.openhandsSdk],
  ["openhands", "classic", documents.openhandsClassic],
  ["atif", "trajectory", documents.atif],
  ["openai", "list", (behaviour) => jsonDocument(documents.openaiMessages(behaviour))],
  ["openai", "JSONL", (behaviour) => jsonLines(documents.openaiMessages(behaviour))],
  ["anthropic", "request", documents.anthropicRequest],
  ["anthropic", "list on one line", (behaviour) => JSON.stringify(lines.anthropicMessages(behaviour))],
  ["forge", "run", lines.forgeRun],
];
