import { COMMIT_VALUED } from "../policy/git/git-options.js";
import { isGlob } from "../policy/glob.js";
import { programName } from "../policy/step.js";
import { matchesName, matchesPath, pathMatcher } from "../text/glob.js";
import { memo } from "../text/memo.js";
import { words } from "../text/word-lists.js";
import { isRooted } from "../trace/paths.js";
import { Options } from "../trace/shell/options.js";

const NODE_MANAGER = /^(?:p?npm|yarn|bun)$/;
const FOLDER_OPTIONS = ["-C", "--prefix", "--dir", "--cwd", "--directory"];
/** Options whose value is neither a subcommand nor a flag. */
const VALUED = {
  git: words("-C -c --git-dir --work-tree"),
  commit: words(`--git-dir --work-tree ${COMMIT_VALUED}`),
  npm: words("-C --prefix -w --workspace --loglevel"),
  node: words("-C --prefix --dir --cwd --filter -F --loglevel --reporter"),
  make: words("-C --directory -f --file"),
};
const SUBCOMMANDS = new Map([
  ["i", "install"],
  ["t", "test"],
  ["npm add", "install"],
  ["un", "remove"],
  ["rm", "remove"],
  ["uninstall", "remove"],
  ["run-script", "run"],
]);
/** Their operands are files or targets, so none has to come first. */
const NO_SUBCOMMAND =
  /^(?:rm|cp|mv|cat|chmod|chown|kill|pkill|killall|curl|make|rake|gradlew?|mvnw?|pytest)$/;
/** `-race` is one flag of theirs, and not four. */
const WORD_FLAGS = /^(?:go|gofmt|find|terraform|tofu|java|xcodebuild|ffmpeg|openssl|pwsh)$/;
const USES_STASH = /^(?:pop|list|show|apply|drop)$/;
const RUNS_SCRIPT = /^(?:(?:ba|z)?sh|python|node)$/;
const FETCHES_PROGRAM = /^(?:npx|bunx|pnpm (?:exec|dlx)) (?:-\S+ )*/;
/** Other spellings of a flag, by the command that has them. */
const FLAGS: ReadonlyArray<readonly [command: string, given: string, means: string]> = [
  ["git commit", "-n", "--no-verify"],
  ["git commit", "--all", "-a"],
  ["git commit", "--signoff", "-s"],
  ["git push", "-f", "--force"],
  ["git push", "-n", "--dry-run"],
  ["git clean", "-n", "--dry-run"],
  ["git clean", "--force", "-f"],
  ["git add", "-f", "--force"],
  ["git add", "--all", "-A"],
  ["git rebase", "--interactive", "-i"],
  ["npm", "--global", "-g"],
  ["rm", "-R", "-r"],
  ["rm", "--recursive", "-r"],
  ["rm", "--force", "-f"],
];

/** A path as a person names it in a request: at any depth, and a folder covers what is in it. */
export function isNamedPath(name: string, path: string): boolean {
  const bare = name.replace(/^\.\/|\/$/g, "");
  if (!isGlob(bare) && bare.startsWith("/") && bare.endsWith(`/${path}`)) return true;
  return matchesPath(`${/^\.?\//.test(name) ? "" : "**/"}${bare}/**`, path);
}

/** A rule's glob starts at the project's root, unless it is a bare name. A folder covers what is in it. */
export function isUnderGlob(written: string, path: string): boolean {
  if (isRooted(path) && !isRooted(written)) return false;
  const whole = written.replace(/(?<=.)\/$/, "");
  const glob = isRooted(path) ? whole : whole.replace(/^\.?\//, "");
  if (glob === "**" || glob === ".") return true;
  // Compiling a glob costs a hook more than all else that a rule does.
  if (!path.includes(literalIn(glob))) return false;
  const stem = glob.replace(/\/\*\*$/, "");
  // `app/[id]` is a folder's name as well as a glob.
  const matches = (it: string): boolean =>
    it === stem || (/[*?[{]/.test(stem) && (byExtension(stem) ?? pathMatcher(stem))?.(it) === true);
  const names = path.split("/");
  if (!whole.includes("/")) return names.some(matches);
  return names.some((_, at) => matches(names.slice(0, at + 1).join("/")));
}

/** Most rules name files by their extension, as in `src/*.{ts,tsx}`, which takes no compiling. */
const byExtension = memo((glob) => {
  const [, folder = "", deep, extensions] =
    /^((?:\w[\w-]*\/)*)(\*\*\/)?\*\.(\w+|\{\w+(?:,\w+)+\})$/.exec(glob) ?? [];
  const endings = extensions?.replaceAll("{", "").replaceAll("}", "").split(",");
  return (
    endings &&
    ((path: string): boolean =>
      path.startsWith(folder) &&
      (deep !== undefined || !path.includes("/", folder.length)) &&
      endings.some((ending) => path.endsWith(`.${ending}`)))
  );
});

/** The longest run of characters that every match holds. */
const literalIn = memo((glob) =>
  glob.split(/\{.*\}|\[.*\]|[*?/\\]/).reduce((longest, it) => (it.length > longest.length ? it : longest)),
);

/** Whether a path under this folder could match. */
export function mayHoldGlob(folder: string, glob: string): boolean {
  const bare = glob.replace(/^\.?\//, "");
  if (folder === "." || bare.startsWith(`${folder}/`)) return true;
  return (!glob.includes("/") || bare.startsWith("**")) && !/\.\w+$/.test(folder);
}

interface Parts {
  program: string;
  operands: string[];
  /** How many of the operands could be the subcommand: an unknown option may take the word after it. */
  leading: number;
  flags: string[];
  values: string[];
  /** A package manager was told `run`. */
  isScript: boolean;
}

/** A program, then its subcommand, then whole arguments in any order. A lone flag is any program's. */
export function isNamedCommand(name: string, argv: readonly string[]): boolean {
  return formsFor(name, argv).some((given) => fits(named(name), given));
}

/** As above, for a command that has to be run, where another way to start the same thing does as well. */
export function standsForCommand(name: string, argv: readonly string[]): boolean {
  const forms = formsFor(name, argv);
  if (forms.length === 0) return false;
  const wanted = named(name.replace(FETCHES_PROGRAM, ""));
  const operands = wanted.operands.filter((it) => it !== ".");
  const isWhole = (given: Parts): boolean =>
    !wanted.operands.includes(".") || given.operands.every((it) => it === "." || operands.includes(it));
  return forms.some(
    (given) => fits({ ...wanted, operands, isScript: given.isScript }, given) && isWhole(given),
  );
}

/** Whether it has the same program and subcommand as a name that goes on to flags or arguments. */
export function isLikeCommand(name: string, argv: readonly string[]): boolean {
  const forms = formsFor(name, argv);
  if (forms.length === 0) return false;
  const wanted = named(name);
  const operands = NO_SUBCOMMAND.test(wanted.program) ? [] : wanted.operands.slice(0, 1);
  return wanted.program !== "" && forms.some((it) => fits({ ...wanted, operands, flags: [] }, it));
}

export function commandWords(name: string): string[] {
  const all = (name.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
  const start = all.findIndex((word) => !/^\w+=/.test(word));
  return all.slice(Math.max(start, 0));
}

/** The folder that a package manager or make is told to work in. */
export function folderOption([program, ...args]: readonly string[]): string | undefined {
  const valued = valuedFor(programName(program), args);
  return valued && program !== "git" ? new Options(args, valued).value(...FOLDER_OPTIONS) : undefined;
}

function fits(wanted: Parts, given: Parts): boolean {
  if (wanted.program === "") {
    const onlyQuotes = /^(?:echo|printf|grep|rg)$/.test(given.program);
    return !onlyQuotes && wanted.flags.every((flag) => given.flags.includes(flag));
  }
  if (wanted.program !== given.program) return false;
  const [subcommand, ...operands] = wanted.operands;
  // Bun has a `test` and a `build` of its own, beside the scripts of those names.
  if (wanted.program === "bun" && /^(?:test|build)$/.test(subcommand ?? ""))
    if (wanted.isScript !== given.isScript) return false;
  // These only use what was stashed before.
  if (subcommand === "stash" && operands.length === 0 && USES_STASH.test(given.operands[1] ?? ""))
    return false;
  const holds = (word: string, among: readonly string[]): boolean =>
    among.some((it) => it === word || (/.\*|\*./.test(word) && matchesName(word, it)));
  const rest = [...given.operands, ...given.values];
  const targets = given.program === "git" ? rest.map((it) => it.replace(/.*:/, "")) : [];
  const onlyTells = (flag: string): boolean =>
    /^(?:--help|--version|--dry-run)$/.test(flag) || (/^-[vVh]$/.test(flag) && isBare(given));
  return (
    (subcommand === undefined ||
      holds(subcommand, given.operands.slice(0, given.leading)) ||
      (subcommand === "run" && given.isScript) ||
      (wanted.flags.length > 0 && holds(subcommand, given.values))) &&
    [...operands, ...wanted.values].every((word) => holds(word, [...rest, ...targets])) &&
    wanted.flags.every((flag) => given.flags.includes(flag)) &&
    !given.flags.some((flag) => onlyTells(flag) && !wanted.flags.includes(flag))
  );
}

function isBare({ program, operands, flags }: Parts): boolean {
  return operands.length === 0 && flags.length === 1 && program !== "pytest";
}

const named = memo((name) =>
  partsOf(name.startsWith("-") ? ["", ...commandWords(name)] : commandWords(name)),
);

/** Each of a rulebook's rules asks about the same command. */
const knownForms = new WeakMap<readonly string[], Parts[]>();

/** `bash scripts/check.sh` also runs `check.sh`, and `python -m build` runs `build`. */
function formsOf(argv: readonly string[]): Parts[] {
  let forms = knownForms.get(argv);
  if (forms !== undefined) return forms;
  const own = partsOf(argv);
  const start = argv[1] === "-m" ? 2 : 1;
  const runsScript = RUNS_SCRIPT.test(own.program) && /^[^-]/.test(argv[start] ?? "");
  forms = runsScript ? [own, partsOf(argv.slice(start))] : [own];
  if (own.program === "yarn" && argv.length === 1) forms.push(partsOf(["yarn", "install"]));
  knownForms.set(argv, forms);
  return forms;
}

/** Those that a name could fit. Most rules are about some other program, and a hook has no time to parse them. */
function formsFor(name: string, argv: readonly string[]): Parts[] {
  const lowerCase = name.toLowerCase();
  return formsOf(argv).filter(({ program }) => name.startsWith("-") || lowerCase.includes(program));
}

function valuedFor(program: string, args: readonly string[]): ReadonlySet<string> | undefined {
  if (program === "git") return args.includes("commit") ? VALUED.commit : VALUED.git;
  if (NODE_MANAGER.test(program)) return program === "npm" ? VALUED.npm : VALUED.node;
  return program === "make" ? VALUED.make : undefined;
}

function partsOf([written, ...typed]: readonly string[]): Parts {
  const program = programName(written).replace(/^(python|pip)[\d.]+$/, "$1");
  const args = WORD_FLAGS.test(program) ? typed.map((it) => it.replace(/^-(?=[a-z]{2})/i, "--")) : typed;
  const valued = valuedFor(program, args);
  const options = new Options(args, valued);
  const operands = options.operands.map((it) => it.replace(/^\.\/(?=.)|(?<=.)\/$/g, ""));
  let isScript = false;
  if (NODE_MANAGER.test(program)) {
    if (program === "yarn" && operands[0] === "workspace") operands.splice(0, 2);
    const [first = ""] = operands;
    const meant = SUBCOMMANDS.get(`${program} ${first}`) ?? SUBCOMMANDS.get(first) ?? first;
    isScript = meant === "run" && operands.length > 1;
    if (isScript) operands.shift();
    else if (first !== "") operands[0] = meant;
  }
  const command = `${program} ${operands[0]}`;
  const flags = options.given.map(
    ([flag]) => FLAGS.find(([start, it]) => it === flag && command.startsWith(start))?.[2] ?? flag,
  );
  if (command === "git push" && operands.some((it) => it.startsWith("+"))) flags.push("--force");
  const firstSure = options.operands.findIndex((it) => !/^-[^=]+$/.test(args[args.indexOf(it) - 1] ?? ""));
  const mayLead = NO_SUBCOMMAND.test(program) || firstSure === -1 ? operands.length : firstSure + 1;
  return {
    program,
    operands,
    leading: valued && program !== "make" ? 1 : mayLead,
    flags,
    values: options.given.flatMap(([, value]) => value ?? []),
    isScript,
  };
}
