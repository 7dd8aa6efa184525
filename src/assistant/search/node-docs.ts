import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { entriesOf } from "../../workspace/disk.js";
import { packageFolders } from "../../workspace/sandbox/caches.js";
import { readText } from "../files/listing.js";

const DOCUMENT = /\.(?:md|d\.[cm]?ts)$/i;
const SKIPPED = /^(?:node_modules|ts\d[\d.]*|changelog.*|history.*|licen[cs]e.*|third.?party.*)$/i;
const MAX_FILES_A_PACKAGE = 400;

/** READMEs and types: of the packages that the query names, the project's dependencies, then its own Node and TypeScript. */
export function nodeDocuments(root: string, files: string[], asked: string[]): string[] {
  const manifests = files.filter((file) => /(?:^|\/)package\.json$/.test(file));
  const stores = [
    ...packageFolders(root),
    ...manifests.map((file) => join(root, dirname(file), "node_modules")),
  ];
  const declared = manifests.flatMap((file) => {
    const manifest = parse(readText(root, file) ?? "");
    return Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies });
  });
  const installed = (name: string) =>
    stores.map((store) => join(store, name)).find((folder) => existsSync(join(folder, "package.json")));
  const named = asked
    .flatMap((name) => [name, name.split(".")[0] ?? name])
    .flatMap((name) => [name, `@types/${name}`]);
  const packages = [...named, ...declared]
    .filter((name) => !name.includes(".."))
    .flatMap((name) => installed(name) ?? []);
  const folders = new Set([...packages, ...[installed("@types/node") ?? []].flat()]);
  const library = join(installed("typescript") ?? "", "lib");
  const language = installed("typescript")
    ? entriesOf(library).filter(({ name }) => name.startsWith("lib.es"))
    : [];
  return [
    ...[...folders].filter((folder) => !/\/typescript(?:-api)?$/.test(folder)).flatMap(documentsIn),
    ...language.map(({ name }) => join(library, name)),
  ];
}

function documentsIn(top: string): string[] {
  const found: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    for (const entry of entriesOf(folder).filter(({ name }) => !SKIPPED.test(name))) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isFile() && DOCUMENT.test(entry.name)) found.push(join(folder, entry.name));
    }
    if (found.length >= MAX_FILES_A_PACKAGE) break;
  }
  return found;
}
