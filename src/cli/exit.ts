import { fstatSync, writeFileSync } from "node:fs";
import { DetectorError } from "../behavior/custom-detector.js";
import { InputError, messageOf } from "../input/input-error.js";
import { printable } from "../text/printable.js";
import { maskSecrets } from "../text/secrets.js";
import { explainDiskFault } from "./disk-fault.js";

export const EXIT = { fine: 0, checkFailed: 1, badInput: 2 } as const;

export function watchStreams(): void {
  if (fstatSync(1).isFile()) process.stdout._write = writeWhole;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, is no failure, and the exit code still counts.
      if (error.code === "EPIPE" || stream === process.stderr) return;
      console.error(
        `forge: the output can't be written (${explainDiskFault(error.message)}), and is cut short.`,
      );
      process.exit(EXIT.badInput);
    });
  }
  process.on("uncaughtException", reportFailure);
}

/** Node's own stream ignores a file's taking only part of a write, which is how a disk fills up. */
function writeWhole(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
  try {
    writeFileSync(1, chunk);
  } catch (error) {
    done(error as Error);
    return;
  }
  done();
}

export function reportFailure(error: unknown): void {
  console.error(`forge: ${maskSecrets(printable(failureText(error)))}`);
  exitWhenWritten(EXIT.badInput);
}

function failureText(error: unknown): string {
  const message = messageOf(error);
  const explained = explainDiskFault(message);
  if (error instanceof InputError || error instanceof DetectorError) return explained;
  if (process.env.FORGE_DEBUG && error instanceof Error) return String(error.stack);
  return explained === message
    ? `unexpected error: ${message}. Set FORGE_DEBUG=1 to see where.`
    : `${explained}. Make room, or work in a folder that can be written. TMPDIR moves temporary files.`;
}

/** An agent's own code may hold a timer or a socket that would keep the process alive. */
export function exitWhenWritten(code: number): void {
  process.exitCode = code;
  process.stdout.write("", (error) => {
    // The stream's listener reports that.
    const isCut = error && (error as NodeJS.ErrnoException).code !== "EPIPE";
    if (!isCut) process.stderr.write("", () => process.exit(code));
  });
}
