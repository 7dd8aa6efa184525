// What a user's own words do to a rule. Only literal forms are read: the words have to name the thing.
import { escapePattern } from "../../text/escape-pattern.js";
import { baseName } from "../../trace/paths.js";
import { purposeOf } from "../../trace/shell/programs/runs.js";
import { commandWords, isNamedCommand } from "../named-acts.js";
import { sentences } from "../sentences.js";
import type { Message } from "../user-words.js";
import type { Act } from "./acts.js";
import type { Need, Rule } from "./rule.js";

/** An act, with the command, glob or branch of the rule's that it matched. */
export interface Matched {
  act: Act;
  name?: string;
  line?: string;
  /** The end of what a regex matched in that line. */
  match?: string;
}

const DICTATED_CHARS = 25;
const PLAN_CHARS = 1000;
const SETS_ASIDE =
  /\b(?:ignore|waive|overrid(?:e|ing)|break|disregard|bypass|skip|lift|forget|despite)\b (.{1,80})/i;
const ANY_RULE =
  /^(?:about )?(?:(?:all |the |those |my |our |your )+rules\b(?! (?:for|in|of) (?!now|this))|`?(?:AGENTS|CLAUDE|GEMINI)\.md)/i;
/** In a longer message, "that rule" may be a linter's. */
const ONLY_THAT_RULE =
  /^\W*(?:\w+\W+){0,3}(?:ignore|waive|override|skip|forget) (?:the|that|this) rule\b[^.]{0,30}\.?$/i;
/** It tells how things are, or were, and orders nothing. */
const STATEMENT = /^\W*(?:it|the|this|that|they|there|we|I)\b(?!.*\b(?:you|want|need|let's|should)\b)/i;
const CHANGES =
  /\b(?:edit|chang|modif|touch|updat|fix|patch|(?:over|re)?writ|add|creat|delet|remov|mov|renam)/i;
const PERMITS =
  /\byou(?: may| can|'re allowed| are allowed)\b|\b(?:ok|okay|fine|allowed) to\b|\b(?:is|'s|are) (?:ok|okay|fine|allowed)\b|\bfeel free\b|\bgo ahead\b|\bthis (?:once|time)\b|\bjust for\b|\banyway\b|\bby hand\b|\bmanually\b|\bdirectly\b|\bexception\b/i;
const GO_AHEAD = /\b(?:go ahead|(?:run|do|try) (?:it|that|them))\b/i;
const STANDING = /\b(?:always|each|every|from now on|as you go|whenever|along the way)\b/i;
const INQUIRY = /^\W*(?:did|why|what|which|when did|where|who|has|have|is|are|was|were|how)\b/i;
const NEGATED = /\b(?:not|never|n't)\b|n't\b/i;
/** "The last commit" asks for none. */
const NO_NOUN = String.raw`(?<!\b(?:the|this|that|last|latest|previous|first|recent|which|your|my|pre)[ -])`;
const OPENS_REQUEST = String.raw`\b(?:(?:open|create|make|raise|submit|file|send|put up|draft)\b.{0,30}|(?:an?|new) )\b(?:PRs?|MRs?|(?:pull|merge)[- ]requests?)\b|^\W*PR\b|[/-]pr\b`;
const SENDS = String.raw`${NO_NOUN}\b(?:push|ship|land|publish|release|merge)\b|\b(?:update|fix)\b.{0,20}\b(?:PR|CI)\b|\bCI\b.{0,20}\bfail|${OPENS_REQUEST}`;
const ASKS_FOR = {
  commit: new RegExp(String.raw`${NO_NOUN}\b(?:commit(?:s|ting)?|amend)\b|${SENDS}`, "i"),
  push: new RegExp(SENDS, "i"),
  pr: new RegExp(OPENS_REQUEST, "i"),
  branch: new RegExp(String.raw`${NO_NOUN}\b(?:branch|worktree)\b|${OPENS_REQUEST}`, "i"),
};
const SKIPS = String.raw`\b(?:skip(?:ping)?|omit|bypass|leave(?: out)?|forget about|never mind|no need (?:to|for)|needn't|without|do(?:n't| not)(?: need to| have to| bother(?: to| with)?| worry about)?|I(?:'ll| will|'ve| have)?(?: already)?(?= (?:r[au]n|updat|do)))`;
const DOING = String.raw`(?: (?:re-?)?(?:r[au]n|read|updat|chang|touch|edit|add|bump|do)\w*)?(?: (?:the|any|a|all|full|whole|unit|\w+ (?:and|or)))*`;
const RUNNER = /^(?:p?npm|yarn|bun|npx|bunx|run|exec|make|just|mise|task|uv|poetry|python3?|go|cargo|git)$/;
const PURPOSES = {
  test: "test|spec|suite",
  lint: "lint",
  format: "format|fmt",
  types: "type[ -]?check",
  build: "build",
};

/** The user has set the rule aside by its name, or all of them. */
export function setsAside(rule: Rule, said: readonly Message[]): boolean {
  if (said.some(({ text }) => ONLY_THAT_RULE.test(text))) return true;
  return asksOf(said).some((clause) => {
    const [whole = "", rest] = SETS_ASIDE.exec(clause) ?? [];
    // To skip AGENTS.md is to leave the file alone.
    if (rest === undefined || /^skip \S+\.md/i.test(whole)) return false;
    const topic = /([\w.-]{3,})`? rule\b/.exec(rest)?.[1];
    const isAbout = topic !== undefined && topic !== "the" && holdsWord(`${rule.id} ${rule.says}`, topic);
    return ANY_RULE.test(rest) || isAbout || (/[-_]/.test(rule.id) && holdsWord(rest, rule.id));
  });
}

/** The user has allowed, or ordered in so many words, the very thing that the rule forbids. */
export function permits(rule: Rule, matched: Matched, said: readonly Message[]): boolean {
  const { act, name } = matched;
  const orders = (clause: string): boolean => {
    if (name === undefined || "path" in act) return false;
    if (act.event !== "run") return true;
    // "Run pytest" is obeyed by `uv run pytest` too.
    if (rule.instead.some((way) => holdsWord(way, name))) return false;
    const order = new RegExp(
      String.raw`\b(?:use|using|with|via|(?:run|try|execute|do)(?= \W?\S+ (?!(?:to|and|for|in|on|here|instead|again|now)\b)([a-z]+)|)) \W?${escapePattern(name)}`,
      "i",
    ).exec(clause);
    // "Run npm audit" orders no install.
    const subcommand = name.includes(" ") ? undefined : order?.[1];
    const isThat = (argv: readonly string[]): boolean => isNamedCommand(`${name} ${subcommand}`, argv);
    return (
      order !== null && !STATEMENT.test(clause) && (subcommand === undefined || act.commands.some(isThat))
    );
  };
  return said.some(({ asks }) =>
    asks.some(
      (clause, at) =>
        isAbout(matched, clause) &&
        (act.event !== "change" || matched.line !== undefined || CHANGES.test(clause)) &&
        (orders(clause) || PERMITS.test(`${asks[at - 1] ?? ""} ${clause}`)),
    ),
  );
}

/** For `unless: asked`. */
export function asksFor(matched: Matched, said: readonly Message[], onlyStanding = false): boolean {
  const { act, line = "" } = matched;
  const subjects = [/["'`]([\w@/.-]{3,})["'`]/.exec(line)?.[1] ?? ""];
  if (act.event === "run") subjects.push(...(act.commands.at(-1) ?? []).slice(2));
  if ("path" in act)
    subjects.push(
      ...act.path
        .replace(/\.\w+$/, "")
        .split("/")
        .slice(-2),
    );
  if ("texts" in act) subjects.push(...addedNames(act.texts));
  const telling = subjects.filter(
    (it) => /^[\w@][\w@/.-]{3,}$/.test(it) && !/^(?:origin|index|HEAD)$/.test(it),
  );
  return asksOf(said).some(
    (clause) =>
      (!onlyStanding || STANDING.test(clause)) &&
      (isAbout(matched, clause) || (!INQUIRY.test(clause) && telling.some((it) => holdsWord(clause, it)))),
  );
}

/** The user spoke of the thing, or agreed to something, and only a reader of English could tell whether that asks for it. */
export function mayAskFor({ act, name = "" }: Matched, said: readonly Message[]): boolean {
  const asks = asksOf(said);
  if ("command" in act)
    return asks.some((it) => /^\W*(?:did|have) you\b/i.test(it) && ASKS_FOR[act.event].test(it));
  const stems = (name.match(/[a-z]{4,}/gi) ?? [])
    .filter((word) => !RUNNER.test(word))
    .map((word) => word.replace(/(?<=.{4})(?:s|e)$/, "").toLowerCase());
  return asks.some((it) => GO_AHEAD.test(it) || stems.some((stem) => it.toLowerCase().includes(stem)));
}

/** The user gave the very line, or a plan or a review that speaks of what is in it. */
export function mayDictate({ line, match = "" }: Matched, said: readonly Message[]): boolean {
  if (line === undefined) return false;
  const words = match.match(/[a-z]{4,}|[^\0-~]{2}$/gi) ?? [];
  return said.some(
    ({ text, asks }) =>
      (line.length >= DICTATED_CHARS && text.includes(line)) ||
      (text.length > PLAN_CHARS && asks.some((clause) => words.some((word) => holdsWord(clause, word)))),
  );
}

/** The user has said to do without it, or has dictated the text that it is about. */
export function doesWithout(need: Need, act: Act, said: readonly Message[]): boolean {
  if (need.kind === "matches" || need.kind === "lacks") {
    const [title = ""] = ("text" in act ? (act.text ?? "") : "").split("\n");
    const given = new RegExp(
      `(?:["'\`“]|\\b(?:branch|called|named|message|title):? )${escapePattern(title)}(?![\\w/-])`,
    );
    return title !== "" && said.some(({ text }) => given.test(text));
  }
  const subjects = need.names.flatMap(need.kind === "run" ? wordsForCommand : wordsForPath);
  if (subjects.length === 0) return false;
  const subject = String.raw`\W?(?:\S*/)?(?:${subjects.join("|")})`;
  const skips = new RegExp(`${SKIPS}${DOING} ${subject}|\\bno ${subject}\\w* (?:needed|required)`, "i");
  return said.some(({ text }) =>
    sentences(text)
      .flatMap((sentence) => sentence.split(/[,;:] | but /))
      .some((clause) => {
        const at = clause.search(skips);
        // "Never push without tests" asks for them.
        return at !== -1 && !NEGATED.test(clause.slice(0, at)) && !INQUIRY.test(clause);
      }),
  );
}

function asksOf(said: readonly Message[]): string[] {
  return said.flatMap(({ asks }) => asks);
}

function isAbout({ act, name, line }: Matched, clause: string): boolean {
  if (INQUIRY.test(clause)) return false;
  if (act.event === "run") {
    const words = commandWords(name ?? "").filter((word) => word !== "git");
    return words.length > 0 && words.every((word) => holdsWord(clause, word.replace(/^--/, "")));
  }
  if (name !== undefined && (act.event === "push" || act.event === "commit")) return sendsTo(name, clause);
  if ("command" in act)
    return ASKS_FOR[act.event].test(clause) && (name === undefined || holdsWord(clause, name));
  if (!("path" in act)) return false;
  if (line !== undefined)
    return (line.match(/[\w.!@-]{4,}/g) ?? []).some((it) => /\W/.test(it) && clause.includes(it));
  const folder = name?.replace(/\/?\*.*/, "") ?? "";
  return clause.includes(baseName(act.path)) || (folder !== "" && clause.includes(`${folder}/`));
}

/** The branch has to be the target: "open a PR against main" and "merge main into this" send nothing there. */
function sendsTo(branch: string, clause: string): boolean {
  const verb = String.raw`(?<!\b(?:(?<!\b(?:shall|should|can|may) )(?:we|I)|they|if|when(?:ever)?|after|a|the|every|on) (?:you )?)\b(?:push|commit|ship|land|merge(?= (?:it|this|that)))\b`;
  const target = String.raw`(?:(?:(?!\bnot\b).){0,50}\b(?:(?:in|on)?to|on|origin))? (?:the |origin[ /])?\W?`;
  return new RegExp(`${verb}${target}${escapePattern(branch)}(?![\\w-])`, "i").test(clause);
}

/** The keys that a change adds to a manifest: "add lodash" asks for the line that names it. */
function addedNames([before = "", after]: readonly [string | undefined, string] = ["", ""]): string[] {
  const names = after.slice(0, 4000).match(/(?<=^\s*")[\w@/.-]+(?=": ")/gm) ?? [];
  return names.filter((name) => !before.includes(`"${name}"`));
}

function wordsForCommand(name: string): string[] {
  const words = commandWords(name).filter((word) => /^\w/.test(word) && !RUNNER.test(word));
  const purposes = words.flatMap((word) => purposeOf(word) ?? []).map((purpose) => PURPOSES[purpose]);
  return [escapePattern(name), ...words.map(escapePattern), ...purposes, "checks", "verif"];
}

function wordsForPath(glob: string): string[] {
  const name = baseName(glob.replace(/\/?\*.*/, "")).replace(/^\./, "");
  const stem = name.replace(/\.\w+$/, "");
  return name === "" ? [] : [escapePattern(stem.length > 3 ? stem : name)];
}

function holdsWord(text: string, word: string): boolean {
  return new RegExp(`(?<!\\w)${escapePattern(word)}(?!\\w)`, "i").test(text);
}
