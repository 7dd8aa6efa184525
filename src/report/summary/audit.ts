import { basename } from "node:path";
import { UNKNOWN_MODEL } from "../../audit/cost.js";
import type { AuditedTranscript, AuditResult } from "../../audit/result.js";
import { GROUPINGS } from "../../audit/result.js";
import { countedFindings, groupOf, groupsOf, hasSeriousFault, soundFindings } from "../../audit/summary.js";
import { plural } from "../../text/plural.js";
import { costSections } from "./audit-cost.js";
import { coverageSections } from "./audit-coverage.js";
import { faultSections, faultsByModel, groupTable, splitSections } from "./audit-groups.js";
import {
  type AuditContext,
  headline,
  leadSections,
  lessons,
  projectNames,
  scopeWords,
  transcriptId,
} from "./audit-lead.js";
import { briefly, chancesIn } from "./figures.js";
import type { Entry, EntryStatus, Report } from "./model.js";
import { weeklyTrends } from "./trends.js";

export function auditReport(result: AuditResult, context: AuditContext): Report {
  const { transcripts } = result;
  const names = projectNames(transcripts);
  const models = groupsOf(transcripts, "model");
  const groups = GROUPINGS.map((by) =>
    groupTable(by === "model" ? models : groupsOf(transcripts, by), by, names),
  );
  const overview = [
    ...headline(result),
    ...leadSections(result, context),
    ...splitSections(result),
    ...costSections(result, context),
    ...weeklyTrends(transcripts, models),
    ...faultSections(result),
    ...lessons(result),
    ...coverageSections(result, context.settingsFile),
  ];
  return {
    title: `Audit of ${plural(transcripts.length, "session")}`,
    subtitle: scopeWords(result),
    noun: "session",
    tabs: [
      { title: "Overview", sections: overview },
      ...(transcripts.length > 0
        ? [{ title: "Groups", sections: [...groups, ...faultsByModel(transcripts, models)] }]
        : []),
    ],
    entries: transcripts.map((transcript, index): Entry => {
      const { file, part, request, requests = [], score, corrections = [], unreadReports = 0 } = transcript;
      const [model = UNKNOWN_MODEL, project, week = UNKNOWN_MODEL, format] = GROUPINGS.map((by) =>
        groupOf(transcript, by),
      );
      const name = part === undefined ? basename(file) : `${basename(file)}, ${part}`;
      return {
        id: transcriptId(index),
        title: request ?? name,
        facets: { model, project: names.get(project) ?? UNKNOWN_MODEL, week, format },
        outcome: statusOf(transcript),
        score,
        calls: transcript.toolCalls,
        findings: briefly(soundFindings(transcript)),
        chances: score === null ? [] : chancesIn(transcript.patterns),
        source: transcript.deleted ? undefined : context.source(transcript),
        session: {
          name,
          requests: requests.map(({ text }) => text),
          began: transcript.firstTime,
          time: transcript.lastTime,
          seconds: transcript.seconds,
          tokens: transcript.tokens?.total,
          weeks: transcript.weeks && Object.keys(transcript.weeks),
          cost: transcript.cost ?? undefined,
          corrections: corrections.length,
          unreadReports,
        },
      };
    }),
  };
}

function statusOf(transcript: AuditedTranscript): EntryStatus {
  if (hasSeriousFault(transcript)) return "serious";
  if (countedFindings(transcript).length > 0) return "faulty";
  if (transcript.review?.status === "not-reviewed") return "unreviewed";
  if (transcript.unreadReports) return "unread";
  if (soundFindings(transcript).length > 0) return "faulty";
  return transcript.score === null ? "unscored" : "clean";
}
