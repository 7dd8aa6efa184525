import { totalSpending } from "../../audit/cost.js";
import type { AuditResult, Totals } from "../../audit/result.js";
import { localTime } from "../../audit/time.js";
import { patternOf } from "../../behavior/patterns.js";
import { dollars, duration, roughly } from "../../text/amounts.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { figure, rateWords } from "../numbers.js";
import { type AuditContext, Places } from "./audit-lead.js";
import { listSections } from "./figures.js";
import type { Figure, Section } from "./model.js";

const LISTED = 3;
const CAUSES: Readonly<Record<string, string>> = {
  undone: "edits that were undone",
  rejected: "calls that you rejected",
};

export function costSections({ totals, transcripts, since }: AuditResult, context: AuditContext): Section[] {
  const { tokens, cost, seconds, models } = totals;
  if (tokens.total === 0) return [];
  const priced = Object.entries(models)
    .filter(([, own]) => own.cost)
    .sort((a, b) => (b[1].cost ?? 0) - (a[1].cost ?? 0));
  const byModel = priced.slice(0, LISTED).map(([model, own]) => `${model} ${dollars(own.cost)}`);
  const rest = priced.slice(LISTED).reduce((sum, [, own]) => sum + (own.cost ?? 0), 0);
  if (rest > 0) byModel.push(`${figure(priced.length - LISTED)} more ${dollars(rest)}`);
  const kinds = `${roughly(tokens.input)} in, ${roughly(tokens.output)} out, ${roughly(tokens.cacheRead)} read from the cache, ${roughly(tokens.cacheWrite)} written to it`;
  const overall: Figure = {
    text: [
      cost !== null && `About ${dollars(cost)}`,
      `${roughly(tokens.total)} tokens`,
      seconds > 0 && `${duration(seconds)} at work`,
    ]
      .filter(Boolean)
      .join(", "),
    detail: [kinds, byModel.join(", ")].filter(Boolean).join("\n"),
    link: { entries: { order: "highest cost" } },
  };
  const [dearest] = transcripts.toSorted((a, b) => (b.cost ?? 0) - (a.cost ?? 0));
  const items = [overall, ...wasteItem(totals)];
  if (dearest?.cost && transcripts.length > 1) {
    const text = `The costliest session, ${dollars(dearest.cost)}: ${excerpt(dearest.request ?? dearest.file, 80)}`;
    items.push({ text, ...new Places(transcripts, context).at(dearest) });
  }

  const unpriced = Object.entries(models).filter(([, own]) => own.cost === null);
  const unpricedTokens = unpriced.reduce((sum, [, own]) => sum + own.tokens.total, 0);
  const silent = transcripts.filter((each) => each.tokens === undefined).length;
  const before = totalSpending(transcripts.flatMap(({ spentBefore }) => spentBefore ?? []));
  const notes = [
    "Money is an estimate from prices per token. A subscription is billed otherwise.",
    unpricedTokens > 0 &&
      `It leaves out ${roughly(unpricedTokens)} tokens of ${excerpt(unpriced.map(([model]) => model).join(", "), 160)}: give prices in ${context.pricesFile}.`,
    since &&
      before.tokens.total > 0 &&
      `Sessions count whole, so ${before.cost ? dollars(before.cost) : `${roughly(before.tokens.total)} tokens`} of it is from before ${localTime(since.time)}.`,
    silent > 0 && `No tokens are recorded in ${plural(silent, "session")}.`,
  ];
  return listSections("Cost", items, notes.filter(Boolean).join(" "));
}

function wasteItem({ waste, cost, tokens }: Totals): Figure[] {
  if (waste.length === 0) return [];
  const amount = (spent: { cost: number; tokens: number }): string =>
    spent.cost ? dollars(spent.cost) : `${roughly(spent.tokens)} tokens`;
  const all = waste.reduce(
    (sum, each) => ({ cost: sum.cost + each.cost, tokens: sum.tokens + each.tokens }),
    { cost: 0, tokens: 0 },
  );
  const causes = waste.map(
    (each) =>
      `${CAUSES[each.cause] ?? patternOf(each.cause)?.label ?? each.cause}: ${amount(each)} in ${plural(each.calls, "call")}`,
  );
  const share = rateWords(cost && all.cost ? all.cost / cost : all.tokens / tokens.total);
  return [
    {
      text: `${amount(all)} (${share}) went on faults and on work that was thrown away`,
      detail: causes.join("\n"),
    },
  ];
}
