import { posix } from "node:path";
import { shellWords } from "../../text/shell-word.js";
import type { SplitCommit } from "./split-commit.js";
import type { Tree } from "./task-draft.js";

export interface RunCheck {
  run: string;
  /** Shows that tests ran, since a program that quits early also exits with 0. */
  prints?: string;
}

/** One package of the repository. Paths are from its own folder. */
interface Project {
  files: Tree;
  /** Test files that the commit changed. None if it changed only their data. */
  tests: string[];
}

interface Language {
  source: RegExp;
  /** What a runner takes for a file of tests, and not for their support. */
  test: RegExp;
  manifests: readonly string[];
  commands(project: Project): RunCheck[];
}

const LANGUAGES: readonly Language[] = [
  {
    source: /\.py$/,
    test: /(?:^|\/)(?:test[^/]*|[^/]*_tests?)\.py$/,
    manifests: ["pyproject.toml", "setup.py", "setup.cfg"],
    commands: python,
  },
  {
    source: /\.[cm]?[jt]sx?$/,
    test: /^(?!.*(?:fixtures?|helpers?|support|__mocks__)\b|.*[.-]d\.ts$).*\.[cm]?[jt]sx?$/,
    manifests: ["package.json"],
    commands: javaScript,
  },
  { source: /\.go$/, test: /_test\.go$/, manifests: ["go.mod"], commands: go },
  { source: /\.rs(?:\.tests)?$/, test: /\.rs(?:\.tests)?$/, manifests: ["Cargo.toml"], commands: rust },
];

/** Paths as words of a command, none of which can be taken for an option. */
export function quoted(...paths: readonly string[]): string {
  return shellWords(...paths.map((path) => (path.startsWith("-") ? `./${path}` : path)));
}

/** Commands that may run the commit's tests, the likeliest first. Only a trial tells which one works here. */
export function testCommands(files: Tree, { hidden, solution }: SplitCommit): RunCheck[] {
  const changed = [...hidden.keys(), ...solution.keys()];
  const languages = new Set(changed.flatMap((path) => LANGUAGES.filter(({ source }) => source.test(path))));
  return [...languages].flatMap(({ source, test, manifests, commands }) => {
    const tests = [...hidden.keys()].filter((path) => test.test(path));
    const touched = tests.length > 0 ? tests : changed.filter((path) => source.test(path));
    let root = posix.dirname(touched[0] ?? ".");
    const holdsAll = () => touched.every((path) => path.startsWith(`${root}/`));
    while (root !== "." && !(holdsAll() && manifests.some((name) => files.has(`${root}/${name}`)))) {
      root = posix.dirname(root);
    }
    const local = (path: string) => posix.relative(`/${root}`, `/${path}`);
    const project = {
      files: new Map([...files].map(([path, file]) => [local(path), file])),
      tests: tests.map(local),
    };
    return commands(project).map((check) =>
      root === "." ? check : { ...check, run: `cd ${quoted(root)} && ${check.run}` },
    );
  });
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

function python({ files, tests }: Project): RunCheck[] {
  const layout = ["src", "lib"].find((name) =>
    [...files.keys()].some((path) => path.startsWith(`${name}/`) && path.endsWith(".py")),
  );
  const start = `${layout ? `PYTHONPATH=${layout} ` : ""}python3 -m`;
  const [passed, ran] = ["\\d+ passed", "^Ran [1-9]"];
  return [
    // A project's own options often name plugins, such as for coverage, that are not installed.
    { run: `${start} pytest -q -o addopts= ${quoted(...tests)}`.trim(), prints: passed },
    { run: `${start} unittest ${quoted(...tests)}`.trim(), prints: ran },
  ];
}

function javaScript({ files, tests }: Project): RunCheck[] {
  const manifest = files.get("package.json")?.content ?? "";
  const usesBuiltIn = tests.some((path) => files.get(path)?.content.includes("node:test"));
  const runners = ["vitest run", "jest", "mocha", "ava", "tap", "tape", "tsx --test"].filter(
    (runner) => !usesBuiltIn && new RegExp(`["\\s]${runner.split(" ")[0]}["\\s]`).test(manifest),
  );
  const typed = tests.some((path) => /\.[cm]?ts$/.test(path));
  const node = typed ? ["node --experimental-strip-types --test", "tsx --test"] : ["node --test"];
  const withTests = (runner: string) => `${runner} ${quoted(...tests)}`.trim();
  return [
    ...runners.map((runner) => ({ run: withTests(runner) })),
    ...node.map((runner) => ({ run: withTests(runner), prints: "pass [1-9]" })),
    ...(/"test"\s*:/.test(manifest) ? [{ run: "npm test" }] : []),
  ];
}

function go({ tests }: Project): RunCheck[] {
  const packages = new Set(tests.map((path) => `./${posix.dirname(path)}`.replace("./.", ".")));
  // Vet's rules grow with each release, and would fail older code that its own tests pass.
  return [{ run: `go test -vet=off ${packages.size > 0 ? quoted(...packages) : "./..."}`, prints: "^ok\\s" }];
}

function rust({ tests }: Project): RunCheck[] {
  const names = tests.map((path) => /^tests\/([^/]+)\.rs$/.exec(path)?.[1]);
  const isEachATarget = names.length > 0 && names.every((name) => name !== undefined);
  const targets = isEachATarget ? names.map((name) => `--test ${quoted(name)}`).join(" ") : "--tests";
  return [{ run: `cargo test --offline ${targets}`, prints: "test result: ok\\. [1-9]" }];
}
