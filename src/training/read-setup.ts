import { statSync } from "node:fs";
import { basename, posix, resolve } from "node:path";
import type { Agent, Setup } from "../agent/agent.js";
import { decodeIfText } from "../input/decode.js";
import { InputError } from "../input/input-error.js";
import { folderTree, isSetupFile, type Tree, withImports } from "../rules/instruction-files.js";
import { PROJECT_RULES } from "../rules/project.js";
import { readRulesFile } from "../rules/rules-file.js";
import { excerpt } from "../text/excerpt.js";
import { askGit } from "../workspace/git.js";
import { readBlobs } from "./authoring/repository.js";
import { underSetup } from "./setups.js";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 2000;
const MAX_LINKS = 8;

const isFolder = (source: string): boolean =>
  statSync(source, { throwIfNoEntry: false })?.isDirectory() === true;

/** In a form that means the same from any folder of the repository. */
export function lastingSetup(source: string): string {
  return isFolder(source) ? resolve(source) : source;
}

/** Each agent under each setup, which is a folder or else a revision of the repository here: `model@main`. */
export function underSetups(agents: readonly Agent[], sources: readonly string[]): Agent[] {
  const names = sources.map((source) => (isFolder(source) ? basename(resolve(source)) : source));
  const arms = sources.map((source, at) => ({
    name: names.indexOf(names[at] as string) === at ? names[at] : `${names[at]}#${at + 1}`,
    setup: readSetup(source),
  }));
  const distinct = new Set(arms.map(({ setup }) => JSON.stringify(setup)));
  if (arms.length > 1 && distinct.size === 1) {
    throw new InputError(
      `the setups ${names.map((name) => excerpt(name)).join(" and ")} have the same instruction files, skills and rules. ` +
        "For changes that aren't committed, give the project's folder: --setup HEAD --setup .",
    );
  }
  return agents.flatMap((agent) =>
    arms.map(({ name, setup }) => underSetup(agent, `${agent.name}@${name}`, setup)),
  );
}

export function readSetup(source: string): Setup {
  if (
    isFolder(source) &&
    askGit(".", ["rev-parse", "--verify", "--quiet", "--end-of-options", `${source}^{commit}`])
  ) {
    const name = excerpt(source);
    throw new InputError(`--setup ${name} is both a folder and a revision. Write ./${name} or ${name}~0.`);
  }
  const tree = isFolder(source) ? folderTree(source) : commitTree(source);
  const paths = [...new Set([...tree.paths.filter(isSetupFile), PROJECT_RULES])].sort();
  if (paths.length > MAX_FILES)
    throw new InputError(`--setup ${excerpt(source)} has over ${MAX_FILES} instruction and skill files.`);
  const files = withImports(paths, (path) => {
    const bytes = tree.read(path);
    const text = bytes && decodeIfText(bytes);
    // A skill may come with pictures, which are left out.
    if (bytes && text === undefined && path.endsWith(".md"))
      throw new InputError(
        `--setup ${excerpt(source)}: ${excerpt(path)} is not text. Save it again as UTF-8.`,
      );
    if (text !== undefined && text.length > MAX_FILE_BYTES)
      throw new InputError(
        `--setup ${excerpt(source)}: ${excerpt(path)} is over the limit of 1 MB. Shorten it.`,
      );
    return text?.replaceAll("\r\n", "\n");
  });
  if (files.has(PROJECT_RULES))
    readRulesFile(`--setup ${excerpt(source)}: ${PROJECT_RULES}`, files.get(PROJECT_RULES));
  return { files: Object.fromEntries(files), executables: [...files.keys()].filter(tree.isExecutable) };
}

function commitTree(revision: string): Tree {
  const listing = askGit(".", [
    "ls-tree",
    "-r",
    "-z",
    "--full-tree",
    "--end-of-options",
    `${revision}^{tree}`,
  ]);
  if (listing === undefined) {
    throw new InputError(
      `--setup ${excerpt(revision)} is neither a folder nor a revision of a git repository here. In a shallow clone, fetch it first.`,
    );
  }
  const entries = new Map(
    [...listing.matchAll(/(\d+) blob (\w+)\t([^\0]+)\0/g)].map(([, mode, id = "", path = ""]) => [
      path,
      { mode, id },
    ]),
  );
  // One process reads nearly all. Only an import or a link's target takes another.
  const wanted = [...entries].filter(([path]) => isSetupFile(path) || path === PROJECT_RULES);
  const blobs = readBlobs(
    ".",
    wanted.map(([, { id }]) => id),
  );
  const blob = (id: string): Buffer => {
    const bytes = blobs.get(id) ?? readBlobs(".", [id]).get(id);
    if (bytes) return bytes;
    throw new InputError(
      `--setup ${excerpt(revision)}: this partial clone lacks its files. Check it out once.`,
    );
  };
  const targetOf = (path: string, id: string): string => posix.join(posix.dirname(path), blob(id).toString());
  for (const [path, { mode, id }] of [...entries]) {
    if (mode !== "120000" || !isSetupFile(`${path}/`)) continue;
    const folder = `${targetOf(path, id).replace(/\/$/, "")}/`;
    for (const [inner, entry] of [...entries])
      if (inner.startsWith(folder)) entries.set(`${path}/${inner.slice(folder.length)}`, entry);
  }
  const read = (path: string, links = 0): Buffer | undefined => {
    const entry = entries.get(path);
    if (entry === undefined || links > MAX_LINKS) return undefined;
    return entry.mode === "120000" ? read(targetOf(path, entry.id), links + 1) : blob(entry.id);
  };
  return { paths: [...entries.keys()], isExecutable: (path) => entries.get(path)?.mode === "100755", read };
}
