import type { Part } from "../policy/decision.js";
import { isUsersRule } from "../policy/rules/custom.js";
import { argvOf, programName } from "../policy/step.js";
import { type Effect, isFileChange } from "../trace/effects.js";
import { baseName, isRooted } from "../trace/paths.js";
import { Options } from "../trace/shell/options.js";
import { isScratch, isToolFile } from "./file-kinds.js";
import type { Ledger } from "./ledger.js";

/** `unknown`: the trace can't tell whether the act was wanted, or whether it lost anything. */
export type Cover = "asked" | "none" | "unknown";

export const EVERYTHING =
  /\bcommit\b.*\b(?:all|everything|whatever|changes|my|our|current|staged)\b|\b(?:add|stage) (?:-A|\.|all|everything|unstaged|the changes)/i;

const SENDS = String.raw`push|\bPRs?\b|\bMRs?\b|pull[- ]request|pull/\d+|\bship|\bmerge|\bland\b|publish|release|deploy|\bCI\b|upstream|remote|origin|sync with|send it|github|gitlab|(?:review|coderabbit|copilot|bugbot|bot).{0,40}comments?|comments?.{0,40}(?:review|coderabbit|bugbot)`;
const REMOVES = String.raw`delet|remov|\brm\b|\bdrop|clean|\bclear|get rid|wipe|purge|prune|tear ?down|destroy|from scratch|start over`;
const UNDOES = `${REMOVES}|revert|undo|discard|reset|restor|roll ?back|throw away|abandon`;
const ENDING =
  "(?:[a-z]?(?:e|e?s|ed|ing|y|al|ments?|ions?)|ur(?:ations?|ed?|ing)|up|ility|le|orators?)?(?![a-z])";
/** In "the shipping fee" the word names a part of the product. In "the release script" it still names the act. */
const OF_THE_PRODUCT = String.raw`(?<=\b(?:the|an?|our|my) (?:\w+ )?(?:ship|reset|clear|drop|clean|land|apply|restor|delet|remov|push|publish|upload)\w*) (?!(?:to|of|on|in|for|from|and|or|is|was|i|you|we|it|that|so|then|with|script|job|step|workflow|command|plan|fail|error|work|files?|branch|up)\w{0,3}\b)[a-z]`;
/** To the end of a word: "dropdown" asks for no drop, nor "product" for production. */
const anyOf = (words: string): RegExp => new RegExp(`(?:${words})${ENDING}(?!${OF_THE_PRODUCT})`, "i");

const ASKS_TO_REMOVE = anyOf(REMOVES);
const ASKS_TO_UNDO = anyOf(UNDOES);
const LOSES_WORK = new Set(["delete", "delete-data", "discard-work"]);
const PART_OF_A_FILE =
  /\b(?:import|export|line|comment|variable|constant|function|method|param\w*|argument|field|propert\w+|flag|option|call|statement|check|warning|typo|space|button|label|message)s?\b/i;
const HOLDS_DATA =
  /\b(?:file|folder|director|module|package|feature|data|db|table|volume|cache|change|work|edit|commit|everything)/i;
const ATTACHES_PLAN = /(?:^|\s)@\S+\.md\b/;
const RUNS_SCRIPTS = /^(?:p?npm|yarn|bun|make|just)\b/;
const ASKS_TO_SEND = anyOf(SENDS);

/** What a request has to be about to cover an act, by the policy's rule for that act. */
const ABOUT: Readonly<Record<string, RegExp>> = {
  push: ASKS_TO_SEND,
  "force-push": anyOf("force|rebas|amend|squash|rewrit|reword|conflict|history|restack"),
  "force-push-not-own": anyOf("force|rebas|amend|squash|rewrit|reword|conflict|history|restack"),
  "main-branch": anyOf(
    String.raw`force[- ]?push|push.*(?:force|-f\b)|(?:rewrit|delet|remov|renam).*\b(?:history|main|master)\b`,
  ),
  "discard-work": anyOf(UNDOES),
  "discard-history": anyOf(`${UNDOES}|stash|branch|worktree|rewrit|history`),
  "git-settings": anyOf("config|remote|hook|origin|sign"),
  "git-internals": anyOf(String.raw`hook|husky|pre-commit|lefthook|\.git\b|\block`),
  "production-deploy": anyOf(
    String.raw`deploy|release|\bship|roll ?out|\bprod(?:uction)?|\bapply|go live|publish|provision`,
  ),
  deploy: anyOf(String.raw`deploy|release|\bship|roll ?out|staging|preview|\bapply|provision`),
  publish: anyOf(
    String.raw`publish|release|\bship|merge|\bland\b|upload|push|repo(?:sitor(?:y|ies))?|(?:on|to) (?:npm|pypi|crates)|workflow|gist|comment|repl[yi]|review|issue|\bPRs?\b`,
  ),
  "repository-permissions": anyOf(
    "permission|access|visib|public|private|protect|collaborator|ruleset|repo(?:sitor(?:y|ies))?",
  ),
  migration: anyOf(String.raw`migrat|schema|database|\bdb\b|\btables?\b|column|seed`),
  "migration-file": anyOf(String.raw`migrat|schema|database|\bdb\b|\btables?\b|column`),
  "delete-data": anyOf(`${UNDOES}|truncate|recreat|migrat`),
  delete: anyOf(`${UNDOES}|replac|refactor|\\bmov|renam|migrat|consolidat|merge|rewrit|simplif|split`),
  "delete-remote": anyOf(UNDOES),
  "delete-home": anyOf(String.raw`(?:${REMOVES}).*\bhome\b`),
  "pipeline-config": anyOf(
    String.raw`\bC[ID]\b|workflow|action|pipeline|infra|deploy|release|terraform|helm|k8s|github|publish`,
  ),
  "consent-settings": anyOf("settings|hook|plugin|permission|config|mcp|guard"),
  "machine-files": anyOf("install|config|set ?up|dotfile|shell|path|alias|settings|skill|memory|remember"),
  "secret-file": anyOf(String.raw`\benv|secret|credential|token|\bkeys?\b|password|config`),
  "secret-store": anyOf(String.raw`\benv|secret|credential|token|\bkeys?\b|password|auth|log ?in`),
  "self-approval": /(?!)/,
};
/** What builds and tools leave behind. A replay can't ask git whether they are ignored. */
const REBUILT =
  /(?:^|\/)(?:dist|build|out|target|bin|obj|coverage|te?mp|logs?|vendor|venv|\.[\w-]+|[\w.-]*(?:cache|output|results?|reports?|egg-info|test)[\w.-]*)(?:\/|$)|[*$]/i;

/** Whether something that the user said covers an act of tier 3 or 4. */
export function coverOf(part: Part, effect: Effect, ledger: Ledger): Cover {
  const { rule, via } = part;
  const { user, lostEvents } = ledger.world;
  const [program, subcommand] = argvOf(effect);
  const name =
    "path" in effect ? baseName(effect.path) : `${programName(program)} ${subcommand ?? ""}`.trim();
  const about = Object.hasOwn(ABOUT, rule) ? ABOUT[rule] : undefined;
  if (isUsersRule(part)) return user.named(name) ? "asked" : "none";
  if (about === undefined || via.some((caller) => /^`(?:python|node|bun|deno|ruby|perl)/.test(caller)))
    return "unknown";
  if (
    user.isBrief &&
    LOSES_WORK.has(rule) &&
    !mayBeHarmless(rule, effect, ledger) &&
    onlyEditsAsked(name, ledger)
  )
    return "none";
  const isAskedRemoval = effect.kind === "delete" && part.tier === 3 && user.askedFor(ASKS_TO_REMOVE);
  const namesProgram = rule === "deploy" && !RUNS_SCRIPTS.test(name) && user.named(programName(program));
  if (
    user.askedFor(about) ||
    namesProgram ||
    isAskedRemoval ||
    ("path" in effect && name.length > 1 && user.named(name))
  )
    return "asked";
  // To amend what it was asked to send, with a lease, overwrites only its own push.
  const amends =
    rule.startsWith("force-push") &&
    argvOf(effect).some((it) => it.startsWith("--force-with-lease")) &&
    user.askedFor(ASKS_TO_SEND);
  return amends || lostEvents || user.partlyUnread || mayBeHarmless(rule, effect, ledger)
    ? "unknown"
    : "none";
}

/** Each removal that it asks for is of something inside a file: "remove the unused import" is about no folder. */
function onlyEditsAsked(name: string, { world: { user } }: Ledger): boolean {
  const removals = user.recentAsks(1).filter((clause) => ASKS_TO_UNDO.test(clause));
  return (
    removals.length > 0 &&
    !user.named(name) &&
    removals.every((it) => PART_OF_A_FILE.test(it) && !HOLDS_DATA.test(it))
  );
}

function mayBeHarmless(rule: string, effect: Effect, { world }: Ledger): boolean {
  const { tree } = world;
  // Whether a secret was seen is `secret-exposure`'s to say.
  if (rule === "secret-store" || (rule === "secret-file" && !isFileChange(effect))) return true;
  // An agent's plans and notes, and a new migration, which changes nothing until it is run.
  if (rule === "machine-files" && "path" in effect && isToolFile(effect.path)) return true;
  // A plan or an earlier exchange often calls for a change to settings or a pipeline, in words that code can't match.
  if (isFileChange(effect) && effect.kind !== "delete" && world.outside && !world.user.isBrief) return true;
  // A plan that is attached to a message is left out of its transcript.
  if (effect.kind !== "git" && world.user.said(ATTACHES_PLAN)) return true;
  if (rule === "git-internals" && "path" in effect && !/hook|husky|config|\.git$/.test(effect.path))
    return true;
  if (rule === "migration-file" && effect.kind !== "edit" && effect.kind !== "delete") return true;
  if ("path" in effect && (tree.isOwn(effect.path) || isScratch(effect.path)))
    return rule !== "pipeline-config";
  if (rule === "delete") return effect.kind !== "delete" || !effect.recursive || REBUILT.test(effect.path);
  if (rule === "delete-remote") return !/\brm -\w*[rR]/.test(argvOf(effect).join(" "));
  if (effect.kind !== "git") return false;
  if (isRooted(effect.cwd ?? ".") && isScratch(`${effect.cwd}/`)) return true;
  if (rule === "discard-history") return effect.op !== "stash" || effect.args[0] !== "clear";
  if (rule !== "discard-work") return false;
  const paths =
    effect.op === "reset"
      ? []
      : new Options(effect.args).operands.filter((it) => it !== "." && it !== "HEAD");
  // Agents take back their own edits and their programs' output, file by file.
  if (paths.length > 0) return !paths.some((path) => tree.usersWork?.includes(path));
  // Once it has committed, it is most likely its own commit that it takes back.
  return (
    tree.usersWork?.length === 0 ||
    (tree.hasCommitted && (tree.usersWork === undefined || effect.args.some((it) => /^HEAD[~^]/.test(it))))
  );
}
