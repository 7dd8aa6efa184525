import { posix } from "node:path";
import { MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES, type TaskFile } from "../../curriculum/task-files.js";
import { decodeIfText } from "../../input/decode.js";
import { InputError } from "../../input/input-error.js";
import { isSecretPath } from "../../policy/secret-paths.js";
import { plural } from "../../text/plural.js";
import { type Entry, readBlobs, readEntries } from "./repository.js";
import type { Tree } from "./task-draft.js";

export type Omission =
  | "secret"
  | "binary"
  | "over 1 MB"
  | "submodule"
  | "link to no file of the task"
  | "unusable name"
  | "not in this clone";

/** A commit's files, as far as a task can hold them. */
export interface Snapshot {
  files: Tree;
  omitted: ReadonlyMap<string, { why: Omission; id: string }>;
}

export interface PathFilter {
  /** Files or folders, from the repository's root. */
  only?: readonly string[];
  exclude?: readonly string[];
}

const MODE = { executable: "100755", link: "120000", submodule: "160000" };
/** Binary files are told by reading them, so more is read than a task may hold. */
const MAX_READ_BYTES = 5 * MAX_TOTAL_BYTES;
/** An agent may read these in a project, but a task is passed around. */
const MAY_BE_SECRET = /\.tfvars$|(?:^|\/)(?:credentials|secrets?)$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:\s|\\n){1,20}[\w+/]{40}/;
const UNUSABLE_NAME = /(?:^|\/)(?:\.{1,2}|\.git)(?:\/|$)|[\\\ufffd]|^[A-Za-z]:/i;

export function readSnapshot(repository: string, commit: string, filter: PathFilter): Snapshot {
  const all = readEntries(repository, commit);
  // Tasks that are kept in the repository hold solutions.
  const curricula = [...all.keys()].flatMap(
    (path) => /^(.+\/tasks\/[^/]+)\/task\.ya?ml$/.exec(path)?.[1] ?? [],
  );
  const exclude = [
    ".forge",
    ...curricula.filter((task) => all.has(posix.join(task, "../../curriculum.yaml"))),
    ...(filter.exclude ?? []),
  ];
  const omitted = new Map<string, { why: Omission; id: string }>();
  const wanted = new Map<string, Entry>();
  for (const [path, entry] of all) {
    if (isUnder(path, exclude) || (filter.only?.length && !isUnder(path, filter.only))) continue;
    const why = omissionOf(path, entry);
    if (why === undefined) wanted.set(path, entry);
    else omitted.set(path, { why, id: entry.id });
  }
  requireSize(
    [...wanted.values()].map(({ bytes }) => bytes),
    5 * MAX_FILES,
    MAX_READ_BYTES,
  );

  const blobs = readBlobs(
    repository,
    [...wanted.values()].map(({ id }) => id),
  );
  const files = new Map<string, TaskFile>();
  const links = new Map<string, string>();
  for (const [path, { id, mode }] of wanted) {
    const bytes = blobs.get(id);
    const content = bytes && decodeIfText(bytes);
    if (content === undefined) omitted.set(path, { why: bytes ? "binary" : "not in this clone", id });
    else if (PRIVATE_KEY.test(content)) omitted.set(path, { why: "secret", id });
    else if (mode === MODE.link) links.set(path, content);
    else files.set(path, { content, executable: mode === MODE.executable });
  }
  for (const path of links.keys()) {
    const copies = linkedFiles(path, links, files);
    for (const [copy, file] of copies) files.set(copy, file);
    if (copies.length === 0)
      omitted.set(path, { why: "link to no file of the task", id: wanted.get(path)?.id ?? "" });
  }
  return { files, omitted };
}

/** For files that are to be copied into a task. */
export function requireTaskSize({ files }: Snapshot): void {
  const sizes = [...files.values()].map(({ content }) => Buffer.byteLength(content));
  requireSize(sizes, MAX_FILES, MAX_TOTAL_BYTES);
}

function isUnder(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => folder === "." || `${path}/`.startsWith(posix.join(folder, "/")));
}

function omissionOf(path: string, { mode, bytes }: Entry): Omission | undefined {
  if (isSecretPath(path) || MAY_BE_SECRET.test(path)) return "secret";
  if (UNUSABLE_NAME.test(path)) return "unusable name";
  if (mode === MODE.submodule) return "submodule";
  return bytes > MAX_FILE_BYTES ? "over 1 MB" : undefined;
}

/** A task holds no links, so a link becomes a copy of the file or folder that it leads to. */
function linkedFiles(path: string, links: ReadonlyMap<string, string>, files: Tree): [string, TaskFile][] {
  let target = path;
  for (let hops = 0; hops < 10 && links.has(target); hops++) {
    const next = links.get(target) as string;
    if (posix.isAbsolute(next)) return [];
    target = posix.join(posix.dirname(target), next).replace(/\/$/, "");
  }
  if (isUnder(path, [target]) || files.size > MAX_FILES) return [];
  return [...files]
    .filter(([other]) => isUnder(other, [target]))
    .map(([other, file]) => [path + other.slice(target.length), file]);
}

function requireSize(sizes: readonly number[], mostFiles: number, mostBytes: number): void {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  if (sizes.length <= mostFiles && bytes <= mostBytes) return;
  throw new InputError(
    `the repository has ${plural(sizes.length, "file")} and ${Math.ceil(bytes / 2 ** 20)} MB, and a task may hold ` +
      `${plural(MAX_FILES, "file")} and ${MAX_TOTAL_BYTES / 2 ** 20} MB; narrow it with --only PATH or --exclude PATH`,
  );
}
