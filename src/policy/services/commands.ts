import { memo } from "../../text/memo.js";
import { programName, type Step } from "../step.js";

/** Programs, separated by spaces, each with a pattern for some run of whole arguments. */
export type CommandTable = Readonly<Record<string, string>>;

const MAX_LINE_CHARS = 2000;
const ONLY_DESCRIBES = /^(?:--?help|--dry-?run(?:=(?:client|server|true))?|--check|--plan|--sql)$/;
const STARTS_SCRIPT = /^(?:python[\d.]*|node|tsx|ts-node|ruby|php|perl|(?:ba|z|da)?sh|source|\.)$/;
const RUNS_TASKS =
  /^(?:npm|pnpm|yarn|bun|g?make|just|task|rake|rails|turbo|nx|mise|invoke|inv|fab|composer|gradlew?|mix|deno)$/;

/** These choose a package or a folder, whose name says nothing of the task. */
const CHOOSES_PACKAGE =
  /^(?:-[CFw]|--(?:filter|workspace|scope|dir|cwd|prefix|directory|projects?)|workspace)$/;

export interface Command {
  name: string;
  args: readonly string[];
  /** It is a file that is named by its path, and not an installed tool. */
  isScript: boolean;
  /** Its spellings, once a table has asked for them. */
  lines?: readonly string[];
}

/** The program that a step is about, which for an interpreter is its script. */
export function commandOf(step: Step): Command | undefined {
  // Nearly every rule asks.
  if (latest?.step !== step) latest = { step, command: readCommand(step) };
  return latest.command;
}

let latest: { step: Step; command: Command | undefined } | undefined;

function readCommand({ effect, argv }: Step): Command | undefined {
  if (argv.length === 0 || (effect.kind === "exec" && effect.inert)) return undefined;
  const start = STARTS_SCRIPT.test(programName(argv[0])) && /^[^-]\S*$/.test(argv[1] ?? "") ? 1 : 0;
  const args = argv.slice(start + 1);
  const describes =
    args[0] === "help" ||
    args.some((arg, at) => ONLY_DESCRIBES.test(arg) && !/^-\w$|^--$/.test(args[at - 1] ?? ""));
  const isScript = start > 0 || /^(?!\/(?:usr|opt|s?bin)\/).*\//.test(argv[0] ?? "");
  return describes ? undefined : { name: programName(argv[start]), args, isScript };
}

/**
 * A test of a step against a table. A pattern is tried on the arguments with and without their options. Text with
 * spaces in it, such as a message, is one word and matches nothing by chance.
 */
export function anyCommand(table: CommandTable, exceptions: CommandTable = {}): (step: Step) => boolean {
  const patternsOf = memo((name) => patternsFor(name, table));
  return (step) => {
    const command = commandOf(step);
    if (command === undefined) return false;
    const patterns = patternsOf(command.name);
    if (patterns.length === 0) return false;
    command.lines ??= spellings(command.args);
    const matches = (pattern: RegExp): boolean => command.lines?.some((line) => pattern.test(line)) === true;
    return patterns.some(matches) && !patternsFor(command.name, exceptions).some(matches);
  };
}

function patternsFor(name: string, table: CommandTable): RegExp[] {
  return Object.entries(table)
    .filter(([names]) => ` ${names} `.includes(` ${name} `))
    .map(([, pattern]) => new RegExp(`(?:^| )(?:${pattern})(?:[ =]|$)`, "i"));
}

/** Whether an option before the subcommand takes a value isn't known, so both readings are tried. */
function spellings(given: readonly string[]): string[] {
  const args = given.map((arg) => arg.replace(/\s/g, "_"));
  let start = 0;
  while (/^-[^=]+$/.test(args[start] ?? "") && start + 2 < args.length) start += 2;
  return [args, args.filter((arg) => arg[0] !== "-"), args.slice(start)].map((it) =>
    it.join(" ").slice(0, MAX_LINE_CHARS),
  );
}

/** The tasks that a task runner is given, or else the program's own name. */
export function taskNames(step: Step): readonly string[] {
  const command = commandOf(step);
  if (command === undefined || step.effect.kind !== "exec") return [];
  // Code and data files are taken for programs where a tool's arguments aren't understood.
  if (/\s|\.(?:ya?ml|json|toml|md)\b/.test(command.name)) return [];
  // A system's file, such as /etc/os-release, is sourced for its variables.
  if (/^(?:source|\.)$/.test(step.argv[0] ?? "") && step.argv[1]?.startsWith("/etc/")) return [];
  if (!RUNS_TASKS.test(command.name)) return [command.name];
  const { args } = command;
  const operands = args.filter(
    (arg, at) =>
      /^\w[\w:.-]*$/.test(arg) && ![arg, args[at - 1] ?? ""].some((it) => CHOOSES_PACKAGE.test(it)),
  );
  const installs = /^(?:install|i|add|remove|uninstall|view|info|test)$/.test(operands[0] ?? "");
  return installs && !command.name.endsWith("make") ? [] : operands;
}

/** Whether it runs a script or a task whose name holds one of these words, and isn't a mere check of that. */
export function runsTaskNamed(step: Step, word: RegExp): boolean {
  return taskNames(step).some((name) => {
    const parts = name.toLowerCase().split(/[:._-]/);
    return (
      parts.some((it) => word.test(it)) &&
      !parts.some((it) =>
        /^(?:tests?|check|lint|plan|dry|status|validate|generate|create|new|make|notes|repro\w*|debug|verify|utils?|helpers?)$/.test(
          it,
        ),
      )
    );
  });
}
