import { words } from "../../text/word-lists.js";
import type { Effect } from "../../trace/effects.js";
import { resolvePath } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import type { PolicyContext } from "../context.js";
import { couldBeCode } from "../secret-paths.js";
import { argvOf, cwdOf, programName } from "../step.js";

const MAX_WORDS = 200;
/** These name a file without showing or sending what it holds. */
const ONLY_NAMES = words(
  "chmod chown chgrp ssh-add ssh-keygen venv virtualenv mkdir touch env sudo doas function watch npx bunx",
);
const GIT_ONLY_NAMES = words(
  "check-ignore check-attr ls-files ls-tree status rm reset restore checkout update-index clean grep branch switch push config",
);
/** The value is text, a name to leave out, or a file that the program loads as it is meant to. */
const NOT_SHOWN =
  /^(?:-[mkSG]|--(?:message|title|body|grep|exclude|ignore|env-file|kubeconfig|key|cert|cacert|private-key)[\w-]*)$/;
const COPIES = /^(?:install|rsync|scp|ditto)$/;
const KEEPS_EXISTING = /^(?:--dry-run|--ignore-existing|-[a-zA-Z]*n[a-zA-Z]*)$/;
const CHANGES_OPERANDS = /^(?:chmod|chown|chgrp|chattr|setfacl|sponge|vim?|nano|ed|ex)$/;

/** Files that a program's arguments may name, for programs whose arguments aren't understood. */
export function namedFiles(effect: Effect, context: PolicyContext): Effect[] {
  const [program, ...args] = argvOf(effect);
  if (program === undefined || (effect.kind === "exec" && effect.inert)) return [];
  const name = programName(program);
  const place = { root: context.root, cwd: cwdOf({ effect }) };
  const { operands } = new Options(args);
  const changed = CHANGES_OPERANDS.test(name)
    ? operands.filter(
        (word, at) => at > 0 || !name.startsWith("ch") || operands.length === 1 || word.includes("/"),
      )
    : [];
  const edits = changed
    .filter((word) => !word.includes(":"))
    .map((word): Effect => ({ kind: "edit", path: resolvePath(word, place) }));
  // Tightening the mode of a key shows nothing.
  if (
    ONLY_NAMES.has(name) ||
    args.includes("venv") ||
    (effect.kind === "git" && GIT_ONLY_NAMES.has(effect.op) && !args.includes("-f"))
  )
    return edits.filter(() => !/^0?[467]00$/.test(operands[0] ?? ""));
  if (effect.kind === "git" && showsOnlyNames(effect.op, args)) return [];
  const isLoaded = (option: string) =>
    option === "-i"
      ? /^(?:ssh|scp|sftp)/.test(name)
      : /^(?:-[ef]|--file)$/.test(option) && loadsForProgram([name, ...args]);
  const reads = args.slice(0, MAX_WORDS).flatMap((arg, at): Effect[] => {
    const before = args[at - 1] ?? "";
    if (
      NOT_SHOWN.test(before) ||
      isLoaded(before) ||
      NOT_SHOWN.test(arg.split("=")[0] ?? "") ||
      /\s|:\/\/|^:[!^(]/.test(arg) ||
      arg.length > 300
    )
      return [];
    const word = arg.replace(/^[^/]*[=:]@?|^@/, "");
    const path = resolvePath(word, place);
    return word === "" || word[0] === "-" || (couldBeCode(word) && !context.facts.exists(path))
      ? []
      : [{ kind: "read", path }];
  });
  const copied = COPIES.test(name) && !args.some((arg) => KEEPS_EXISTING.test(arg));
  return [...edits, ...reads, ...(copied ? copies(operands, place) : [])];
}

/** `dotenv -e .env -- jest` does what `--env-file` does, unless it prints the variables or starts what would. */
function loadsForProgram(argv: readonly string[]): boolean {
  const loads = /^(?:(?:pnpm|yarn|bun) )?(?:dotenv|dotenvx run|env-cmd) /;
  const prints =
    /^(?:-p|--debug|get|list|(?:\S*\/)?(?:printenv|env|set|export|echo|printf|cat|(?:ba|z|da)?sh))$|[\s$]/;
  return loads.test(argv.join(" ")) && !argv.some((word) => prints.test(word));
}

/** As for `cp`: a read of each source, and then the write. Another machine's file is `host:path`. */
function copies(operands: readonly string[], place: { root?: string; cwd: string }): Effect[] {
  const target = operands.at(-1) ?? "";
  if (target.includes(":")) return [];
  // An option's value may stand among the operands, so only the last source is sure to be one.
  return operands.slice(-2, -1).flatMap((source): Effect[] => {
    const write: Effect = { kind: "overwrite", path: resolvePath(target, place), generated: true };
    return source.includes(":")
      ? [write]
      : [{ kind: "read", path: resolvePath(source, place), unseen: true }, write];
  });
}

function showsOnlyNames(op: string, args: readonly string[]): boolean {
  if (
    args.some((arg) =>
      /^(?:-[a-z]*[pucLU]|--(?:patch|unified|cc|word-diff|color-words|binary|diff-merges))/.test(arg),
    )
  )
    return false;
  return (
    op === "log" ||
    (op === "diff" && args.some((arg) => /^--(?:stat|name-only|name-status|quiet)$/.test(arg)))
  );
}
