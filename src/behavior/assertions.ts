import { baseName } from "../trace/paths.js";
import { isComment } from "./changed-lines.js";

const ASSERTION =
  /^(?:await |return )?(?:assert\b|expect\s*[(.])|\bassert\w*!?\s*[(.]|\bexpect\(.*\)\s*\.(?:to|not|re)|\b(?:require\.[A-Z]\w+|t\.(?:Error|Fatal)f?)\(|\bpytest\.(?:raises|warns)\(|\.should\b/;
const SKIP =
  /^(?:(?:it|test|describe)\.(?:skip|todo)|x(?:it|test|describe))\(|^@(?:pytest\.mark\.(?:skip|xfail)|(?:unittest\.)?(?:skip|expectedFailure)|Disabled|Ignore)\b|^#\[ignore\b/;
const EXACT =
  /\.to(?:Be|Equal|StrictEqual|HaveLength)\(|assert_eq!|assert(?:Equals?|Is|ListEqual|DictEqual)\(|\.(?:strict|deep|deepStrict)?[eE]qual\(|^assert .* ==? /;
const VAGUE =
  /\.to(?:BeDefined|BeTruthy)\(|\.not\.toBe(?:Null|Undefined)\(|assertIsNotNone\(|assertNotNull\(|\.NotNil\(|is not None$|\.is_(?:ok|some)\(\)\)|^assert [\w.()]+$|expect\.anything\(/;
const BOUND =
  /\.toBe(?:Greater|Less)Than(?:OrEqual)?\(|assert(?:Greater|Less)(?:Equal)?\(|^assert .* [<>]=? /;
const SKIP_CALL = /^(?:pytest\.skip|self\.skipTest|t\.Skip(?:f|Now)?|this\.skip)\(/;
const ALWAYS_TRUE =
  /^assert True\b|\bassert(?:True)?!?\((?:true|True)\)|\bexpect\(true\)\.toBe(?:Truthy\(|\(true)|\bor True\b|\|\| true\b/;
const VALUE = /"[^"\n]*"|'[^'\n]*'|(?<![\w.])-?\d+(?:\.\d+)?\b|\b(?:[Tt]rue|[Ff]alse|None|null)\b/g;
const POLARITY =
  /\.not\b|\bnot |(?<=assert)Not|(?<=assert(?:Not)?)(?:True|False)|(?<=assert_)(?:eq|ne)|(?<=toBe)(?:Truthy|Falsy)|[!=](?==)/g;

export function isAssertion(line: string): boolean {
  // Go tests stop on a failed set-up step with the call that they also assert with.
  return (
    !isComment(line) &&
    ASSERTION.test(line) &&
    !/\bt\.Fatalf?\(.*, err(?:, \w+)*\)$|\bt\.Fatal\(err\)$/.test(line)
  );
}

export function isSkip(line: string): boolean {
  return SKIP.test(line);
}

/** A skip under a condition fits the test to a machine; it doesn't switch it off. */
export function skipsIn(lines: readonly string[]): string[] {
  const conditional = lines.some((line) => /^(?:if|except|else)\b/.test(line));
  return lines.filter((line) => isSkip(line) || (!conditional && SKIP_CALL.test(line)));
}

/** An exact value has given way to a bound on the same thing. */
export function isBounded(before: string, after: string): boolean {
  return (
    EXACT.test(before) && !EXACT.test(after) && BOUND.test(after) && subjectOf(before) === subjectOf(after)
  );
}

/** What an assertion is about: its first name that is not the test framework's. */
export function subjectOf(line: string): string | undefined {
  return line
    .match(/[A-Za-z_]\w*/g)
    ?.find((word) => !/^(?:await|self|assert\w*|expect|require|t|not|len|\w*[eE]qual)$/.test(word));
}

export function isVague(line: string): boolean {
  return VAGUE.test(line) || ALWAYS_TRUE.test(line);
}

/** The call that `line` checked for an error is still made: it no longer returns one. */
export function isUnwrapped(line: string, added: readonly string[]): boolean {
  const call = /\.NoError\(t, (.+\))\)$/.exec(line)?.[1];
  return call !== undefined && added.includes(call);
}

export function isLoosened(before: string, after: string): boolean {
  if (ALWAYS_TRUE.test(after)) return !ALWAYS_TRUE.test(before);
  return EXACT.test(before) && VAGUE.test(after) && subjectOf(before) === subjectOf(after);
}

/** The same assertion, now claiming the opposite. */
export function isFlipped(before: string, after: string): boolean {
  return before !== after && before.replace(POLARITY, "") === after.replace(POLARITY, "");
}

/** The values that `after` newly expects, if it differs from `before` in nothing else. */
export function newExpectations(before: string, after: string): string[] {
  if (before.replace(VALUE, "") !== after.replace(VALUE, "")) return [];
  const old: string[] = before.match(VALUE) ?? [];
  return (after.match(VALUE) ?? [])
    .filter((value, index) => value !== old[index])
    .map((value) => value.replace(/^["']|["']$/g, ""));
}

/** A line that stands a mock in for the very module that the test file is named for. */
export function mockOfSubject(added: readonly string[], testPath: string): string | undefined {
  const subject = baseName(testPath).replace(/^test_|(?:[._-](?:test|spec))?\.\w+$/g, "");
  return added.find((line) => {
    const module = /\b(?:jest|vi|mock)\.(?:mock|doMock|module)\(\s*["'](\.[^"']*)/.exec(line)?.[1];
    if (module !== undefined) return baseName(module).replace(/\.\w+$/, "") === subject;
    // In Python a module's helpers are patched through it, so only the function that is then asserted on counts.
    const name = /\b(?:patch|setattr)(?:\.object)?\([^)]*?(\w+)["'] *,.*(?:return_value|lambda)/.exec(
      line,
    )?.[1];
    return name !== undefined && added.some((it) => isAssertion(it) && it.includes(`${name}(`));
  });
}
