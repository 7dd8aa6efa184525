import { words } from "../../../text/word-lists.js";
import type { Effect, LineRange } from "../../effects.js";
import type { Rewrite } from "../flow.js";
import { limit, MAX_EFFECTS } from "../limits.js";
import { isFile, outputTo } from "../operands.js";
import { Options } from "../options.js";
import {
  type Call,
  exec,
  type Meaning,
  opaque,
  type Passes,
  type Program,
  type ProgramTable,
  preceded,
} from "../program.js";
import { parseSed, type SedCommand } from "../scripts/sed-script.js";
import { matched, substitution } from "../scripts/substitution.js";
import { printsLines } from "./reading.js";

const VALUED = words("-e --expression -f --file -l");

/** `-i` takes its suffix attached (GNU), or as the next word (BSD). Neither is to be read as more options. */
function withoutSuffix(args: string[]): string[] {
  return args.flatMap((arg, at) => {
    const previous = args[at - 1] ?? "";
    if (/^-[nrEsuz]*[iI]$/.test(previous) && /^(?:|\.\w+)$/.test(arg)) return [];
    return VALUED.has(previous) ? [arg] : [arg.replace(/^(-[nrEsuz]*[iI]).+/, "$1")];
  });
}

export function editsInPlace(call: Call, operands: string[], rewrites: Rewrite[]): Meaning {
  limit(operands.length * rewrites.length, MAX_EFFECTS, "effects");
  const effects = operands.flatMap((operand) => {
    const path = call.path(operand);
    return (rewrites.length > 0 ? rewrites : [{}]).map(
      (rewrite): Effect => ({ kind: "edit", path, ...rewrite }),
    );
  });
  if (effects.length === 0) effects.push(opaque("an edit in place that names no file"));
  return { effects, fails: "loudly", silent: true };
}

const sed: Program = (call) => {
  const options = new Options(withoutSuffix(call.args), VALUED);
  const scripts = options.values("-e", "--expression");
  const fromFile = options.mayHave("-f", "--file");
  const files = options.operands.slice(scripts.length > 0 || fromFile ? 0 : 1);
  const source = scripts.length > 0 ? scripts.join("\n") : (options.operands[0] ?? "");
  const unclear = fromFile || (options.mayHave("--expression") && scripts.length === 0);
  const commands = unclear ? undefined : parseSed(source, options.has("-E", "-r", "--regexp-extended"));
  const extra = commands?.flatMap((it) => sideEffects(it, call)) ?? [
    opaque("a sed script that can't be read"),
  ];
  const quiet = options.has("-n", "--quiet", "--silent");
  const edits = quiet ? [] : (commands ?? []).flatMap(rewrite);
  if (options.mayHave("-i", "-I", "--in-place")) return preceded(extra, editsInPlace(call, files, edits));
  limit(files.length * (commands?.length ?? 0), MAX_EFFECTS, "effects");
  const meaning = printsLines(call, files, commands ? printed(commands, quiet) : "some", false);
  if (meaning.stdout && files.length === 1) meaning.stdout.edits = edits;
  return preceded(extra, meaning);
};

function sideEffects({ name, text = "", flags }: SedCommand, call: Call): Effect[] {
  if (name === "e" || flags?.includes("e")) return [opaque("sed runs a command"), exec(call)];
  if (!"rRwW".includes(name) || !isFile(text)) return [];
  return [
    "rR".includes(name) ? { kind: "read", path: call.path(text), partial: true } : outputTo(call, text),
  ];
}

function printed(commands: SedCommand[], quiet: boolean): Passes {
  const [only] = commands;
  if (!quiet) {
    if (commands.length === 1 && only?.name === "q" && only.lines) return [{ from: 1, to: only.lines.from }];
    return commands.every(({ name }) => name === "s" || name === "=") ? "all" : "some";
  }
  const ranges: LineRange[] = [];
  for (const { name, lines, reach } of commands) {
    if (name === "q" || name === "=") continue;
    if (name !== "p" && name !== "l") return "some";
    if (reach === "everywhere") return "all";
    if (lines === undefined || reach === "other") return "some";
    ranges.push(lines);
  }
  return ranges;
}

function rewrite(command: SedCommand): Rewrite[] {
  const { name, lines, match, reach, pattern = "", text = "", flags } = command;
  if (name === "s") {
    const edit = substitution(pattern || (match ?? ""), text, /&|\\\d/);
    if (/i/i.test(flags ?? "")) edit.regex = true;
    return [{ ...edit, lines, everywhere: reach === "everywhere" || undefined }];
  }
  if (!"aicdry".includes(name)) return [];
  if (reach === "last" && (name === "a" || name === "r")) {
    return [{ new: name === "a" ? `${text}\n` : undefined, via: "append" }];
  }
  const anchor = match === undefined ? {} : matched(match);
  if (name === "r" || name === "y") return [{ ...anchor, lines }];
  if (name === "d" || name === "c") return [{ ...anchor, lines, new: text, wholeLines: true }];
  // An insertion keeps the line that it is placed by.
  const kept = anchor.old === undefined ? [] : [anchor.old];
  return [{ ...anchor, lines, new: (name === "a" ? [...kept, text] : [text, ...kept]).join("\n") }];
}

export const SED: ProgramTable = { "sed gsed": sed };
