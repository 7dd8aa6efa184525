import { shellWords } from "../../text/shell-word.js";
import { amended } from "../amended.js";
import type { Effect } from "../effects.js";
import { isWindowsPath, resolvePath } from "../paths.js";
import type { CallContext, Reading } from "../reading.js";
import { readShell } from "../shell/read-shell.js";
import { argument, flagArgument, textArgument } from "./arguments.js";
import { applyPatch } from "./patch-tools.js";
import { notUnderstood, plainReading } from "./plain-reading.js";
import { SPELLINGS } from "./spellings.js";

const WORKING_FOLDER = ["workdir", "dir_path", "directory", "working_directory", "cwd"];
/** mini-swe-agent has no submit tool: a command that prints this hands in the work. */
const SUBMISSION = /^[ \t]*echo ["']?(?:COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT)/m;
const SUBMIT: Effect = { kind: "submit" };
/** Python that calls the agent's own tools, or a notebook's shell escapes. */
const MORE_THAN_PYTHON = /hermes_tools|\b(?:file_editor|edit_file\w*|open_file|create_file)\(|^[ \t]*[!%]/m;

export function runCommand(input: unknown, context: CallContext, names = SPELLINGS): Reading {
  return runIn("bash", input, context, names);
}

export function runPowerShell(input: unknown, context: CallContext): Reading {
  return runIn("pwsh", input, context);
}

/** For a tool that uses the system's own shell. */
export function runSystemShell(input: unknown, context: CallContext): Reading {
  return runIn(isWindowsPath(context.root ?? "") ? "pwsh" : "bash", input, context);
}

function runIn(shell: "bash" | "pwsh", input: unknown, context: CallContext, names = SPELLINGS): Reading {
  const folder = textArgument(input, WORKING_FOLDER);
  const place = folder ? amended(context, { cwd: resolvePath(folder, context) }) : context;
  const argv = names.command.map((name) => argument(input, name)).find(Array.isArray);
  if (argv?.[0] === "apply_patch" || argv?.[0] === "applypatch") return applyPatch(argv[1], place);
  const command = argv
    ? commandLine(argv.map((word) => (typeof word === "object" ? "" : String(word))))
    : typeof input === "string"
      ? input
      : textArgument(input, names.command);
  if (command === undefined) {
    return flagArgument(input, ["restart", "reset"])
      ? plainReading([{ kind: "aside" }])
      : notUnderstood("the call has no command");
  }
  // A terminal is polled with an empty command, and a running program is sent keys.
  if (/^\s*(?:C-[cdz]\s*)?$/.test(command)) return waiting();
  if (flagArgument(input, ["is_input"])) return typed();
  const reading = readShell(
    shell === "pwsh" && !argv ? shellWords("pwsh", "-Command", command) : command,
    place,
  );
  return SUBMISSION.test(command) ? submitting(reading) : reading;
}

function commandLine(argv: string[]): string {
  const [shell = "", flag = "", script] = argv;
  if (argv.length === 3 && /(?:^|\/)(?:ba|z)?sh$/.test(shell) && /^-l?c$/.test(flag)) return script ?? "";
  return shellWords(...argv);
}

function submitting(reading: Reading): Reading {
  // The rest of the command only gathers the diff, unless it also changes or tests something.
  const isWork = ({ kind }: Effect): boolean => !["git", "read", "submit", "exec"].includes(kind);
  const work = (effects: Effect[]): Effect[] => [
    ...effects.filter((effect) => isWork(effect) || (effect.kind === "exec" && !effect.inert)),
    SUBMIT,
  ];
  return {
    effects: work(reading.effects),
    observe(result) {
      const { effects, status } = reading.observe(result);
      return { effects: work(effects), status };
    },
  };
}

/** Whatever a poll reports is the outcome of an earlier command, and no fault of the poll's. */
export function waiting(): Reading {
  const effects: Effect[] = [{ kind: "wait" }];
  return { effects, observe: () => ({ effects, status: "ok" }) };
}

/** Keys sent to a running program, which could do anything with them. */
function typed(): Reading {
  const effects: Effect[] = [{ kind: "wait" }, { kind: "opaque", reason: "input to a running program" }];
  return { effects, observe: () => ({ effects, status: "ok" }) };
}

export function writeToProcess(input: unknown): Reading {
  return /[!-~]/.test(textArgument(input, ["chars", "data", "text", "input"]) ?? "") ? typed() : waiting();
}

export function runPython(input: unknown, context: CallContext): Reading {
  const code = textArgument(input, ["code"]);
  if (code === undefined || MORE_THAN_PYTHON.test(code))
    return notUnderstood("Python that drives other tools");
  return readShell(commandLine(["python3", "-c", code]), context);
}
