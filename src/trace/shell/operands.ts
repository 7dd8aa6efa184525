import type { Effect } from "../effects.js";
import { isRooted, resolvePath } from "../paths.js";
import { type Facts, wholeWrite } from "../reading.js";
import type { Call } from "./program.js";
import { isUnknown, UNKNOWN, unmarked } from "./unknown.js";

const NOT_A_FILE = /^(?:-|\/dev\/(?:null|stdin|stdout|stderr|tty|zero|u?random|fd\/\d+))$/;

/** A path in the form that effects use. It is unknown if the word is, or the folder that it starts from. */
export function resolveOperand(
  written: string,
  cwd: string,
  root: string | undefined,
  facts?: Facts,
): string {
  if (!isUnknown(written) && !isUnknown(cwd)) {
    // After a symlink, `..` is the folder above the link's target.
    const [, climb, rest] =
      (facts && written.includes("..") && /^((?:.*\/)?\.\.)(\/.*|)$/.exec(written)) || [];
    const real = climb && facts?.realPath?.(isRooted(climb) ? climb : `${cwd}/${climb}`);
    return real ? resolvePath(real + rest, { root, cwd: "." }) : resolvePath(written, { root, cwd });
  }
  const path = resolvePath(unmarked(written), { root, cwd: unmarked(cwd) });
  return isUnknown(written) || !/^[/~]/.test(written) ? UNKNOWN + path : path;
}

export function isFile(written: string): boolean {
  return !NOT_A_FILE.test(written);
}

/** The program writes its output over this operand. */
export function outputTo(call: Call, operand: string): Effect {
  return wholeWrite(call.path(operand), undefined, call.context.facts);
}

/** With no operand, a program works on the folder that it is in. */
export function orHere(operands: string[]): string[] {
  return operands.length > 0 ? operands : ["."];
}
