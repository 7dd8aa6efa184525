import type { Rule } from "../behavior/rulebook/rule.js";
import { openYamlFile } from "../input/yaml-file.js";
import { ruleFrom, rulesFileSchema } from "./schema.js";

/** A fault is an `InputError`: `file:line: cause`. With `text`, the path only names it. */
export function readRulesFile(path: string, text?: string): Rule[] {
  return (openYamlFile(path, rulesFileSchema, text).value.rules ?? []).map(ruleFrom);
}
