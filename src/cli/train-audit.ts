import { audit } from "../audit/audit.js";
import { readAuditJson } from "../audit/audit-json.js";
import { cacheFolder } from "../input/cache-folder.js";
import { InputError } from "../input/input-error.js";
import { loadSettings } from "../input/settings.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { costliestHabits, curriculaFor } from "../training/train/candidates.js";
import type { TrainOptions } from "../training/train/setup.js";
import { namedRules } from "./judging-settings.js";
import { printNote } from "./output.js";

/** Curricula that the user names take the place of those that the habits would pick. */
export async function habitsFromAudit(
  paths: readonly string[],
  named: readonly string[],
  { config, rules }: { config?: string; rules?: string },
): Promise<Pick<TrainOptions, "observed" | "curricula">> {
  const saved = paths.map(readAuditJson);
  const transcripts = saved.flatMap((found) => found ?? []);
  const rest = paths.filter((_, index) => saved[index] === undefined);
  if (rest.length > 0 || paths.length === 0) {
    const result = await audit({
      paths: rest,
      config: await loadSettings({ file: config }),
      rules: await namedRules(rules),
      cache: cacheFolder("audit"),
    });
    transcripts.push(...result.transcripts);
    const [skipped] = result.skipped;
    if (skipped)
      printNote(
        `Skipped ${plural(result.skipped.length, "file")}, such as ${skipped.file}: ${excerpt(skipped.reason, 400)}`,
      );
  }
  const observed = transcripts
    .filter(({ score }) => score !== null)
    .map(({ file, findings }) => ({ place: { file }, findings }));
  if (observed.length === 0) {
    throw new InputError(
      "--from-audit found no transcript that could be scored. Name transcripts, their folder, or what `forge audit --json` printed; curricula go before --from-audit.",
    );
  }
  const habits = costliestHabits(observed);
  const curricula = named.length > 0 ? named : curriculaFor(habits);
  const found = `The costliest habits: ${habits.join(", ")}. Training on ${curricula.join(", ")}.`;
  printNote(
    `Audited ${plural(observed.length, "transcript")}. ${habits.length > 0 ? found : "They show no fault."}`,
  );
  return { observed, curricula };
}
