import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isSeq, parseDocument, stringify } from "yaml";
import { builtInCurricula, builtInFolder } from "../../curriculum/load.js";
import { yamlIn } from "../../curriculum/load-task.js";
import { curriculumSchema } from "../../curriculum/schema.js";
import { decodeText } from "../../input/decode.js";
import { InputError, messageOf } from "../../input/input-error.js";
import { readYamlFile } from "../../input/yaml-file.js";
import { excerpt } from "../../text/excerpt.js";
import { replaceFile } from "../../workspace/replace-file.js";
import { schemaLine, type TaskDraft, writeDraft } from "./task-draft.js";

/** Where a new task goes. */
export interface Destination {
  /** The curriculum's folder, which need not exist yet. */
  curriculum: string;
  id: string;
  /** Made if it is not there. By default, the last stage. */
  stage?: string;
}

const FIRST_STAGE = "main";
const YAML_STYLE = { lineWidth: 0, flowCollectionPadding: false };

/** Throws if the task could not be added, so that slow work need not start. Gives the new curriculum.yaml. */
export function checkDestination(destination: Destination): string {
  const { curriculum, id, stage } = destination;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,79}$/u.test(id)) {
    throw new InputError(
      `"${excerpt(id)}" can't name a task; use up to 80 letters, digits, dots, - and _, such as pool-size`,
    );
  }
  if (stage?.trim() === "") throw new InputError("--stage needs a name");
  if (existsSync(curriculum) && !statSync(curriculum).isDirectory()) {
    throw new InputError(`${curriculum}: expected a curriculum's folder, but this is a file`);
  }
  const folder = join(curriculum, "tasks", id);
  if (existsSync(`${dirname(folder)}/`) && lstatSync(folder, { throwIfNoEntry: false })) {
    throw new InputError(`${folder} already exists; choose another name, or remove it first`);
  }
  const file = yamlIn(curriculum, "curriculum");
  if (existsSync(file)) return extended(file, destination);
  const name = basename(resolve(curriculum)) || "tasks";
  const stages = [{ name: stage ?? FIRST_STAGE, pass: 0.8, tasks: [id] }];
  const fields = { name: builtInCurricula().includes(name) ? `my-${name}` : name, stages };
  return schemaLine("curriculum") + stringify(fields, YAML_STYLE);
}

function extended(file: string, { id, stage }: Destination): string {
  const { stages } = readYamlFile(file, curriculumSchema);
  const text = decodeText(readFileSync(file));
  if (stages.some(({ tasks }) => tasks.includes(id))) return text;
  const document = parseDocument(text.replaceAll("\r\n", "\n"));
  const index = stage === undefined ? stages.length - 1 : stages.findIndex(({ name }) => name === stage);
  const list = document.getIn(index < 0 ? ["stages"] : ["stages", index, "tasks"]);
  if (!isSeq(list) || list.anchor !== undefined) {
    throw new InputError(
      `${file}: the list that the task would join is shared through an alias; write it out, or name a new --stage`,
    );
  }
  list.add(document.createNode(index < 0 ? { name: stage, pass: 0.8, tasks: [id] } : id));
  const changed = document.toString({ ...YAML_STYLE, indentSeq: !/^- /m.test(text) });
  return text.includes("\r\n") ? changed.replaceAll("\n", "\r\n") : changed;
}

/** Adds the whole task or nothing. Gives its folder. */
export function addTask(draft: TaskDraft, destination: Destination): string {
  const listing = checkDestination(destination);
  const folder = join(destination.curriculum, "tasks", destination.id);
  const made: string[] = [];
  const makeFolder = (path: string) => {
    const first = mkdirSync(path, { recursive: true });
    if (first !== undefined) made.push(first);
  };
  try {
    const partial = join(dirname(folder), `.${destination.id}.${process.pid}`);
    makeFolder(partial);
    writeDraft(draft, partial);
    for (const name of ["task.schema.json", "curriculum.schema.json"]) {
      const copy = join(destination.curriculum, "schemas", name);
      if (existsSync(copy)) continue;
      makeFolder(dirname(copy));
      made.push(copy);
      writeFileSync(copy, readFileSync(join(builtInFolder(), "../schemas", name)));
    }
    renameSync(partial, folder);
    made.push(folder);
    replaceFile(yamlIn(destination.curriculum, "curriculum"), listing);
    return folder;
  } catch (error) {
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw new InputError(
      `${folder} can't be written (${messageOf((error as Error).cause ?? error)}); nothing was added`,
    );
  }
}
