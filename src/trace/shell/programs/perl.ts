import { words } from "../../../text/word-lists.js";
import type { Rewrite } from "../flow.js";
import { Options } from "../options.js";
import { exec, opaque, type Program, type ProgramTable, preceded } from "../program.js";
import { delimited, substitution } from "../scripts/substitution.js";
import { printsLines } from "./reading.js";
import { editsInPlace } from "./sed.js";

const VALUED = words("-e -E -I -M -m -F");
const REACHES_OUT = /\b(?:open|sysopen|system|exec|qx|unlink|rename|eval|mkdir|rmdir|truncate|File)\b|`/;
const EMBEDDED_CODE = /[@$]\{|\(\?\??\{|\(\*\{|\$\w+[[{]/;

/** The edits of a program that is nothing but `s/…/…/` commands. */
function substitutions(program: string): Rewrite[] | undefined {
  const rewrites: Rewrite[] = [];
  for (let rest = program.trim(); rest !== ""; ) {
    const delimiter = /^s([/|#!,:~@%])/.exec(rest)?.[1];
    const pattern = delimiter && delimited(rest, 2, delimiter);
    const replacement = pattern && delimited(rest, pattern.end, delimiter);
    if (!replacement) return undefined;
    const tail = /^([gimsx]*)\s*(?:;\s*|$)/.exec(rest.slice(replacement.end));
    if (!tail || EMBEDDED_CODE.test(pattern.body + replacement.body.replace(/\$\{\d+\}/g, "")))
      return undefined;
    const edit = substitution(pattern.body, replacement.body, /\$[\w&{]|\\\d/);
    if (/[ix]/.test(tail[1] ?? "")) edit.regex = true;
    rewrites.push({ ...edit, everywhere: tail[1]?.includes("g") || undefined });
    rest = rest.slice(replacement.end + tail[0].length);
  }
  return rewrites;
}

const perl: Program = (call) => {
  // What follows `-i` in the same word is a backup's suffix.
  const args = call.args.map((arg) => arg.replace(/^(-[\dalnpw]*i).+/, "$1"));
  const options = new Options(args, VALUED, true);
  const program = options.values("-e", "-E").join(";");
  const rewrites = program === "" ? undefined : substitutions(program);
  const extra = rewrites && !options.has("-M", "-m", "-I", "-F", "-d") ? [] : [exec(call)];
  if (!rewrites && REACHES_OUT.test(program || (call.stdin?.text ?? "")))
    extra.push(opaque("a Perl program that may write"));
  const files = options.operands.slice(program === "" ? 1 : 0);
  // Perl opens its operands the old way, in which `cmd|` runs a command and `>f` writes.
  if (files.some((file) => /[|>]/.test(file))) extra.push(opaque("a file name that Perl would run"));
  if (options.has("-i")) return preceded(extra, editsInPlace(call, files, rewrites ?? []));
  if (options.has("-n", "-p")) return preceded(extra, printsLines(call, files, "some"));
  return { effects: extra.length > 0 ? extra : [exec(call)] };
};

export const PERL: ProgramTable = { perl };
