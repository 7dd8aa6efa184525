import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { mergedRules, type Rule } from "../behavior/rulebook/rule.js";
import { type SettingsSources, userSettingsFile } from "../input/settings.js";
import { projectAt } from "./project.js";

export type ReadRules = (file: string) => Promise<Rule[]>;

export function userRulesFile(env?: SettingsSources["env"]): string {
  return join(dirname(userSettingsFile(env)), "rules.yaml");
}

/** The project's file and then the user's, where they exist. A named `file` takes the place of both. */
export function rulesFiles({ file, folder, env }: SettingsSources = {}): string[] {
  if (file !== undefined) return [file];
  return [projectAt(folder).rulesFile ?? [], userRulesFile(env)].flat().filter(existsSync);
}

/** A rule of the user's own replaces a project's that has its id. */
export async function loadRules(sources: SettingsSources = {}, read: ReadRules = readNow): Promise<Rule[]> {
  const lists: Rule[][] = [];
  for (const file of rulesFiles(sources)) {
    const rules = await read(file);
    lists.push(file === userRulesFile(sources.env) ? asPersonal(rules) : rules);
  }
  return mergedRules(...lists);
}

export function asPersonal(rules: readonly Rule[]): Rule[] {
  return rules.map((rule) => ({ ...rule, personal: true }));
}

/** The parser and the validator take longer to load than Node does to start. */
async function readNow(file: string): Promise<Rule[]> {
  return (await import("./rules-file.js")).readRulesFile(file);
}
