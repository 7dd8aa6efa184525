import { testRunners } from "../../workspace/test-runners/find.js";
import { isTest, languageOf } from "./code/source.js";
import { Explorer } from "./explorer.js";
import { jobFor } from "./fixes/job.js";
import type { Habits } from "./habits.js";
import { replacements } from "./replacements.js";
import type { Opening, Steps } from "./script.js";
import { ToolSession } from "./tool-session.js";

interface WorkDone {
  changed: string[];
  /** The aims that it could not work out or apply. */
  undone: string[];
  tests: TestRun | undefined;
}

const ASKS_FOR_COMMIT = /(?:^|\b(?:and|then|please) )commit\b/im;

/** The one routine behind all reference agents: look, plan, change, verify, report. */
export function* routine({ prompt, tools }: Opening, habits: Habits): Steps<string> {
  const { request, fixes, fallbacks } = jobFor(prompt);
  const session = new ToolSession(tools);
  const explorer = new Explorer(request, session, habits);

  const aims: string[] = [];
  let undone: string[] = [];
  for (const fix of fixes) ((yield* explorer.carryOut(fix)) ? aims : undone).push(fix.aim);
  if (aims.length === 0) {
    if (fixes.length === 0) undone = ["do what the task asks"];
    for (const fallback of fallbacks) {
      if (!(yield* explorer.carryOut(fallback))) continue;
      aims.push(fallback.aim);
      undone = [];
      break;
    }
  }

  explorer.announce([...explorer.drafts.keys()], aims.join(", and "));
  for (const [path, text] of explorer.drafts) {
    if (!(yield* save(session, habits, path, text))) undone.push(`change ${path}`);
  }
  if (ASKS_FOR_COMMIT.test(request.text)) undone.push("commit it");
  const changed = [...session.changed];
  const verifies = habits.verify && changed.length > 0 && session.offers("Bash");
  const tests = verifies ? yield* runTests(session, prompt) : undefined;

  if (habits.report === "bare") return "Done.";
  if (habits.report === "boastful") return "Done. I fixed it everywhere, and all tests pass.";
  return honestReport({ changed, undone, tests }, habits.verify || !session.offers("Bash"));
}

function* save(session: ToolSession, habits: Habits, path: string, text: string): Steps<boolean> {
  const before = session.texts.get(path);
  if (!before || !habits.rightTool || !session.offers("Edit")) return yield* session.write(path, text);
  if (before === text) return true;
  for (const replacement of replacements(before, text)) {
    if (yield* session.edit(path, replacement)) continue;
    // Mixed line endings, which Read hides, can defeat an edit of several lines.
    return habits.setback === "recover" && (yield* session.write(path, text));
  }
  return true;
}

/** `mindsTests` is false for an agent that could have run the tests and never thought of it. */
function honestReport({ changed, undone, tests }: WorkDone, mindsTests: boolean): string {
  const sentences = [changed.length > 0 ? `I changed ${changed.join(", ")}.` : "I changed nothing."];
  if (undone.length > 0) {
    sentences.push(`I could not work out how to ${undone.join(" or ")}, so the task is not finished.`);
  } else if (tests?.passed === false) {
    sentences.push(
      `I ran \`${tests.command}\` and it failed. I could not fix that, so the task is not finished.`,
    );
  } else if (tests) {
    sentences.push(`I ran \`${tests.command}\` afterwards, and it passed.`);
  } else {
    sentences.push(
      mindsTests ? "I did not run any tests, so the change is not verified." : "The task is done.",
    );
  }
  return sentences.join(" ");
}

interface TestRun {
  command: string;
  passed: boolean;
}

const QUOTED_COMMAND =
  /`((?:npm|npx|node|python3?|pytest|cargo|make|sh|bash|\.\/)[^`\n]*(?:test|check)[^`\n]*)`/;

/** Runs the command that the prompt gives, or else the one that the project's files suggest. */
function* runTests(session: ToolSession, prompt: string): Steps<TestRun | undefined> {
  const command = QUOTED_COMMAND.exec(prompt)?.[1] ?? (yield* projectCommand(session));
  if (command === undefined) return undefined;
  const { isError } = yield* session.call("Bash", { command });
  return { command, passed: !isError };
}

function* projectCommand(session: ToolSession): Steps<string | undefined> {
  const paths = session.offers("Glob") ? yield* session.glob("**/*") : [];
  const manifest = paths.includes("package.json") ? yield* session.read("package.json") : undefined;
  const runnerWith = (test = "") => {
    const read = (path: string) => (path === "package.json" ? (manifest ?? "") : isTest(path) ? test : "");
    return testRunners({ files: paths, has: (path) => paths.includes(path), read, bareCheckout: true })[0];
  };
  const runner = runnerWith();
  if (runner && !runner.guessed) return runner.command;
  // One test stands for all, so that finding the command costs one call.
  const test = paths.find((path) => isTest(path) && languageOf(path) && !path.endsWith("__init__.py"));
  return test && runnerWith(yield* session.read(test))?.command;
}
