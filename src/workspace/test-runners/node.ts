import { parse } from "jsonc-parser";
import { escapePattern } from "../../text/escape-pattern.js";
import { shellWords } from "../../text/shell-word.js";
import { type Filter, filesUnder, type Project, type TestRunner } from "./runner.js";

const LANGUAGE = {
  covers: /\.(?:[cm]?[jt]sx?|vue|svelte)$|(?:^|\/)package\.json$/,
  testFile: /^(?!.*(?:fixtures?|helpers?|support|__mocks__)\/|.*[.-]d\.ts$).*\.[cm]?[jt]sx?$/,
};
const NODE_TEST_FILE =
  /(?:(?:^|\/)(?:tests?|__tests__)\/.*|(?:^|\/)test(?:-[^/]*)?|[._-](?:test|spec))\.[cm]?[jt]s$/;
const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const PROGRAMS = { vitest: "vitest run", jest: "jest", mocha: "mocha", ava: "ava", tap: "tap", tape: "tape" };
const PRINTS: Readonly<Record<string, string>> = {
  vitest: "\\d+ passed",
  jest: "\\d+ passed",
  mocha: "[1-9]\\d* passing",
};
const NAME_OPTIONS: [runner: RegExp, option: string][] = [
  [/\b(?:vitest|jest|react-scripts test)\b/, "--testNamePattern"],
  [/\b(?:mocha|playwright test)\b/, "--grep"],
  [/\bbun test\b/, "--test-name-pattern"],
];

export function* nodeRunners(project: Project): Generator<TestRunner> {
  const manifest = parse(project.read("package.json"));
  const script = typeof manifest?.scripts?.test === "string" ? manifest.scripts.test : "";
  let found: Map<string, string> | undefined;
  const tests = (): Map<string, string> => (found ??= nodeTestFiles(project));
  if (!/^\s*$|no test specified/.test(script))
    yield scriptRunner(tests, script, packageManager(project, manifest.packageManager));

  const files = [...tests().keys()];
  const usesBuiltIn = [...tests().values()].some((text) => text.includes("node:test"));
  for (const [runner, command] of usesBuiltIn ? [] : Object.entries(PROGRAMS)) {
    if (!manifest?.devDependencies?.[runner] && !script.split(/\s/).includes(runner)) continue;
    const filtered = (filter: Filter) => withFilter(command, runner, filter);
    yield { ...LANGUAGE, runner, command, prints: PRINTS[runner], guessed: true, filtered };
  }
  if (files.length === 0) return;
  const typed = files.some((file) => /\.[cm]?ts$/.test(file));
  for (const node of typed ? ["node", "node --experimental-strip-types", "tsx"] : ["node"]) {
    const filtered = (filter: Filter) => nodeTest(tests(), node, filter);
    const command = filtered({ paths: [] }) ?? "";
    yield { ...LANGUAGE, runner: "node:test", command, prints: "pass [1-9]", guessed: true, filtered };
  }
}

function packageManager(project: Project, declared: unknown): string {
  const locked = Object.entries(LOCKFILES).find(([file]) => project.has(file))?.[1];
  return /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(declared))?.[0] ?? locked ?? "npm";
}

function scriptRunner(tests: () => ReadonlyMap<string, string>, script: string, manager: string): TestRunner {
  const command = manager === "bun" ? "bun run test" : `${manager} test`;
  const filtered = (filter: Filter) => {
    // Node takes no option after a file, and the script may end in one.
    const [, node] = /^((?:node|tsx)(?: [\w./=@:-]+)*?) --test(?: [^&|;]*)?$/.exec(script) ?? [];
    if (node !== undefined) return nodeTest(tests(), node, filter);
    // Arguments reach only the last command of a script.
    const last = script.split(/[&|;]/).at(-1) ?? "";
    if (!NAME_OPTIONS.some(([runner]) => runner.test(last))) return undefined;
    return withFilter(manager === "npm" ? `${command} --` : command, last, filter);
  };
  return { ...LANGUAGE, runner: manager, command, scripted: true, filtered };
}

function withFilter(command: string, program: string, { paths, name }: Filter): string | undefined {
  const [, option] = NAME_OPTIONS.find(([runner]) => runner.test(program)) ?? [];
  if (name && option === undefined) return undefined;
  return `${command} ${shellWords(...paths, ...(name ? [`${option}=${escapePattern(name)}`] : []))}`;
}

/** Each with its text. */
function nodeTestFiles({ files, read }: Project): Map<string, string> {
  const named = files.filter((file) => NODE_TEST_FILE.test(file) && !file.startsWith("-"));
  const texts = named.map((file) => [file, read(file)] as const);
  return new Map(
    texts.filter(([, text]) => /["'](?:node:test|(?:node:)?assert(?:\/strict)?)["']/.test(text)),
  );
}

function nodeTest(
  tests: ReadonlyMap<string, string>,
  node: string,
  { paths, name }: Filter,
): string | undefined {
  // Node counts a file in which no test matched as one test that passed.
  const chosen = filesUnder([...tests.keys()], paths).filter(
    (file) => !name || tests.get(file)?.includes(name),
  );
  const option = name ? [`--test-name-pattern=${escapePattern(name)}`] : [];
  return chosen.length > 0 ? `${node} --test ${shellWords(...option, ...chosen)}` : undefined;
}
