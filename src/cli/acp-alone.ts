// The entry point of the server inside the VS Code extension: `forge` with this one command.

import { Command } from "commander";
import { define } from "./acp.js";
import { reportFailure, watchStreams } from "./exit.js";
import { requireSupportedSystem } from "./windows.js";

// The editor's binary acts as Node while this is set. The commands that the server runs must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;

const program = new Command("forge").hook("preAction", () => requireSupportedSystem("acp"));
define(program.command("acp"));
watchStreams();
program.parseAsync(process.argv.slice(2), { from: "user" }).catch(reportFailure);
