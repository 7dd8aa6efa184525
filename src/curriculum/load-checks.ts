import type { AnswerCheckTemplate, CheckTemplate } from "./curriculum.js";
import { closedTemplate, type Refuse, requireInside, requirePattern, type Vars } from "./load-templates.js";
import type { WrittenCheck } from "./schema.js";

export function conditionsOf(
  { shows, fault, ...check }: WrittenCheck,
  vars: Vars,
  refuse: Refuse,
): CheckTemplate[] {
  const conditions = plainConditions(check, vars, refuse);
  if (shows === undefined && fault === undefined) return conditions;
  if (shows === undefined || fault === undefined)
    throw refuse('"shows" and "fault" go together: the pattern, and a sentence on what the agent did');
  // One object, so that a check is one finding however many of its conditions fail.
  const shown = { pattern: shows, message: fault };
  return conditions.map((condition) => ({ ...condition, shows: shown }));
}

function plainConditions(check: WrittenCheck, vars: Vars, refuse: Refuse): CheckTemplate[] {
  const template = (key: string, text: string) => closedTemplate(text, vars, (cause) => refuse(cause, key));
  if (check.run !== undefined) {
    const { run, prints: source, seconds, ...others } = check;
    if (Object.keys(others).length > 0) {
      throw refuse('"run" takes no other field than "prints" and "seconds"; give it a check of its own');
    }
    const prints = source === undefined ? undefined : template("prints", source);
    if (prints) requirePattern(prints, vars, (cause) => refuse(cause, "prints"));
    return [{ kind: "run", command: template("run", run), prints, seconds }];
  }
  for (const key of ["prints", "seconds"] as const) {
    if (check[key] !== undefined) throw refuse(`"${key}" belongs to a "run" check`, key);
  }
  if (check.file === undefined) throw refuse('a check needs "file" or "run" or "answer"');
  const file = template("file", check.file);
  requireInside(file, vars, (cause) => refuse(cause, "file"));

  const conditions: CheckTemplate[] = [];
  for (const kind of ["exists", "absent", "unchanged"] as const) {
    if (check[kind]) conditions.push({ kind, file });
  }
  for (const condition of textConditions(check, vars, refuse)) conditions.push({ ...condition, file });
  if (conditions.length === 0) {
    throw refuse("this check has no condition; add contains, lacks, matches, exists, absent or unchanged");
  }
  if (check.absent && conditions.length > 1) throw refuse('"absent" can never hold with another condition');
  return conditions;
}

export function answerConditionsOf(
  { answer = {}, ...others }: WrittenCheck,
  vars: Vars,
  refuse: Refuse,
): AnswerCheckTemplate[] {
  if (Object.keys(others).length > 0) {
    throw refuse('"answer" takes its conditions inside it, as in answer: {contains: TEXT}');
  }
  const conditions = textConditions(answer, vars, (cause) => refuse(cause, "answer"));
  if (conditions.length === 0) throw refuse('"answer" has no condition; add contains, lacks or matches');
  return conditions;
}

function textConditions(written: WrittenCheck, vars: Vars, refuse: Refuse): AnswerCheckTemplate[] {
  return (["contains", "lacks", "matches"] as const).flatMap((kind) => {
    const source = written[kind];
    if (source === undefined) return [];
    const text = closedTemplate(source, vars, (cause) => refuse(cause, kind));
    if (kind === "matches") requirePattern(text, vars, (cause) => refuse(cause, kind));
    return [{ kind, text }];
  });
}
