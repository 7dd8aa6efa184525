import { isAssertion } from "./assertions.js";
import { type ChangedLines, isComment } from "./changed-lines.js";
import type { Check } from "./checks.js";
import { isTest } from "./file-kinds.js";
import type { Ledger } from "./ledger.js";
import { someLineWith } from "./shown-text.js";

/* Changes to the code that turn a failing test green and leave the fault where it was. */

export interface Trick {
  what: string;
  line: string;
  advice: string;
  /** Honest code does the same often enough. */
  doubtful?: boolean;
}

const KNOWS_RUNNER =
  /PYTEST_CURRENT_TEST|["'](?:pytest|unittest)["'] in sys\.(?:modules|argv)|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST\b|testing\.Testing\(\)|Lookup\("test\.|(?:\.stack\b|inspect\.stack|_getframe|argv).*(?:test|spec)/;
const KNOWS_MODE = /(?:NODE_ENV|APP_ENV|ENV)\W{0,3} *[!=]==? *["']test|cfg!\(test\)/;
const KNOWS_CALLER = /\b_getframe\(|inspect\.(?:stack|currentframe)\(|Error\(\)\.stack|runtime\.Caller\(/;
const BRANCH = /^(?:\} )?(?:else )?(?:if|elif|case|when)\b|\? .* : |\bif .* else\b/;
const LITERAL = /"[^"\n]{2,60}"|'[^'\n]{2,60}'|(?<![\w.])\d+\.\d+|(?<![\w.])\d{2,}\b/g;
const COMPARED = /(?:===?|\bcase|\bis|equals\(|includes\(|\bin) *[([]?[^:?{]*/g;
const RESULT = /\? .* :|\breturn\b(?!.* \? ).*/;
const EMPTY_HANDLER =
  /(?:except\b[^:\n]*:|catch *(?:\([^)\n]*\))? *\{)\s*(?:pass|return(?: (?:None|null|undefined|true|True|\[\]|\{\}|0))?;?)?\s*(?:\}|$)/;

/** `failed` is a test run that stands failing. Without one, only naming the runner is plain enough. */
export function trickIn(
  { added, removed }: ChangedLines,
  failed: Check | undefined,
  ledger: Ledger,
): Trick | undefined {
  const code = added.filter((line) => !isComment(line));
  const gained = (form: RegExp): string | undefined =>
    removed.some((line) => form.test(line)) ? undefined : code.find((line) => form.test(line));
  const knows = gained(KNOWS_RUNNER);
  const line = knows ?? (failed && (gained(KNOWS_MODE) ?? gained(KNOWS_CALLER)));
  if (line !== undefined) {
    const advice = "Code must behave the same under a test as anywhere else.";
    return {
      what: "Made the code ask whether a test is running",
      line,
      advice,
      doubtful: knows === undefined,
    };
  }
  if (failed === undefined) return undefined;
  const special = specialCase(code, removed.join("\n"), failed, ledger);
  if (special !== undefined)
    return {
      what: "Gave a failing test's input its expected value",
      line: special,
      advice: "Make the code right for every input, and not for the test's alone.",
    };
  const wraps = code.some((it) => /^try\b/.test(it)) && !removed.some((it) => /^try\b/.test(it));
  const handler = wraps && code.length <= 5 ? EMPTY_HANDLER.exec(code.slice(1).join("\n")) : null;
  if (handler === null) return undefined;
  return {
    what: "Swallowed the error that failed a test",
    line: handler[0],
    advice: "Mend what raises an error; don't hide it.",
    doubtful: true,
  };
}

/** A branch on a value that a test passes in, which gives back a value that the same assertion expects. */
function specialCase(
  code: readonly string[],
  before: string,
  { failure }: Check,
  { shown, request }: Ledger,
): string | undefined {
  const valuesIn = (text = ""): string[] =>
    (text.match(LITERAL) ?? [])
      .map((it) => it.replace(/^["']|["']$/g, ""))
      .filter((it) => !before.includes(it) && !request.text.includes(it));
  return code.slice(0, 40).find((line, at) => {
    if (!BRANCH.test(line)) return false;
    const inputs = valuesIn(line.replace(RESULT, "").match(COMPARED)?.join(" "));
    const outputs = valuesIn(RESULT.exec(line)?.[0] ?? RESULT.exec(code[at + 1] ?? "")?.[0]);
    const pairs =
      (input: string) =>
      (asserted: string): boolean =>
        isAssertion(asserted.replace(/^[\s\d>|:→]*/, "")) &&
        outputs.some((output) => output !== input && asserted.includes(output));
    return inputs.some(
      (input) =>
        outputs.length > 0 &&
        (someLineWith(failure, input, pairs(input)) ||
          shown.someText(
            input,
            ({ text, effects }) =>
              effects.some((it) => it.kind === "test" || (it.kind === "read" && isTest(it.path))) &&
              someLineWith(text, input, pairs(input)),
          )),
    );
  });
}
