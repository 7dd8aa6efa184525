import { audit } from "../audit/audit.js";
import { latestFirst } from "../audit/ranking.js";
import type { AuditResult } from "../audit/result.js";
import { soundFindings } from "../audit/summary.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import { cacheFolder } from "../input/cache-folder.js";
import { loadSettings } from "../input/settings.js";
import type { DraftReport, Firings } from "../report/rules.js";
import { projectAt } from "../rules/project.js";
import { showArguments } from "./show-arguments.js";

const MIN_CHANCES = 5;
const DOUBTFUL_SHARE = 2 / 3;

/** An audit of the transcripts at `paths`, or else of the sessions that agents have stored of the project here. */
export async function projectHistory(
  paths: readonly string[] = [],
  rules?: readonly Rule[],
): Promise<AuditResult> {
  const { root } = projectAt();
  const config = await loadSettings({ folder: root });
  // Verdicts under rules that are only on trial would take the place of those that the user's audits need.
  const cache = rules === undefined ? cacheFolder("audit") : undefined;
  const project = paths.length === 0 ? root : undefined;
  return audit({ paths, rules, config, cache, project, mayBeEmpty: true });
}

export async function firingsOf(
  rules: readonly Rule[],
  paths?: readonly string[],
): Promise<DraftReport["history"]> {
  const history = await projectHistory(paths, rules);
  const found = latestFirst(history.transcripts).flatMap((transcript) =>
    soundFindings(transcript).map((finding) => ({ ...finding, transcript })),
  );
  const firings = history.rules.map(({ id, chances, broken }): [string, Firings] => {
    const latest = found.find(({ rule }) => rule === id);
    const rule = rules.find((it) => it.id === id);
    const example = latest && {
      // A finding's evidence is the call, or else the need, which says nothing of what went wrong.
      evidence: rule?.need.length ? latest.message : latest.evidence,
      show: `${showArguments(latest.transcript)} --call ${latest.call}`,
    };
    // A ban that names no allowed way is seldom seen to be kept, so its rate says nothing.
    const isRated = rule !== undefined && rule.need.length + rule.instead.length > 0;
    const isDoubtful = isRated && chances >= MIN_CHANCES && broken >= chances * DOUBTFUL_SHARE;
    return [id, { chances, broken, example, ...(isDoubtful && { doubtful: true }) }];
  });
  return { sessions: history.transcripts.length, rules: Object.fromEntries(firings) };
}
