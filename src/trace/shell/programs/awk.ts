import { words } from "../../../text/word-lists.js";
import { Options } from "../options.js";
import { exec, opaque, type Passes, type Program, type ProgramTable, preceded } from "../program.js";
import { printsLines } from "./reading.js";
import { editsInPlace } from "./sed.js";

const VALUED = words("-F -v -f -i -e -E -l --field-separator --assign --file --include");
const PLAIN_OPTIONS = words("-F -v --field-separator --assign");
const MAX_PROGRAM_CHARS = 5000;
const BOUNDS = /^NR(>=?|==)(\d+)(?:(?:&&NR(<=?)|,NR(==))(\d+))?$|^NR(<=?)(\d+)$/;

/** Whether a program could run a command, or open a file of its own choosing. Errs towards yes. */
function reachesOut(program: string): boolean {
  if (program.length > MAX_PROGRAM_CHARS || /system|getline|ARGV|@/.test(program)) return true;
  // With a regular expression or a comment in the way, quotes can't be paired without a real parser.
  const statements = /[/#]/.test(program)
    ? [program]
    : program.replace(/"(?:[^"\\\n]|\\.)*"/g, "").split(/[;}]/);
  return statements.some((statement) => {
    const start = statement.indexOf("print");
    return start >= 0 && /[>|]/.test(statement.slice(start).replace(/\|\||>=/g, ""));
  });
}

function printed(program: string): Passes {
  const [condition = "", action, more] = program.replace(/\s+/g, "").replaceAll("FNR", "NR").split("{");
  const whole = action === undefined || /^print(?:f?.*\$0\)?)?;?\}$/.test(action);
  if (!whole || more !== undefined) return "some";
  if (condition === "" || condition === "1") return "all";
  const [, lower, from, upper, range, to, onlyUpper, onlyTo] = BOUNDS.exec(condition) ?? [];
  if (onlyTo) return [{ from: 1, to: Number(onlyTo) - (onlyUpper === "<" ? 1 : 0) }];
  if (!from) return "some";
  const first = Number(from) + (lower === ">" ? 1 : 0);
  if (upper || range) return [{ from: first, to: Number(to) - (upper === "<" ? 1 : 0) }];
  return [lower === "==" ? { from: first, to: first } : { from: first }];
}

const awk: Program = (call) => {
  const options = new Options(call.args, VALUED, true);
  const inPlace = options.values("-i", "--include").join() === "inplace";
  const plain = options.given.every(([name]) => PLAIN_OPTIONS.has(name) || (inPlace && name === "-i"));
  const [program = "", ...rest] = options.has("-f", "--file", "-e")
    ? ["", ...options.operands]
    : options.operands;
  const files = rest.filter((operand) => !/^\w+=/.test(operand));
  const extra =
    plain && !reachesOut(program)
      ? []
      : [opaque("an awk program that may write or run something"), exec(call)];
  return preceded(
    extra,
    inPlace ? editsInPlace(call, files, []) : printsLines(call, files, printed(program), false),
  );
};

export const AWK: ProgramTable = { "awk gawk mawk nawk": awk };
