import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { shellWords } from "../text/shell-word.js";

const USUAL_NAMES = [".venv", "venv", "env", ".env", ".virtualenv"];

function isVirtualenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** The project's own virtualenv, or else the one that is active in the user's shell. */
export function findVirtualenv(root: string): string | undefined {
  const active = process.env.VIRTUAL_ENV ? [process.env.VIRTUAL_ENV] : [];
  return [...USUAL_NAMES.map((name) => join(root, name)), ...active].find(
    (folder) => isVirtualenv(folder) && existsSync(join(folder, "bin/python")),
  );
}

/** The interpreter, as a word of a command that runs in `root`. */
export function projectPython(root: string): string {
  const virtualenv = findVirtualenv(root);
  if (virtualenv === undefined) return "python3";
  const python = join(virtualenv, "bin/python");
  return shellWords(dirname(virtualenv) === root ? relative(root, python) : python);
}
