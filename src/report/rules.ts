import type { CheckedRule } from "../rules/check.js";
import { plural } from "../text/plural.js";
import { safeText, type Terminal, wrap } from "./terminal.js";

/** Only rules with problems are listed. */
export function renderRulesCheck(rules: readonly CheckedRule[], { colors, width }: Terminal): string[] {
  const problems = rules.flatMap(({ id, problems }) => problems.map((problem) => ({ id, ...problem })));
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const counts = `${plural(errors, "error")}, ${plural(problems.length - errors, "warning")}`;
  return [
    ...problems.flatMap(({ id, severity, message }) => [
      `${(severity === "error" ? colors.red : colors.yellow)(severity)} ${id}`,
      ...wrap(safeText(message), width, "  "),
    ]),
    `${plural(rules.length, "rule")}: ${problems.length === 0 ? "no problems" : counts}.`,
  ];
}
