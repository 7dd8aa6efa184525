import { HOOK_NAMES } from "../guard/hook.js";
import { unpackCode } from "../guard/state/code-file.js";
import { stateFolder } from "../guard/state/location.js";
import type * as Hook from "./guard-hook.js";
import { readInput } from "./guard-pipes.js";

// Importing a built-in module builds a facade of all that it exports, which costs a hook several milliseconds.
const { fstatSync, readFileSync, statSync, writeSync } = process.getBuiltinModule("node:fs");

/** V8 compiles a function when it first runs, so the code is saved again after each of so many calls. */
const SAVES = 4;
/** Most code and most regexes run once or twice in a hook, so optimising them costs more than it saves. */
const V8_FLAGS = `--no-sparkplug --no-parallel-scavenge --no-regexp-optimization --no-regexp-peephole-optimization
  --regexp-tier-up-ticks=1000`;

/** A person who types the command gets its help instead. */
export function isHookCall([command, name = "", ...flags]: readonly string[]): boolean {
  if (command !== "guard" || !HOOK_NAMES.some((it) => it === name)) return false;
  if (!flags.every((flag) => flag === "--observe" || flag === "--after")) return false;
  return !(fstatSync(0).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(0));
}

/** Runs the hook's bundle from V8's compiled form of it, which the first call leaves in the guard's folder. */
export async function loadAndRunHook(args: readonly string[], folder: string): Promise<void> {
  try {
    const file = `${folder}/guard-hook.cjs`;
    const { size, mtimeMs } = statSync(file);
    const build = `${process.version}-${process.arch}-${size}-${Math.round(mtimeMs)}`;
    const state = stateFolder();
    const input = inputOrFault();
    // Loading compiled code is a fifth of a hook's time, and kinds of call share little of it. A wrong guess is only slow.
    const kind = kindOf(input);
    const cache = `${state}/cache/code-${build}-${kind.event}${kind.isShell ? "-shell" : ""}`;
    const kept = keptCode(cache);
    const { Script } = process.getBuiltinModule("node:vm");
    // Node's own compiled code is no good once the flags have changed, so its modules are loaded first.
    process.getBuiltinModule("node:os");
    v8().setFlagsFromString(V8_FLAGS);
    const script = new Script(readFileSync(file, "latin1"), { filename: file, cachedData: kept?.code });
    const hook: typeof Hook = script.runInThisContext()(
      (name: string) =>
        process.getBuiltinModule(name) ?? process.getBuiltinModule("node:module").createRequire(file)(name),
    );
    await hook.runHook(args, input, state, build, (url) => import(url));
    const saves = script.cachedDataRejected ? 0 : (kept?.saves ?? 0);
    if (saves < SAVES) await hook.keepCompiled(script, cache, saves + 1, kind);
    // All is written, and Node takes a millisecond to clear up its heap.
    process.exit();
  } catch (error) {
    writeSync(2, `Forge guard: it can't start (${(error as Error).message}). Reinstall Forge.\n`);
    // Every CLI takes 2 to mean "block".
    if (!args.includes("--after") && !args.includes("--observe")) process.exitCode = 2;
  }
}

/** `node:v8` loads all of Node's streams, a tenth of a hook's own time. Node 20 changes no more, so its binding will do. */
function v8(): { setFlagsFromString(flags: string): void } {
  if (!process.version.startsWith("v20.")) return process.getBuiltinModule("node:v8");
  Reflect.set(process, "noDeprecation", true);
  return Reflect.get(process, "binding")("v8");
}

function kindOf(input: Buffer | Error): Hook.CallKind {
  const text = input instanceof Error ? "" : input.toString("latin1");
  return {
    event: /"hook_event_name": *"(\w{1,40})"/.exec(text)?.[1] ?? "",
    isShell: text.includes('"command"'),
  };
}

function inputOrFault(): Buffer | Error {
  try {
    return readInput();
  } catch (error) {
    return error as Error;
  }
}

function keptCode(file: string): ReturnType<typeof unpackCode> {
  try {
    return unpackCode(readFileSync(file));
  } catch {
    return undefined;
  }
}
