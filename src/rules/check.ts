import { type Path, schemaFault } from "../input/schema-fault.js";
import { openYamlFile } from "../input/yaml-file.js";
import { excerpt } from "../text/excerpt.js";
import { exampleFaults } from "./examples.js";
import { ruleFrom, ruleSchema, unreadRulesFileSchema, type WrittenRule } from "./schema.js";
import { hasLostSource } from "./sources.js";

export interface Problem {
  severity: "error" | "warning";
  /** `file:line: cause`. */
  message: string;
}

export interface CheckedRule {
  id: string;
  file: string;
  problems: Problem[];
}

/** One rule as YAML or a model gave it: the rule, if it has the form of one, and what is wrong with it. */
export function tryRule(value: unknown): { rule?: WrittenRule; faults: { field: Path; cause: string }[] } {
  const parsed = ruleSchema.safeParse(value, { reportInput: true });
  if (!parsed.success) return { faults: [schemaFault(ruleSchema, parsed.error.issues, "a mapping")] };
  const faults = exampleFaults(parsed.data).map(({ field, cause }) => ({ field: [field], cause }));
  return { rule: parsed.data, faults };
}

/** Every rule's problems. A file that is no list of rules at all throws. `root` is where sources are looked for. */
export function checkRulesFile(file: string, root: string | undefined): CheckedRule[] {
  const { value, errorAt } = openYamlFile(file, unreadRulesFileSchema);
  const ids = new Set<string>();
  return (value.rules ?? []).map((entry, at) => {
    const problem = (severity: Problem["severity"], field: Path, cause: string): Problem => ({
      severity,
      message: errorAt(["rules", at, ...field], cause).message,
    });
    const { rule, faults } = tryRule(entry);
    const id = excerpt(String((entry as { id?: unknown } | null)?.id ?? `#${at + 1}`), 80);
    const problems = faults.map(({ field, cause }) => problem("error", field, cause));
    if (ids.has(id)) problems.push(problem("error", ["id"], `an earlier rule has the id "${id}"`));
    ids.add(id);
    if (rule !== undefined && root !== undefined && hasLostSource(ruleFrom(rule), root))
      problems.push(problem("warning", ["source"], `${excerpt(String(rule.source))} no longer says this`));
    return { id, file, problems };
  });
}
