import { basename, join } from "node:path";
import { isCode } from "../../../behavior/file-kinds.js";
import { escapePattern } from "../../../text/escape-pattern.js";
import { projectFiles, readText } from "../../files/listing.js";
import type { FileDraft, Unresolved } from "./unresolved.js";

const MANIFEST =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|requirements[^/]*(?:\/[^/]*)?\.(?:txt|in)|environment\.ya?ml|[^/]*\.config\.\w+)$/;

/** Drops what the rest of the project may explain: a patched class, a global, a package that isn't installed here. */
export function withoutExplained(found: Unresolved[], { root, path, overlay }: FileDraft): Unresolved[] {
  if (found.length === 0) return found;
  const files = new Set([...projectFiles(root).map((file) => join(root, file)), ...overlay.keys()]);
  let left = found.map((it) => ({ it, pattern: explanation(it) }));
  for (const file of files) {
    if (file === path || !(isCode(file) || MANIFEST.test(file))) continue;
    const text = overlay.get(file) ?? readText(file) ?? "";
    left = left.filter(({ it, pattern }) => {
      if (it.kind === "module" && provides(file.slice(root.length), text, it.name)) return false;
      return !(text.includes(it.name) && pattern.test(text));
    });
    if (left.length === 0) break;
  }
  return left.map(({ it }) => it);
}

function explanation({ kind, name, owner }: Unresolved): RegExp {
  const word = escapePattern(name);
  const holder = `(?:prototype|${escapePattern(owner.split(/[ ./]/).at(-1) || "prototype")})`;
  const addedTo = (target: string) => `\\b${target}(?:\\.${word} *=(?!=)|, *["']${word}["'])`;
  const patterns = {
    module: `^[ \\t]*(?:import|from) ${word}\\b|(?:from |require\\()["']${word}["'/]`,
    name: addedTo("(?:globalThis|global|window|self|builtins)"),
    member: addedTo(holder),
    open: `(?:def|function) ${word}\\b|\\b${word} *[:=](?!=)|["']${word}["']|^[ \\t]*(?:(?:async|static|get) )*${word}\\(.*\\{`,
  };
  return new RegExp(patterns[kind], "m");
}

function provides(file: string, text: string, module: string): boolean {
  const first = module
    .split("/")
    .slice(0, module.startsWith("@") ? 2 : 1)
    .join("/");
  if (file.includes(`/${first}/`) || basename(file).split(".")[0] === first) return true;
  if (!MANIFEST.test(file)) return false;
  // A Python distribution's name only resembles its module's: PyYAML, python-dateutil.
  return /\.(?:json|[cm]?[jt]s)c?$/.test(file)
    ? new RegExp(`["'\\s]${escapePattern(first)}["':/]`).test(text)
    : text.toLowerCase().replaceAll("-", "_").includes(first.toLowerCase());
}
