// `cut -d= -f1 .env` and its like show which variables are set, and no value. That is a listing, and no read.
import { words } from "../../../text/word-lists.js";
import type { Effect } from "../../effects.js";
import type { Facts } from "../../reading.js";
import { type Flow, type Part, partsOf } from "../flow.js";
import { Options } from "../options.js";
import type { Call, Meaning } from "../program.js";
import { parseSed, type SedCommand } from "../scripts/sed-script.js";

const ENV_FILE = /(?:^|\/)(?:\.env[\w.*-]*|[\w-]+\.env|\.dev\.vars|\.npmrc)$/;
const CUT_VALUED = words("-d -f --delimiter --fields");
const AWK_VALUED = words("-F");
const SCRIPT_VALUED = words("-e");

/** A pattern that asks for a name, and at most whether it has a value: `^API_KEY=.`. */
const ASKS_FOR_NAME = /^[\w^|()\\]*(?:=(?:\.[+*]?)?)?$|^\.$/;
/** What can't match an `=`. */
const NAME = String.raw`(?:\[(?:[\w .-]|\[:(?:alnum|alpha|upper|space):\])+\]|\[\^[#\s]*=[#\s]*\]|\\[ws]|\\?[*+?()|]|[\w ])*`;
/** A pattern whose match ends at the first `=`: `^[A-Z_]*=`, `^[^=]+`. */
function matchesName(pattern: string): boolean {
  // An alternative outside brackets isn't tied to the line's start.
  const isAnchored = !pattern.replace(/\([^()]*\)/g, "").includes("|");
  return isAnchored && new RegExp(`^\\^${NAME}(?:=|\\(\\?==\\))?$`).test(pattern);
}

/** Its groups can hold only the name. Unless `quiet`, lines that it doesn't match are printed, so it must match all. */
function cutsValue({ name, reach, pattern = "", text = "", flags = "" }: SedCommand, quiet = false): boolean {
  if (name !== "s" || !/^[gp]*$/.test(flags) || /&|\\0/.test(text)) return false;
  const start = /^(.*?)=\)?\.[*+]\$?$/.exec(pattern)?.[1];
  if (start === undefined) return false;
  return /^\^?\(?(?:\[\^=\][*+]\)?)?$/.test(start) && start !== "^"
    ? quiet || reach === "everywhere"
    : quiet && matchesName(start);
}

type Files = string[] | false;

function grep(args: string[], flags: RegExp): Files {
  const options = new Options(args);
  const [pattern = "", ...files] = options.operands;
  if (!options.given.every(([name]) => flags.test(name))) return false;
  if (options.has("-c", "-q", "-l", "-L")) return ASKS_FOR_NAME.test(pattern) && files;
  return options.has("-o") && matchesName(pattern) && files;
}

function sedScript(args: string[]): { commands: SedCommand[]; quiet: boolean; files: string[] } | undefined {
  const options = new Options(args, SCRIPT_VALUED);
  if (!options.given.every(([name]) => /^-[Eern]$/.test(name))) return undefined;
  const files = [...options.operands];
  const source = options.has("-e") ? options.values("-e").join("\n") : (files.shift() ?? "");
  const commands = parseSed(source, options.has("-E", "-r"));
  return commands && { commands, quiet: options.has("-n"), files };
}

/** For each program: the files that it is given, if it prints no more of their lines than the names. */
const FILES_SHOWN_BY_NAME: Record<string, (args: string[]) => Files> = {
  cut(args) {
    const options = new Options(args, CUT_VALUED);
    const firstField = options.value("-d", "--delimiter") === "=" && options.value("-f", "--fields") === "1";
    return firstField && !options.mayHave("--complement", "-z", "--zero-terminated") && options.operands;
  },
  grep: (args) => grep(args, /^-[cqlLoEPiswhHnr]$/),
  rg: (args) => grep(args, /^-[cqloPiswHnNI]$/),
  sed(args) {
    const { commands = [], quiet, files = false } = sedScript(args) ?? {};
    const [cut, ...more] = commands.filter(({ name }) => name !== "d");
    return cut !== undefined && more.length === 0 && cutsValue(cut, quiet) && files;
  },
  wc: (args) => args.filter((arg) => !/^-[lwc]+$/.test(arg)),
  awk(args) {
    const options = new Options(args, AWK_VALUED);
    const [script = "", ...files] = options.operands;
    const bare = script.replace(/"(?:[^"\\]|\\n)*"|\/[^/\\"]*\/|length\(\$2\)/g, "");
    // Any condition, and one `print` of the first field with text, or with whether there is a value.
    const printsName = /^(?:[\s!&|~<>=\d()]|NF|\$1)*\{\s*print \$1[\s,()?:>=\d]*;?\s*\}$/.test(bare);
    return options.given.join() === "-F,=" && printsName && files;
  },
};

function filesShownByName(name: string, args: string[]): Files {
  return Object.hasOwn(FILES_SHOWN_BY_NAME, name) && (FILES_SHOWN_BY_NAME[name]?.(args) ?? false);
}

/** A value that runs over several lines, as a private key does, has no `=` to be cut at. */
function hasOnlyPairs(path: string, program: string, facts: Facts): boolean {
  if (!/^(?:cut|sed|awk)$/.test(program)) return true;
  return !/^(?![ \t]*(?:#|\r?$|(?:export )?[\w.:/@-]+ *=))/m.test(
    facts.content(path)?.replace("\uFEFF", "") ?? "",
  );
}

export function listsEnvNames(call: Call): Meaning | undefined {
  if (!ENV_FILE.test(call.args.at(-1) ?? "")) return undefined;
  const files = filesShownByName(call.name, call.args);
  if (!files || files.length === 0 || !files.every((file) => ENV_FILE.test(file))) return undefined;
  const paths = files.map((file) => call.path(file));
  if (!paths.every((path) => hasOnlyPairs(path, call.name, call.context.facts))) return undefined;
  return { effects: paths.map((path) => ({ kind: "list", path })), fails: "answer" };
}

/** It hands on some of the lines that it gets, each from its start, and nothing else. */
function keepsLines({ program, started, effects }: Part): boolean {
  if (!effects.every((it) => it.kind === "read" || it.kind === "search" || (it.kind === "exec" && it.inert)))
    return false;
  const args = started?.commands.at(-1)?.slice(1) ?? [];
  if (program === "sed") return sedScript(args)?.commands.every(({ name }) => name === "d") === true;
  if (program === "tr") return args.join(" ") === "-d \\r";
  const plain = args.every((arg) => arg[0] !== "-" || /^-(?:[vEFeiuhnsw]+|n?\d+)$/.test(arg));
  // With no program, it is a redirection.
  return plain && /^(?:cat|e?grep|rg|sort|uniq|head|tail|)$/.test(program);
}

function envFilesOf(effect: Effect): readonly string[] {
  const paths = effect.kind === "read" ? [effect.path] : effect.kind === "search" ? effect.paths : [];
  return paths.every((path) => ENV_FILE.test(path)) ? paths : [];
}

/** The same for a pipe or a redirection that ends in such a filter. If so, the reads on the way become listings. */
export function listsEnvNamesThrough(stages: readonly Flow[], facts: Facts): boolean {
  const parts = stages.flatMap((stage) => partsOf(stage));
  const paths = parts.flatMap(({ effects }) => effects.flatMap(envFilesOf));
  if (paths.length === 0) return false;
  const { program = "", started } = parts.at(-1) ?? {};
  const [argv = [], wrapped] = started?.commands ?? [];
  const files = wrapped === undefined && filesShownByName(program, argv.slice(1));
  if (files === false || files.length > 0 || !paths.every((path) => hasOnlyPairs(path, program, facts)))
    return false;
  // Of the commands in a group, only one might go through the filter.
  const isOneCommand = (stage: Flow) => partsOf(stage).filter((part) => part.program !== "").length === 1;
  if (!stages.every(isOneCommand) || !parts.slice(0, -1).every(keepsLines)) return false;
  for (const part of parts) {
    part.effects = part.effects.flatMap((effect): Effect[] => {
      const listed = envFilesOf(effect);
      return listed.length > 0 ? listed.map((path) => ({ kind: "list", path })) : [effect];
    });
  }
  return true;
}
