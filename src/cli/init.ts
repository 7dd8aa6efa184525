import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { HOOKED_CLIS } from "../guard/clis/all.js";
import type { HookedCli } from "../guard/hook.js";
import type { FileChange } from "../guard/install/installation.js";
import { programOf } from "../guard/install/places.js";
import { InputError } from "../input/input-error.js";
import { renderDraft } from "../report/rules.js";
import { renderItems } from "../report/section-view.js";
import { scopeWords, verdictOf } from "../report/summary/audit-lead.js";
import { heading } from "../report/terminal.js";
import { loadRules } from "../rules/load-rules.js";
import { FORGE_IGNORE, PROJECT_RULES, projectAt } from "../rules/project.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { askGit } from "../workspace/git.js";
import { agrees, hasTerminal } from "./ask-line.js";
import { change, install, installContext } from "./guard-install.js";
import { replay } from "./guard-replay.js";
import { printLines, printNote, stdoutTerminal } from "./output.js";
import { askerFor, documentsHere, drafted } from "./rules-draft.js";
import { projectHistory } from "./rules-history.js";

interface InitFlags {
  agent?: string;
  baseUrl?: string;
  observe?: boolean;
  yes?: boolean;
}

/** The CLIs that Forge can put a question to, with their own login. */
const READERS = ["claude-code", "codex", "gemini", "opencode"];

export function define(command: Command): void {
  command
    .option("--agent <spec>", "the model that drafts the rules (default: an agent CLI on the PATH)")
    .option("--base-url <url>", "the model server's address")
    .option("--observe", "install a guard that only records what it would do")
    .option("-y, --yes", "make each change without asking; rules are drafted only with --agent")
    .action(init);
}

async function init(flags: InitFlags): Promise<void> {
  const terminal = stdoutTerminal();
  const step = (title: string): void => printLines(["", heading(title, terminal)]);
  const mayChange = flags.yes === true || hasTerminal();
  const { root } = projectAt();
  const clis = HOOKED_CLIS.filter((cli) => programOf(cli, installContext()));

  step("1. Your agents");
  printLines([clis.length > 0 ? clis.map(({ title }) => title).join(", ") : "No agent CLI is on the PATH."]);

  step("2. Their history in this project");
  const history = await projectHistory();
  const command = history.transcripts.length > 0 ? "forge audit --project ." : undefined;
  printLines(renderItems([{ ...verdictOf(history), detail: scopeWords(history), command }], terminal));

  step("3. Rules");
  await draftStep(clis, flags, mayChange);

  step("4. What the guard would have done");
  const files = new Set(history.transcripts.flatMap(({ file, deleted }) => (deleted ? [] : file)));
  if (files.size > 0) await replay([...files], {});
  else printLines(["There is no history to try it on."]);

  step("5. Runs out of git, and rules in");
  const ignoring = ignoreChanges(root);
  if (mayChange || ignoring.length === 0) await change(ignoring, flags, "Changed.");
  else printLines(ignoring.map(({ file }) => `Would change ${excerpt(file, 300)}.`));

  step("6. The guard");
  if (clis.length === 0) printLines(["Once you have an agent CLI: forge guard install"]);
  else if (mayChange) await install([], flags);
  else printLines([`Would install it in ${clis.map(({ title }) => title).join(", ")}.`]);
  if (!mayChange)
    printNote("Nothing was changed, as there is nobody to ask. Add --yes to make these changes.");
}

/** A draft sends the project's instructions to a model and costs money, so `--yes` alone doesn't pick one. */
async function draftStep(clis: readonly HookedCli[], flags: InitFlags, mayChange: boolean): Promise<void> {
  const known = await loadRules();
  if (known.length > 0) printLines([`You have ${plural(known.length, "rule")}.`]);
  const found = documentsHere();
  if (found.documents.length === 0)
    return printLines([
      `There is no instruction file to draft from. You can write rules in ${PROJECT_RULES}.`,
    ]);
  printLines([`Instruction files: ${excerpt(found.documents.map(({ path }) => path).join(", "), 400)}`]);
  const reader = clis.find(({ name }) => READERS.includes(name));
  let { agent } = flags;
  if (agent === undefined && reader && !flags.yes && hasTerminal()) {
    const question = `Have ${reader.title} read them and propose rules? It uses your login, and gets no tools.`;
    if (await agrees(question)) agent = `cli:${reader.name}`;
  }
  if (agent === undefined)
    return printLines([
      `To draft rules from them: forge rules draft --agent ${reader ? `cli:${reader.name}` : "SPEC"}`,
    ]);
  try {
    const draft = await drafted(found, await askerFor({ ...flags, agent }), undefined);
    printLines(renderDraft(draft.report, stdoutTerminal()));
    if (draft.change && mayChange)
      await change([draft.change], flags, "Stored. Edit them as you like, and commit them.");
  } catch (error) {
    // The guard is of use without rules, so a login that has lapsed need not end the setup.
    if (!(error instanceof InputError) || flags.agent !== undefined) throw error;
    printNote(`No rules were drafted: ${excerpt(error.message, 600)}`);
  }
}

function ignoreChanges(root: string): FileChange[] {
  if (askGit(root, ["rev-parse", "--git-dir"]) === undefined) return [];
  const adding = (name: string, lines: readonly string[]): FileChange[] => {
    const file = join(root, name);
    const before = existsSync(file) ? readFileSync(file, "utf8") : undefined;
    const end = before?.includes("\r\n") ? "\r\n" : "\n";
    const missing = lines.filter((line) => !before?.split(end).includes(line));
    const start = before && !before.endsWith("\n") ? before + end : (before ?? "");
    return missing.length === 0 ? [] : [{ file, before, after: start + missing.join(end) + end }];
  };
  // Git doesn't look into an ignored folder, whatever a file in it says.
  const ignoredBy = askGit(root, ["check-ignore", "--no-index", "--verbose", PROJECT_RULES]);
  const isShutOut =
    ignoredBy !== undefined && !ignoredBy.startsWith(".forge/") && !/^[^\t]*:\d+:!/.test(ignoredBy);
  return [
    ...adding(".forge/.gitignore", [...FORGE_IGNORE.trim().split("\n"), "!/.gitignore"]),
    ...(isShutOut ? adding(".gitignore", ["!/.forge/"]) : []),
  ];
}
