import { words } from "../../../text/word-lists.js";
import { exported } from "../environment.js";
import { Options } from "../options.js";
import {
  type Call,
  exec,
  inert,
  type Meaning,
  opaque,
  type Program,
  type ProgramTable,
  preceded,
} from "../program.js";
import { UNKNOWN } from "../unknown.js";

/** A program that runs the rest of its line, after its options and `skip` operands. */
function prefix(valued = "", skip = 0): Program {
  const names = words(valued);
  return (call) => {
    const options = new Options(call.args, names, true);
    const argv = options.operands.slice(skip);
    if (argv.length === 0) return { effects: [exec(call)] };
    const writes = call.name === "time" && options.mayHave("-o", "--output");
    return preceded(writes ? [opaque("time writes a report")] : [], call.run(argv));
  };
}

function withSettings(call: Call, operands: string[], folder: string | undefined): Meaning | undefined {
  const start = operands.findIndex((operand) => !/^[^=\0]+=|^-$/.test(operand));
  if (start < 0) return undefined;
  const cwd = folder === undefined ? undefined : call.path(folder);
  return preceded(exported(operands.slice(0, start)), call.run(operands.slice(start), { cwd }));
}

const ENV_VALUED = words("-u --unset -C --chdir -S --split-string -a --argv0 -P");

const env: Program = (call) => {
  const options = new Options(call.args, ENV_VALUED, true);
  if (options.mayHave("-S", "--split-string", "-P"))
    return { effects: [opaque("env splits a string"), exec(call)] };
  const meaning = withSettings(call, options.operands, options.value("-C", "--chdir"));
  return meaning ?? { effects: [inert(call)], fails: "never" };
};

const SUDO_VALUED = words("-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t");

const sudo: Program = (call) => {
  const options = new Options(call.args, SUDO_VALUED, true);
  const meaning = withSettings(call, options.operands, options.value("-D", "--chdir"));
  if (meaning === undefined || options.has("-e", "--edit", "-R")) {
    return { effects: [opaque(`${call.name} without a plain command`), exec(call)] };
  }
  return preceded([exec(call)], meaning);
};

const XARGS_VALUED = words(`-I -J -n -P -L -s -d -E -a -R -S --max-args --max-procs --max-chars --delimiter
  --arg-file --process-slot-var`);

const xargs: Program = (call) => {
  const options = new Options(call.args, XARGS_VALUED, true);
  const argv = options.operands.length > 0 ? options.operands : ["echo"];
  const listed = options.mayHave("-a", "--arg-file");
  const names = (listed ? undefined : (call.stdin?.names ?? typedWords(call, options))) ?? [
    `${UNKNOWN}$INPUT`,
  ];
  const slot = options.value("-I", "-J", "--replace") ?? (options.has("-i", "--replace") ? "{}" : undefined);
  const meaning = call.run(slot ? filled(argv, slot, names) : [...argv, ...names], { stdin: {} });
  return preceded(listed ? [opaque("xargs reads a file of arguments")] : [], forEachName(meaning));
};

/** Input that the command spells out, where there is no doubt about how `xargs` splits it. */
function typedWords({ stdin }: Call, options: Options): string[] | undefined {
  const text = stdin?.sources ? undefined : stdin?.text?.trim();
  if (text && options.has("-I") && !/["'\\\0]/.test(text)) return text.includes("\n") ? undefined : [text];
  if (!text || !/^[\w\s./:+=@-]+$/.test(text)) return undefined;
  return options.given.length === 0 || !/\s/.test(text) ? text.split(/\s+/) : undefined;
}

/** A command with file names put in for a placeholder, as `xargs -I` and `find -exec` do. */
export function filled(argv: string[], slot: string, names: string[]): string[] {
  return argv.flatMap((arg) =>
    arg.includes(slot) ? names.map((name) => arg.replaceAll(slot, () => name)) : [arg],
  );
}

/** A program that is run on whichever files another one found, if any. */
export function forEachName(meaning: Meaning): Meaning {
  const effects = meaning.effects.map((effect) =>
    effect.kind === "read" ? { ...effect, partial: true } : effect,
  );
  return { ...meaning, effects, fails: undefined, passes: undefined };
}

export const WRAPPERS: ProgramTable = {
  env,
  "sudo doas": sudo,
  xargs,
  "timeout gtimeout": prefix("-s --signal -k --kill-after", 1),
  time: prefix("-f --format -o --output"),
  nice: prefix("-n --adjustment"),
  stdbuf: prefix("-i -o -e"),
  "nohup setsid caffeinate noglob nocorrect": prefix(),
  // On macOS it starts a program as another processor's.
  arch: (call) => (call.args.length > 0 ? prefix("-arch")(call) : { effects: [inert(call)] }),
  exec: prefix("-a"),
  "xvfb-run": prefix("-s -n -e -f -p -w --server-args --server-num"),
  "cross-env": (call) => withSettings(call, call.args, undefined) ?? { effects: [exec(call)] },
  "command builtin": (call) => {
    const options = new Options(call.args, undefined, true);
    if (options.has("-v", "-V")) return { effects: [inert(call)], fails: "answer", anyArguments: true };
    // These would change the shell that a wrapper's copy of it stands for.
    if (/^(?:cd|pushd|popd|export|declare|read|set|unset|source|\.)$/.test(options.operands[0] ?? "")) {
      return preceded([opaque(`${call.name} changes the shell`)], call.run(options.operands));
    }
    return options.operands.length > 0 ? call.run(options.operands) : { effects: [inert(call)] };
  },
};
