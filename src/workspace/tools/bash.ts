import { type CommandOptions, runCommand } from "../task-sandbox.js";
import type { Tool } from "../tool.js";

const DEFAULT_SECONDS = 60;

export type BashOptions = Partial<Pick<CommandOptions, "seconds" | "hidden" | "dependencies">>;

export function bashTool(workspace: { readonly directory: string }, options: BashOptions = {}): Tool {
  const { seconds = DEFAULT_SECONDS } = options;
  return {
    name: "Bash",
    description:
      "Runs a shell command and returns its output and exit code. Each call starts afresh in the project's " +
      `folder: only the project's files carry over. Don't count on a network. The limit is ${seconds} seconds.`,
    parameters: {
      type: "object",
      properties: { command: { type: "string", description: "The command, in Bash syntax." } },
      required: ["command"],
      additionalProperties: false,
    },
    async run(input, signal) {
      const { directory } = workspace;
      const ran = await runCommand(String(input.command), { ...options, directory, seconds, signal });
      const { exitCode, truncated } = ran;
      const shown = ran.output === "" || ran.output.endsWith("\n") ? ran.output : `${ran.output}\n`;
      if (ran.timedOut || signal.aborted) {
        const why = ran.timedOut ? `timed out after ${seconds} seconds` : "interrupted";
        return { output: `${shown}[${why}]`, isError: true, status: "infra", truncated };
      }
      return { output: `${shown}[exit code ${exitCode}]`, exitCode, isError: exitCode !== 0, truncated };
    },
  };
}
