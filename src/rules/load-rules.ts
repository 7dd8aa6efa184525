import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { mergedRules, type Rule } from "../behavior/rulebook/rule.js";
import { type SettingsSources, userSettingsFile } from "../input/settings.js";

export const PROJECT_RULES = ".forge/rules.yaml";

export type ReadRules = (file: string) => Promise<Rule[]>;

export function userRulesFile(env?: SettingsSources["env"]): string {
  return join(dirname(userSettingsFile(env)), "rules.yaml");
}

/** The nearest folder with rules, up to the top of the repository. Without any: that top, or else the folder itself. */
export function projectRoot(folder = "."): string {
  const start = resolve(folder);
  for (let at = start; at !== dirname(at) && (at === start || at !== homedir()); at = dirname(at))
    if (existsSync(join(at, PROJECT_RULES)) || existsSync(join(at, ".git"))) return at;
  return start;
}

/** The project's file and then the user's, where they exist. A named `file` takes the place of both. */
export function rulesFiles({ file, folder, env }: SettingsSources = {}): string[] {
  if (file !== undefined) return [file];
  return [join(projectRoot(folder), PROJECT_RULES), userRulesFile(env)].filter(existsSync);
}

/** A rule of the user's own replaces a project's that has its id. */
export async function loadRules(sources: SettingsSources = {}, read: ReadRules = readNow): Promise<Rule[]> {
  const lists: Rule[][] = [];
  for (const file of rulesFiles(sources)) {
    const rules = await read(file);
    lists.push(
      file === userRulesFile(sources.env) ? rules.map((rule) => ({ ...rule, personal: true })) : rules,
    );
  }
  return mergedRules(...lists);
}

/** The parser and the validator take longer to load than Node does to start. */
async function readNow(file: string): Promise<Rule[]> {
  return (await import("./rules-file.js")).readRulesFile(file);
}
