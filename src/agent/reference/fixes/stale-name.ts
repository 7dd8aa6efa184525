import { nearest } from "../../../text/nearest.js";
import { baseName } from "../../../trace/paths.js";
import { exportsOf, placeOf } from "../code/imports.js";
import { codeOf, has, isTest, whole } from "../code/source.js";
import { stemsOf } from "../code/words.js";
import type { Explorer, Fix } from "../explorer.js";
import type { Request } from "../prompt/request.js";
import type { Steps } from "../script.js";
import { moduleRenameFix } from "./module-rename.js";
import { renamed } from "./symbol-rename.js";

const CUE = /\b(?:was|been|got|were|we|someone|I) (?:\w+ )?renamed\b/i;
const MOD_LINE = String.raw`^(?:pub )?mod \w+;`;

/** A rename has happened, and the prompt doesn't give the new name. */
export function staleName(request: Request): Fix[] {
  if (!CUE.test(request.text)) return [];
  const old = request.names.find((name) => /^\w+$/.test(name));
  return [
    {
      aim: "follow the rename",
      guess: () => ({ from: `${old ?? "old"}(args)`, to: "renamed(args)" }),
      *draft(explorer) {
        if (old !== undefined) yield* followSymbol(explorer, old);
        if (explorer.drafts.size === 0) yield* followRustModule(explorer);
      },
    },
  ];
}

/** The successor is the one name in the given files that resembles the old one. */
function* followSymbol(explorer: Explorer, old: string): Steps<void> {
  const offered = (yield* explorer.named()).flatMap((path) => exportsOf(path, explorer.text(path)));
  if (offered.length === 0 || (yield* explorer.definitions(old)).length > 0) return;
  const alike = offered.filter((name) => stemsOf(name).some((stem) => stemsOf(old).includes(stem)));
  const successor = alike.length === 1 ? alike[0] : nearest(old, alike);
  if (successor === undefined) return;
  for (const path of yield* explorer.users(whole(old))) {
    const text = explorer.text(path);
    if (has(codeOf(path, text), whole(old))) explorer.put(path, renamed(path, text, old, successor));
  }
}

/** One `mod` line without a file, and one file without a `mod` line, are the two ends of the rename. */
function* followRustModule(explorer: Explorer): Steps<void> {
  const declared = (yield* explorer.search(MOD_LINE)).flatMap(({ line }) => /(\w+);/.exec(line)?.[1] ?? []);
  if (declared.length === 0) return;
  const present = (yield* explorer.listing())
    .filter(
      (path) =>
        path.endsWith(".rs") &&
        !isTest(path) &&
        !/\b(?:lib|main|build)\.rs$|\b(?:bin|examples|benches)\//.test(path),
    )
    .map((path) => baseName(placeOf(path)));
  const [from, ...otherGaps] = declared.filter((name) => !present.includes(name));
  const [to, ...otherOrphans] = present.filter((name) => !declared.includes(name));
  if (from === undefined || to === undefined || otherGaps.length + otherOrphans.length > 0) return;
  yield* moduleRenameFix(explorer.request, { from, to, isModule: true }).draft(explorer);
}
