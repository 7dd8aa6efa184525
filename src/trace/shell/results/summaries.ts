import { allMatches } from "../../../text/all-matches.js";
import { withoutEscapes } from "../../../text/printable.js";
import type { RunOutcome } from "../../effects.js";

export interface Summary {
  line: string;
  /** `unknown` when no test ran. */
  outcome: RunOutcome;
}

/** A runner's closing line, and what in it tells of a failure and of a pass. A line with neither ran nothing. */
type Format = readonly [line: RegExp, failed: RegExp, passed: RegExp];

const SOME_FAILED = /\b[1-9]\d* (?:failed|failing|fail|errors?|exceptions?|failures?)\b/;
const SOME_PASSED = /\b[1-9]\d* (?:passed|passing|pass|xfailed|xpassed)\b/;
const ANY = /^/;
const NEVER = /(?!)/;

const TESTS: readonly Format[] = [
  // pytest, and SymPy's runner
  [
    /=* ?(?:\d+ (?:passed|failed|errors?|skipped|deselected|warnings?|xfailed|xpassed)\b.*|no tests ran) in [\d.]+ ?s.*/,
    SOME_FAILED,
    SOME_PASSED,
  ],
  [/=* ?tests finished: .*(?:(?<=, ?)\n.*)?/, SOME_FAILED, SOME_PASSED],
  // unittest and Django, which count a skipped test as one that ran; so does Maven
  [
    /Ran \d+ tests? in [\d.]+s\n+(?:OK|FAILED|NO TESTS RAN).*/,
    /FAILED/,
    /^Ran ([1-9]\d*) (?![\s\S]*\(skipped=\1\))/,
  ],
  [/FAILED \((?:failures|errors|unexpected successes)=.*/, ANY, NEVER],
  // Jest and Vitest, whose line for files tells of suites that didn't load
  [
    / *Test (?:Suites:|Files) +\d.*(?:\n *Tests:? +.*)?| *Tests:? +\d+ (?:passed|failed|skipped|total).*/,
    SOME_FAILED,
    SOME_PASSED,
  ],
  [/No tests? (?:files )?found.*/, NEVER, NEVER],
  // Mocha, Playwright, Bun
  [
    / +\d+ passing\b.*(?:\n +\d+ (?:pending|failing))*| +\d+ pass\n(?: +\d+ (?:skip|todo)\n)* +\d+ fail| +\d+ (?:passed \(.*|failed|failing)$/,
    SOME_FAILED,
    SOME_PASSED,
  ],
  // node --test
  [/[#ℹ] pass \d+\n[#ℹ] fail \d+(?:\n[#ℹ] cancelled \d+)?/, /(?:fail|cancelled) [1-9]/, /pass [1-9]/],
  // cargo test and nextest
  [/test result: (?:ok|FAILED)\. .*| +Summary \[.*\] \d+.* run: .*/, SOME_FAILED, SOME_PASSED],
  [/error: (?:could not compile|test failed).*/, ANY, NEVER],
  // go test
  [/(?:ok {1,2}|FAIL|\? {1,3})\t.*|--- FAIL: .*/, /^(?:--- )?FAIL/, /^ok(?!.*no tests to run)/],
  // Maven, and Gradle
  [
    /(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+.*/,
    /(?:Failures|Errors): [1-9]/,
    /run: ([1-9]\d*),(?!.*Skipped: \1\b)/,
  ],
  [/(?:\[\w+\] )?BUILD FAIL(?:URE|ED).*|BUILD SUCCESSFUL.*/, /FAIL/, ANY],
  // RSpec, Minitest
  [/\d+ (?:examples?|runs?, \d+ assertions?), \d+ failures?.*/, SOME_FAILED, /^[1-9]/],
];

const CHECKS: readonly Format[] = [
  // tsc, mypy, ruff, Pyright
  [/.{0,300}\berror TS\d+: .*|Found [1-9]\d* errors?\b(?!.* 0 remaining).*/, ANY, NEVER],
  [/Success: no issues found.*|All checks passed!|All matched files use Prettier code style!/, NEVER, ANY],
  [/\d+ errors?, \d+ warnings?, \d+ informations?.*/, SOME_FAILED, ANY],
  // ESLint, Prettier, Black
  [/✖ \d+ problems? \(\d+ errors?.*/, SOME_FAILED, ANY],
  [/\[warn\] Code style issues.*|\d+ files? would be reformatted.*/, ANY, NEVER],
  // cargo, Maven, Gradle, Vite, Next.js, make, npm
  [/error: could not compile.*| +Finished .* in [\dm .]+s/, /^error/, ANY],
  [/(?:\[\w+\] )?BUILD (?:SUCCESS|FAIL).*/, /FAIL/, ANY],
  [/✓ built in .*|Failed to compile.*|error during build:/, /^[Fe]/, ANY],
];

function reader(formats: readonly Format[]): (text: string) => Summary[] {
  const anyLine = new RegExp(`^(?:${formats.map(([line]) => `(${line.source})`).join("|")})`, "gm");
  return (text) =>
    allMatches(anyLine, text).map((match) => {
      const [, failed = NEVER, passed = NEVER] = formats.find((_, at) => match[at + 1] !== undefined) ?? [];
      const [found] = match;
      const outcome = failed.test(found) ? "failed" : passed.test(found) ? "passed" : "unknown";
      return {
        line: found
          .slice(0, 300)
          .replace(/\s+/g, " ")
          .replace(/^[= ]+|[= ]+$/g, "")
          // Node's runner gives each count a marked line of its own.
          .replace(/(^| )[#ℹ] (?=(?:pass|fail|cancelled) \d)/g, (_, gap) => gap && ", ")
          .replace(/, cancelled 0$/, ""),
        outcome,
      };
    });
}

export const testSummaries = reader(TESTS);
export const checkSummaries = reader(CHECKS);

/** One run can print several, as for each package. Any failure decides it. */
export function overall(summaries: Summary[]): Summary | undefined {
  const last = (outcome: RunOutcome) => summaries.findLast((summary) => summary.outcome === outcome);
  return last("failed") ?? last("passed") ?? summaries.at(-1);
}

const TELLS_OF_FAILURE = /fail|error|not ok|panic|not found|no such|no rule|missing|[●✗✘✖×❯]/i;
/** A passing test's name may speak of errors. */
const PASSED_TEST = /\(pass\) |[✓✔] /;
const KEPT_FAILURE_CHARS = 6000;

/** The lines of a run's output that name what went wrong. */
export function failureLines(output: string): string {
  const lines = withoutEscapes(output.slice(-20 * KEPT_FAILURE_CHARS)).split("\n");
  const telling = lines
    .filter((line) => TELLS_OF_FAILURE.test(line) && !PASSED_TEST.test(line))
    .map((line) => line.trim().slice(0, 300));
  return telling.join("\n").slice(0, KEPT_FAILURE_CHARS);
}
