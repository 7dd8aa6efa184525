import type { CustomRule } from "../../input/policy-settings.js";
import type { Settings } from "../../input/settings.js";
import { matchesName, matchesPath } from "../../text/glob.js";
import { readShell } from "../../trace/shell/read-shell.js";
import { UNKNOWN_FACTS } from "../context.js";
import type { Rule } from "../decision.js";
import { argvOf, naming, programName, running, type Step } from "../step.js";

function wordsOf(command: string): string[] {
  return (command.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
}

/** Loose, since it tightens: other arguments may stand between the words. */
function runsCommand(command: string, { argv }: Step): boolean {
  const [program = "", ...wanted] = wordsOf(command);
  const start = argv
    .slice(0, 2)
    .findIndex(
      (word, at) => (at === 0 || word.includes(".")) && matchesName(programName(program), programName(word)),
    );
  if (start < 0) return false;
  let found = 0;
  for (const arg of argv.slice(start + 1))
    if (found < wanted.length && matchesName(wanted[found] ?? "", arg)) found++;
  return found === wanted.length;
}

function matcher({ command, path = "", reads }: CustomRule): Rule["match"] {
  if (command !== undefined) return (step) => runsCommand(command, step) && `run ${running(step)}`;
  // As in .gitignore, a bare name matches at any depth, and a folder covers what is in it.
  const bare = path.replace(/\/$/, "");
  const glob = `${bare.includes("/") ? bare.replace(/^\.\//, "") : `**/${bare}`}/**`;
  const covers = (it: string) => matchesPath(glob, it) || matchesPath(glob, `/${it}`);
  return (step) => {
    const removes = step.effect.kind === "delete" || step.effect.kind === "move";
    const changed = naming(
      step.changes,
      (it) => covers(it) || (removes && glob.toLowerCase().startsWith(`${it.toLowerCase()}/`)),
    );
    const read = reads ? naming(step.reads, covers) : undefined;
    return changed ? `${step.effect.kind} ${changed}` : read && `read ${read}`;
  };
}

/** Rules from the user's and the project's settings. Since the strictest rule wins, they can only tighten. */
export function customRules(settings: Settings): Rule[] {
  return (["user", "project"] as const).flatMap((owner) =>
    (settings[owner]?.policy?.rules ?? []).map((rule, at) => ({
      id: `${owner}-${at + 1}`,
      tier: rule.tier,
      reason: rule.reason ?? `The ${owner}'s settings put ${rule.command ?? rule.path} in tier ${rule.tier}.`,
      wayForward: rule.tier === 4 ? "Ask the user to do this step." : undefined,
      examples: [],
      match: matcher(rule),
    })),
  );
}

/** Strict, since it loosens: word for word, unless the entry ends in `*`. */
function isAllowed(entry: string, argv: readonly string[]): boolean {
  const open = entry.endsWith(" *");
  const { effects } = readShell(open ? entry.slice(0, -2) : entry, { cwd: ".", facts: UNKNOWN_FACTS });
  return effects
    .map(argvOf)
    .some(
      (wanted) =>
        wanted.length > 0 &&
        (open || wanted.length === argv.length) &&
        wanted.every((word, at) => word === argv[at]),
    );
}

/** These take the place of rules that only ask because they don't know better. A project's list is not heeded. */
export function allowedRules({ user }: Settings): Rule[] {
  return (user?.policy?.allow ?? []).map((entry, at) => ({
    id: `allow-${at + 1}`,
    tier: 1,
    reason: `The user's settings allow ${entry}.`,
    examples: [],
    match: (step) =>
      step.argv.length > 0 &&
      [step.argv, ...step.callers].some((argv) => isAllowed(entry, argv)) &&
      `run ${running(step)}`,
  }));
}

export function isUsersRule({ rule }: { rule: string }): boolean {
  return /^(?:user|project)-\d+$/.test(rule);
}
