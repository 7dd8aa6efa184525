import { words } from "../../../text/word-lists.js";
import { amended } from "../../amended.js";
import type { Effect } from "../../effects.js";
import { isFile, orHere } from "../operands.js";
import { Options } from "../options.js";
import { type Call, inert, type Meaning, opaque, type Program, type ProgramTable } from "../program.js";
import { keepingNames } from "./reading.js";

const SHARED = "-e -f -m -A -B -C --regexp --file --max-count --after-context --before-context --context";
export const GREP_VALUED = words(`${SHARED} -d -D --include --exclude --exclude-dir --exclude-from --label
  --max-depth --threads`);
const RIPGREP_VALUED =
  words(`${SHARED} -g -t -T -j -M -r -E -d --glob --iglob --type --type-not --type-add --threads
  --max-columns --max-depth --max-filesize --replace --encoding --sort --sortr --color --colors --pre --pre-glob
  --ignore-file --engine --context-separator --hostname-bin`);
const AG_VALUED = words("-m -A -B -C -G -g -p --ignore --ignore-dir --depth --pager --type");
const RUNS_A_PROGRAM = [
  "--pre",
  "--hostname-bin",
  "--pager",
  "--output",
  "--filter",
  "--open-files-in-pager",
  "-O",
];

/** Paths or globs that cover whatever is found at or below a path, which may be a file or a folder. */
export function covered(written: string, glob = "**"): string[] {
  if (/(?:^|\/)\.\w[^/]*$/.test(written)) return [written, `${written}/${glob}`];
  return [/\.\w+$/.test(written) ? written : `${written}/${glob}`];
}

/** `recursive` programs search the current folder when given no path and no input. */
export function searches(call: Call, options: Options, recursive: boolean): Meaning {
  const given = options.values("-e", "--regexp");
  const patternFiles = options.values("-f", "--file").filter(isFile);
  const positional = given.length === 0 && !options.has("-f", "--file");
  const pattern = positional ? (options.operands[0] ?? "") : given.join("|");
  const operands = options.operands.slice(positional ? 1 : 0);
  const written = operands.filter(isFile);
  const filters = written.length === 0 && (!recursive || call.stdin !== undefined || operands.length > 0);
  if (written.length === 0 && !filters) written.push(".");
  const paths = filters ? (call.stdin?.sources ?? []) : written.map((operand) => call.path(operand));
  const effects = patternFiles.map((file): Effect => ({ kind: "read", path: call.path(file), unseen: true }));
  // Dropping lines, or sifting a few, says nothing of whether a file holds the pattern.
  const inverted = options.has("-v", "--invert-match");
  if (filters && (paths.length === 0 || inverted || call.stdin?.partial)) effects.push(inert(call));
  else if (inverted && !recursive)
    effects.push(...paths.map((path): Effect => ({ kind: "read", path, partial: true })));
  else {
    const only = options.values("--include", "-g", "--glob", "--iglob").filter((glob) => glob[0] !== "!");
    effects.push(
      only.length > 0 ? { kind: "search", pattern, paths, only } : { kind: "search", pattern, paths },
    );
  }
  if (options.mayHave(...RUNS_A_PROGRAM)) effects.push(opaque(`${call.name} runs another program`));
  const silent = options.has("-q", "--quiet", "--silent");
  const namesOnly = options.has("-l", "--files-with-matches", "--files-without-match");
  const stdout = namesOnly
    ? { names: recursive ? written.flatMap((it) => covered(it)) : written }
    : { sources: paths, partial: true };
  const showsLines = filters && !silent && !namesOnly && !options.has("-c", "--count");
  const meaning: Meaning = {
    effects,
    fails: "answer",
    silent,
    stdout,
    passes: showsLines ? "some" : undefined,
  };
  return options.has("-o", "--only-matching", "-r", "--replace") ? meaning : keepingNames(call, meaning);
}

const grep: Program = (call) => {
  const options = new Options(call.args, GREP_VALUED);
  const recursive = options.mayHave(
    "-r",
    "-R",
    "--recursive",
    "--dereference-recursive",
    "-d",
    "--directories",
  );
  // Unlike ripgrep, `grep -r` searches the folder even when something is piped in.
  return searches(recursive ? amended(call, { stdin: undefined }) : call, options, recursive);
};

const ripgrep: Program = (call) => {
  const options = new Options(call.args, RIPGREP_VALUED);
  if (!options.has("--files") || options.mayHave(...RUNS_A_PROGRAM)) return searches(call, options, true);
  const written = orHere(options.operands);
  const pattern = options.value("-g", "--glob");
  return {
    effects: written.map((operand) => ({ kind: "list", path: call.path(operand), pattern })),
    fails: "answer",
    stdout: { names: written.flatMap((it) => covered(it)) },
  };
};

export const SEARCHING: ProgramTable = {
  "grep egrep fgrep zgrep ggrep": grep,
  rg: ripgrep,
  "ag ack": (call) => searches(call, new Options(call.args, AG_VALUED), true),
};
