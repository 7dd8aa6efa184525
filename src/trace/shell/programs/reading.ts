import { words } from "../../../text/word-lists.js";
import { amended } from "../../amended.js";
import type { Effect } from "../../effects.js";
import { isFile, outputTo } from "../operands.js";
import { Options } from "../options.js";
import {
  type Call,
  exec,
  inert,
  type Meaning,
  opaque,
  type Passes,
  type Program,
  type ProgramTable,
  preceded,
} from "../program.js";
import { narrowed } from "../visibility.js";

/** A program that prints lines of its files, or of its input when it has none. */
export function printsLines(call: Call, operands: string[], passes: Passes, eachFile = true): Meaning {
  const paths = operands.filter(isFile).map((operand) => call.path(operand));
  const effects: Effect[] = paths.flatMap((path) =>
    narrowed({ kind: "read", path }, passes, eachFile || paths.length === 1),
  );
  const filters = paths.length === 0 || operands.includes("-");
  const partial = passes !== "all" || (filters && call.stdin?.partial);
  const stdout = { sources: filters ? call.stdin?.sources : paths, partial };
  if (effects.length === 0) effects.push(inert(call));
  return { effects, fails: "loudly", passes: filters && passes !== "none" ? passes : undefined, stdout };
}

/** For filters that drop or reorder lines and change none, so that a list of files is still one. */
export function keepingNames(call: Call, meaning: Meaning): Meaning {
  if (meaning.passes !== undefined && meaning.stdout) meaning.stdout.names = call.stdin?.names;
  return meaning;
}

function viewer(passes: Passes, valued = "", risky: string[] = []): Program {
  const names = words(valued);
  return (call) => {
    const options = new Options(call.args, names);
    const meaning = printsLines(call, options.operands, passes);
    return preceded(
      options.mayHave(...risky) ? [opaque(`an option of ${call.name} reaches further`)] : [],
      meaning,
    );
  };
}

const cat: Program = (call) => {
  const { operands, given } = new Options(call.args);
  const meaning = printsLines(call, operands, "all");
  if (given.length > 0 || operands.length > 1) return meaning;
  const path = meaning.stdout?.sources?.[0];
  if (meaning.passes) return amended(meaning, { stdout: call.stdin });
  // Only text that this command wrote is passed on: a file on disk may have changed by the time it runs.
  const { facts } = call.context;
  return path && facts.wasChanged(path)
    ? amended(meaning, { stdout: { sources: [path], text: facts.content(path) } })
    : meaning;
};

const COUNTED = words("-n --lines -c --bytes -s --pid");

const headOrTail: Program = (call) => {
  const args = call.args.map((arg, at) =>
    /^-\d+$/.test(arg) && !COUNTED.has(call.args[at - 1] ?? "") ? `-n${arg.slice(1)}` : arg,
  );
  const options = new Options(args, COUNTED);
  const count = options.value("-n", "--lines") ?? "10";
  let passes: Passes = "some";
  if (!options.has("-c", "--bytes", "-f", "-F")) {
    if (/^\d+$/.test(count))
      passes = call.name === "head" ? [{ from: 1, to: Number(count) }] : { last: Number(count) };
    else if (call.name === "tail" && /^\+\d+$/.test(count)) passes = [{ from: Math.max(1, Number(count)) }];
  }
  return keepingNames(call, printsLines(call, options.operands, passes));
};

const SORT_VALUED = words("-k -t -o -S -T --key --field-separator --output");

const sort: Program = (call) => {
  const options = new Options(call.args, SORT_VALUED);
  const target = options.value("-o", "--output");
  const meaning = keepingNames(
    call,
    printsLines(call, options.operands, target === undefined ? "some" : "none"),
  );
  if (target !== undefined) meaning.effects.push(outputTo(call, target));
  else if (options.mayHave("--output")) meaning.effects.push(opaque("sort writes a file"));
  if (options.mayHave("--compress-program", "--files0-from"))
    meaning.effects.push(opaque("sort reaches further"));
  return meaning;
};

/** `uniq IN OUT` and `xxd IN OUT` write their second operand. */
function inputThenOutput(valued: string): Program {
  const names = words(valued);
  return (call) => {
    const { operands } = new Options(call.args, names);
    const meaning = printsLines(call, operands.slice(0, 1), operands.length > 1 ? "none" : "some");
    for (const target of operands.slice(1).filter(isFile)) meaning.effects.push(outputTo(call, target));
    return call.name === "uniq" ? keepingNames(call, meaning) : meaning;
  };
}

const jq: Program = (call) => {
  const args = call.args.filter(
    (_, at) => ![1, 2].some((back) => /^--arg(?:json)?$/.test(call.args[at - back] ?? "")),
  );
  const options = new Options(args, words("--indent"));
  const loads = options.has("-f", "--from-file", "--slurpfile", "--rawfile", "-L");
  const meaning = printsLines(call, options.operands.slice(1), options.operands[0] === "." ? "all" : "some");
  return preceded(loads ? [exec(call)] : [], amended(meaning, { fails: undefined }));
};

const DIFF_VALUED = words("-U -C -I -x -X -L -W --label --exclude --from-file --to-file");

const diff: Program = (call) => {
  const options = new Options(call.args, DIFF_VALUED);
  const operands = [...options.operands, ...options.values("--from-file", "--to-file")];
  return amended(printsLines(call, operands, call.name === "diff" ? "some" : "none"), { fails: "answer" });
};

export const READING: ProgramTable = {
  cat,
  "head tail": headOrTail,
  nl: viewer("all", "-b -w -s -v -i -n -d -f -h -l"),
  "expand fold": viewer("all", "-t -w"),
  "bat batcat": viewer("some", "-r --line-range -l --language --style --theme", ["--pager"]),
  "less more": (call) =>
    call.args.some((arg) => /^[-+]/.test(arg)) ? { effects: [exec(call)] } : viewer("all")(call),
  cut: viewer("some", "-c -f -d -b"),
  "tac rev paste column comm strings od hexdump": viewer("some", "-d -s -n -N -j -A"),
  wc: viewer("none", "", ["--files0-from"]),
  "md5sum sha1sum sha256sum sha512sum shasum cksum": viewer("none", "-a"),
  base64: viewer("some", "-w -b", ["-o", "--output", "-i", "--input"]),
  tr: (call) => printsLines(call, [], "some"),
  sort,
  uniq: inputThenOutput("-f -s -w"),
  xxd: inputThenOutput("-l -s -c -g -o"),
  jq,
  "diff cmp": diff,
};
