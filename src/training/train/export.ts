import { readFileSync, statSync } from "node:fs";
import { type Block, findBlock, markedBlock } from "../../agent/playbook/marked-block.js";
import { decodeFile, type Encoding, encodeFile } from "../../input/decode.js";
import { InputError, messageOf } from "../../input/input-error.js";
import { replaceFile } from "../../workspace/replace-file.js";

export type ExportStatus = "created" | "added" | "updated" | "unchanged";

const MAX_BYTES = 1024 * 1024;
const NOT_PROSE = /\.(?:jsonc?|jsonl|ya?ml|toml)$/i;

interface InstructionFile {
  exists: boolean;
  text: string;
  encoding: Encoding;
  block?: Block;
}

/** Throws what exporting would, so that a training doesn't end in it. */
export function checkExportTarget(path: string): void {
  openInstructions(path);
}

/** Writes the advice into the file's marked block, or appends such a block. No other byte changes. */
export function exportAdvice(path: string, advice: string): ExportStatus {
  const { exists, text, encoding, block } = openInstructions(path);
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const marked = markedBlock(advice).replaceAll("\n", lineEnd);
  // Agents read UTF-8, so the block is written in it even where the rest is not.
  const fresh = encoding.name === "latin1" ? Buffer.from(marked).toString("latin1") : marked;
  const gap = text === "" ? "" : lineEnd.repeat(/[\r\n]$/.test(text) ? 1 : 2);
  const changed = block
    ? text.slice(0, block.from) + fresh + text.slice(block.to)
    : text + gap + fresh + lineEnd;
  if (changed === text) return "unchanged";
  replaceFile(path, encodeFile(changed, encoding));
  return block ? "updated" : exists ? "added" : "created";
}

function openInstructions(path: string): InstructionFile {
  if (NOT_PROSE.test(path))
    throw new InputError(`${path}: lessons go into a Markdown or text file, such as AGENTS.md.`);
  const found = readIfThere(path);
  const file = decodeFile(found ?? Buffer.alloc(0));
  if (file === undefined)
    throw new InputError(`${path} is not a text file, so it can't hold lessons. It is as it was.`);
  return { ...file, exists: found !== undefined, block: findBlock(file.text, path) };
}

function readIfThere(path: string): Buffer | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined) return undefined;
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_BYTES) throw new Error("an instruction file may hold 1 MB");
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`${path} can't take the lessons: ${messageOf(error)}.`);
  }
}
