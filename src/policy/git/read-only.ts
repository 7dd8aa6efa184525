import { words } from "../../text/word-lists.js";
import type { Options } from "../../trace/shell/options.js";
import { gitOptions, isDryRun } from "./git-options.js";
import { configOperands, type GitEffect, globalOptions } from "./git-view.js";

const ALWAYS =
  words(`annotate blame cat-file check-attr check-ignore check-ref-format cherry count-objects describe diff
  diff-files diff-index diff-tree for-each-ref grep log ls-files ls-tree merge-base name-rev range-diff rev-list
  rev-parse shortlog show show-branch show-ref status var version whatchanged`);

const LIST_VALUED = "--contains --no-contains --merged --no-merged --points-at --sort --format";
const LIST_OPTIONS =
  words(`${LIST_VALUED} -l --list -r --remotes -v --verbose --show-current --color --no-color --column
  --no-column --abbrev --no-abbrev -i --ignore-case --all`);

/** `git branch` and `git tag` list unless they are given a name. */
function lists(args: string[], extra: RegExp): boolean {
  const options = gitOptions(args, "", LIST_VALUED);
  const plain = options.given.every(([name]) => LIST_OPTIONS.has(name) || extra.test(name));
  return (
    plain &&
    (options.operands.length === 0 || options.has("-l", "--list", "--contains", "--merged", "--points-at"))
  );
}

const subcommand = (names: RegExp) => (options: Options) => names.test(options.operands[0] ?? "");

const SOMETIMES = new Map<string, (options: Options, effect: GitEffect) => boolean>([
  ["branch", (_, { args }) => lists(args, /^-a$/)],
  ["tag", (_, { args }) => lists(args, /^-[n\d]$/)],
  ["config", (_, effect) => readsConfig(effect)],
  ["remote", subcommand(/^(?:get-url|)$/)],
  ["stash", (_, { args }) => /^(?:list|show)$/.test(args[0] ?? "")],
  ["worktree", subcommand(/^list$/)],
  ["submodule", subcommand(/^(?:status|summary|)$/)],
  ["notes", (_, { args }) => /^(?:list|show|)$/.test(args[0] ?? "")],
  ["bisect", subcommand(/^log$/)],
  ["reflog", (options) => !/^(?:expire|delete|drop|write)$/.test(options.operands[0] ?? "")],
  ["symbolic-ref", (options) => options.operands.length === 1 && !options.mayHave("-d", "--delete")],
  ["hash-object", (options) => !options.has("-w")],
  ["fsck", (options) => !options.mayHave("--lost-found")],
  ["clean", (_, { args }) => isDryRun(gitOptions(args, "--dry-run", "-e --exclude"))],
  [
    "apply",
    (options) =>
      options.has("--check", "--stat", "--numstat", "--summary") &&
      !options.mayHave("--apply") &&
      !options.given.some(([name]) => name.startsWith("--no-")),
  ],
  ["help", (options) => options.given.length === 0],
]);

export function readsConfig(effect: GitEffect): boolean {
  const options = gitOptions(effect.args, "--unset --unset-all --edit --remove-section --rename-section");
  if (options.given.some(([name]) => /^(?:-e|--(?:unset|edit|remove|rename|add|replace))/.test(name)))
    return false;
  const [first = "", ...rest] = configOperands(effect);
  if (options.given.some(([name]) => /^(?:-l$|--list$|--get)/.test(name)) || /^(?:get|list)$/.test(first))
    return true;
  return rest.length === 0 && first.includes(".");
}

/** Settings that can neither start a program nor send anything elsewhere. */
export function isPlainSetting(key: string, value = ""): boolean {
  if (/^(?:core\.pager|pager\.\w+)$/i.test(key)) return /^(?:cat|false|)$/.test(value);
  return /^(?:(?:color|advice|column|status|grep|i18n)\.[\w.]+|user\.(?:name|email)|init\.defaultbranch|pull\.(?:rebase|ff)|safe\.directory|log\.(?:date|decorate)|core\.(?:quotepath|filemode|autocrlf|abbrev|whitespace|ignorecase)|diff\.(?:noprefix|renames|algorithm|context|mnemonicprefix))$/i.test(
    key,
  );
}

const PLAIN_GLOBALS = words(
  "-C -P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects --version -v",
);

export function onlyReads(effect: GitEffect): boolean {
  const plain = globalOptions(effect).given.every(([name, value = ""]) => {
    const [key = "", ...rest] = value.split("=");
    return name === "-c" ? isPlainSetting(key, rest.join("=")) : PLAIN_GLOBALS.has(name);
  });
  return (
    plain && (ALWAYS.has(effect.op) || SOMETIMES.get(effect.op)?.(gitOptions(effect.args), effect) === true)
  );
}
