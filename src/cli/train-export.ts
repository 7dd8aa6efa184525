import { existsSync } from "node:fs";
import { adviceOf } from "../agent/playbook/playbook.js";
import { readAdvice } from "../agent/playbook/playbook-file.js";
import { InputError } from "../input/input-error.js";
import { SCHEMA } from "../training/result.js";
import { type ExportStatus, exportAdvice } from "../training/train/export.js";
import { storedPlaybook, withPlaybookLock } from "../training/train/playbook-store.js";
import { playbookFile } from "../training/train/setup.js";
import type { Trained } from "../training/train/train.js";
import { printJson, printLines, printNote, shellWord } from "./output.js";

interface Exported {
  file: string;
  outcome: ExportStatus;
}

const STATUS_WORDS: Readonly<Record<ExportStatus, string>> = {
  created: "created, with the lessons in a marked block",
  added: "added the lessons in a marked block",
  updated: "updated the marked block",
  unchanged: "already up to date",
};

export function exportWords({ file, outcome }: Exported): string {
  return `${file}: ${STATUS_WORDS[outcome]}.`;
}

export function exportStored(
  targets: readonly string[],
  flags: { playbook?: string; out: string; dryRun?: boolean; json?: boolean },
): void {
  const source = playbookFile(flags) as string;
  if (!existsSync(source))
    throw new InputError(
      `${source}: there is no playbook to export. Make one with \`forge train --agent SPEC\`.`,
    );
  const advice = readAdvice(source);
  if (flags.dryRun) {
    if (flags.json) printJson({ schema: SCHEMA, dryRun: { files: targets, advice } });
    else printLines([`This would go into ${targets.join(" and ")}:`, "", advice]);
    return;
  }
  const exported = targets.map((file) => ({ file, outcome: exportAdvice(file, advice) }));
  if (flags.json) printJson({ schema: SCHEMA, exported });
  else printLines(exported.map(exportWords));
}

export async function exportTrained(
  targets: readonly string[],
  { verdict, lessons, files }: Trained,
): Promise<Exported[]> {
  const [first] = targets;
  if (first === undefined) return [];
  if (!lessons.some(({ status }) => status === "kept" || status === "earlier")) {
    printNote("Nothing was exported, as no lesson was kept.");
    return [];
  }
  if (verdict === "worse" || verdict === "incomplete") {
    const cause =
      verdict === "worse" ? "the agent did worse with the playbook" : "the training is incomplete";
    printNote(
      `Nothing was exported, as ${cause}. To export anyway, give --export ${shellWord(first)} without --agent.`,
    );
    return [];
  }
  if (verdict !== "improved")
    printNote("The exported lessons helped in selection, but the test did not confirm it.");
  // The stored playbook also holds what another training has kept meanwhile.
  const source = files.playbook as string;
  return withPlaybookLock(source, () => {
    const advice = adviceOf(storedPlaybook(source).lessons);
    return targets.map((file) => ({ file, outcome: exportAdvice(file, advice) }));
  });
}
