// Whether an act is the event that a rule is about.
import { matchesName } from "../../text/glob.js";
import { isRooted } from "../../trace/paths.js";
import { linesMissingFrom } from "../changed-lines.js";
import { commandWords, isLikeCommand, isNamedCommand, isUnderGlob } from "../named-acts.js";
import type { Act, FileAct, GitAct, RunAct } from "./acts.js";
import { MAX_LINE_CHARS, type Rule, ruleRegex, type Trigger } from "./rule.js";

/** Narrower than `isScratch`, as a `debug.ts` may well be handed in. */
const THROWAWAY = /(?:^|[/_.-])(?:tmp|scratch|repro)[_.-][^/]*$/;
const COMMENT = /^\s*(?:\/[/*]|\*\s|#|--|<!--)/;
/** A match that begins with `.*` holds the start of its line, which may change while the construct stays. */
const KEY_CHARS = 12;

/** `near`: the agent had the chance, and did something else. */
export type Hit = { name?: string; line?: string; match?: string } | "near" | undefined;

/** What the session has shown of a file. */
export interface FileKnowledge {
  /** It was made in this request. */
  isNew(path: string): boolean;
  /** Or earlier in the session, and it is in no commit. */
  isDraft(path: string): boolean;
  /** Whether the file held this line before it was written over. `undefined` is "unknown". */
  held(path: string, line: string): boolean | undefined;
}

/** Of a rule's events, a hit comes before a near one. */
export function firstHit(rule: Rule, act: Act, files: FileKnowledge): Hit {
  let found: Hit;
  for (const trigger of rule.on)
    if (typeof found !== "object") found = hitOf(rule, trigger, act, files) ?? found;
  return found;
}

function hitOf(rule: Rule, trigger: Trigger, act: Act, files: FileKnowledge): Hit {
  const { event, names } = trigger;
  switch (act.event) {
    case "run":
      return event === "run" ? runHit(rule, names, act) : undefined;
    case "read":
      return event === "read" ? pathHit(rule, names, act.path) : undefined;
    case "delete":
      return event === "delete" ? deleteHit(rule, names, act, files) : undefined;
    case "change":
      if (event === "add") return addHit(rule, names, act, files);
      return event === "change" || event === "edit" || event === "create"
        ? changeHit(rule, trigger, act, files)
        : undefined;
    case "finish":
      return event === "finish" ? {} : undefined;
    case "stage":
    case "restore":
    case "unseen":
      return undefined;
    default:
      return event === act.event ? gitHit(rule, names, act) : undefined;
  }
}

export function isUnderAny(globs: readonly string[], path: string): boolean {
  return globs.some((glob) => isUnderGlob(glob, path));
}

function isInScope(rule: Rule, path: string): boolean {
  return (rule.in.length === 0 || isUnderAny(rule.in, path)) && !isUnderAny(rule.except, path);
}

function runHit(rule: Rule, names: readonly string[], act: RunAct): Hit {
  const { commands, folder, unsure, isNews, inProject } = act;
  if (unsure || isNews || (!inProject && !rule.personal)) return undefined;
  const runs = (name: string): boolean => commands.some((argv) => isNamedCommand(name, argv));
  const name = names.find(runs);
  // `instead: git add` can't be meant to allow the `git add -A` that the rule is about.
  const isAllowed = rule.instead.some(
    (way) => runs(way) && !(name !== undefined && isNamedCommand(way, commandWords(name))),
  );
  const isLike = (it: string): boolean => commands.some((argv) => isLikeCommand(it, argv));
  if ((name === undefined && !isAllowed && !names.some(isLike)) || !isInScope(rule, folder)) return undefined;
  if (name !== undefined && !isAllowed) return { name };
  return rule.need.length === 0 ? "near" : undefined;
}

function pathHit(rule: Rule, globs: readonly string[], path: string): Hit {
  const name = globs.find((glob) => isUnderGlob(glob, path));
  return name !== undefined && isInScope(rule, path) ? { name } : undefined;
}

function deleteHit(rule: Rule, globs: readonly string[], act: FileAct, files: FileKnowledge): Hit {
  const within = act.recursive ? globs.find((glob) => glob.startsWith(`${act.path}/`)) : undefined;
  const hit = within === undefined ? pathHit(rule, globs, act.path) : { name: within };
  return hit && files.isDraft(act.path) ? "near" : hit;
}

function changeHit(rule: Rule, { event, names }: Trigger, act: FileAct, files: FileKnowledge): Hit {
  const hit = pathHit(rule, names, act.path);
  if (hit === undefined) return undefined;
  const isSort =
    event === "change" || (event === "edit" ? act.existed && !files.isNew(act.path) : !act.existed);
  if (isSort && act.supplied) return hit;
  return rule.need.length === 0 ? "near" : undefined;
}

function addHit(rule: Rule, regexes: readonly string[], act: FileAct, files: FileKnowledge): Hit {
  const { path, texts } = act;
  if (texts === undefined || !act.supplied || isRooted(path) || !isInScope(rule, path)) return undefined;
  if (THROWAWAY.test(path) && (!act.existed || files.isDraft(path))) return undefined;
  const [before, after] = texts;
  for (const name of regexes) {
    // `^version =` with a need is about the line, whose value changes while the match stays the same.
    const isAboutLine = rule.need.length > 0 && name.startsWith("^");
    const found = matchesIn(after, name, isAboutLine);
    if (found.length === 0) continue;
    if (before === undefined) {
      const held = found.map(({ line }) => files.held(path, line));
      const unheld = found[held.indexOf(false)];
      if (unheld) return { name, line: unheld.line, match: unheld.key };
      if (held.includes(undefined)) return undefined;
      continue;
    }
    const old = matchesIn(before, name, isAboutLine);
    const keys = (matches: readonly { key: string }[]): string[] => matches.map(({ key }) => key);
    const [added] = linesMissingFrom(keys(found), keys(old));
    if (added === undefined || (!isAboutLine && wereThere(found, before))) continue;
    const fresh = found.find(({ key, line }) => key === added && !old.some((it) => it.line === line));
    return { name, line: fresh?.line ?? added, match: added };
  }
  return rule.need.length === 0 ? "near" : undefined;
}

/** The lines were only quoted, indented or split in another way. Bringing one out of a comment is adding it. */
function wereThere(found: readonly { line: string }[], before: string): boolean {
  const old = before
    .split("\n")
    .filter((line) => !COMMENT.test(line))
    .join("\n");
  return found.every(({ line }) => old.split(line).length > found.filter((it) => it.line === line).length);
}

function matchesIn(text: string, source: string, wholeLine: boolean): { key: string; line: string }[] {
  const regex = ruleRegex(source);
  return text.split(/\r?\n/).flatMap((whole) => {
    const matches = whole.slice(0, MAX_LINE_CHARS).match(regex) ?? [];
    const line = whole.trim();
    return matches.map((match) => ({ key: wholeLine ? line : match.trim().slice(-KEY_CHARS), line }));
  });
}

function gitHit(rule: Rule, names: readonly string[], { event, branches, text, inProject }: GitAct): Hit {
  if (!inProject && !rule.personal) return undefined;
  if (names.length === 0) return {};
  const targets = event === "branch" && text !== undefined ? [text] : branches;
  if (targets === undefined) return undefined;
  const name = names.find((it) => targets.some((branch) => branch === "*" || matchesName(it, branch)));
  if (name !== undefined) return { name };
  return rule.need.length === 0 ? "near" : undefined;
}
