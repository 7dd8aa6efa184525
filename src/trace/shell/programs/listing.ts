import type { TestExpression } from "unbash";
import { words } from "../../../text/word-lists.js";
import type { Effect } from "../../effects.js";
import type { Expansion } from "../expansion.js";
import { orHere } from "../operands.js";
import { Options } from "../options.js";
import { inert, opaque, type Program, type ProgramTable } from "../program.js";
import { hasUnknownPath } from "../unknown.js";

const FILE_TEST = /^-[efdsrwxLhpSbc]$/;

function lister(valued: string, risky: string[] = []): Program {
  const names = words(valued);
  return (call) => {
    const options = new Options(call.args, names);
    const written = orHere(options.operands);
    const effects: Effect[] = written.map((operand) => ({ kind: "list", path: call.path(operand) }));
    if (options.mayHave(...risky)) effects.push(opaque(`an option of ${call.name} reaches further`));
    return { effects, fails: "loudly" };
  };
}

/** `[ -f x ]` */
const test: Program = (call) => {
  const effects = call.args.flatMap((arg, at): Effect[] =>
    FILE_TEST.test(call.args[at - 1] ?? "") ? [{ kind: "list", path: call.path(arg) }] : [],
  );
  // Bash evaluates the subscript of `-v 'a[$(…)]'`.
  if (call.args.includes("-v")) effects.push(opaque("a test of a variable's name"));
  return {
    // The test itself comes last, which tells it from a listing.
    effects: [...effects, inert(call)],
    fails: "answer",
    silent: true,
    anyArguments: true,
  };
};

/** `[[ -f x ]]` */
export function conditionEffects(
  expression: TestExpression,
  expansion: Expansion,
  resolve: (written: string) => string,
): Effect[] {
  const effects: Effect[] = [];
  const pending = [expression];
  for (const next of pending) {
    if (next.type === "TestLogical") pending.push(...next.operands);
    else if (next.type === "TestNot") pending.push(next.operand);
    else if (next.type === "TestGroup") pending.push(next.expression);
    else {
      const operands = (next.type === "TestUnary" ? [next.operand] : [next.left, next.right]).map((word) =>
        expansion.text(word),
      );
      if (FILE_TEST.test(next.operator)) effects.push({ kind: "list", path: resolve(operands[0] ?? "") });
      // Bash evaluates subscripts in these, quoted or not.
      else if (
        /^-(?:v|eq|ne|[lg][te])$/.test(next.operator) &&
        !operands.every((it) => expansion.isNumber(it))
      ) {
        effects.push(opaque("a test that evaluates text"));
      }
    }
  }
  if (effects.some(hasUnknownPath)) effects.push(opaque("a test of a path that is not known"));
  return effects.length > 0 ? effects : [{ kind: "exec", argv: ["[["], inert: true }];
}

export const LISTING: ProgramTable = {
  "ls dir": lister("-I --ignore --hide"),
  "eza exa": lister("-I -L --level"),
  tree: lister("-L -I -P -o --filelimit", ["-o", "-R"]),
  stat: lister("-c -f --format --printf"),
  du: lister("-d -B -t --max-depth --exclude"),
  file: lister("-m -e -F", ["-C", "--compile", "-f", "--files-from"]),
  "test [": test,
};
