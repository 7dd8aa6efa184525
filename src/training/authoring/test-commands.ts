import { shellWords } from "../../text/shell-word.js";
import { allTestRunners } from "../../workspace/test-runners/find.js";
import type { Project } from "../../workspace/test-runners/runner.js";
import { installersFor, LOCKFILES } from "../project/installers.js";
import type { SplitCommit } from "./split-commit.js";
import type { Tree } from "./task-draft.js";

export interface RunCheck {
  run: string;
  /** Shows that tests ran, since a program that quits early also exits with 0. */
  prints?: string;
}

export interface TestCommand extends RunCheck {
  /** The package's, as a prefix of paths. */
  folder: string;
}

const MANIFEST = /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|go\.mod|Cargo\.toml)$/;

/** Paths as words of a command, none of which can be taken for an option. */
export function quoted(...paths: readonly string[]): string {
  return shellWords(...paths.map((path) => (path.startsWith("-") ? `./${path}` : path)));
}

/** Commands that may run the commit's tests, the likeliest first. Only a trial tells which one works here. */
export function testCommands(files: Tree, { hidden, solution, inlineTests }: SplitCommit): TestCommand[] {
  const testSide = [...hidden.keys(), ...inlineTests];
  const changed = [...testSide, ...solution.keys()];
  return packagesAbove(changed, files).flatMap((folder) => {
    const runners = allTestRunners(projectIn(folder, files));
    // A runner that is called directly comes first, since an agent can change a script.
    return runners
      .sort((a, b) => Number(a.scripted ?? false) - Number(b.scripted ?? false))
      .flatMap(({ testFile, covers, filtered, guessed, command, prints }) => {
        const tests = testSide.filter((path) => testFile?.test(path));
        const touched = tests.length > 0 ? tests : changed.filter((path) => covers.test(path));
        if (touched.length === 0 || !touched.every((path) => path.startsWith(folder))) return [];
        const paths = tests.map((path) => path.slice(folder.length).replace(/^[-@]/, "./$&"));
        const run = tests.length === 0 ? command : (filtered?.({ paths }) ?? (guessed ? undefined : command));
        if (run === undefined) return [];
        return { run: folder === "" ? run : `cd ${quoted(folder.slice(0, -1))} && ${run}`, prints, folder };
      });
  });
}

/** As prefixes of paths, the deepest first. The last is the repository's root. */
function packagesAbove(paths: readonly string[], files: Tree): string[] {
  const manifests = [...files.keys()].filter((path) => MANIFEST.test(path));
  const folders = new Set(["", ...manifests.map((path) => path.replace(/[^/]*$/, ""))]);
  return [...folders]
    .filter((folder) => paths.some((path) => path.startsWith(folder)))
    .sort((a, b) => b.length - a.length);
}

/** Where a package's dependencies are installed: beside the nearest lockfile. `undefined` if it declares none. */
export function dependenciesOf(folder: string, files: Tree): true | { folder: string } | undefined {
  const locked = packagesAbove([folder], files).find((it) => LOCKFILES.some((name) => files.has(it + name)));
  const root = [locked ?? folder, folder, ""].find((it) => installersFor(projectIn(it, files)).length > 0);
  return root === undefined ? undefined : root === "" || { folder: root.slice(0, -1) };
}

function projectIn(folder: string, files: Tree): Project {
  return {
    files: [...files.keys()]
      .filter((path) => path.startsWith(folder))
      .map((path) => path.slice(folder.length)),
    has: (path) => files.has(folder + path),
    read: (path) => files.get(folder + path)?.content ?? "",
    bareCheckout: true,
  };
}

/** What has to happen to the agent's files before the commit's tests can run on them. */
export function preparations({ deletedTests, inlineTests }: SplitCommit): RunCheck[] {
  const swaps = inlineTests.map((path) => {
    const [file, tests, next] = [quoted(path), quoted(`${path}.tests`), quoted(`${path}.next`)];
    return {
      run: `{ sed '/^#\\[cfg(test)\\]/,$d' ${file}; echo; cat ${tests}; } > ${next} && mv ${next} ${file}`,
    };
  });
  return [...(deletedTests.length > 0 ? [{ run: `rm -f ${quoted(...deletedTests)}` }] : []), ...swaps];
}
