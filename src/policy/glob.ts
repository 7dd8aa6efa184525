import { matchesName } from "../text/glob.js";
import type { PolicyFacts } from "./context.js";

const MAX_FOLDERS = 300;
const NOT_SEARCHED = new Set([".git", "node_modules"]);

export function isGlob(path: string): boolean {
  return /[*?[]|[+@!]\(/.test(path);
}

export function inFolder(folder: string, name: string): string {
  return folder === "." ? name : folder === "/" ? `/${name}` : `${folder}/${name}`;
}

/** What a glob matches on the disk, as far as a bounded look shows. `complete` is false if it may match more. */
export function expandGlob(glob: string, facts: PolicyFacts): { paths: string[]; complete: boolean } {
  let looks = 0;
  let complete = true;
  const entries = (folder: string): readonly string[] => {
    const names = ++looks > MAX_FOLDERS ? undefined : facts.entries(folder);
    complete &&= names !== undefined;
    return names ?? [];
  };
  let paths = [glob.startsWith("/") ? "/" : "."];
  for (const segment of glob.split("/").filter(Boolean)) {
    if (segment === "**") {
      for (const folder of paths) {
        for (const name of entries(folder)) {
          if (!NOT_SEARCHED.has(name) && !/.\.\w{1,5}$/.test(name)) paths.push(inFolder(folder, name));
        }
      }
    } else if (!isGlob(segment)) paths = paths.map((folder) => inFolder(folder, segment));
    else {
      const matches = (name: string) => (name[0] !== "." || segment[0] === ".") && matchesName(segment, name);
      paths = paths.flatMap((folder) =>
        entries(folder)
          .filter(matches)
          .map((name) => inFolder(folder, name)),
      );
    }
  }
  const named = paths.slice(0, MAX_FOLDERS * 10);
  return {
    paths: named.filter((path) => facts.exists(path)),
    complete: complete && named.length === paths.length,
  };
}
