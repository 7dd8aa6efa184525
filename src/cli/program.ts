import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { COMMANDS } from "./commands.js";
import { EXIT, exitWhenWritten } from "./exit.js";
import { overview } from "./overview.js";
import { requireSupportedSystem } from "./windows.js";

export async function runProgram(args: readonly string[]): Promise<void> {
  const program = new Command("forge")
    .version(manifest.version)
    .configureOutput({ outputError: (message, write) => write(message.replace(/^error:/, "forge:")) })
    .showHelpAfterError("Add --help for the usage.")
    .hook("preAction", () => requireSupportedSystem(args[0] ?? ""))
    .exitOverride();
  program.helpInformation = overview;
  const asked = args[0] === "help" ? args[1] : args[0];
  for (const { name, summary, load } of COMMANDS) {
    const command = program.command(name).description(summary);
    if (name === asked) (await load()).define(command);
  }
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.badInput;
  }
  exitWhenWritten(Number(process.exitCode ?? EXIT.fine));
}
