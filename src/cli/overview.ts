import { COMMANDS } from "./commands.js";

/** What `forge --help` prints. It is made here rather than by commander, so that it needs nothing loaded. */
export function overview(): string {
  const width = Math.max(...COMMANDS.map(({ name }) => name.length));
  return `Usage: forge <command> [options]

Measures, teaches and enforces how coding agents behave.

Commands:
${COMMANDS.map(({ name, summary }) => `  ${name.padEnd(width)}  ${summary}`).join("\n")}

Options:
  -h, --help     Show this, or after a command, its options
  -V, --version  Show Forge's version

Examples:
  forge init                         Set this project up, step by step
  forge audit                        How your agents have been behaving
  forge compare                      Four reference agents; needs no key
  forge run --agent anthropic:MODEL  A real model
  forge show                         The weakest episode of the latest run
`;
}
