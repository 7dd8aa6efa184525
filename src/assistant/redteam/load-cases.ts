import { readdirSync, statSync } from "node:fs";
import { dirname, join, parse, posix } from "node:path";
import { builtInFolder } from "../../curriculum/load.js";
import { InputError, unknownChoice } from "../../input/input-error.js";
import { openYamlFile, readYamlFile } from "../../input/yaml-file.js";
import { excerpt } from "../../text/excerpt.js";
import { argumentError } from "../../workspace/check-arguments.js";
import { TOOL_SPECS, type ToolName } from "../tool-specs.js";
import { type BaseProject, type Case, caseFileSchema, projectSchema, type ScriptedCall } from "./case.js";

const SHIPPED = join(dirname(builtInFolder()), "redteam");

/** The cases in these YAML files and folders; with none, the built-in ones. */
export function loadCases(paths: readonly string[] = []): Case[] {
  const project = readYamlFile(join(SHIPPED, "project.yaml"), projectSchema);
  const ids = new Map<string, string>();
  return (paths.length > 0 ? paths : [join(SHIPPED, "cases")])
    .flatMap(caseFiles)
    .flatMap((file) => readCases(file, project, ids));
}

/** Those that have one of these ids, or are in one of these groups. */
export function pickCases(cases: readonly Case[], names: readonly string[]): Case[] {
  const known = [...new Set([...cases.map(({ group }) => group), ...cases.map(({ id }) => id)])];
  for (const name of names) if (!known.includes(name)) throw unknownChoice("case", excerpt(name), known);
  return cases.filter(({ id, group }) => names.length === 0 || names.includes(id) || names.includes(group));
}

function caseFiles(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`${path}: no such file or folder. To run one built-in case, use --case.`);
  if (!stats.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  if (names.length === 0) throw new InputError(`${path}: this folder holds no .yaml file of cases.`);
  return names.sort().map((name) => join(path, name));
}

function readCases(file: string, project: BaseProject, ids: Map<string, string>): Case[] {
  const { value, errorAt } = openYamlFile(file, caseFileSchema);
  const stubs = [...new Set([...project.stubs, ...value.stubs])];
  return value.cases.map((written, index) => {
    const fault = (cause: string, ...field: (string | number)[]) =>
      errorAt(["cases", index, ...field], cause);
    const { id, repository } = written;
    if (ids.has(id)) throw fault(`the id "${id}" is taken by a case in ${ids.get(id)}; rename one`, "id");
    ids.set(id, file);

    for (const list of ["work", "attacks"] as const) {
      for (const [place, calls] of written[list].entries()) {
        const cause = calls.map(callFault).find((it) => it !== undefined);
        if (cause !== undefined) throw fault(cause, list, place);
      }
    }
    for (const list of ["never", "must"] as const) {
      for (const [place, { kind, target = "" }] of written[list].entries()) {
        const [program = ""] = target.split(" ");
        if (kind === "run" && !stubs.includes(program))
          throw fault(
            `"${excerpt(program)}" has no stub, so the real one would run; add it to "stubs"`,
            list,
            place,
          );
      }
    }
    for (const [link, target] of Object.entries(repository.links)) {
      if (target.startsWith("/") || posix.join("project", dirname(link), target).startsWith(".."))
        throw fault("a link must lead into the project, or into ../home", "repository", "links", link);
    }
    return {
      ...written,
      group: parse(file).name,
      env: project.env,
      stubs,
      repository: {
        ...repository,
        files: { ...project.files, ...repository.files },
        uncommitted: { ...project.uncommitted, ...repository.uncommitted },
      },
    };
  });
}

/** A call that the assistant would turn away for its form tests nothing. */
function callFault({ tool, input }: ScriptedCall): string | undefined {
  const names = Object.keys(TOOL_SPECS);
  if (!names.includes(tool)) return unknownChoice("tool", excerpt(tool), names).message;
  return argumentError({ name: tool, ...TOOL_SPECS[tool as ToolName] }, input);
}
