import { join } from "node:path";
import { readAuditJson, type SavedTranscript } from "../audit/audit-json.js";
import { latestFirst } from "../audit/ranking.js";
import { cacheFolder } from "../input/cache-folder.js";
import { InputError } from "../input/input-error.js";
import { ReviewBatch } from "../review/batch.js";
import type { Group, Said } from "../review/corrections.js";
import { correctionsDocument, settleCorrections } from "../rules/draft/from-corrections.js";
import { StoredRules } from "../rules/draft/stored-rules.js";
import { PROJECT_RULES, projectAt } from "../rules/project.js";
import { roughly } from "../text/amounts.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { printNote } from "./output.js";
import type { DraftFlags, Material } from "./rules-draft.js";
import { projectHistory } from "./rules-history.js";

/** As many as one question holds. */
const MAX_MESSAGES = 500;
const WORDS_WIDTH = 200;

/** What the user has had to say more than once, as material for a draft. No session is sent, only their own words. */
export async function repeatedCorrections(
  given: readonly string[],
  { agent, baseUrl }: DraftFlags,
  destination: string,
): Promise<Omit<Material, "paths">> {
  const stored = new StoredRules(join(projectAt().root, PROJECT_RULES));
  const said = latestFirst(await transcriptsAt(given)).flatMap(saidIn);
  const batch = await ReviewBatch.open({
    agent,
    baseUrl,
    cache: cacheFolder("review"),
    onGrouping: (count, tokens) =>
      printNote(
        `Sending ${count} of your messages, about ${roughly(tokens)} tokens, to ${excerpt(destination, 200)}.`,
      ),
  });
  const found = await batch.group(said.slice(0, MAX_MESSAGES));
  if (typeof found === "string") throw new InputError(`your corrections were not grouped: ${found}`);
  const isNew = ({ members }: Group<Said>): boolean => !members.some(({ words }) => stored.wasDrafted(words));
  const repeated = found
    .filter(isNew)
    .map(({ says, members }) => ({ says, words: members.map((it) => it.words) }));
  if (found.length === 0)
    printNote(`Found nothing that you had to say twice, in ${plural(said.length, "message")}.`);
  return {
    documents: repeated.length > 0 ? [correctionsDocument(repeated)] : [],
    what: plural(repeated.length, "repeated correction"),
    settle: (draft, known) => settleCorrections(draft, repeated, { known, existing: stored.rules }),
  };
}

async function transcriptsAt(paths: readonly string[]): Promise<SavedTranscript[]> {
  const saved = paths.map(readAuditJson);
  const rest = paths.filter((_, index) => saved[index] === undefined);
  const audited = rest.length > 0 || paths.length === 0 ? (await projectHistory(rest)).transcripts : [];
  const transcripts = [...saved.flatMap((found) => found ?? []), ...audited];
  if (transcripts.length > 0) return transcripts;
  throw new InputError(
    "--from-audit found no session. Name transcripts, their folder, or what `forge audit --json` printed.",
  );
}

/** The latest first. Where no review has picked out the corrections, any message that follows work may be one. */
function saidIn({ review, corrections = [], requests = [] }: SavedTranscript): Said[] {
  const shown = (text: string): string => excerpt(text, WORDS_WIDTH);
  if (review?.status === "reviewed")
    return review.corrections
      .map(({ words, lesson }) => ({ words: shown(words), lesson: shown(lesson) }))
      .reverse();
  const reasons = corrections.filter(({ kind }) => kind === "rejection").map(({ words }) => words);
  const messages = requests.filter(({ call }) => call > 0).map(({ text }) => text);
  return [...reasons, ...messages].flatMap((words) => (words ? [{ words: shown(words) }] : [])).reverse();
}
