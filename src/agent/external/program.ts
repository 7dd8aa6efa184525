import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isWithin } from "../../workspace/disk.js";
import type { Environment } from "../models/endpoint.js";

const PACKAGE_MARKS = ["package.json", "pyvenv.cfg"];

/** The absolute path of a program, which is named as a shell would take it in `folder`. */
export function findProgram(name: string, env: Environment, folder: string): string | undefined {
  const places = name.includes("/") ? [folder] : (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return places.map((place) => resolve(place, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What a program or script needs in sight in order to run: its packages, or else its own folder. */
export function installationOf(file: string, home: string): string {
  const real = realpathSync(file);
  const packages = /^.*?\/node_modules(?=\/)/.exec(real)?.[0];
  if (packages !== undefined) return packages;
  const isOwn = (folder: string) => !isWithin(folder, home) && dirname(dirname(folder)) !== dirname(folder);
  for (let folder = dirname(real); isOwn(folder); folder = dirname(folder)) {
    if (PACKAGE_MARKS.some((mark) => existsSync(join(folder, mark)))) return folder;
  }
  return isOwn(dirname(real)) ? dirname(real) : real;
}

/** Splits at blanks outside quotes. No shell sees the words. */
export function wordsOf(command: string): string[] | undefined {
  const words = command.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  if (words.join("").replace(/\s/g, "") !== command.replace(/\s/g, "")) return undefined;
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
