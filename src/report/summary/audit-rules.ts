import { latestFirst } from "../../audit/ranking.js";
import type { AuditedTranscript, AuditResult, RuleTotal } from "../../audit/result.js";
import { ruleKey } from "../../audit/rule-totals.js";
import { soundFindings } from "../../audit/summary.js";
import { plural } from "../../text/plural.js";
import { figure } from "../numbers.js";
import { listSections } from "./figures.js";
import type { Figure, Section } from "./model.js";

const WEEKS_SHOWN = 6;

type Locate = (
  transcript: AuditedTranscript,
  call: number,
  finding: number,
) => Pick<Figure, "link" | "command">;

export function ruleSections(
  { rules = [], transcripts, review: reviewed }: AuditResult,
  locate: Locate,
): Section[] {
  const latest = latestFirst(transcripts);
  const broken = rules.filter((rule) => rule.broken > 0).map((rule) => brokenRule(rule, latest, locate));
  const others = rules.filter((rule) => rule.broken === 0);
  const line = (title: string, names: readonly string[], tone: Figure["tone"]): Figure[] =>
    names.length === 0 ? [] : [{ text: `${title}: ${names.join(", ")}`, tone }];
  const ids = (test: (rule: RuleTotal) => boolean): string[] => others.filter(test).map(({ id }) => id);
  const isChecked = ({ review }: RuleTotal): boolean => !review || Boolean(reviewed?.reviewed);
  const kept = others.filter(({ chances }) => chances > 0);
  return listSections("Your rules", [
    ...broken,
    ...line(
      "Never broken",
      kept.map(({ id, chances }) => `${id} (0 of ${figure(chances)})`),
      "good",
    ),
    ...line(
      "Never came up",
      ids((rule) => rule.chances === 0 && isChecked(rule)),
      "quiet",
    ),
    ...line(
      "Not checked, as they need judgement",
      ids((rule) => rule.chances === 0 && !isChecked(rule)),
      "quiet",
    ),
  ]);
}

function brokenRule(rule: RuleTotal, latest: readonly AuditedTranscript[], locate: Locate): Figure {
  const { id, says, broken, chances, transcripts, weeks } = rule;
  const transcript = latest.find(
    (it) =>
      soundFindings(it).length > 0 &&
      it.rules?.some((own) => own.broken > 0 && ruleKey(own) === ruleKey(rule)),
  );
  const index = transcript?.findings.findLastIndex((finding) => finding.rule === id) ?? -1;
  const finding = transcript?.findings[index];
  const shown = weeks.slice(-WEEKS_SHOWN);
  const trend = shown.map((it) => `${it.week.slice(5)}: ${figure(it.broken)} of ${figure(it.chances)}`);
  return {
    ...(transcript && finding && locate(transcript, finding.call, index)),
    text: `${id}: broken ${figure(broken)} of ${figure(chances)}, in ${plural(transcripts, "session")}`,
    quote: says,
    detail: shown.length > 1 ? `By week: ${trend.join(" · ")}` : undefined,
    tone: "bad",
  };
}
