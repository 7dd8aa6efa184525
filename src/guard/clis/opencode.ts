import { fields } from "../../transcripts/fields.js";
import { opencodeResult } from "../../transcripts/formats/opencode.js";
import type { HookedCli } from "../hook.js";
import { claudeAnswer } from "./claude-code.js";
import { codex } from "./codex.js";

/** It has plugins and no hooks. Forge's plugin sends and reads what the others' hooks do. */
export const opencode: HookedCli = {
  name: "opencode",
  title: "opencode",
  events: codex.events,
  shellTool: "bash",
  canAsk: false,
  encode: claudeAnswer,
  outcome: (payload, tool) => opencodeResult(tool, fields(payload.tool_response)),
};
