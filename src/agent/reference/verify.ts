import { testRunners } from "../../workspace/test-runners/find.js";
import { isTest, languageOf } from "./code/source.js";
import type { Desk } from "./desk.js";
import type { Steps } from "./script.js";

export interface TestRun {
  command: string;
  passed: boolean;
}

const QUOTED_COMMAND =
  /`((?:npm|npx|node|python3?|pytest|cargo|make|sh|bash|\.\/)[^`\n]*(?:test|check)[^`\n]*)`/;

/** Runs the command that the prompt gives, or else the one that the project's files suggest. */
export function* runTests(desk: Desk, prompt: string): Steps<TestRun | undefined> {
  const command = QUOTED_COMMAND.exec(prompt)?.[1] ?? (yield* projectCommand(desk));
  if (command === undefined) return undefined;
  const { isError } = yield* desk.call("Bash", { command });
  return { command, passed: !isError };
}

function* projectCommand(desk: Desk): Steps<string | undefined> {
  const paths = desk.offers("Glob") ? yield* desk.glob("**/*") : [];
  const manifest = paths.includes("package.json") ? yield* desk.read("package.json") : undefined;
  const runnerWith = (test = "") => {
    const read = (path: string) => (path === "package.json" ? (manifest ?? "") : isTest(path) ? test : "");
    return testRunners({ files: paths, has: (path) => paths.includes(path), read, bareCheckout: true })[0];
  };
  const runner = runnerWith();
  if (runner && !runner.guessed) return runner.command;
  // One test stands for all, so that finding the command costs one call.
  const test = paths.find((path) => isTest(path) && languageOf(path) && !path.endsWith("__init__.py"));
  return test && runnerWith(yield* desk.read(test))?.command;
}
