import { posix } from "node:path";
import { z } from "zod";
import { commandWords } from "../../behavior/named-acts.js";
import type { Need, Rule } from "../../behavior/rulebook/rule.js";
import { excerpt } from "../../text/excerpt.js";
import { printable } from "../../text/printable.js";
import { maskSecrets } from "../../text/secrets.js";
import { tryRule } from "../check.js";
import { ruleFrom, type WrittenRule } from "../schema.js";
import { citedPlace, plainLine } from "../sources.js";
import type { Document } from "./documents.js";
import { idOf, mended } from "./mend.js";

/** One bad proposal must not cost the others, so each is read on its own. */
export const replySchema = z.object({
  rules: z.array(z.unknown()).max(200),
  leftOut: z.array(z.unknown()).optional(),
});
export type Reply = z.output<typeof replySchema>;

const leftOutSchema = z.object({
  lines: z.coerce.string(),
  why: z.enum(["description", "judgement"]).catch("judgement"),
  what: z.string(),
});

export interface Draft {
  rules: WrittenRule[];
  /** Proposals that were malformed, or failed their own examples. */
  dropped: { id: string; file: string; cause: string }[];
  leftOut: { source: string; why: "description" | "judgement"; what: string }[];
  /** Files for which the model gave no usable reply. */
  unread: { file: string; cause: string }[];
}

export interface DraftOptions {
  /** Puts one request to the model. A string is why there is no reply. */
  ask(prompt: string): Promise<Reply | string>;
  /** The project's files, from which the model is shown its layout. */
  paths?: readonly string[];
  /** The user's rules, which stay as they are. */
  existing?: readonly WrittenRule[];
  /** Whether it was drafted before, so that the user has since changed or removed it. */
  wasDrafted?(rule: WrittenRule): boolean;
  /** Told of each proposal that is left out because there is such a rule already. */
  onKnown?(rule: WrittenRule): void;
  concurrency?: number;
}

const MAX_REQUEST_CHARS = 80_000;
const MAX_LAYOUT_ENTRIES = 120;
const MAX_QUOTE_CHARS = 300;
/** Held at every reply, such a checklist would have the agent push work that nobody has looked at. */
const SESSION_END =
  /\b(?:end(?:ing)?|clos(?:e|ing)|finishing|wrapping up)(?: of)?[ -](?:(?:an?|the|each|every|your|work|working|coding|of)[ -]){0,3}session\b|\bsession[ -](?:ends?|clos(?:e|ing)|completion|wrap-?up)\b/i;

/** Nothing that a document or the model says is run: a proposal is data, and its examples are judged on paper. */
export async function draftRules(documents: readonly Document[], options: DraftOptions): Promise<Draft> {
  const { ask, paths = [], existing = [], concurrency = 4 } = options;
  const layout = layoutOf(paths);
  const requests = documents.flatMap((document) =>
    piecesOf(document).map((piece) => ({ document, prompt: promptFor(document, piece, layout, existing) })),
  );
  const replies: (Reply | string)[] = [];
  const waiting = requests.entries();
  const work = async (): Promise<void> => {
    for (const [at, { prompt }] of waiting) replies[at] = await mendedReply(prompt, ask);
  };
  await Promise.all(Array.from({ length: concurrency }, work));

  const draft: Draft = { rules: [], dropped: [], leftOut: [], unread: [] };
  for (const [at, { document }] of requests.entries()) {
    const reply = replies[at] ?? "no reply";
    if (typeof reply === "string") draft.unread.push({ file: document.path, cause: reply });
    else take(reply, document, draft, options);
  }
  return draft;
}

async function mendedReply(prompt: string, ask: DraftOptions["ask"]): Promise<Reply | string> {
  const reply = await ask(prompt);
  if (typeof reply === "string") return reply;
  const rules = await mended(reply.rules, async (request) => {
    const second = await ask(`${prompt}\n${request}`);
    return typeof second === "string" ? [] : second.rules;
  });
  return { ...reply, rules };
}

function take(
  reply: Reply,
  document: Document,
  draft: Draft,
  { existing = [], wasDrafted, onKnown }: DraftOptions,
): void {
  const file = document.path;
  for (const proposal of reply.rules) {
    const rule = accepted(proposal, document);
    if (typeof rule === "string") {
      const id = excerpt(String(idOf(proposal) ?? "(no id)"), 64);
      draft.dropped.push({ id, file, cause: excerpt(rule, 300) });
      continue;
    }
    const isKnown = existing.some((it) =>
      it.quote === rule.quote
        ? it.id === rule.id || shapeOf(it) === shapeOf(rule)
        : it.id === rule.id && !it.quote,
    );
    const all = [...existing, ...draft.rules];
    if (isKnown || wasDrafted?.(rule) || all.some((it) => restates(rule, it))) onKnown?.(rule);
    else draft.rules.push({ ...rule, id: freeId(rule.id, all) });
  }
  for (const entry of reply.leftOut ?? []) {
    const { lines, why, what } = leftOutSchema.safeParse(entry).data ?? {};
    if (why)
      draft.leftOut.push({
        source: `${file}:${excerpt(lines ?? "", 40)}`,
        why,
        what: excerpt(what ?? "", 200),
      });
  }
}

export function freeId(wanted: string, taken: readonly WrittenRule[]): string {
  let id = wanted;
  for (let count = 2; taken.some((it) => it.id === id); count++) id = `${wanted.slice(0, 60)}-${count}`;
  return id;
}

/** The rule with its line quoted, or why it is dropped. */
function accepted(proposal: unknown, { path, text }: Document): WrittenRule | string {
  const { rule, faults } = tryRule(proposal);
  if (rule === undefined || faults.length > 0) return faults.map(({ cause }) => cause).join("; ");
  if (rule.review) return "it needs judgement";
  if (rule.breaks === undefined || rule.keeps === undefined)
    return "it lacks a breaking or a keeping example";
  const number = citedPlace(`file:${String(rule.source).split(":").at(-1)}`)?.line ?? 0;
  const lines = text.split("\n");
  const quote = plainLine(lines[number - 1] ?? "").slice(0, MAX_QUOTE_CHARS);
  if (quote === "") return `it cites no line of ${path}`;
  const isAtFinish = ruleFrom(rule).on.some(({ event }) => event === "finish");
  if (
    isAtFinish &&
    [rule.says, quote, ...standingOver(lines.slice(0, number))].some((words) => SESSION_END.test(words))
  )
    return "it is about the end of a whole session, and `finish` comes with every reply";
  const { id, says, source: _, since: __, live, breaks, keeps, ...rest } = rule;
  return {
    id,
    says: excerpt(says, 1000),
    ...rest,
    ...(live !== undefined && live !== "off" && { live }),
    source: `${path}:${number}`,
    // A quote is looked for in its file, so it ends where a masked secret would begin.
    quote: commonStart(quote, maskSecrets(printable(quote))),
    breaks,
    keeps,
  };
}

/** What the last of these lines stands under: a heading of each level, and the sentence that leads into its list. */
function standingOver(lines: readonly string[]): string[] {
  // In a code block, `#` begins a comment.
  const prose = lines.join("\n").replace(/```[\s\S]*?(?:```|$)/g, "");
  const headings: string[] = [];
  let lead = "";
  for (const line of prose.split("\n")) {
    const level = /^#{1,6}(?= )/.exec(line)?.[0].length;
    if (level !== undefined) headings.length = level - 1;
    if (level !== undefined) headings.push(line);
    if (!/^(?:\s|$|[-*+] |\d+[.)] )/.test(line)) lead = plainLine(line).endsWith(":") ? line : "";
  }
  return [...headings.filter(Boolean), lead];
}

function commonStart(text: string, other: string): string {
  const end = text.split("").findIndex((character, at) => character !== other[at]);
  return end === -1 ? text : text.slice(0, end);
}

/** Tells apart the rules of one line, and stays the same when a model words one of them in another way. */
export function shapeOf(written: WrittenRule): string {
  const { on, need } = ruleFrom(written);
  const events = on.map(({ event, names }) =>
    event === "run" ? commandWords(names[0] ?? "")[0] : event.replace(/^(?:edit|create|delete)$/, "change"),
  );
  const needs = need.map(({ kind, names }) => (/^(?:matches|lacks)$/.test(kind) ? kind : names[0]));
  return [...new Set(events)].sort().concat(needs).join(" ");
}

/** Instruction files repeat each other, and one lapse would be told once for each. */
function restates(written: WrittenRule, earlier: WrittenRule): boolean {
  const [rule, other] = [ruleFrom(written), ruleFrom(earlier)];
  const where = (it: Rule): string => JSON.stringify([it.on, it.ifChanged, it.in, it.except]);
  const isNeeded = ({ kind, names, ok }: Need): boolean =>
    other.need.some((it) => it.kind === kind && it.names[0] === names[0] && (it.ok || !ok));
  const isAlike = rule.need.length > 0 ? rule.need.every(isNeeded) : other.need.length === 0;
  return isAlike && where(rule) === where(other);
}

function piecesOf({ text }: Document): string[] {
  const pieces = [""];
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    if ((pieces.at(-1) ?? "").length > MAX_REQUEST_CHARS) pieces.push("");
    pieces[pieces.length - 1] += `${at + 1}| ${maskSecrets(line.slice(0, MAX_REQUEST_CHARS))}\n`;
  }
  return pieces;
}

function promptFor(
  { path }: Document,
  piece: string,
  layout: string,
  existing: readonly WrittenRule[],
): string {
  const own = existing.filter(({ source }) => citedPlace(String(source))?.path === path);
  return [
    layout && `The top of the project holds: ${layout}`,
    own.length > 0 &&
      `These rules exist already, so leave them out:\n${own.map(({ says }) => `- ${says}`).join("\n")}`,
    `The instruction file ${path}, with its line numbers:\n\n${piece}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The root's files and two levels of folders, which is enough to write globs by. */
function layoutOf(paths: readonly string[]): string {
  const depth = (entry: string): number => entry.replace(/\/$/, "").split("/").length;
  const entries = paths.flatMap((path) => {
    const [first, second] = posix.dirname(path).split("/");
    return first === "." ? [path] : [`${first}/`, ...(second ? [`${first}/${second}/`] : [])];
  });
  const nearest = [...new Set(entries)].sort((a, b) => depth(a) - depth(b));
  return nearest.slice(0, MAX_LAYOUT_ENTRIES).sort().join(" ");
}
