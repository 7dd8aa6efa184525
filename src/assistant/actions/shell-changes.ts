import { existsSync, type Stats, statSync } from "node:fs";
import { join, posix } from "node:path";
import { isCode, isTest } from "../../behavior/file-kinds.js";
import type { Step } from "../../policy/step.js";
import { plural } from "../../text/plural.js";
import { type Effect, type FileChange, isFileChange } from "../../trace/effects.js";
import { isRooted } from "../../trace/paths.js";
import { realPath } from "../../workspace/disk.js";
import type { TextChange } from "../consent/draft.js";
import { versionOf } from "../files/project-files.js";
import { listed } from "../report.js";
import { weakenedTests } from "../verify/weakened-tests.js";
import { editsIn, savedVersion } from "./own-changes.js";
import type { Project } from "./project.js";

const MAX_OVERWRITTEN = 100;

/** The files that a command would leave, as far as its text tells, so that it gets the checks that an edit does. */
export function foreseenChanges(project: Project, effects: readonly Effect[]): TextChange[] {
  const changes = new Map<string, TextChange>();
  for (const effect of effects.filter(isFileChange)) {
    const { path } = effect;
    if (isRooted(path)) continue;
    const known = changes.get(path);
    const before = known ? known.before : savedText(project, path);
    const after = textAfter(effect, known ? known.after : before);
    if (after !== undefined && after !== before) changes.set(path, { path, before, after });
  }
  return [...changes.values()];
}

function textAfter(effect: Effect, text: string | null): string | null | undefined {
  if (effect.kind === "delete") return null;
  if (effect.kind === "create" || effect.kind === "overwrite") return effect.content;
  if (effect.kind !== "edit" || effect.new === undefined) return undefined;
  if (effect.via === "append") return (text ?? "") + effect.new;
  // A model's regular expression is never run here. Most are plain text, which is found as it is.
  return effect.old && text?.includes(effect.old) ? text.split(effect.old).join(effect.new) : undefined;
}

export function testWarnings(
  project: Project,
  effects: readonly Effect[],
  awaited: readonly string[],
): string[] {
  const foreseen = foreseenChanges(project, effects);
  const harmless = (effect: FileChange): boolean =>
    effect.kind === "create" ||
    (effect.kind === "edit" && effect.via === "format") ||
    (effect.kind === "move" && isTest(`${effect.to}${isCode(effect.to) ? "" : "/"}`)) ||
    (effect.kind === "overwrite" && !existsSync(join(project.root, effect.path)));
  const unseen = effects
    .filter(isFileChange)
    .filter(
      (effect) => isTest(effect.path) && !harmless(effect) && !foreseen.some((it) => it.path === effect.path),
    )
    .map(({ path }) => `This may weaken a test: it changes ${path}, and no diff can be shown.`);
  return [
    ...foreseen.flatMap((it) => weakenedTests(it, [...editsIn(project.log.events), ...foreseen], awaited)),
    ...new Set(unseen),
  ];
}

/** Names each file that a command would replace whole, and says whether git has what it holds. */
export async function overwriteWarnings(project: Project, steps: readonly Step[]): Promise<string[]> {
  const statsOf = (path: string): Stats | undefined => {
    const real = isRooted(path) ? undefined : realPath(join(project.root, path));
    return real === undefined ? undefined : statSync(real);
  };
  const targets = steps.flatMap(({ effect, changes }) => {
    if (effect.kind === "overwrite") return changes.flatMap(({ real }) => real);
    if (effect.kind !== "move") return [];
    const into = statsOf(effect.to);
    const sources = changes.filter(({ path }) => path === effect.path).flatMap(({ real }) => real);
    return into?.isDirectory()
      ? sources.map((path) => posix.join(effect.to, posix.basename(path)))
      : [effect.to];
  });
  const unsaved: string[] = [];
  const committed: string[] = [];
  for (const path of [...new Set(targets)].slice(0, MAX_OVERWRITTEN)) {
    const stats = statsOf(path);
    if (!stats?.isFile() || stats.size === 0) continue;
    const inCommit = savedVersion(project, path) === versionOf(await project.git.committed(path));
    const lines = savedText(project, path)?.trimEnd().split("\n").length;
    (inCommit ? committed : unsaved).push(
      `${path} (${lines ? plural(lines, "line") : plural(stats.size, "byte")})`,
    );
  }
  return [
    ...(unsaved.length > 0 ? [`It overwrites ${listed(unsaved)}, with work that is in no commit.`] : []),
    ...(committed.length > 0 ? [`It overwrites ${listed(committed)}, as committed.`] : []),
  ];
}

/** `null` for a file that is absent, or is not text. */
export function savedText({ files }: Project, path: string): string | null {
  try {
    return files.readSaved(path)?.text ?? null;
  } catch {
    return null;
  }
}
