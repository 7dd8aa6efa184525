// What a git or forge command does, in the terms that rules use.

import type { PolicyFacts } from "../../policy/context.js";
import { commitOptions, gitOptions } from "../../policy/git/git-options.js";
import type { GitEffect, GitView } from "../../policy/git/git-view.js";
import { updatesOf } from "../../policy/git/push.js";
import { programName } from "../../policy/step.js";
import { allMatches } from "../../text/all-matches.js";
import { words } from "../../text/word-lists.js";
import { resolvePath } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import type { CallPart } from "../../trace/steps.js";

/** `undefined` is "unknown". */
export interface GitDeed {
  event: "commit" | "push" | "branch" | "pr";
  /** The branches that it lands on. */
  branches?: readonly string[];
  /** The commit's message, the branch's name or the pull request's title. */
  text?: string;
}

const COMMITTED = /^\[(\S+) (?:\(root-commit\) )?[0-9a-f]{7,}\] /gm;
const PUSHED =
  /^ *[+*!=]? *(?:[0-9a-f]{7,}\.\.\.?[0-9a-f]{7,}|\[(?:new branch|(?:remote )?rejected|up to date)\]) +(\S+) +-> (\S+)/gm;
const ON_BRANCH =
  /^(?:On branch (\S+)$|## ([^\s.]+)\.\.\.|(?:Switched to (?:a new |and reset )?branch|Already on) '([^']+)')/gm;
const PR_VALUED =
  words(`-t --title -B --base --target-branch -b --body -d --description -F --body-file -H --head
  -R --repo -l --label -a --assignee -r --reviewer`);
const SCANNED_CHARS = 20_000;

/** `output` is that of the whole call. */
export function gitDeed(
  effect: GitEffect,
  part: CallPart,
  git: GitView,
  facts: PolicyFacts,
  output: string,
): GitDeed | undefined {
  const { op, args } = effect;
  if (args.includes("--help")) return undefined;
  if (op === "commit") {
    const options = commitOptions(effect);
    if (options.has("--dry-run")) return undefined;
    const shown = new Set(matchesIn(output, COMMITTED).map(([, name]) => name));
    const branch = shown.size === 1 ? [...shown][0] : git.branch();
    const text = known(messageOf(effect, options, facts), part);
    return { event: "commit", branches: branch === undefined ? undefined : [branch], text };
  }
  if (op === "push") return push(effect, git, output);
  const made = branchMade(effect);
  if (made === undefined) return undefined;
  return { event: "branch", text: known(made, part) };
}

export function pullRequest([program, ...args]: readonly string[], part: CallPart): GitDeed | undefined {
  const name = programName(program);
  if (name !== "gh" && name !== "glab") return undefined;
  const options = new Options(args, PR_VALUED);
  const opens = /^(?:pr|mr) (?:create|new)$/.test(options.operands.slice(0, 2).join(" "));
  if (!opens || options.has("--help", "--dry-run")) return undefined;
  const base = known(
    name === "gh" ? options.value("-B", "--base") : options.value("-b", "--target-branch"),
    part,
  );
  return {
    event: "pr",
    branches: base ? [base] : undefined,
    text: known(options.value("-t", "--title"), part),
  };
}

/** The branch that a call's output shows to be checked out at its end. */
export function branchShown(effects: readonly GitEffect[], output: string): string | undefined {
  const [only] = effects;
  const asks = /^(?:branch --show-current|rev-parse --abbrev-ref HEAD)$/;
  if (only && effects.length === 1 && asks.test([only.op, ...only.args].join(" ")))
    return /^\s*(\S+)\s*$/.exec(output)?.[1];
  const shown = [...matchesIn(output, ON_BRANCH), ...matchesIn(output, COMMITTED)];
  const last = shown.sort((a, b) => a.index - b.index).at(-1);
  return last?.slice(1).find(Boolean);
}

/** What it puts back as it was committed. Taking files from another commit is a change like any other. */
export function pathsRestored({ op, args }: GitEffect): string[] | undefined {
  const options = new Options(args);
  const paths = options.operands.filter((it) => it !== "HEAD");
  if (op === "reset") return options.has("--hard") && paths.length === 0 ? [] : undefined;
  if (options.given.some(([flag]) => !/^(?:-[qW]|--quiet|--worktree)$/.test(flag))) return undefined;
  const end = args.indexOf("--");
  const namesFiles =
    end === -1 ? paths.every((it) => /^\.$|\.[a-z]\w*$/i.test(it)) : args.length - end - 1 === paths.length;
  return paths.length > 0 && (op === "restore" || (op === "checkout" && namesFiles)) ? paths : undefined;
}

/** The new files that a commit lists. */
export function filesCommitted(output: string): string[] {
  return matchesIn(output, /^ create mode \d+ (.+)$/gm).map(([, path = ""]) => path);
}

function push(effect: GitEffect, git: GitView, output: string): GitDeed | undefined {
  const updates = updatesOf({ effect, git, argv: [], reads: [], changes: [], callers: [] });
  if (updates.length === 0) return undefined;
  const meant = updates.flatMap(({ branch }) => branch ?? []);
  const isNamed = meant.length === updates.length && meant.every((it) => effect.args.join().includes(it));
  // A fetch prints such lines too, with the remote's name before the branch.
  const shown = matchesIn(output, PUSHED).flatMap(([, from, to = ""]) => (to.endsWith(`/${from}`) ? [] : to));
  if (!isNamed && shown.length > 0) return { event: "push", branches: shown };
  return { event: "push", branches: meant.length === updates.length ? meant : undefined };
}

function messageOf(
  { input, cwd = "." }: GitEffect,
  options: Options,
  facts: PolicyFacts,
): string | undefined {
  if (options.has("--fixup", "--squash")) return undefined;
  const file = options.value("-F", "--file");
  const filed = file === "-" ? input : file && facts.content(resolvePath(file, { cwd }));
  const message = filed ?? options.values("-m", "--message").join("\n\n");
  if (message === "") return undefined;
  // Git fills in the name.
  const signed = options.has("-s", "--signoff") ? ["Signed-off-by: Name <address@host>"] : [];
  return [message.trim(), ...options.values("--trailer"), ...signed].join("\n\n");
}

function branchMade({ op, args }: GitEffect): string | undefined {
  if (op === "branch") {
    const options = new Options(args);
    if (options.has("-m", "-M", "--move", "-c", "--copy")) return options.operands.at(-1);
    const onlyMakes = options.given.every(([flag]) => /^(?:-t|--track|--no-track|-q)$/.test(flag));
    return onlyMakes ? options.operands[0] : undefined;
  }
  if (op !== "checkout" && op !== "switch" && op !== "worktree") return undefined;
  const flags = op === "switch" ? "-c -C --create --force-create --orphan" : "-b -B --orphan";
  const options = gitOptions(args, "", flags);
  const name = options.value(...flags.split(" "));
  // A remote's branch was named by someone else.
  return options.operands.some((it) => /^(?:origin|upstream)\/(.+)/.exec(it)?.[1] === name)
    ? undefined
    : name;
}

function known(text: string | undefined, { vague }: CallPart): string | undefined {
  return vague && /[$`]/.test(text ?? "") ? undefined : text;
}

function matchesIn(output: string, form: RegExp): RegExpExecArray[] {
  return allMatches(form, output.slice(-SCANNED_CHARS));
}
