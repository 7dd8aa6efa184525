import type { MappedEffect, ToolMapping } from "../../input/tool-mapping.js";
import type { CallContext, Reading, ToolReader, ToolReaders } from "../reading.js";
import { deleteFile, editFile, listFiles, readFile, searchFiles, writeFile } from "./file-tools.js";
import { aside, delegate, runTests, submit } from "./other-tools.js";
import { applyPatch } from "./patch-tools.js";
import { runCommand, waiting } from "./shell-tools.js";
import { SPELLINGS, type Spellings } from "./spellings.js";
import { plan } from "./todo-tools.js";

const READERS = {
  read: readFile,
  search: searchFiles,
  list: listFiles,
  edit: editFile,
  write: writeFile,
  delete: deleteFile,
  patch: (input, context, names) =>
    applyPatch(input, context, names.content === SPELLINGS.content ? undefined : names.content),
  shell: runCommand,
  test: runTests,
  plan,
  delegate,
  wait: waiting,
  submit,
  aside,
} satisfies Record<MappedEffect, (input: unknown, context: CallContext, names: Spellings) => Reading>;

export function mappedTool(mapping: ToolMapping): ToolReader {
  const named = (name: string | undefined, usual: readonly string[]): readonly string[] =>
    name === undefined ? usual : [name];
  const names: Spellings = {
    path: named(mapping.path, SPELLINGS.path),
    folder: named(mapping.path, SPELLINGS.folder),
    command: named(mapping.command, SPELLINGS.command),
    pattern: named(mapping.pattern, SPELLINGS.pattern),
    old: named(mapping.old, SPELLINGS.old),
    new: named(mapping.new, SPELLINGS.new),
    content: named(mapping.content, SPELLINGS.content),
  };
  return (input, context) => READERS[mapping.effect](input, context, names);
}

/** Readers for the tools of a settings file. A name that ends in `*` stands for every name that begins so. */
export function mappedTools(mappings: Readonly<Record<string, ToolMapping>>): ToolReaders {
  const readers = new Map(Object.entries(mappings).map(([name, mapping]) => [name, mappedTool(mapping)]));
  const families = [...readers.keys()]
    .filter((name) => name.endsWith("*"))
    .sort((a, b) => b.length - a.length);
  const familyOf = (tool: string): string =>
    families.find((name) => tool.startsWith(name.slice(0, -1))) ?? tool;
  return { get: (tool) => readers.get(tool) ?? readers.get(familyOf(tool)) };
}
