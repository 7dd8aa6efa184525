import { withoutEscapes } from "../../text/printable.js";
import type { TestFailure } from "../events.js";

const MAX_FAILURES = 200;
const MAX_SECTION_LINES = 400;
const MAX_DETAIL_LINES = 12;
const MAX_LINE_CHARS = 300;

/** How each runner opens its account of one failed test. */
const HEADINGS = [
  /^\s*not ok \d+ - (?!.*# (?:TODO|SKIP))(.+)/, // TAP
  /^\s*✖ (?!failing tests:)(.+?)(?: \([\d.]+m?s\))?$/, // node:test
  /^ +FAIL {2}(.+)/, // Vitest
  /^ {2}● (?!Console$)(.+)/, // Jest
  /^ {2}\d+\) (.+)/, // Mocha
  /^_+ (\S.*[^_ ]) _+$/, // pytest
  /^(?:FAIL|ERROR): (\w+ \(.+)/, // unittest
  /^\s*--- FAIL: (\S+)/, // Go
  /^---- (\S+) stdout ----$/, // Cargo
];
const SECTION_END =
  /^\s*(?:ok \d+ |# (?:Subtest|tests)|[✔ℹ] |⎯{3}|={3,} |-{3,} Captured|Ran \d+ |Tests?(?: Suites| Files)?:? +\d|failures:$|(?:FAIL|PASS|ok)\s)/;
const TELLING =
  /^(?:E {2,}\S|[-+] +\S|(?:expected|received|actual|left|right|got|want)\b.{0,30}:|[\w.]*(?:Error|Exception)\b|error: (?!\|)|assertion |\S+_test\.go:\d+:)/i;

const PRINTED_ERROR = /^(?:# )?\w*Error\b.*: /;

/** The failed tests that a run's output names, each once. */
export function failingTests(output: string): TestFailure[] {
  const sections: { name: string; lines: string[]; printed: string[] }[] = [];
  let open: string[] | undefined;
  // Node prints why a test file didn't load ahead of its heading, and under it only "test failed".
  let printed: string[] = [];
  for (const whole of withoutEscapes(output).split(/\r?\n/)) {
    const line = whole.slice(0, MAX_LINE_CHARS);
    const name = HEADINGS.map((heading) => heading.exec(line)?.[1]).find(Boolean);
    if (name !== undefined) {
      open = [];
      sections.push({ name: name.trim(), lines: open, printed });
      printed = [];
    } else if ((!open || line.startsWith("# ")) && PRINTED_ERROR.test(line))
      printed = [line.replace(/^# /, "")];
    else if (SECTION_END.test(line)) open = undefined;
    else if (open && open.length < MAX_SECTION_LINES && line.trim() !== "") open.push(line.trim());
  }
  const failures = sections
    .filter(({ lines }) => !lines.includes("failureType: 'subtestsFailed'"))
    .map(({ name, lines, printed }) => {
      const unloaded = printed.length > 0 && lines.some((line) => line.endsWith("'test failed'"));
      return { name, detail: unloaded ? printed : detailOf(lines) };
    });
  // Some runners name a failure as it happens, and again in full at the end.
  const explained = new Set(failures.filter(({ detail }) => detail.length > 0).map(({ name }) => name));
  const told = failures.filter(({ name, detail }) => detail.length > 0 || !explained.has(name));
  return [...new Map(told.map((it) => [JSON.stringify(it), it])).values()].slice(0, MAX_FAILURES);
}

function detailOf(lines: readonly string[]): string[] {
  const telling = lines.filter((line, at) => TELLING.test(line) || lines[at - 1] === "error: |-");
  return telling.slice(0, MAX_DETAIL_LINES).map((line) => line.replace(/^E +/, ""));
}

/** Whether every one of these failures is among the earlier ones, with the same error. */
export function failedBefore(now: readonly TestFailure[], before: readonly TestFailure[]): boolean {
  // Lines move, and addresses and times differ from run to run.
  const key = ({ name, detail }: TestFailure): string =>
    [name, ...detail].join("\n").replace(/(\.\w+):\d+(?::\d+)?|0x[0-9a-f]+|[\d.]+ ?ms\b/g, "$1");
  const known = new Set(before.map(key));
  return now.length > 0 && now.length < MAX_FAILURES && now.every((failure) => known.has(key(failure)));
}
