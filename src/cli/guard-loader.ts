import { HOOK_NAMES } from "../guard/hook.js";
import { stateFolder } from "../guard/state/location.js";
import type * as Hook from "./guard-hook.js";
import { readInput } from "./guard-pipes.js";

// Importing a built-in module builds a facade of all that it exports, which costs a hook several milliseconds.
const { fstatSync, readFileSync, statSync, writeSync } = process.getBuiltinModule("node:fs");

const BEFORE_EVENTS = ['reToolUse"', '"BeforeTool"', '.before"'];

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
    // Loading compiled code is a fifth of a hook's time, and the two moments share little. A wrong guess is only slow.
    const isBefore = Buffer.isBuffer(input) && BEFORE_EVENTS.some((name) => input.includes(name));
    const cache = `${state}/cache/code-${build}${isBefore ? "" : "-after"}`;
    const cachedData = readIfThere(cache);
    const { Script } = process.getBuiltinModule("node:vm");
    const script = new Script(readFileSync(file, "latin1"), { filename: file, cachedData });
    const hook: typeof Hook = script.runInThisContext()(
      (name: string) =>
        process.getBuiltinModule(name) ?? process.getBuiltinModule("node:module").createRequire(file)(name),
    );
    await hook.runHook(args, input, state, build, (url) => import(url));
    if (cachedData === undefined || script.cachedDataRejected)
      await hook.keepCompiled(script, cache, isBefore);
  } catch (error) {
    writeSync(2, `Forge guard: it can't start (${(error as Error).message}). Reinstall Forge.\n`);
    // Every CLI takes 2 to mean "block".
    if (!args.includes("--after") && !args.includes("--observe")) process.exitCode = 2;
  }
}

function inputOrFault(): Buffer | Error {
  try {
    return readInput();
  } catch (error) {
    return error as Error;
  }
}

function readIfThere(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}
