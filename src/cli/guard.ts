import type { Command } from "commander";
import { HOOKED_CLIS } from "../guard/clis/all.js";
import { stateFolder } from "../guard/state/location.js";
import { readLog } from "../guard/state/log.js";
import { InputError } from "../input/input-error.js";
import { renderLog } from "../report/guard.js";
import { SCHEMA } from "../training/result.js";
import { approveOne } from "./guard-approve.js";
import { install, status, uninstall } from "./guard-install.js";
import { RULES_OPTION } from "./judging-settings.js";
import { wholeNumber } from "./option-values.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";

const NAMES = HOOKED_CLIS.map(({ name }) => name).join(", ");
const OBSERVE = "only record what the guard would do";

export function define(command: Command): void {
  const changing = (name: string, description: string, usual: string): Command =>
    command
      .command(name)
      .description(description)
      .argument("[cli...]", `${NAMES} (default: ${usual})`)
      .option("--user", "for all your projects, and not just this one")
      .option("-y, --yes", "make the change without asking");
  changing("install", "Add the guard to an agent CLI's settings", "those on the PATH")
    .option("--observe", OBSERVE)
    .action(install);
  changing("uninstall", "Take the guard out of an agent CLI's settings", "all").action(uninstall);
  command
    .command("status")
    .description("Check that the hook fires, and name any step that is left")
    .argument("[cli...]", `${NAMES} (default: all)`)
    .option("--json", "print the result as JSON")
    .action(status);
  command
    .command("replay")
    .description("Show what the guard would have done on your history")
    .argument("[path...]", "transcripts or folders (default: where agents store theirs)")
    .option(...RULES_OPTION)
    .option("--config <file>", "read this settings file instead of yours and the project's")
    .option("--json", "print the result as JSON")
    .action(async (paths, flags) => (await import("./guard-replay.js")).replay(paths, flags));
  command
    .command("approve")
    .description("Allow, once, a call that was denied for want of your consent")
    .action(approveOne);
  command
    .command("log")
    .description("Show what the guard stopped or said, and why")
    .option("--limit <n>", "how many of the latest entries", wholeNumber(1), 30)
    .option("--json", "print the entries as JSON")
    .action(({ limit, json }: { limit: number; json?: boolean }) => {
      const entries = readLog(stateFolder()).slice(-limit);
      if (json) printJson({ schema: SCHEMA, entries });
      else
        printLines(
          entries.length > 0 ? renderLog(entries, stdoutTerminal()) : ["The guard has had nothing to say."],
        );
    });

  // A CLI's own call is answered before this file loads.
  for (const { name, title } of HOOKED_CLIS) {
    command
      .command(name)
      .description(`${title}'s hook: a payload on stdin, its answer on stdout`)
      .option("--observe", OBSERVE)
      .option("--after", "for events other than the one before a call: a fault never blocks")
      .action(() => {
        throw new InputError(
          `${title} runs this, with a payload on stdin. Set it up with: forge guard install ${name}`,
        );
      });
  }
}
