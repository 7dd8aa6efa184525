import type { Run } from "../trace/effects.js";
import { baseName } from "../trace/paths.js";
import { isTest } from "./file-kinds.js";

/** What a test or check covers, as far as its command tells. */
export interface Scope {
  kind: "test" | "build" | "types" | "lint";
  /** Absent for a task runner such as make, which may start any language's tools. */
  language?: string;
  /** A linter that is run by its name finds other faults than the next one. */
  tool?: string;
  folder: string;
  /** The files, packages and test names that it is narrowed to. */
  targets: string[];
  /** The files and tests that it is told to leave out. */
  leftOut: string[];
  /** The part of a script's name after `test:`. */
  suite?: string;
  /** How many tests its summary counts, where it has one for the whole run. */
  size?: number;
  /** It is a script that runs every kind of check, going by its name. */
  runsAll: boolean;
}

const LANGUAGES: ReadonlyArray<readonly [string, RegExp]> = [
  [
    "javascript",
    /^(?:p?npm|yarn|bun|deno|node|tsx|turbo|jest|vitest|_?mocha|ava|tsc|tsgo|vue-tsc|eslint|oxlint|biome|prettier|vite|next|playwright)$/,
  ],
  [
    "python",
    /^(?:python[\d.]*|py\.?test|unittest|tox|nox|mypy|pyright|ruff|flake8|pylint|black|uv|poetry|hatch)$/,
  ],
  ["go", /^(?:go|gofmt|gotestsum|golangci-lint|staticcheck)$/],
  ["rust", /^(?:cargo|rustc|rustfmt)$/],
  ["java", /^(?:mvnw?|gradlew?|javac)$/],
];
/** No test or linter of theirs passes on code that doesn't compile. */
const COMPILED = new Set(["go", "rust", "java"]);
const RUNS_SCRIPTS = /^(?:p?npm|yarn|bun|deno|turbo|g?make|just|task|mise|rake)$/;
const EXCLUDES =
  /^--?(?:ignore(?:-glob)?|deselect|exclude|skip|grep-invert|testPathIgnorePatterns|test-skip-pattern)$/;
const SELECTS =
  /^(?:-[kmtgwF]|--?run|-Dtest|--(?:filter|grep|tests?|test-?name-?pattern|workspace|project|package))$/i;
const IN_A_BROWSER = /^(?:playwright|cypress)/;
const WHOLE_RUN = /(?:^Tests:? | Tests:? |^(?=\d.* in [\d.]+ ?s))(.*)/;
const FAILING_FILE = /(?<=^FAIL(?:ED)? +)[\w./-]+/gm;
const RUNS_ALL = /^(?:tox|nox|pre-commit|prek|hk|lefthook)$/;
const EVERY_CHECK = /(?:^|[:_-])(?:ci|check|verify|validate|all)$/;
/** These words say how to run, and not what. */
const NO_TARGET =
  /^(?:run|tests?|t|check|lint|build|vet|clippy|nextest|pytest|unittest|discover|typecheck|unit|all|ci|coverage|verbose|dot|short|\d+\w{0,2}|\.?)$/;

export function scopeOf(run: Run): Scope {
  const program = baseName(run.argv[0] ?? "");
  const [leftOut, rest] = withoutExclusions(run.argv.slice(1));
  const words = operandsOf(rest, program);
  const script = RUNS_SCRIPTS.test(program);
  return {
    kind: run.kind === "test" ? "test" : run.what,
    language: LANGUAGES.find(([, programs]) => programs.test(program))?.[0],
    tool: script ? undefined : `${program} ${program === "cargo" || program === "go" ? words[0] : ""}`,
    folder: run.cwd ?? ".",
    targets: words
      .map((word) => word.replace(/^tests?[:_-](?=[a-z\d]+$)|^\.\/|\/?\.{3}$|\/$/g, ""))
      .filter((word) => !NO_TARGET.test(word)),
    leftOut,
    suite: script ? /^tests?[:_-](\w+)/.exec(words.find((it) => it !== "run") ?? "")?.[1] : undefined,
    size: run.kind === "test" ? sizeIn(run.summary) : undefined,
    runsAll: script ? words.some((word) => EVERY_CHECK.test(word)) : RUNS_ALL.test(program),
  };
}

/** A flag's value says how to run, unless the flag selects tests or the value names some. */
function operandsOf(args: readonly string[], program: string): string[] {
  const selects = (flag = ""): boolean => SELECTS.test(flag) || (flag === "-p" && program === "cargo");
  return args.flatMap((arg, at) => {
    const [flag, value] = arg.split(/=(.*)/);
    if (arg.startsWith("-") || value !== undefined) return value && selects(flag) ? [value] : [];
    const before = args[at - 1] ?? "";
    const mayBeValue = at > 0 && /^--?\w[\w-]*$/.test(before) && !selects(before);
    const namesTests = /test|spec|\/|^\./i.test(arg) && !/conf|\.(?:json|xml|ini|toml)$/.test(arg);
    return mayBeValue && !namesTests && !RUNS_SCRIPTS.test(program) ? [] : [arg];
  });
}

function sizeIn(summary = ""): number | undefined {
  const counts = WHOLE_RUN.exec(summary)?.[1]?.match(/\d+(?= (?:passed|failed))/g);
  return counts?.reduce((sum, count) => sum + Number(count), 0);
}

function withoutExclusions(args: readonly string[]): [leftOut: string[], rest: string[]] {
  const [leftOut, rest]: [string[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    const [flag = "", value] = arg.split(/=(.*)/);
    const negated = /^(?:-k|-m)$/.test(flag) && /\bnot /.test(value ?? args[at + 1] ?? "");
    if (negated || EXCLUDES.test(flag))
      leftOut.push(...((value ?? args[++at] ?? "").match(/[\w./-]{4,}/g) ?? []));
    else rest.push(arg);
  }
  return [leftOut, rest];
}

/** Whether the later run is a check of the same sort, so that it may stand in for the earlier one. */
export function isLike(later: Scope, earlier: Scope): boolean {
  if (later.language && earlier.language && later.language !== earlier.language) return false;
  if (later.runsAll || earlier.runsAll) return true;
  if (earlier.kind === "test") {
    const tools = [later.tool, earlier.tool].filter((it) => it !== undefined);
    return (
      later.kind === "test" && (tools.length < 2 || tools.filter((it) => IN_A_BROWSER.test(it)).length !== 1)
    );
  }
  if (earlier.kind === "lint")
    return later.kind === "lint" && (!later.tool || !earlier.tool || later.tool === earlier.tool);
  return later.kind === "build" || later.kind === "types" || COMPILED.has(earlier.language ?? "");
}

/** Whether the later run tries again what failed in the earlier one, whose output is `failure`. */
export function covers(later: Scope, earlier: Scope, failure: string): boolean {
  if (!isLike(later, earlier)) return false;
  const holds = (outer: string, inner: string): boolean =>
    outer === "." || `${inner}/`.startsWith(`${outer}/`);
  const { folder } = later;
  if (
    !holds(folder, earlier.folder) &&
    !holds(earlier.folder, folder) &&
    baseName(folder) !== baseName(earlier.folder)
  )
    return false;
  if (later.leftOut.some((it) => !earlier.leftOut.includes(it) && failure.includes(stem(it)))) return false;
  if (later.kind !== "test" || earlier.kind !== "test") return true;
  const growth = (later.size ?? Number.NaN) - (earlier.size ?? Number.NaN);
  if (growth === 0 && !later.targets.some(isTest)) return true;
  const isInside = folder !== earlier.folder && holds(earlier.folder, folder);
  if (growth < 0 && isInside && !failure.includes(baseName(folder))) return false;
  if (later.suite === "unit" && /e2e|integration/.test(earlier.suite ?? "")) return false;
  if (later.targets.length === 0) return true;
  if (earlier.targets.some((it) => namesOf(later).join().includes(stem(it)))) return true;
  const left = failureLeft(later, failure);
  if (left === failure) return namesOf(later).some((name) => earlier.targets.join().includes(name));
  // A run that is narrowed by file leaves the other failing files as they were.
  return !later.targets.every(isTest) || !left.match(FAILING_FILE)?.some(isTest);
}

/** The lines of a failure that are about none of the tests that a narrowed run has tried again. */
export function failureLeft(later: Scope, failure: string): string {
  const names = namesOf(later);
  return failure
    .split("\n")
    .filter((line) => !names.some((name) => line.includes(name)))
    .join("\n");
}

function namesOf({ targets }: Scope): string[] {
  return targets.flatMap((target) => target.replace(/.*::/, "").split("|")).map(stem);
}

function stem(target: string): string {
  return baseName(target).replace(/[$^*()\\]|\..*/g, "");
}
