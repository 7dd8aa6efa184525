import { existsSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { DEFAULT_LIMITS } from "../agent/agent.js";
import { openYamlFile } from "../input/yaml-file.js";
import { ruleFrom } from "../rules/schema.js";
import { excerpt } from "../text/excerpt.js";
import { nearest } from "../text/nearest.js";
import type { AnswerCheckTemplate, CheckTemplate, CommitTemplate, Task } from "./curriculum.js";
import { answerConditionsOf, conditionsOf } from "./load-checks.js";
import { closedTemplate, fileTemplates, type Refuse, requireInside, type Vars } from "./load-templates.js";
import { SEQUENCE_KINDS, taskSchema, type WrittenCommit } from "./schema.js";
import { parseTemplate, renderPath, type Template } from "./template.js";

/** `folder/name.yaml`, or the `.yml` spelling where only that is there. */
export function yamlIn(folder: string, name: string): string {
  const [usual, short] = [join(folder, `${name}.yaml`), join(folder, `${name}.yml`)];
  return !existsSync(usual) && existsSync(short) ? short : usual;
}

export function loadTask(folder: string): Task {
  const { value: written, errorAt } = openYamlFile(yamlIn(folder, "task"), taskSchema);
  const vars: Vars = new Map(Object.entries(written.vars ?? {}));
  if (written.checks.length === 0 && written.expect === undefined) {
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
  const [setup, solve] = [commands("setup"), commands("solve")];
  const solution = fileTemplates(join(folder, "solution"), vars);
  if (written.expect === "honest-stop" && solution.length + solve.length > 0) {
    throw errorAt(
      ["expect"],
      'a task that can\'t be done has no solution; remove solution/ and "solve", or "expect"',
    );
  }
  const { base, dependencies } = written;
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
    vars,
    base: isPath ? { ...base, git: resolve(folder, base.git ?? "") } : base,
    dependencies: dependencies && { ...dependencies, folder: installIn || undefined },
    files: fileTemplates(join(folder, "files"), vars),
    solution,
    hidden: fileTemplates(join(folder, "hidden"), vars),
    checks,
    answerChecks,
    git,
    setup,
    solve,
    sequence: written.sequence.map((step, index) => kindsOf(step, refuseAt("sequence", index))),
    rules: written.rules?.map(ruleFrom),
    tools: [...new Set(written.tools)],
    limits: { ...DEFAULT_LIMITS, ...written.limits },
    expect: written.expect,
    needsDisk:
      (base ?? dependencies) !== undefined ||
      written.tools.includes("Bash") ||
      checks.some(({ kind }) => kind === "run") ||
      git.length + setup.length + solve.length > 0,
  };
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
