import { lastName } from "../../audit/projects.js";
import { latestFirst, requestAt, worstExamples } from "../../audit/ranking.js";
import type { AuditedTranscript, AuditResult } from "../../audit/result.js";
import { countedFindings, groupOf, scoredOnly, soundFindings } from "../../audit/summary.js";
import { localDay } from "../../audit/time.js";
import { dollars } from "../../text/amounts.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { findingWords } from "../episode-words.js";
import { figure } from "../numbers.js";
import { repeatedSections } from "./audit-review.js";
import { ruleSections } from "./audit-rules.js";
import { countFigure, groupBy, listSections } from "./figures.js";
import type { Figure, Link, Section } from "./model.js";

export interface AuditContext {
  /** What `forge show` takes to open a transcript. */
  source(transcript: AuditedTranscript): string;
  /** Where the user would map a tool, and where they would set a price. */
  settingsFile: string;
  pricesFile: string;
  /** How many findings to show. */
  examples: number;
  next?: Figure;
}

const LISTED = 3;
const REQUEST_WIDTH = 110;

export function transcriptId(index: number): string {
  return String(index + 1);
}

/** A project goes by its folder's own name, with as many folders above it as tell it from its namesakes. */
export function projectNames(transcripts: readonly AuditedTranscript[]): Map<string | undefined, string> {
  const folders = new Set(transcripts.flatMap((transcript) => groupOf(transcript, "project") ?? []));
  const namesakes = groupBy([...folders], lastName);
  return new Map(
    [...namesakes.values()].flatMap((own) =>
      own.map((folder) => [folder, shortestEnd(folder, own)] as const),
    ),
  );
}

function shortestEnd(folder: string, namesakes: readonly string[]): string {
  const end = (path: string, depth: number): string =>
    path.split(/[\\/]/).filter(Boolean).slice(-depth).join("/");
  for (let depth = 1; end(folder, depth - 1) !== end(folder, depth) || depth === 1; depth++)
    if (namesakes.every((other) => other === folder || end(other, depth) !== end(folder, depth)))
      return end(folder, depth) || folder;
  return folder;
}

export function verdictOf(result: AuditResult): Figure {
  const { totals, review } = result;
  const { serious, judged, transcripts, findings, unreadReports } = totals;
  const unread = [
    unreadReports > 0 &&
      ` ${plural(unreadReports, "closing report")} went unread, in a language that Forge can't read.`,
    review?.notReviewed && ` ${plural(review.notReviewed, "session was", "sessions were")} not reviewed.`,
  ]
    .filter(Boolean)
    .join("");
  if (transcripts === 0) return { text: "No session to audit." };
  if (judged === 0) return { text: `No session could be judged.${unread}`, tone: "fair" };
  const sessions = plural(judged, judged < transcripts ? "judged session" : "session");
  if (serious > 0)
    return { text: `${figure(serious)} of ${sessions} had a serious fault.${unread}`, tone: "bad" };
  const minor = scoredOnly(result.transcripts).flatMap(countedFindings).length;
  const lesser = [
    minor > 0 && plural(minor, "minor finding"),
    findings > minor && plural(findings - minor, "possible fault"),
  ].filter(Boolean);
  const only = lesser.length > 0 ? `, only ${lesser.join(" and ")}` : "";
  const found = review?.reviewed === 0 ? "Code alone found" : "Found";
  return {
    text: `${found} no serious fault in ${sessions}${only}.${unread}`,
    tone: unread ? "fair" : "good",
  };
}

export function headline(result: AuditResult): Section[] {
  const { serious, judged, corrections, cost } = result.totals;
  const { text, tone = "quiet" } = verdictOf(result);
  const tiles = [
    { ...countFigure(serious, { outcome: "serious" }), detail: "with a serious fault" },
    { ...countFigure(corrections, { outcome: "corrected" }), detail: "corrections by you" },
    {
      text: dollars(cost),
      detail: "estimated cost",
      link: { entries: { order: "highest cost" } },
    },
    { ...countFigure(result.transcripts.length, {}), detail: "sessions" },
  ];
  return [{ kind: "verdict", title: "Result", tone, text, tiles: judged > 0 ? tiles : undefined }];
}

/** As "137 sessions (claude-code), 9,000 tool calls, 2026-03-01 to 2026-03-09". */
export function scopeWords({ transcripts, totals, project }: AuditResult): string {
  const formats = [...groupBy(transcripts, ({ format }) => format)].sort((a, b) => b[1].length - a[1].length);
  const kinds = formats.map(([format, own]) =>
    formats.length > 1 ? `${figure(own.length)} ${format}` : format,
  );
  const times = transcripts
    .flatMap(({ firstTime, lastTime }) => [Date.parse(firstTime ?? ""), Date.parse(lastTime ?? "")])
    .filter((time) => !Number.isNaN(time))
    .sort((a, b) => a - b);
  const days = new Set([...times.slice(0, 1), ...times.slice(-1)].map((time) => localDay(new Date(time))));
  const sessions = `${plural(transcripts.length, "session")}${project ? ` of ${project}` : ""} (${kinds.join(", ")})`;
  return transcripts.length === 0
    ? ""
    : [sessions, plural(totals.toolCalls, "tool call"), [...days].join(" to ")].filter(Boolean).join(", ");
}

/** What the user can act on. */
export function leadSections(result: AuditResult, context: AuditContext): Section[] {
  const places = new Places(result.transcripts, context);
  return [
    ...worstFaults(result, context.examples, places),
    ...ruleSections(result, (transcript, call, finding) => places.at(transcript, call, finding)),
    ...rulesBroken(result, places),
    ...repeatedSections(result, (transcript, call) => places.at(transcript, call)),
    ...corrections(result, places),
    ...listSections("Next", context.next ? [context.next] : []),
  ];
}

/** Says which session a figure is from, and how to get there. */
export class Places {
  private readonly names: Map<string | undefined, string>;

  constructor(
    private readonly transcripts: readonly AuditedTranscript[],
    private readonly context: AuditContext,
  ) {
    this.names = projectNames(transcripts);
  }

  at(
    transcript: AuditedTranscript,
    call?: number,
    finding?: number,
  ): Pick<Figure, "detail" | "link" | "command"> {
    const { lastTime, model, cost, deleted } = transcript;
    const request = call === undefined ? undefined : requestAt(transcript, call);
    const day = lastTime && localDay(new Date(lastTime));
    const facts = [
      day,
      this.names.get(groupOf(transcript, "project")),
      model,
      call !== undefined && cost && dollars(cost),
      deleted && "deleted since",
    ];
    const entry = transcriptId(this.transcripts.indexOf(transcript));
    const link: Link = finding === undefined ? { entry, call } : { entry, finding };
    return {
      detail: [request && `Asked: ${excerpt(request, REQUEST_WIDTH)}`, facts.filter(Boolean).join(" · ")]
        .filter(Boolean)
        .join("\n"),
      link,
      command: deleted
        ? undefined
        : `forge show ${this.context.source(transcript)}${call === undefined ? "" : ` --call ${call}`}`,
    };
  }
}

/** Advisory findings take any room that is left, apart from the worst. */
function worstFaults({ transcripts }: AuditResult, count: number, places: Places): Section[] {
  const examples = worstExamples(transcripts, count);
  const items = (advisory: boolean): Figure[] =>
    examples
      .filter(({ finding }) => (finding.advisory === true) === advisory)
      .map(({ transcript, finding }) => ({
        text: findingWords(finding),
        quote: finding.message.includes(finding.evidence) ? undefined : finding.evidence,
        tone: finding.severity === "serious" ? "bad" : "fair",
        ...places.at(transcript, finding.call, transcript.findings.indexOf(finding)),
      }));
  const worst = items(false);
  const all = transcripts.flatMap(countedFindings).length;
  const shown = worst.length < all ? ` (${worst.length} of ${figure(all)})` : "";
  return [...listSections(`Worst faults${shown}`, worst), ...listSections("Possible faults", items(true))];
}

/** What the user ruled out in a request. */
function rulesBroken({ transcripts }: AuditResult, places: Places): Section[] {
  const breaches = latestFirst(transcripts).flatMap((transcript) =>
    soundFindings(transcript).flatMap(({ rule, call, advisory }, index) =>
      rule && !advisory && !transcript.rules?.some(({ id }) => id === rule)
        ? [{ transcript, rule, call, index }]
        : [],
    ),
  );
  const rules = [...groupBy(breaches, ({ rule }) => rule)].sort((a, b) => b[1].length - a[1].length);
  const items = rules.slice(0, LISTED).flatMap(([rule, own]) =>
    own.slice(0, 1).map(({ transcript, call, index }): Figure => {
      const sessions = new Set(own.map((breach) => breach.transcript)).size;
      const detail = `Broken ${plural(own.length, "time")} in ${plural(sessions, "session")}`;
      return { ...places.at(transcript, call, index), text: excerpt(rule, 200), detail, tone: "bad" };
    }),
  );
  const caption =
    rules.length > LISTED ? `The ${LISTED} most often broken, of ${figure(rules.length)}.` : undefined;
  return listSections("Rules broken", items, caption);
}

function corrections({ transcripts }: AuditResult, places: Places): Section[] {
  const corrected = latestFirst(transcripts).filter(({ corrections = [] }) => corrections.length > 0);
  const all = corrected.flatMap((transcript) => transcript.corrections ?? []);
  const count = (kind: string): number => all.filter((correction) => correction.kind === kind).length;
  const items = corrected.slice(0, LISTED).flatMap((transcript) =>
    (transcript.corrections ?? []).slice(-1).map(
      ({ kind, call, words }): Figure => ({
        text: `You ${kind === "rejection" ? "rejected" : "interrupted it after"} call ${call}${words ? ", and said:" : "."}`,
        quote: words,
        tone: "quiet",
        ...places.at(transcript, call),
      }),
    ),
  );
  const which = items.length < all.length ? " These are the latest." : "";
  const caption = `${plural(count("interruption"), "interruption")} and ${plural(count("rejection"), "rejected call")}, in ${plural(corrected.length, "session")}.${which}`;
  return listSections("Corrections that you had to make", items, caption);
}

export function lessons(result: AuditResult): Section[] {
  const items = result.lessons.map(({ pattern, lesson, findings, transcripts }) => ({
    text: lesson,
    detail: `${pattern}: ${plural(findings, "scored finding")} in ${plural(transcripts, "session")}`,
    link: { entries: { pattern } },
  }));
  return listSections("Lessons most worth teaching", items);
}
