import type { AuditResult } from "../audit/result.js";
import { hasSeriousFault } from "../audit/summary.js";
import { groupBy } from "../report/summary/figures.js";
import type { Figure } from "../report/summary/model.js";
import { plural } from "../text/plural.js";

/** What `forge guard` calls the CLI that writes each format. */
const GUARDED: Readonly<Record<string, string>> = {
  "claude-code": "claude-code",
  codex: "codex",
  "gemini-cli": "gemini",
  opencode: "opencode",
};

/** The one command that does most about what was found. `paths` are quoted for a shell. */
export function nextStep(
  { transcripts, lessons }: AuditResult,
  paths: readonly string[],
): Figure | undefined {
  const guardable = transcripts.filter((each) => hasSeriousFault(each) && each.format in GUARDED);
  const [worst] = [...groupBy(guardable, ({ format }) => GUARDED[format])].sort(
    (a, b) => b[1].length - a[1].length,
  );
  if (worst) {
    const [cli, own] = worst;
    return {
      text: `Have such faults caught as they happen. ${cli} made them in ${plural(own.length, "session")}.`,
      detail: "It shows the change to that agent's settings, and asks first.",
      command: `forge guard install ${cli}`,
    };
  }
  if (lessons.length === 0) return undefined;
  const source = paths.length > 3 ? ["PATH..."] : paths;
  return {
    text: "Find the lessons that remove these habits. Name your model; this only counts the episodes.",
    command: ["forge train --agent PROVIDER:MODEL --dry-run --from-audit", ...source].join(" "),
  };
}
