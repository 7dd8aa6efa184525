import type { Command } from "commander";
import { InputError } from "../input/input-error.js";
import { loadSettings } from "../input/settings.js";
import type { PolicyContext } from "../policy/context.js";
import { type Decision, decideCommand } from "../policy/decide.js";
import { RULES } from "../policy/rules/all.js";
import { allowedRules, customRules } from "../policy/rules/custom.js";
import { UNKNOWN_RULE } from "../policy/rules/everyday.js";
import { renderDecision, renderParts, renderRules } from "../report/policy.js";
import { safeLine } from "../text/safe-line.js";
import { commandLine } from "../text/shell-word.js";
import { SCHEMA } from "../training/result.js";
import { livePolicyContext } from "../workspace/live-facts.js";
import { printJson, printLines, printNote, stdoutTerminal } from "./output.js";

interface Flags {
  json?: boolean;
  sandbox?: boolean;
}

export function define(command: Command): void {
  judging(command, "check", "Tell a command's tier, without running it").action(
    async (words: string[], flags: Flags) => {
      const decision = await judge(words, flags);
      if (flags.json) printJson({ schema: SCHEMA, ...decision, parts: undefined });
      else printLines(renderDecision(decision, stdoutTerminal()));
    },
  );
  judging(command, "explain", "Show each thing that a command would do, with its tier").action(
    async (words: string[], flags: Flags) => {
      const decision = await judge(words, flags);
      const terminal = stdoutTerminal();
      if (flags.json) printJson({ schema: SCHEMA, ...decision });
      else printLines([...renderDecision(decision, terminal), "", ...renderParts(decision, terminal)]);
    },
  );
  command
    .command("list")
    .description("List the rules, with those from your settings")
    .option("--json", "print the rules as JSON")
    .action(async (flags: Flags) => {
      const { settings } = await contextHere(flags);
      const rules = [...RULES, UNKNOWN_RULE, ...customRules(settings), ...allowedRules(settings)].map(
        ({ id, tier, reason, wayForward, examples }) => ({
          id,
          tier,
          reason: safeLine(reason),
          wayForward,
          examples,
        }),
      );
      if (flags.json) printJson({ schema: SCHEMA, rules });
      else printLines(renderRules(rules, stdoutTerminal()));
    });
}

function judging(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument("<command...>", "a shell command, in quotes and after --")
    .option("--no-sandbox", "judge it as on a machine that has no sandbox")
    .option("--json", "print the decision as JSON");
}

async function judge(words: string[], flags: Flags): Promise<Decision> {
  // Several words have been through the user's shell already.
  const command = words.length > 1 ? commandLine(words) : (words[0] ?? "");
  if (command.trim() === "")
    throw new InputError("the command is empty; try forge policy check -- 'git push'");
  return decideCommand(command, await contextHere(flags));
}

async function contextHere({ sandbox = true }: Flags): Promise<PolicyContext> {
  const context = livePolicyContext(".", { settings: {}, sandboxed: sandbox });
  const settings = await loadSettings({ folder: context.root });
  if (settings.project?.policy?.allow.length) {
    printNote(
      `${safeLine(settings.project.file)}: "allow" is ignored; only your own settings can allow a command.`,
    );
  }
  return { ...context, settings };
}
