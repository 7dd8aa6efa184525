import { words } from "../../../text/word-lists.js";
import type { Effect } from "../../effects.js";
import { baseName } from "../../paths.js";
import { wholeWrite } from "../../reading.js";
import { isFile, outputTo } from "../operands.js";
import { Options } from "../options.js";
import { type Call, exec, inert, type Meaning, type Program, type ProgramTable } from "../program.js";
import { streamWrite } from "../redirections.js";
import { UNKNOWN } from "../unknown.js";

function changes(call: Call, effects: Effect[]): Meaning {
  return { effects: effects.length > 0 ? effects : [exec(call)], fails: "loudly", silent: true };
}

export function deletions(call: Call, options: Options): Effect[] {
  const recursive = options.mayHave("-r", "-R", "--recursive") || undefined;
  return options.operands.map((operand) => ({ kind: "delete", path: call.path(operand), recursive }));
}

export const COPY_VALUED = words("-t --target-directory -S --suffix");

/** Each source of `cp` or `mv`, with the path that it ends up at. */
export function destinations(call: Call, options: Options): Array<{ from: string; to: string }> {
  const named = options.value("-t", "--target-directory");
  const sources = named === undefined ? options.operands.slice(0, -1) : options.operands;
  const written = named ?? options.operands.at(-1) ?? "";
  const abbreviated = named === undefined && options.mayHave("--target-directory");
  const target = call.path(abbreviated ? UNKNOWN + written : written);
  const certainFolder =
    named !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$|^(?:~|\/tmp)$/.test(written);
  return sources.map((source) => {
    const from = call.path(source);
    const name = baseName(from);
    const likelyFolder =
      name.includes(".") && !baseName(target).includes(".") && call.context.facts.exists(target);
    const inside = !options.has("-T") && (certainFolder || likelyFolder || name.includes("*"));
    return { from, to: inside ? call.path(`${written}/${baseName(source.replace(/\/$/, ""))}`) : target };
  });
}

/** `sed … f > tmp && mv tmp f` is an edit of `f`. */
function editsThrough(call: Call, from: string, to: string): Effect[] | undefined {
  const stream = call.context.facts.filling(from);
  if (!stream?.sources?.includes(to)) return undefined;
  return (stream.edits?.length ? stream.edits : [{}]).map((edit) => ({ kind: "edit", path: to, ...edit }));
}

/** `-n` leaves a file that is there alone. A later `-f` takes that back, for `mv` and on macOS. */
function keepsExisting(options: Options): boolean {
  const last = options.given.findLast(([name]) => /^(?:-[nf]|--(?:no-clobber|force))$/.test(name))?.[0];
  return last === "-n" || last === "--no-clobber" || options.value("--update")?.startsWith("none") === true;
}

const copy: Program = (call) => {
  const { facts } = call.context;
  const options = new Options(call.args, COPY_VALUED);
  const effects = destinations(call, options).flatMap(({ from, to }): Effect[] => {
    const read: Effect = { kind: "read", path: from, unseen: true };
    if (keepsExisting(options) && !options.mayHave("-r", "-R", "-a", "--recursive", "--archive"))
      return facts.content(to) !== undefined ? [read] : [read, { kind: "create", path: to }];
    const written = wholeWrite(to, facts.wasChanged(from) ? facts.content(from) : undefined, facts);
    const copied = written.kind === "overwrite" ? { ...written, generated: true } : written;
    return [read, ...(editsThrough(call, from, to) ?? [copied])];
  });
  return changes(
    call,
    options.mayHave("-s", "-l", "--symbolic-link", "--link") ? [exec(call), ...effects] : effects,
  );
};

const move: Program = (call) => {
  const options = new Options(call.args, COPY_VALUED);
  const effects = destinations(call, options).flatMap(({ from, to }): Effect[] => {
    if (keepsExisting(options) && call.context.facts.content(to) !== undefined) return [];
    const edits = editsThrough(call, from, to);
    return edits ? [...edits, { kind: "delete", path: from }] : [{ kind: "move", path: from, to }];
  });
  return changes(call, effects);
};

/** A link gives a later path another meaning, so it is never a plain write. */
const link: Program = (call) => {
  const targets = destinations(call, new Options(call.args, COPY_VALUED));
  return changes(call, [
    exec(call),
    ...targets.map(({ to }) => wholeWrite(to, undefined, call.context.facts)),
  ]);
};

const MAKE_VALUED = words("-m --mode -d -t -r --date --reference");

/** `mkdir -p` and `touch` leave alone what is already there. */
const make: Program = (call) => {
  const folder = call.name === "mkdir" || undefined;
  const paths = new Options(call.args, MAKE_VALUED).operands.map((operand) => call.path(operand));
  const fresh = paths.filter((path) => folder || !call.context.facts.exists(path));
  return changes(
    call,
    fresh.map((path) => ({ kind: "create", path, folder })),
  );
};

const tee: Program = (call) => {
  const options = new Options(call.args);
  const append = options.has("-a", "--append");
  const effects = options.operands
    .filter(isFile)
    .map((operand) => streamWrite(call.path(operand), call.stdin, append, call.context.facts));
  return {
    effects: effects.length > 0 ? effects : [inert(call)],
    fails: "loudly",
    passes: "all",
    stdout: call.stdin,
  };
};

const rmdir: Program = (call) => {
  // With other options it is Windows' command of that name, which takes the files too.
  const ifEmpty = call.args.every((arg) =>
    /^(?!-|\/\/?[sq]\b)|^-[pv]+$|^--(?:parents|ignore|verbose)/i.test(arg),
  );
  return changes(
    call,
    deletions(call, new Options(call.args)).map((effect) => (ifEmpty ? { ...effect, ifEmpty } : effect)),
  );
};

const TRUNCATE_VALUED = words("-s --size -r --reference");

const truncate: Program = (call) => {
  const { operands, given } = new Options(call.args, TRUNCATE_VALUED);
  // With no size it changes no file, and is more likely SQL.
  return changes(call, given.length === 0 ? [] : operands.map((operand) => outputTo(call, operand)));
};

const dd: Program = (call) => {
  const operand = (key: string) =>
    call.args
      .filter((arg) => arg.startsWith(key))
      .map((arg) => arg.slice(3))
      .filter(isFile);
  const reads = operand("if=").map(
    (file): Effect => ({ kind: "read", path: call.path(file), partial: true }),
  );
  const writes = operand("of=").map((file) => outputTo(call, file));
  return { effects: [exec(call), ...reads, ...writes] };
};

export const FILE_CHANGERS: ProgramTable = {
  "rm unlink shred trash": (call) => changes(call, deletions(call, new Options(call.args))),
  rmdir,
  cp: copy,
  mv: move,
  ln: link,
  "mkdir touch": make,
  tee,
  truncate,
  dd,
  "chmod chown chgrp": (call) => {
    for (const operand of new Options(call.args).operands) call.path(operand);
    return changes(call, []);
  },
};
