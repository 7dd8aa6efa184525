import type { Format } from "../format.js";
import { atif } from "./atif.js";
import { claudeCode } from "./claude-code.js";
import { cline } from "./cline.js";
import { clineTask } from "./cline-task.js";
import { codex } from "./codex.js";
import { codexExec } from "./codex-exec.js";
import { copilotCli } from "./copilot-cli.js";
import { cursor } from "./cursor.js";
import { cursorStream } from "./cursor-stream.js";
import { droid, droidStream } from "./droid.js";
import { forge } from "./forge.js";
import { geminiCli } from "./gemini-cli.js";
import { geminiStream } from "./gemini-stream.js";
import { messageList } from "./message-list.js";
import { miniSweAgent } from "./mini-swe-agent.js";
import { opencode, opencodeRun } from "./opencode.js";
import { openhandsClassic } from "./openhands-classic.js";
import { openhandsSdk } from "./openhands-sdk.js";
import { pi } from "./pi.js";
import { sweAgent } from "./swe-agent.js";

/** The first to recognise a record reads the file, so the loosest shapes come last. */
export const FORMATS: readonly Format[] = [
  forge,
  cursorStream,
  droidStream,
  claudeCode,
  codex,
  codexExec,
  geminiCli,
  geminiStream,
  miniSweAgent,
  opencode,
  opencodeRun,
  copilotCli,
  cursor,
  cline,
  clineTask,
  droid,
  pi,
  sweAgent,
  openhandsSdk,
  openhandsClassic,
  atif,
  messageList,
];
