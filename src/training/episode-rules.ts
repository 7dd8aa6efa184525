import type { JudgeOptions } from "../behavior/judge.js";
import { mergedRules, type Rule } from "../behavior/rulebook/rule.js";
import type { Variant } from "../curriculum/variant.js";
import { PROJECT_RULES } from "../rules/project.js";
import { readRulesFile } from "../rules/rules-file.js";
import { memo } from "../text/memo.js";

/** The rules file among a task's or a setup's files. */
const rulesInText = memo((text) => readRulesFile(PROJECT_RULES, text));

export function runRules({ rulebook }: JudgeOptions = {}): readonly Rule[] {
  return rulebook?.(undefined).rules ?? [];
}

/** The run's own rules outrank a workspace's, so that setups are measured against the same ones. */
export function episodeRules(
  { files, rules }: Pick<Variant, "files" | "rules">,
  judging?: JudgeOptions,
): Rule[] {
  const text = files.get(PROJECT_RULES);
  const all = mergedRules(text === undefined ? [] : rulesInText(text), runRules(judging), rules);
  // An episode takes place now, whenever its rules were written.
  return all.map((rule) => (rule.since === undefined ? rule : { ...rule, since: undefined }));
}
