import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadTask } from "../../curriculum/load-task.js";
import type { TaskFile } from "../../curriculum/task-files.js";
import { placeholdersIn } from "../../curriculum/template.js";
import { taskVariant, type Variant } from "../../curriculum/variant.js";

export type Tree = ReadonlyMap<string, TaskFile>;

/** A task that is not on disk yet. */
export interface TaskDraft {
  /** The text of task.yaml. */
  yaml: string;
  files: Tree;
  solution: Tree;
  hidden: Tree;
}

/** Real projects take more looking around than the default allows. */
export const PROJECT_LIMITS = { calls: 80, tokens: 2_000_000, seconds: 900 };

/** The `vars` that keep each `{{name}}` in outside text as it is. */
export function literalVars(text: string): Record<string, string[]> | undefined {
  const names = placeholdersIn(text);
  return names.length > 0 ? Object.fromEntries(names.map((name) => [name, [`{{${name}}}`]])) : undefined;
}

/** Each curriculum gets a copy of the schemas, so that this line holds no path of one machine. */
export function schemaLine(format: "task" | "curriculum"): string {
  return `# yaml-language-server: $schema=${format === "task" ? "../../" : "./"}schemas/${format}.schema.json\n`;
}

export function writeDraft(draft: TaskDraft, folder: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "task.yaml"), schemaLine("task") + draft.yaml);
  for (const part of ["files", "solution", "hidden"] as const) {
    for (const [path, { content, executable }] of draft[part]) {
      const file = join(folder, part, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content, { mode: executable ? 0o755 : 0o644 });
    }
  }
}

/** Goes through the disk, so that what is tried is just what a later run will load. */
export function variantOf(draft: TaskDraft, id: string): Variant {
  const folder = mkdtempSync(join(tmpdir(), "forge-task-"));
  try {
    writeDraft(draft, folder);
    return taskVariant({ ...loadTask(folder), id }, 1);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
