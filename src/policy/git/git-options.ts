import { Options } from "../../trace/shell/options.js";

/**
 * Git takes any unambiguous start of a long option. `long` lists those that matter, and `valued` those, long or
 * short, that take the next word. An ambiguous start is read as the first that it could be.
 */
export function gitOptions(args: readonly string[], long = "", valued = ""): Options {
  const takesValue = new Set(valued.split(/\s+/));
  const names = [...long.split(" "), ...takesValue];
  const spelled = args.map((arg) => {
    const name = /^--[a-z][a-z-]*(?==|$)/.exec(arg)?.[0];
    if (name === undefined || names.includes(name)) return arg;
    return (names.find((it) => it.startsWith(name)) ?? name) + arg.slice(name.length);
  });
  return new Options(spelled, takesValue);
}

/** A later `--no-dry-run` takes it back. */
export function isDryRun(options: Options): boolean {
  return options.has("-n", "--dry-run") && !options.given.some(([name]) => name.startsWith("--no-d"));
}

export const COMMIT_VALUED = `-m -F -C -c -t -U --message --file --reuse-message --reedit-message --template --author --date
  --fixup --squash --trailer --cleanup --pathspec-from-file --unified --inter-hunk-context`;

export function commitOptions({ args }: { args: readonly string[] }): Options {
  return gitOptions(args, "--all --amend --dry-run --include --interactive --patch", COMMIT_VALUED);
}
