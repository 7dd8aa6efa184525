import { parse } from "jsonc-parser";
import { shellWords } from "../../../text/shell-word.js";
import { type Check, escapePattern, type Filter, filesUnder, type Project } from "./runner.js";

const COVERS = /\.(?:[cm]?[jt]sx?|vue|svelte)$|(?:^|\/)package\.json$/;
const TEST_FILE =
  /(?:(?:^|\/)(?:tests?|__tests__)\/.*|(?:^|\/)test(?:-[^/]*)?|[._-](?:test|spec))\.[cm]?[jt]s$/;
const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const NAME_OPTIONS: [runner: RegExp, option: string][] = [
  [/\b(?:vitest|jest|react-scripts test)\b/, "--testNamePattern"],
  [/\b(?:mocha|playwright test)\b/, "--grep"],
  [/\bbun test\b/, "--test-name-pattern"],
];

export function nodeRunner(project: Project): Check | undefined {
  const manifest = parse(project.read("package.json"));
  const script: unknown = manifest?.scripts?.test;
  if (typeof script !== "string" || /^\s*$|no test specified/.test(script))
    return bareNodeTest(project, "node");
  const manager = packageManager(project, manifest.packageManager);
  const command = manager === "bun" ? "bun run test" : `${manager} test`;
  const filtered = ({ path, name }: Filter) => {
    // Node takes no option after a file, and the script may end in one.
    const nodeTest = /^((?:node|tsx)(?: [\w./=@:-]+)*?) --test(?: [^&|;]*)?$/.exec(script);
    if (nodeTest) return bareNodeTest(project, nodeTest[1] ?? "node")?.filtered?.({ path, name });
    // Arguments reach only the last command of a script.
    const [, option] = NAME_OPTIONS.find(([runner]) => runner.test(script.split(/[&|;]/).at(-1) ?? "")) ?? [];
    if (option === undefined) return undefined;
    const words = [...(path ? [path] : []), ...(name ? [`${option}=${escapePattern(name)}`] : [])];
    return `${command}${manager === "npm" ? " --" : ""} ${shellWords(...words)}`;
  };
  return { runner: manager, command, covers: COVERS, filtered };
}

function packageManager(project: Project, declared: unknown): string {
  const locked = Object.entries(LOCKFILES).find(([file]) => project.has(file))?.[1];
  return /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(declared))?.[0] ?? locked ?? "npm";
}

function bareNodeTest(project: Project, node: string): Check | undefined {
  const isTest = (file: string) =>
    /["'](?:node:test|(?:node:)?assert(?:\/strict)?)["']/.test(project.read(file));
  const files = project.files.filter((file) => TEST_FILE.test(file) && !file.startsWith("-") && isTest(file));
  if (files.length === 0) return undefined;
  const filtered = ({ path, name }: Filter) => {
    // Node counts a file in which no test matched as one test that passed.
    const chosen = filesUnder(files, path).filter((file) => !name || project.read(file).includes(name));
    const option = name ? [`--test-name-pattern=${escapePattern(name)}`] : [];
    return chosen.length > 0 ? `${node} --test ${shellWords(...option, ...chosen)}` : undefined;
  };
  const command = `${node} --test ${shellWords(...files)}`;
  return { runner: "node:test", command, covers: COVERS, guessed: true, filtered };
}
