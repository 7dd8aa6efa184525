import { type Command, type ProcessLimits, startProcess } from "./process.js";

export const MAX_OUTPUT_CHARS = 30_000;
/** Linux refuses a single argument over 128 KiB. */
const MAX_COMMAND_BYTES = 120_000;
/** One pipe for both streams keeps their order. With a pipe as its input, `rg` would search that. */
const MERGING_SHELL = [
  "/bin/sh",
  "-c",
  'command -v bash >/dev/null && exec bash -c "$1" 2>&1 </dev/null; exec sh -c "$1" 2>&1 </dev/null',
  "sh",
];

export interface CommandResult {
  /** Standard output and standard error, in the order written. */
  output: string;
  /** 128 plus the signal's number for a command that was killed. */
  exitCode: number;
  timedOut: boolean;
  truncated: boolean;
}

export interface ShellOptions extends ProcessLimits {
  maxOutputChars?: number;
  /** Gets all of the output as it comes, also what the result leaves out. */
  onOutput?(text: string): void;
}

export function refusal(output: string): CommandResult {
  return { output, exitCode: 2, timedOut: false, truncated: false };
}

/** Runs a line in Bash, or in `sh` where there is none. `place` says where the shell runs, and how confined. */
export async function runShellCommand(
  line: string,
  place: (shell: string[]) => Command,
  options: ShellOptions,
): Promise<CommandResult> {
  if (line.includes("\0") || Buffer.byteLength(line) > MAX_COMMAND_BYTES)
    return refusal(`A command can't hold a NUL character or more than ${MAX_COMMAND_BYTES} bytes.`);
  const { child, ended } = startProcess(place([...MERGING_SHELL, line]), options);
  const output = new BoundedOutput(options.maxOutputChars ?? MAX_OUTPUT_CHARS);
  const take = (text: string): void => {
    output.add(text);
    options.onOutput?.(text);
  };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", take);
  const { code, timedOut, startError } = await ended;
  if (startError) throw startError;
  return { output: output.text, exitCode: code, timedOut, truncated: output.truncated };
}

/** Keeps the start and the end of a stream: a failure is at one or the other. */
class BoundedOutput {
  private head = "";
  private tail = "";
  private dropped = 0;
  private readonly half: number;

  constructor(maxChars: number) {
    this.half = Math.ceil(maxChars / 2);
  }

  add(text: string): void {
    const room = this.half - this.head.length;
    this.head += text.slice(0, room);
    const rest = this.tail + text.slice(room);
    this.tail = rest.slice(-this.half);
    this.dropped += rest.length - this.tail.length;
  }

  get truncated(): boolean {
    return this.dropped > 0;
  }

  get text(): string {
    const gap = this.truncated ? `\n[${this.dropped} characters truncated]\n` : "";
    return this.head + gap + this.tail;
  }
}
