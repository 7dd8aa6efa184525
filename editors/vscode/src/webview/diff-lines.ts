export interface DiffLine {
  kind: "file" | "hunk" | "added" | "removed" | "kept";
  sign?: string;
  text: string;
}

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "kept" };

const HUNK = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** A unified diff, with each header cut down to the file's name and what is unusual, such as a new mode. */
export function diffLines(diff: string): DiffLine[] {
  // Only a hunk's own counts tell a removed "-- a" from the next file's header.
  const left = { old: 0, fresh: 0 };
  let hasGitHeader = false;
  let oldName = "";
  return diff.split(/\r?\n/).flatMap((line): DiffLine[] => {
    const kind = KINDS[line[0] ?? ""];
    const inHunk = left.old > 0 || left.fresh > 0;
    const [hunk, old = 1, start, fresh = 1] = HUNK.exec(line) ?? [];
    if (hunk !== undefined) {
      [left.old, left.fresh, hasGitHeader] = [Number(old), Number(fresh), false];
      return [{ kind: "hunk", text: `Line ${Math.max(1, Number(start))}` }];
    }
    if (line.startsWith("diff --git ")) {
      [left.old, left.fresh, hasGitHeader] = [0, 0, true];
      return [{ kind: "file", text: /^diff --git a\/(.+) b\/\1$/.exec(line)?.[1] ?? line }];
    }
    if (!inHunk && /^(?:index|---|\+\+\+) /.test(line)) {
      const name = line.slice("--- ".length).replace(/^[ab]\//, "");
      if (line.startsWith("---")) oldName = name;
      return line.startsWith("+++") && !hasGitHeader
        ? [{ kind: "file", text: fileLabel(oldName, name) }]
        : [];
    }
    if (kind === undefined) return [{ kind: "hunk", text: line }];
    if (kind !== "added") left.old--;
    if (kind !== "removed") left.fresh--;
    return [{ kind, sign: line[0], text: line.slice(1) }];
  });
}

function fileLabel(oldName: string, name: string): string {
  if (name === "/dev/null") return `${oldName} (deleted)`;
  return oldName === "/dev/null" ? `${name} (new)` : name;
}
