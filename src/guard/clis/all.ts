import { fields } from "../../transcripts/fields.js";
import { parseJson } from "../../transcripts/json/scan.js";
import type { HookedCli } from "../hook.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";
import { opencode } from "./opencode.js";

export const HOOKED_CLIS: readonly HookedCli[] = [claudeCode, codex, gemini, opencode, cursor, copilot];

/** Cursor and Copilot CLI also run the hooks in Claude Code's settings, and need answers of their own. */
export function senderOf(installedFor: HookedCli, text: string): HookedCli {
  if (installedFor !== claudeCode) return installedFor;
  const payload = fields(parseJson(text));
  return HOOKED_CLIS.find((cli) => cli.sentThroughClaudeCodes?.(payload)) ?? claudeCode;
}
