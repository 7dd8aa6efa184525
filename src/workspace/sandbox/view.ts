export type Writes = "kept" | "discarded" | "refused";

export interface Mount {
  /** As the command sees it. */
  path: string;
  /** The file or folder that stands in for it. */
  from?: string;
  writes: Writes;
  /** Where nothing can stand in for a path, it is refused, unless this is set. */
  optional?: boolean;
}

/** All that a sandboxed command can reach, besides the system's programs and a temp folder of its own. */
export interface View {
  /** As the command sees it. */
  cwd: string;
  /** It is empty, unless `from` names a folder. */
  home: Pick<Mount, "path" | "from">;
  /** Shown read-only. */
  shown: readonly string[];
  /** Kept out of sight even when inside something that is shown. */
  hidden: readonly string[];
  /** A later one covers an earlier one. */
  mounts: readonly Mount[];
  network?: boolean;
}

/** One system's way to hold a command to a view. */
export interface Backend {
  /** It can show a file under another path, and ends all of a command's processes with it. */
  hasNamespaces: boolean;
  /** `temp` is the command's own temp folder, as it sees it. */
  wrap(argv: readonly string[], view: View, temp: string): string[];
}

export const readOnly = (path: string): Mount => ({ path, writes: "refused" });
export const writable = (path: string): Mount => ({ path, writes: "kept" });
export const discarding = (path: string): Mount => ({ path, writes: "discarded" });
