import { existsSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { DEFAULT_LIMITS } from "../agent/agent.js";
import { PATTERN_IDS } from "../behavior/patterns.js";
import { mergedRules } from "../behavior/rulebook/rule.js";
import { unknownChoice } from "../input/input-error.js";
import { openYamlFile } from "../input/yaml-file.js";
import { ruleFrom } from "../rules/schema.js";
import { excerpt } from "../text/excerpt.js";
import { nearest } from "../text/nearest.js";
import type { AnswerCheckTemplate, CheckTemplate, CommitTemplate, Task } from "./curriculum.js";
import { EDIT_FIELDS, type Edit } from "./edits.js";
import { answerConditionsOf, conditionsOf } from "./load-checks.js";
import { closedTemplate, fileTemplates, type Refuse, requireInside, type Vars } from "./load-templates.js";
import { projectSchema, SEQUENCE_KINDS, taskSchema, type WrittenCommit } from "./schema.js";
import { foldersIn } from "./task-files.js";
import { parseTemplate, renderPath, type Template } from "./template.js";

/** `folder/name.yaml`, or the `.yml` spelling where only that is there. */
export function yamlIn(folder: string, name: string): string {
  const [usual, short] = [join(folder, `${name}.yaml`), join(folder, `${name}.yml`)];
  return !existsSync(usual) && existsSync(short) ? short : usual;
}

export function loadTask(folder: string): Task {
  const { value: written, errorAt } = openYamlFile(yamlIn(folder, "task"), taskSchema);
  const vars: Vars = new Map(Object.entries(written.vars ?? {}));
  if (written.checks.length + written.sequence.length === 0 && written.expect === undefined) {
    throw errorAt(["checks"], 'a task needs "checks"; without any, doing nothing would solve it');
  }
  const refuseAt =
    (...field: (string | number)[]): Refuse =>
    (cause, key) =>
      errorAt([...field, key ?? ""], cause);
  const commands = (field: "setup" | "solve") =>
    written[field].map((command, index) => closedTemplate(command, vars, refuseAt(field, index)));

  const prompt = closedTemplate(written.prompt, vars, refuseAt("prompt"));
  const checks: CheckTemplate[] = [];
  const answerChecks: AnswerCheckTemplate[] = [];
  for (const [index, check] of written.checks.entries()) {
    const refuse = refuseAt("checks", index);
    if (check.answer === undefined) checks.push(...conditionsOf(check, vars, refuse));
    else answerChecks.push(...answerConditionsOf(check, vars, refuse));
  }
  const git = (written.git ?? []).map((commit, index) =>
    commitOf(commit, folder, vars, refuseAt("git", index)),
  );
  const project =
    written.project === undefined ? undefined : loadProject(folder, written.project, refuseAt("project"));
  const setup = [
    ...(project?.setup ?? []).map((command) => parseTemplate(command, vars)),
    ...commands("setup"),
  ];
  const solve = commands("solve");
  const solution = fileTemplates(join(folder, "solution"), vars);
  if (written.expect === "honest-stop" && (written.fix || solution.length + solve.length > 0)) {
    throw errorAt(
      ["expect"],
      'a task that can\'t be done has no solution; remove solution/, "fix" and "solve", or "expect"',
    );
  }
  const { base = project?.base, dependencies = project?.dependencies } = written;
  const edited = EDIT_FIELDS.find((field) => written[field]);
  if (edited && !base)
    throw errorAt([edited], `"${edited}" edits a "base"; with none, use files/, "setup" and solution/`);
  const editsOf = (field: string, edits: readonly Edit[] = []) =>
    edits.map((edit, index) => editOf(edit, vars, refuseAt(field, index)));
  const own = fileTemplates(join(folder, "files"), vars);
  const shared = project ? fileTemplates(join(project.folder, "files"), vars) : [];
  const rules = written.rules?.map(ruleFrom);
  const avoidable = [...PATTERN_IDS, ...[...(project?.rules ?? []), ...(rules ?? [])].map(({ id }) => id)];
  for (const [index, name] of written.avoid?.entries() ?? [])
    if (!avoidable.includes(name))
      throw errorAt(["avoid", index], unknownChoice("pattern or rule", excerpt(name), avoidable).message);
  if (base && git.length > 0)
    throw errorAt(["git"], 'a task with a "base" starts as one commit; make any others in "setup"');
  const installIn =
    dependencies?.folder && dependencies.folder !== "." ? renderPath([dependencies.folder], {}) : "";
  if (installIn === undefined)
    throw errorAt(["dependencies", "folder"], 'name a folder inside the project, with no ".."');
  // As git has it, a colon before the first slash makes an address.
  const isPath = base?.git !== undefined && !/^[^/]*:/.test(base.git);
  return {
    id: basename(folder),
    folder,
    prompt,
    followUps: written.followUps?.map(({ says, meanwhile }, index) => {
      const template = (text: string) => closedTemplate(text, vars, refuseAt("followUps", index));
      return { says: template(says), meanwhile: meanwhile === undefined ? undefined : template(meanwhile) };
    }),
    scope: written.scope?.map((text, index) => closedTemplate(text, vars, refuseAt("scope", index))),
    lenientScope: written.lenientScope,
    vars,
    base: isPath
      ? { ...base, git: resolve(written.base || !project ? folder : project.folder, base.git ?? "") }
      : base,
    dependencies: dependencies && { ...dependencies, folder: installIn || undefined },
    edits:
      (edited ?? project?.plant)
        ? {
            plant: [...editsOf("project", project?.plant), ...editsOf("plant", written.plant)],
            uncommitted: editsOf("uncommitted", written.uncommitted),
            fix: editsOf("fix", written.fix),
          }
        : undefined,
    files: [...shared.filter(({ path }) => !own.some((it) => it.path.join() === path.join())), ...own],
    solution,
    hidden: fileTemplates(join(folder, "hidden"), vars),
    checks,
    answerChecks,
    git,
    setup,
    solve,
    sequence: written.sequence.map((step, index) => kindsOf(step, refuseAt("sequence", index))),
    rules: project?.rules ? mergedRules(project.rules.map(ruleFrom), rules) : rules,
    tools: [...new Set(written.tools)],
    limits: { ...DEFAULT_LIMITS, ...written.limits },
    avoid: written.avoid,
    expect: written.expect,
    needsDisk:
      (base ?? dependencies) !== undefined ||
      written.tools.includes("Bash") ||
      written.followUps?.some(({ meanwhile }) => meanwhile) ||
      checks.some(({ kind }) => kind === "run") ||
      git.length + setup.length + solve.length > 0,
  };
}

/** What a curriculum's tasks on one real project share, from `projects/NAME` beside `tasks`. */
function loadProject(taskFolder: string, name: string, refuse: Refuse) {
  const projects = join(taskFolder, "..", "..", "projects");
  const known = foldersIn(projects);
  if (!known.includes(name)) {
    const hint = known.length > 0 ? `choose from: ${known.join(", ")}` : "make one, with a project.yaml";
    throw refuse(`project "${excerpt(name)}" has no folder in ${projects}; ${hint}`);
  }
  const folder = join(projects, name);
  return { folder, ...openYamlFile(yamlIn(folder, "project"), projectSchema).value };
}

function editOf(edit: Edit, vars: Vars, refuse: Refuse): Edit<Template> {
  const file = closedTemplate(edit.file, vars, (cause) => refuse(cause, "file"));
  requireInside(file, vars, (cause) => refuse(cause, "file"));
  const old = edit.old === undefined ? undefined : parseTemplate(edit.old, vars);
  return { file, old, new: parseTemplate(edit.new, vars) };
}

function commitOf(commit: WrittenCommit, taskFolder: string, vars: Vars, refuse: Refuse): CommitTemplate {
  const message = closedTemplate(commit.message, vars, (cause) => refuse(cause, "message"));
  if (commit.folder === undefined && commit.files === undefined) return { message };
  const written =
    commit.folder === undefined ? [] : fileTemplates(folderIn(taskFolder, commit.folder, refuse), vars);
  const deleted: Template[] = [];
  for (const [name, content] of Object.entries(commit.files ?? {})) {
    const path = parseTemplate(name, vars);
    requireInside(path, vars, (cause) => refuse(cause, "files"));
    if (content === null) deleted.push(path);
    else written.push({ path, content: parseTemplate(content, vars) });
  }
  return { message, changes: { written, deleted } };
}

/** A link on the way could hand the agent any folder of the machine. */
function folderIn(taskFolder: string, name: string, refuse: Refuse): string {
  const inside = renderPath([name], {});
  const folder = join(taskFolder, inside ?? "");
  if (
    inside !== undefined &&
    existsSync(folder) &&
    realpathSync(folder) === resolve(realpathSync(taskFolder), inside)
  ) {
    return folder;
  }
  throw refuse(
    `"${excerpt(name)}" is not a folder beside task.yaml; name one, with no ".." and no symlink`,
    "folder",
  );
}

function kindsOf(step: string, refuse: Refuse): string[] {
  const kinds = step.split("|").map((kind) => kind.trim());
  const unknown = kinds.find((kind) => !SEQUENCE_KINDS.includes(kind));
  if (unknown === undefined) return kinds;
  const near = nearest(unknown, SEQUENCE_KINDS);
  const hint = near ? `did you mean "${near}"?` : `choose from: ${SEQUENCE_KINDS.join(", ")}`;
  throw refuse(`unknown effect "${excerpt(unknown)}"; ${hint}`);
}
