import type { Command } from "commander";
import { InputError } from "../input/input-error.js";
import { renderRulesCheck } from "../report/rules.js";
import { checkRulesFile } from "../rules/check.js";
import { rulesFiles, userRulesFile } from "../rules/load-rules.js";
import { PROJECT_RULES, projectAt } from "../rules/project.js";
import { SCHEMA } from "../training/result.js";
import { EXIT } from "./exit.js";
import { repeated } from "./option-values.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";

export function define(command: Command): void {
  command
    .command("draft")
    .description("Have a model propose rules from the project's instruction files")
    .argument(
      "[file...]",
      "instruction files (default: AGENTS.md, CLAUDE.md and their like, with their imports)",
    )
    .requiredOption("--agent <spec>", "the model that reads them: PROVIDER:MODEL, cli:NAME or an agent file")
    .option("--base-url <url>", "the model server's address")
    .option(
      "--from-audit [path...]",
      "draft from what you keep having to say, in transcripts or an audit's JSON (default: this project's sessions)",
    )
    .option("--history <path>", "try the proposals on these transcripts (default: this project's)", repeated)
    .option("--no-history", "try them on none")
    .option("--write", `add the proposals to ${PROJECT_RULES}`)
    .option("--json", "print the draft as JSON")
    .action(async (files, flags) => (await import("./rules-draft.js")).draft(files, flags));
  command
    .command("check")
    .description("Check the rules, and run their examples")
    .argument("[file]", `a rules file (default: the project's ${PROJECT_RULES}, and your own)`)
    .option("--rules <file>", "the same")
    .option("--json", "print the problems as JSON")
    .action(check);
}

function check(named: string | undefined, flags: { rules?: string; json?: boolean }): void {
  const files = rulesFiles({ file: named ?? flags.rules });
  if (files.length === 0)
    throw new InputError(`there is no ${PROJECT_RULES} here. Start one with: forge rules draft --agent SPEC`);
  const rules = files.flatMap((file) =>
    checkRulesFile(file, file === userRulesFile() ? undefined : projectAt().root),
  );
  if (flags.json) printJson({ schema: SCHEMA, rules });
  else printLines(renderRulesCheck(rules, stdoutTerminal()));
  if (rules.some(({ problems }) => problems.some(({ severity }) => severity === "error")))
    process.exitCode = EXIT.checkFailed;
}
