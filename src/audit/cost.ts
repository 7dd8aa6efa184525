import { isGood } from "../behavior/patterns.js";
import { excerpt } from "../text/excerpt.js";
import { memo } from "../text/memo.js";
import { quickHash } from "../text/quick-hash.js";
import type { ResponseUsage } from "../transcripts/usage.js";
import { loadTariffs, type Prices } from "./prices.js";
import type { AuditedTranscript, Spending, TokenTotals, Waste, WeekSpending } from "./result.js";
import { weekOf } from "./time.js";

/** A transcript's responses, before they have a price. Rows of numbers, as a gigabyte holds a quarter of a million. */
export interface Usage {
  models: string[];
  responses: [
    id: number,
    model: number,
    input: number,
    output: number,
    read: number,
    write: number,
    write1h: number,
    callsBefore: number,
    /** Since 1970. 0 or absent where it is not known. */
    minute?: number,
  ][];
  /** The part of a response that went into calls which bought nothing. */
  wasted: { response: number; cause: string; share: number }[];
}

export interface Judged {
  transcript: AuditedTranscript;
  usage: Usage;
}

export const UNKNOWN_MODEL = "(not recorded)";

const MINUTE_MS = 60_000;

const modelName = memo((model) => excerpt(model, 200));

/** A response's cost is shared equally among the calls that it made. */
export function usageOf(
  responses: readonly ResponseUsage[],
  { model: usual, toolCalls }: AuditedTranscript,
  wastedCalls: ReadonlyMap<number, string>,
): Usage {
  const usage: Usage = { models: [], responses: [], wasted: [] };
  for (const [response, given] of responses.entries()) {
    const { id, model, calls, time, input, output, cacheRead, cacheWrite, cacheWrite1h = 0 } = given;
    const name = model ? modelName(model) : (usual ?? UNKNOWN_MODEL);
    if (!usage.models.includes(name)) usage.models.push(name);
    usage.responses.push([
      id ? quickHash(id) : 0,
      usage.models.indexOf(name),
      input,
      output,
      cacheRead,
      cacheWrite,
      cacheWrite1h,
      calls,
      Math.floor(Date.parse(time ?? "") / MINUTE_MS) || 0,
    ]);
    const last = responses[response + 1]?.calls ?? toolCalls;
    for (let call = calls + 1; call <= last; call++) {
      const cause = wastedCalls.get(call);
      if (cause !== undefined) usage.wasted.push({ response, cause, share: 1 / (last - calls) });
    }
  }
  return usage;
}

/** Gives each transcript its tokens and cost. A response that several files hold counts for the one that ended first. */
export async function addCosts(all: readonly Judged[], prices?: Prices, since?: Date): Promise<void> {
  const used = all.filter(({ usage }) => usage.responses.length > 0);
  if (used.length === 0) return;
  const tariffOf = await loadTariffs(prices);
  const holders = new Map<number, AuditedTranscript>();
  const ended = ({ transcript }: Judged): number => Date.parse(transcript.lastTime ?? "") || 0;
  for (const { transcript, usage } of used.sort((a, b) => ended(a) - ended(b))) {
    const tariffs = usage.models.map((model) => tariffOf(model, transcript.lastTime?.slice(0, 10) ?? ""));
    const models = tariffs.map((tariff): Spending => ({ tokens: noTokens(), cost: tariff ? 0 : null }));
    const charges = usage.responses.map(([id, model, input, output, cacheRead, cacheWrite, cacheWrite1h]) => {
      if (holders.has(id)) return undefined;
      if (id !== 0) holders.set(id, transcript);
      const cost = tariffs[model]?.({ input, output, cacheRead, cacheWrite, cacheWrite1h }) ?? null;
      const charge = {
        tokens: { input, output, cacheRead, cacheWrite, total: input + output + cacheRead + cacheWrite },
        cost,
      };
      addSpending(models[model] as Spending, charge);
      return charge;
    });
    const firstOwn = usage.responses[charges.findIndex(Boolean)];
    const parent = holders.get(usage.responses[0]?.[0] ?? 0) ?? transcript;
    if (firstOwn && parent.sessionId !== transcript.sessionId) dropInherited(transcript, firstOwn[7]);
    Object.assign(transcript, totalSpending(models));
    transcript.models = Object.fromEntries(
      usage.models.map((name, index) => [name, totalSpending(models.slice(index, index + 1))]),
    );
    transcript.waste = totalWaste(
      usage.wasted.flatMap(({ response, cause, share }) => {
        const { tokens, cost } = charges[response] ?? {};
        return tokens
          ? [{ cause, calls: 1, tokens: Math.round(tokens.total * share), cost: (cost ?? 0) * share }]
          : [];
      }),
    );
    // Nothing tells which of its seconds a resumed session copied.
    if (transcript.seconds)
      transcript.seconds = Math.round((transcript.seconds * charges.filter(Boolean).length) / charges.length);
    spreadOverTime(transcript, usage, charges, since);
  }
}

/** A session that is resumed a week later has spent in both. */
function spreadOverTime(
  transcript: AuditedTranscript,
  { responses }: Usage,
  charges: readonly (Spending | undefined)[],
  since: Date | undefined,
): void {
  const last = weekOf(transcript.lastTime);
  if (last === undefined) return;
  const lastBegan = new Date(`${last}T00:00`).getTime();
  const weeks = new Map<string, Spending[]>();
  const before: Spending[] = [];
  for (const [index, charge] of charges.entries()) {
    if (charge === undefined) continue;
    const time = (responses[index]?.[8] || Number.POSITIVE_INFINITY) * MINUTE_MS;
    const week = time < lastBegan ? (weekOf(time) ?? last) : last;
    const own = weeks.get(week) ?? [];
    if (own.push(charge) === 1) weeks.set(week, own);
    if (since && time + MINUTE_MS <= since.getTime()) before.push(charge);
  }
  if (before.length > 0) transcript.spentBefore = totalSpending(before);
  if (weeks.size === Number(weeks.has(last))) return;
  const secondsEach = (transcript.seconds ?? 0) / charges.filter(Boolean).length;
  transcript.weeks = Object.fromEntries(
    [...weeks].map(([week, own]) => [
      week,
      { ...totalSpending(own), seconds: Math.round(secondsEach * own.length) },
    ]),
  );
}

/** What a session took in each week. One that records no time has only the week `undefined`. */
export function spendingByWeek(transcript: AuditedTranscript): [string | undefined, Partial<WeekSpending>][] {
  return transcript.weeks ? Object.entries(transcript.weeks) : [[weekOf(transcript.lastTime), transcript]];
}

/** A fork begins with a copy of its parent, whose faults and corrections those are. */
export function dropInherited(fork: AuditedTranscript, calls: number): void {
  fork.inheritedCalls = calls;
  for (const { pattern, call } of fork.findings) {
    const counts = fork.patterns[pattern];
    if (call > calls || counts === undefined) continue;
    counts.opportunities--;
    if (!isGood(pattern)) counts.count--;
  }
  fork.findings = fork.findings.filter(({ call }) => call > calls);
  fork.corrections = fork.corrections?.filter(({ call }) => call > calls);
  if (fork.review) fork.review.corrections = fork.review.corrections.filter(({ call }) => call >= calls);
}

function noTokens(): TokenTotals {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
}

function addSpending(sum: Spending, { tokens, cost }: Partial<Spending>): void {
  if (tokens === undefined) return;
  sum.tokens.input += tokens.input;
  sum.tokens.output += tokens.output;
  sum.tokens.cacheRead += tokens.cacheRead;
  sum.tokens.cacheWrite += tokens.cacheWrite;
  sum.tokens.total += tokens.total;
  if (typeof cost === "number") sum.cost = (sum.cost ?? 0) + cost;
}

export function totalSpending(parts: readonly Partial<Spending>[]): Spending {
  const sum: Spending = { tokens: noTokens(), cost: null };
  for (const part of parts) addSpending(sum, part);
  return { tokens: sum.tokens, cost: sum.cost && inMillionths(sum.cost) };
}

/** One for each cause, the costliest first. */
export function totalWaste(parts: readonly Waste[]): Waste[] {
  const sums = new Map<string, Waste>();
  for (const { cause, calls, tokens, cost } of parts) {
    const sum = sums.get(cause) ?? { cause, calls: 0, tokens: 0, cost: 0 };
    sums.set(cause, {
      cause,
      calls: sum.calls + calls,
      tokens: sum.tokens + tokens,
      cost: inMillionths(sum.cost + cost),
    });
  }
  return [...sums.values()].sort((a, b) => b.cost - a.cost || b.tokens - a.tokens);
}

function inMillionths(dollars: number): number {
  return Math.round(dollars * 1e6) / 1e6;
}
