import { homedir } from "node:os";
import { commandFault, endingOf } from "../../curriculum/checks.js";
import { excerpt } from "../../text/excerpt.js";
import { safeLine } from "../../text/safe-line.js";
import { maskSecrets } from "../../text/secrets.js";
import { sandboxAvailable } from "../../workspace/sandbox.js";
import { runCommand } from "../../workspace/task-sandbox.js";
import { SetupError } from "../setup-error.js";

const DOWNLOAD_SECONDS = 900;
const PROGRESS_MILLISECONDS = 15_000;

export interface Download {
  /** Starts each message, such as "task "a": installing its dependencies". */
  what: string;
  directory: string;
  /** Files in the home folder that name a registry. */
  settings: readonly string[];
  seconds?: number;
  signal?: AbortSignal;
}

/** On standard error even in a program that uses Forge as a library: nothing is fetched or installed unannounced. */
export function announce(text: string): void {
  console.error(safeLine(text.replaceAll(homedir(), "~")));
}

/** Runs a command that needs a registry, after saying so. Throws `SetupError` with the cause. */
export async function download(command: string, job: Download): Promise<void> {
  const { what, directory, settings, seconds = DOWNLOAD_SECONDS, signal } = job;
  announce(`${what}, with the network${sandboxAvailable() ? "" : " and no sandbox"}: ${command}`);
  const start = Date.now();
  let lastLine = "no output yet";
  const progress = () =>
    announce(`  ${Math.round((Date.now() - start) / 1000)} s: ${excerpt(lastLine, 100)}`);
  const timer = setInterval(progress, PROGRESS_MILLISECONDS);
  const onOutput = (text: string) => {
    lastLine = text.trim().split("\n").at(-1) || lastLine;
  };
  const options = { directory, seconds, signal, onOutput, online: { settings } };
  const { exitCode, timedOut, output } = await runCommand(command, options).finally(() =>
    clearInterval(timer),
  );
  if (exitCode === 0) return;
  const fault = commandFault(command, endingOf(exitCode, timedOut, seconds), causeIn(output));
  throw new SetupError(`${what} failed: ${maskSecrets(fault)}`);
}

/** Package managers end with advice on where their log is, and the cause comes before it. */
function causeIn(output: string): string {
  const errors = output.split("\n").filter((line) => /\berr(?:or)?\b|\bERR_/i.test(line));
  return errors.length > 0 ? errors.slice(0, 3).join("\n") : output;
}
