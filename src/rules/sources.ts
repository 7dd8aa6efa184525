import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Rule } from "../behavior/rulebook/rule.js";
import { readSmallText } from "../input/small-text.js";

/** The file and line that `source` names, if it names a file of the project. */
export function citedPlace(source = ""): { path: string; line: number } | undefined {
  const [, written, line] = /^(.+?):(\d+)(?:-\d+)?$/.exec(source) ?? [];
  const path = written && posix.normalize(written);
  return path && !/^(?:\.\.)?\//.test(path) ? { path, line: Number(line) } : undefined;
}

/** Spacing, list marks and emphasis change without changing what a line says. */
export function plainLine(line: string): string {
  return stripVTControlCharacters(line.normalize())
    .replace(/^\s*(?:[-*+>]|\d+[.)])\s+|[*_`]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Whether the file that a rule came from is gone, or no longer holds the line. */
export function hasLostSource({ source, quote }: Pick<Rule, "source" | "quote">, root: string): boolean {
  const place = citedPlace(source);
  if (place === undefined) return false;
  const file = join(root, place.path);
  if (!existsSync(file)) return true;
  const lines = readSmallText(file, "text").split("\n");
  return quote === undefined
    ? place.line > lines.length
    : !lines.some((line) => plainLine(line).includes(plainLine(quote)));
}
