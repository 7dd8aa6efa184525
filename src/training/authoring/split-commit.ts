import { isProse, isTest } from "../../behavior/file-kinds.js";
import type { TaskFile } from "../../curriculum/task-files.js";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { Snapshot } from "./snapshot.js";
import type { Tree } from "./task-draft.js";

/** A commit's changes, sorted into the fix and its tests. */
export interface SplitCommit {
  solution: Tree;
  hidden: Tree;
  deleted: string[];
  deletedTests: string[];
  /** Rust files whose test module changed. Each module is in `hidden`, at the file's path plus `.tests`. */
  inlineTests: string[];
}

const TEST_DATA = /(?:^|\/)(?:testdata|__snapshots__|__fixtures__|__mocks__)\//;
const RUST_TESTS = /^#\[cfg\(test\)\]/m;

export function splitCommit(name: string, before: Snapshot, after: Snapshot): SplitCommit {
  requireText(name, before, after);
  const forTests = (path: string) => isTest(path) || TEST_DATA.test(path);
  const [solution, hidden] = [new Map<string, TaskFile>(), new Map<string, TaskFile>()];
  const inlineTests: string[] = [];
  for (const [path, file] of after.files) {
    const old = before.files.get(path);
    if (old?.content === file.content && old.executable === file.executable) continue;
    const [oldCode, oldTests] = rustParts(path, old?.content ?? "");
    const [code, tests] = rustParts(path, file.content);
    if (forTests(path)) hidden.set(path, file);
    else if (tests === "" || tests === oldTests) solution.set(path, file);
    else {
      inlineTests.push(path);
      hidden.set(`${path}.tests`, { content: tests, executable: false });
      if (code.trimEnd() !== oldCode.trimEnd()) solution.set(path, { ...file, content: code + oldTests });
    }
  }
  const gone = [...before.files.keys()].filter((path) => !after.files.has(path));
  const deleted = gone.filter((path) => !forTests(path));
  const work = [...solution.keys(), ...deleted];
  if (hidden.size === 0) {
    const what =
      work.length + gone.length === 0 ? "changes no file that a task can hold" : "adds or changes no tests";
    throw new InputError(
      `${name} ${what}, so nothing could tell a fix from none; name a commit that has both a fix and its test`,
    );
  }
  if (work.every(isProse)) {
    throw new InputError(
      `${name} changes only tests${work.length > 0 ? " and documents" : ""}, so there is nothing for an agent to fix; name a commit that has both a fix and its test`,
    );
  }
  return { solution, hidden, deleted, deletedTests: gone.filter(forTests), inlineTests };
}

function requireText(name: string, before: Snapshot, after: Snapshot): void {
  for (const [path, { why }] of [...after.omitted, ...before.omitted]) {
    if (why === "secret" || before.omitted.get(path)?.id === after.omitted.get(path)?.id) continue;
    const what = why === "binary" ? "a binary file, or one that is not UTF-8" : why;
    throw new InputError(
      `${name} changes ${excerpt(path)} (${what}), and a task holds only text files; if the fix works without it, add --exclude with that path`,
    );
  }
}

/** A Rust file's code, and the test module that ends it. */
function rustParts(path: string, text: string): [string, string] {
  const at = path.endsWith(".rs") ? text.search(RUST_TESTS) : -1;
  const tests = at < 0 ? "" : text.slice(at);
  const isLastModule =
    /^.*\s*(?:#.*\s*)?mod \w+ \{/.test(tests) && /^\}/m.exec(tests)?.index === tests.trimEnd().length - 1;
  return isLastModule ? [text.slice(0, at), tests] : [text, ""];
}
