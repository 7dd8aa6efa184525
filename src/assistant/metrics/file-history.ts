import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText } from "../../input/decode.js";
import { maskSecrets } from "../../text/secrets.js";
import { askGit } from "../../workspace/git.js";
import { MAX_TEXT_CHARACTERS } from "../journal/journal.js";

/** Times are in milliseconds. */
export interface Revision {
  name: string;
  time: number;
}

/** What the disk and git know of a project's files, each asked once. Texts are masked like the journal's. */
export class FileHistory {
  private readonly answers = new Map<string, string | undefined>();

  constructor(private readonly root: string) {}

  /** For a missing file, the time is that of the nearest folder above it. */
  onDisk(path: string): { text: string | null; time: number } | undefined {
    try {
      const file = join(this.root, path);
      let stats = statSync(file, { throwIfNoEntry: false });
      if (stats !== undefined) {
        if (!stats.isFile() || stats.size > 4 * MAX_TEXT_CHARACTERS) return undefined;
        return { text: maskSecrets(decodeText(readFileSync(file))), time: stats.mtimeMs };
      }
      for (let folder = dirname(file); stats === undefined; folder = dirname(folder)) {
        stats = statSync(folder, { throwIfNoEntry: false });
      }
      return { text: null, time: stats.mtimeMs };
    } catch {
      return undefined;
    }
  }

  at(revision: string, path: string): string | null {
    const text = this.git("cat-file", "blob", `${revision}:./${path}`);
    // Read as UTF-8, a UTF-16 file has a zero beside each ASCII character.
    return text === undefined ? null : maskSecrets(text.replace(/^[\ufeff\ufffd]+|\0/g, ""));
  }

  /** The commits that changed a file and that `head` lacks, on any local branch, oldest first. */
  commits(path: string, head: string | undefined): Revision[] {
    const options = ["--timestamp", "--reverse", "--no-merges", "--full-history", "--ignore-missing"];
    const range = ["--branches", "HEAD", ...(head ? [`^${head}`] : [])];
    return revisions(this.git("rev-list", ...options, ...range, "--", path));
  }

  /** Where work is put aside: the tips of local branches, and stashes with their untracked files. */
  shelves(): Revision[] {
    const tips = this.git("for-each-ref", "--format=%(committerdate:unix) %(objectname)", "refs/heads");
    const stashes = revisions(this.git("rev-list", "--timestamp", "--walk-reflogs", "refs/stash", "--"));
    return [
      ...revisions(tips),
      ...stashes,
      ...stashes.map(({ name, time }) => ({ name: `${name}^3`, time })),
    ];
  }

  /** The time of the latest `git reset`. */
  lastReset(): number | undefined {
    const log = this.git("reflog", "-n", "50", "--date=unix", "--format=%gd %gs", "--no-show-signature");
    const seconds = /@\{(\d+)\} reset:/.exec(log ?? "")?.[1];
    return seconds === undefined ? undefined : Number(seconds) * 1000;
  }

  /** The files that `head` lacks. */
  newFiles(head: string | undefined): string[] {
    const untracked = this.git(
      "ls-files",
      "-z",
      "--others",
      "--exclude-standard",
      ...(head ? [] : ["--cached"]),
    );
    const options = ["-z", "--name-only", "--relative", "--cached", "--diff-filter=A"];
    const added = head && this.git("diff-index", ...options, head, "--");
    return `${untracked ?? ""}${added ?? ""}`.split("\0").filter(Boolean);
  }

  private git(...args: string[]): string | undefined {
    const key = args.join("\0");
    if (!this.answers.has(key)) this.answers.set(key, askGit(this.root, ["--literal-pathspecs", ...args]));
    return this.answers.get(key);
  }
}

function revisions(lines: string | undefined): Revision[] {
  return [...(lines ?? "").matchAll(/^(\d+) (\w+)$/gm)].map(([, seconds, name = ""]) => ({
    name,
    time: Number(seconds) * 1000,
  }));
}
