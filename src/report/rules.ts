import type { CheckedRule } from "../rules/check.js";
import type { Draft } from "../rules/draft/draft.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { figure } from "./numbers.js";
import { renderSection } from "./section-view.js";
import { listSections } from "./summary/figures.js";
import type { Figure } from "./summary/model.js";
import { safeText, type Terminal, wrap } from "./terminal.js";

/** What a proposal would have done on the user's history. */
export interface Firings {
  chances: number;
  broken: number;
  /** So often broken that the proposal may ask more than its line means. */
  doubtful?: true;
  /** The latest, with what `forge show` takes to open it. */
  example?: { evidence: string; show: string };
}

export interface DraftReport extends Draft {
  history?: { sessions: number; rules: Record<string, Firings> };
  /** The ids of the rules that were there already, and of those among them whose line is gone. */
  kept: string[];
  lostSource: string[];
}

const CAUTION =
  "A drafted rule often asks more than its line means. The guard would enforce it, and audits would count its breaches. Remove any that you didn't mean from the rules file.";

export function renderDraft(report: DraftReport, terminal: Terminal): string[] {
  const { rules, dropped, leftOut, unread, history, kept, lostSource } = report;
  const left = (why: string): Figure[] =>
    leftOut.filter((it) => it.why === why).map(({ source, what }) => ({ text: `${source}: ${what}` }));
  const tried =
    history &&
    (history.sessions > 0
      ? `Tried on ${plural(history.sessions, "session")}.`
      : "There is no history of this project to try them on.");
  const sections = [
    ...listSections("Left out as description", left("description")),
    ...listSections("Left out as needing judgement", left("judgement")),
    ...listSections(
      "Dropped",
      dropped.map(({ id, file, cause }) => ({ text: `${id} (${file}): ${cause}`, tone: "fair" })),
    ),
    ...listSections(
      "Not read",
      unread.map(({ file, cause }) => ({ text: `${file}: ${cause}`, tone: "bad" })),
    ),
    ...listSections(
      "Rules whose source is gone",
      lostSource.map((text) => ({ text, tone: "fair" })),
      "They stay until you remove them.",
    ),
    ...listSections(
      "Proposed rules",
      rules.map((rule) => proposal(rule, history?.sessions ? history.rules[rule.id] : undefined)),
      tried,
    ),
    ...listSections(
      "Check these before you adopt them",
      Object.entries(history?.rules ?? {}).flatMap(
        ([id, { doubtful, broken, chances, example }]): Figure[] =>
          doubtful
            ? [
                {
                  text: `${id}: broken ${figure(broken)} of ${figure(chances)}`,
                  tone: "bad",
                  command: example && `forge show ${example.show}`,
                },
              ]
            : [],
      ),
      "Your history breaks them at most chances. Either agents ignore the line, or the rule asks more than you meant.",
    ),
  ];
  const others = kept.length > 0 ? `; ${plural(kept.length, "rule")} of yours stay as they are` : "";
  return [
    ...sections.flatMap((section) => renderSection(section, terminal)),
    "",
    `${plural(rules.length, "new rule")}, ${figure(dropped.length)} dropped${others}.`,
    ...(rules.length > 0 ? wrap(CAUTION, terminal.width, "") : []),
  ];
}

function proposal(rule: Draft["rules"][number], firings: Firings | undefined): Figure {
  const { id, says, source, quote, breaks, keeps, ...check } = rule;
  const { broken = 0, chances = 0, example } = firings ?? {};
  const fired = `Would have fired ${plural(broken, "time")} of ${figure(chances)}${example ? `, for example: ${example.evidence}` : "."}`;
  const lines = rule.review
    ? ["It needs judgement, so only a review checks it."]
    : [
        JSON.stringify(check),
        `Breaks it: ${excerpt(JSON.stringify(breaks), 200)}`,
        `Keeps it: ${excerpt(JSON.stringify(keeps), 200)}`,
        ...(firings ? [chances > 0 ? fired : "It never came up."] : []),
      ];
  return {
    text: `${id}: ${says}`,
    tone: broken > 0 ? "fair" : "good",
    quote: `${source}: ${quote}`,
    detail: lines.join("\n"),
    command: example && `forge show ${example.show}`,
  };
}

/** Only rules with problems are listed. */
export function renderRulesCheck(rules: readonly CheckedRule[], { colors, width }: Terminal): string[] {
  const problems = rules.flatMap(({ id, problems }) => problems.map((problem) => ({ id, ...problem })));
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const counts = `${plural(errors, "error")}, ${plural(problems.length - errors, "warning")}`;
  return [
    ...problems.flatMap(({ id, severity, message }) => [
      `${(severity === "error" ? colors.red : colors.yellow)(severity)} ${id}`,
      ...wrap(safeText(message), width, "  "),
    ]),
    `${plural(rules.length, "rule")}: ${problems.length === 0 ? "no problems" : counts}.`,
  ];
}
