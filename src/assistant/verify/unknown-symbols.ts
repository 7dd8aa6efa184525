import { realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { askPython } from "./ask-python.js";
import { withoutExplained } from "./symbols/explained.js";
import { lastPart, nearestNames } from "./symbols/nearest-names.js";
import { type FileDraft, newlyUnresolved, type Resolution, type Unresolved } from "./symbols/unresolved.js";

const MAX_CHARS = 1_000_000;
const MAX_UNKNOWN = 20;

export interface UnknownSymbol {
  name: string;
  /** In the draft, from 1. */
  line: number;
  /** Real names, the likeliest first. */
  nearest: string[];
  /** One sentence for the model: where the name was looked for, and where the nearest ones are. */
  message: string;
}

export interface SymbolReport {
  /** False for another language, a draft that doesn't parse, or a checker that couldn't run. */
  checked: boolean;
  unknown: UnknownSymbol[];
  /** Why it wasn't checked. */
  reason?: string;
}

export interface SymbolOptions {
  /** Other pending drafts, by path. They stand in for the files on disk. */
  overlay?: ReadonlyMap<string, string>;
  signal?: AbortSignal;
}

/** The names that a draft newly uses and that exist nowhere. `before` is empty for a new file. Nothing is written. */
export async function unknownSymbols(
  folder: string,
  path: string,
  before: string,
  after: string,
  options: SymbolOptions = {},
): Promise<SymbolReport> {
  const root = realpathSync(folder);
  const absolute = (file: string) => resolve(root, relative(folder, resolve(folder, file)));
  const overlay = new Map([...(options.overlay ?? [])].map(([file, text]) => [absolute(file), text]));
  const draft: FileDraft = { root, path: absolute(path), before, after, overlay, signal: options.signal };
  const found = await resolveDraft(draft);
  if (!Array.isArray(found)) return { checked: false, unknown: [], ...found };
  const firstUses = found
    .sort((a, b) => a.line - b.line)
    .filter((it, at) => found.findIndex(({ name, owner }) => name === it.name && owner === it.owner) === at);
  return { checked: true, unknown: withoutExplained(firstUses, draft).slice(0, MAX_UNKNOWN).map(described) };
}

async function resolveDraft(draft: FileDraft): Promise<Resolution> {
  if (draft.after.length > MAX_CHARS) return { reason: "The file is too large to check." };
  if (draft.path.endsWith(".py")) return resolvePython(draft);
  if (!/\.(?:[cm]?[jt]s|[jt]sx)$/.test(draft.path))
    return { reason: "Only TypeScript, JavaScript and Python are checked." };
  const { resolveTypeScript } = await import("./symbols/typescript.js");
  try {
    return resolveTypeScript(draft);
  } catch (error) {
    if (error instanceof RangeError) return { reason: "The file is nested too deeply to check." };
    throw error;
  }
}

function described({ kind, name, line, owner, choices }: Unresolved): UnknownSymbol {
  const near = nearestNames(name, choices);
  const fault = owner
    ? `${owner} has no ${name}`
    : kind === "name"
      ? `${name} is not defined or imported`
      : `there is no module ${name}`;
  const advice = near.length > 0 ? ` Nearest: ${near.join(", ")}.` : "";
  return {
    name,
    line,
    nearest: [...new Set(near.map(lastPart))],
    message: `Line ${line}: ${fault}.${advice}`,
  };
}

async function resolvePython({ root, path, before, after, overlay, signal }: FileDraft): Promise<Resolution> {
  const request = { path, texts: [after, before], overlay: Object.fromEntries(overlay) };
  const answer = await askPython<(Unresolved[] | null)[]>(root, "symbols", request, signal);
  if (answer === undefined)
    return { reason: "Python 3.8 or later could not be run, or gave no answer in time." };
  const [found, old] = answer;
  return found
    ? newlyUnresolved(found, old ?? undefined, before)
    : { reason: "The file has a syntax error." };
}
