import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { mergedRules } from "../behavior/rulebook/rule.js";
import { InputError, unknownChoice } from "../input/input-error.js";
import { openYamlFile } from "../input/yaml-file.js";
import { ruleFrom } from "../rules/schema.js";
import { excerpt } from "../text/excerpt.js";
import { nearest } from "../text/nearest.js";
import { ownPackage } from "../workspace/own-package.js";
import type { Curriculum, Task } from "./curriculum.js";
import { loadTask, yamlIn } from "./load-task.js";
import { curriculumSchema } from "./schema.js";
import { foldersIn } from "./task-files.js";

/** What `run` and `compare` use when no curriculum is named. */
export const DEFAULT_CURRICULA: readonly string[] = [
  "tool-selection",
  "read-before-write",
  "tool-preference",
  "error-recovery",
];

/** The names of the curricula that ship with Forge, the default ones first. */
export function builtInCurricula(): string[] {
  const names = foldersIn(builtInFolder());
  return [
    ...DEFAULT_CURRICULA.filter((name) => names.includes(name)),
    ...names.filter((name) => !DEFAULT_CURRICULA.includes(name)),
  ];
}

/** A built-in name wins over a folder of that name, which `./name` reaches. */
export function loadCurriculum(nameOrFolder: string): Curriculum {
  const folder = locate(nameOrFolder);
  const { value: written, errorAt } = openYamlFile(yamlIn(folder, "curriculum"), curriculumSchema);
  const taskFolders = foldersIn(join(folder, "tasks"));
  const loaded = new Map<string, Task>();

  const stages = written.stages.map((stage, index) => {
    if (written.stages.findIndex(({ name }) => name === stage.name) < index) {
      throw errorAt(["stages", index, "name"], `two stages are named "${excerpt(stage.name)}"; rename one`);
    }
    const tasks = stage.tasks.map((id, place) => {
      if (!taskFolders.includes(id)) {
        const near = nearest(id, taskFolders);
        const hint = near === undefined ? "" : `; did you mean "${near}"?`;
        const cause = `task "${excerpt(id)}" has no folder in ${join(folder, "tasks")}${hint}`;
        throw errorAt(["stages", index, "tasks", place], cause);
      }
      const task = loaded.get(id) ?? loadTask(join(folder, "tasks", id));
      if (written.rules) task.rules = mergedRules(written.rules.map(ruleFrom), task.rules);
      loaded.set(id, task);
      return task;
    });
    return { ...stage, teaches: stage.teaches ?? "", tasks };
  });
  return { name: written.name, description: written.description ?? "", folder: resolve(folder), stages };
}

function locate(nameOrFolder: string): string {
  const builtIn = builtInCurricula();
  if (builtIn.includes(nameOrFolder)) return join(builtInFolder(), nameOrFolder);
  if (!existsSync(nameOrFolder)) {
    if (!/[\\/]/.test(nameOrFolder)) throw unknownChoice("curriculum", nameOrFolder, builtIn);
    throw new InputError(
      `${nameOrFolder}: no such folder. The built-in curricula are: ${builtIn.join(", ")}.`,
    );
  }
  const folder = /^curriculum\.ya?ml$/.test(basename(nameOrFolder)) ? dirname(nameOrFolder) : nameOrFolder;
  if (existsSync(yamlIn(folder, "curriculum"))) return folder;
  throw new InputError(`${folder}: not a curriculum; name a folder that holds a curriculum.yaml`);
}

export function builtInFolder(): string {
  return join(ownPackage(), "curricula");
}
