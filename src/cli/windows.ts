import { InputError } from "../input/input-error.js";

/** The audit and the guard, and the commands that their output points to. None of them starts a shell. */
const NATIVE = ["audit", "guard", "policy", "show", "report"];

export function requireSupportedSystem(command: string): void {
  if (process.platform !== "win32" || NATIVE.includes(command)) return;
  throw new InputError(
    `"${command}" doesn't run on Windows itself, which has no POSIX shell or sandbox for it. Use WSL: run ` +
      `"wsl --install", then install Node, bubblewrap and Forge in there. These run here: ${NATIVE.join(", ")}.`,
  );
}
