import { resolve } from "node:path";
import { isBuiltIn, PATTERN_IDS } from "../behavior/patterns.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import { unknownChoice } from "../input/input-error.js";
import { loadSettings, type Settings } from "../input/settings.js";
import { loadRules } from "../rules/load-rules.js";
import { safeLine } from "../text/safe-line.js";
import { printNote, shellWord } from "./output.js";

/** The settings that a command judges by. A project's detectors came with its checkout, so they take `--config`. */
export async function judgingSettings(config: string | undefined): Promise<Settings> {
  const settings = await loadSettings({ file: config });
  const { user, project } = settings;
  if (project?.detectors?.length && resolve(project.file) !== resolve(user?.file ?? "")) {
    const file = shellWord(safeLine(project.file));
    printNote(
      `Ignored the detectors in ${file}, as loading them runs their code. If you trust it, add --config ${file}`,
    );
  }
  for (const own of [user, project]) {
    const unknown = own?.detectors?.length ? undefined : own?.patterns?.off.find((id) => !isBuiltIn(id));
    if (own && unknown !== undefined)
      printNote(`${safeLine(own.file)}: ${unknownChoice("pattern", safeLine(unknown), PATTERN_IDS).message}`);
  }
  return settings;
}

export const RULES_OPTION = [
  "--rules <file>",
  "read these rules instead of the project's and your own",
] as const;

export async function namedRules(file: string | undefined): Promise<Rule[] | undefined> {
  return file === undefined ? undefined : loadRules({ file });
}
