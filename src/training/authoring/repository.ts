import { statSync } from "node:fs";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { readGit } from "../../workspace/git.js";

export interface Commit {
  id: string;
  parent: string;
  message: string;
}

export interface Entry {
  mode: string;
  id: string;
  bytes: number;
}

const RECENT_COMMITS = 15;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Only plumbing that reads objects: it runs no hook or filter, and touches neither the index nor the work tree. */
function git(repository: string, args: readonly string[], input?: string) {
  const limits = { seconds: 600, maxBytes: MAX_OUTPUT_BYTES };
  const { status, stdout, stderr, error } = readGit(repository, args, { ...limits, input });
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === "ENOENT") throw new InputError("git is not installed, or not on PATH");
  if (code === "ENOBUFS") throw new InputError(`${repository}: too large; git listed over 256 MB`);
  return { ok: status === 0, stdout, reason: excerpt(String(stderr ?? error), 300) };
}

function requireRepository(repository: string): void {
  if (!statSync(repository, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${repository}: no such folder; give --repo a git repository`);
  }
  const probe = git(repository, ["rev-parse", "--git-dir"]);
  if (!probe.ok) {
    const place = repository === "." ? "this folder" : repository;
    const cause = /not a git repository/.test(probe.reason)
      ? "is not in a git repository"
      : `can't be read (${probe.reason})`;
    throw new InputError(`${place} ${cause}; run this inside one, or name one with --repo`);
  }
}

export function readCommit(repository: string, revision: string): Commit {
  requireRepository(repository);
  const resolve = (name: string) => {
    const { ok, stdout } = git(repository, ["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
    return ok && /^[0-9a-f]+\n$/.test(String(stdout)) ? String(stdout).trim() : undefined;
  };
  // In two steps, since a suffix would become part of a revision such as ":/fix".
  const object = resolve(revision);
  const id = object && resolve(`${object}^{commit}`);
  if (id === undefined) throw unknownCommit(revision);
  const text = String(git(repository, ["cat-file", "commit", id]).stdout);
  const [header = "", ...body] = text.split("\n\n");
  const [parent, ...more] = Array.from(header.matchAll(/^parent (\w+)$/gm), ([, name = ""]) => name);
  const short = id.slice(0, 7);
  if (parent === undefined) {
    throw new InputError(
      `${short} is a root commit, so there is no earlier state to start from; name a later fix`,
    );
  }
  if (more.length > 0) {
    throw new InputError(
      `${short} is a merge commit, so it has no single state before it; name the fix itself (\`git log ${short}^..${short}\` lists what was merged)`,
    );
  }
  if (resolve(`${parent}^{tree}`) === undefined) {
    throw new InputError(`the parent of ${short} is not in this shallow clone; run \`git fetch --deepen 1\``);
  }
  return { id, parent, message: body.join("\n\n") };
}

/** The newest commits that are no merge, with their subjects, and how many lines each changes in which files. */
export function readHistory(repository: string, revision: string, most: number) {
  requireRepository(repository);
  const plain = ["--no-merges", "--no-renames", "--no-show-signature", "--no-textconv", "--no-ext-diff"];
  const format = ["--numstat", "-z", "--format=%x01%H %s", `--max-count=${most}`];
  const { ok, stdout, reason } = git(repository, [
    "log",
    ...plain,
    ...format,
    "--end-of-options",
    revision,
    "--",
  ]);
  if (!ok) throw new InputError(`the history of "${excerpt(revision)}" can't be read: ${reason}`);
  return String(stdout)
    .split("\x01")
    .slice(1)
    .map((entry) => {
      const [head = "", ...stats] = entry.split("\0").slice(0, -1);
      const changes = stats.map((line) => {
        const [added, removed, path = ""] = line.trimStart().split("\t");
        return { path, lines: Number(added) + Number(removed) || 0 };
      });
      return { id: head.split(" ", 1)[0] ?? "", message: head.slice(head.indexOf(" ") + 1), changes };
    });
}

/** The commit that is named, or else the newest before a time: those of the branch, then of HEAD, then of any other. */
export function commitsBefore(
  repository: string,
  { revision, time, branch }: { revision?: string; time?: string; branch?: string },
): { id: string; time: number }[] {
  requireRepository(repository);
  const list = (most: number, ...what: string[]) => {
    const until = time === undefined ? [] : [`--until=${time}`];
    const { stdout } = git(repository, [
      "rev-list",
      "--timestamp",
      `--max-count=${most}`,
      ...until,
      ...what,
      "--",
    ]);
    return String(stdout).match(/^\d+ \w+$/gm) ?? [];
  };
  const lines = revision
    ? list(1, "--end-of-options", revision)
    : [
        ...(branch ? list(RECENT_COMMITS, "--end-of-options", branch) : []),
        ...list(RECENT_COMMITS, "HEAD"),
        ...list(2 * RECENT_COMMITS, "--all", "--reflog"),
      ];
  if (revision && lines.length === 0) throw unknownCommit(revision);
  return [...new Set(lines)].map((line) => {
    const [seconds, id = ""] = line.split(" ");
    return { id, time: Number(seconds) * 1000 };
  });
}

function unknownCommit(revision: string): InputError {
  return new InputError(
    `"${excerpt(revision)}" names no single commit in this repository; see \`git log --oneline\``,
  );
}

export function readEntries(repository: string, commit: string): Map<string, Entry> {
  const { ok, stdout, reason } = git(repository, ["ls-tree", "-r", "-l", "-z", "--full-tree", commit]);
  if (!ok) throw new InputError(`the files of ${commit.slice(0, 7)} can't be listed: ${reason}`);
  const entries = new Map<string, Entry>();
  for (const record of String(stdout).split("\0").slice(0, -1)) {
    const tab = record.indexOf("\t");
    const [mode = "", , id = "", size] = record.slice(0, tab).split(/ +/);
    entries.set(record.slice(tab + 1), { mode, id, bytes: Number(size) || 0 });
  }
  return entries;
}

/** An object that a partial clone lacks is not in the result. */
export function readBlobs(repository: string, ids: readonly string[]): Map<string, Buffer> {
  const wanted = [...new Set(ids)].map((id) => `${id}\n`).join("");
  const { ok, stdout, reason } = git(repository, ["cat-file", "--batch"], wanted);
  if (!ok) throw new InputError(`the repository's files can't be read: ${reason}`);
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < stdout.length; ) {
    const start = stdout.indexOf("\n", at) + 1;
    const [id = "", , size] = stdout.toString("utf8", at, start - 1).split(" ");
    at = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) blobs.set(id, stdout.subarray(start, at - 1));
  }
  return blobs;
}
