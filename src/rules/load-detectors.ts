import { statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { CustomDetector } from "../behavior/custom-detector.js";
import { MAX_LESSON_LENGTH } from "../behavior/detector.js";
import { PATTERN_ID_FORM, PATTERN_IDS } from "../behavior/patterns.js";
import { InputError, messageOf } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";

export type ImportModule = (url: string) => Promise<{ default?: unknown }>;

/** These ids were taken from the start. A later pattern gives way to a detector that already had its id. */
const RESERVED_IDS: readonly string[] = PATTERN_IDS.slice(0, 10);

/** A path names a module whose default export is a detector, or a list of them. Loading it runs its code. */
export async function loadDetectors(
  sources: readonly (string | CustomDetector)[] = [],
  importModule: ImportModule = (url) => import(url),
): Promise<CustomDetector[]> {
  const detectors: CustomDetector[] = [];
  for (const source of sources) {
    const isPath = typeof source === "string";
    for (const found of [isPath ? await defaultExport(source, importModule) : source].flat()) {
      const fault = faultIn(found, detectors);
      if (fault !== undefined) throw new InputError(`${isPath ? source : "detectors"}: ${fault}.`);
      detectors.push(found as CustomDetector);
    }
  }
  return detectors;
}

async function defaultExport(path: string, importModule: ImportModule): Promise<unknown> {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new Error("there is no such file, and paths in a settings file are relative to it");
    return (await importModule(pathToFileURL(resolve(path)).href)).default;
  } catch (error) {
    throw new InputError(`${path}: the detector can't be loaded: ${excerpt(messageOf(error), 400)}`);
  }
}

function faultIn(found: unknown, earlier: readonly CustomDetector[]): string | undefined {
  if (typeof found !== "object" || found === null)
    return "expected a detector as the default export: { id, weight, lesson, watch }";
  const { id, weight, lesson, watch } = found as Partial<CustomDetector>;
  if (typeof id !== "string" || !PATTERN_ID_FORM.test(id))
    return 'a detector needs an "id" of up to 40 lower-case letters, digits and hyphens, such as edits-lockfile';
  if (RESERVED_IDS.includes(id) || id in Object.prototype || earlier.some((other) => other.id === id))
    return `the id "${id}" is taken; choose another`;
  if (typeof weight !== "number" || !(weight >= 0 && weight <= 1))
    return `the detector "${id}" needs a "weight" from 0 to 1: the share of the score that a finding takes`;
  if (typeof lesson !== "string" || lesson.trim() === "" || lesson.length > MAX_LESSON_LENGTH)
    return `the detector "${id}" needs a "lesson" of up to ${MAX_LESSON_LENGTH} characters: what to do instead`;
  return typeof watch === "function" ? undefined : `the detector "${id}" needs a "watch" function`;
}
