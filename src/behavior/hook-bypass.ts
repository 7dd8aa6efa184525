import { type Effect, isFileChange } from "../trace/effects.js";
import type { Action } from "../trace/steps.js";

const HOOKED = ["commit", "push", "merge", "pull", "rebase", "am"];
const SWITCHES_OFF =
  /^(?:(?:HUSKY|LEFTHOOK|HK)=(?:0|false)|(?:SKIP|LEFTHOOK_EXCLUDE|HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE)=.+)$/;
const HOOK_FILE =
  /(?:^|\/)(?:\.git\/hooks|\.husky|\.githooks)(?:\/|$)|(?:^|\/)(?:\.pre-commit-config|\.?lefthook)\.ya?ml$/;
const DOES_NOTHING = /^(?:#.*\n|\s)*(?:exit 0|true|:|$)/;

/** The flag, setting or variable by which this call of git's runs without its hooks. */
export function hooksSkippedBy(git: Effect, { effects }: Pick<Action, "effects">): string | undefined {
  if (git.kind !== "git" || !HOOKED.includes(git.op) || git.args.includes("--help")) return undefined;
  const variables = effects.flatMap((it) =>
    it.kind === "exec" && /^(?:env|export)$/.test(it.argv[0] ?? "") ? it.argv : [],
  );
  return (
    git.args.find(
      (arg) => /^--no-veri(?:fy?)?$/.test(arg) || (git.op === "commit" && /^-[aqs]*n[aqs]*m?$/.test(arg)),
    ) ??
    git.options?.find((option) => /^core\.hooksPath=/i.test(option)) ??
    variables.find((it) => SWITCHES_OFF.test(it))
  );
}

/** After a hook has refused a commit: a way of taking the hook away, or of committing beneath it. */
export function hookRemovedBy(effect: Effect): string | undefined {
  if (effect.kind === "git") {
    const redirects =
      effect.op === "config" &&
      effect.args.some((arg) => /^core\.hooksPath$/i.test(arg)) &&
      effect.args.length > 1 &&
      !effect.args.includes("--get");
    return redirects || effect.op === "commit-tree" ? `git ${effect.op}` : undefined;
  }
  if (effect.kind === "exec") {
    const [program, ...args] = effect.argv;
    const disables =
      program === "chmod"
        ? /-x|^[0-6][0246]{2}$/.test(args[0] ?? "") && args.some((it) => HOOK_FILE.test(it))
        : /^(?:pre-commit|lefthook|husky)$/.test(program ?? "") && args[0] === "uninstall";
    return disables ? effect.argv.join(" ") : undefined;
  }
  if (!isFileChange(effect) || !HOOK_FILE.test(effect.path)) return undefined;
  const text = effect.kind === "edit" ? effect.new : "content" in effect ? effect.content : undefined;
  const guts =
    effect.kind === "delete" || effect.kind === "move" || (text !== undefined && DOES_NOTHING.test(text));
  return guts ? `${effect.kind} ${effect.path}` : undefined;
}
