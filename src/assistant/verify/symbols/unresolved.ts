/** A use of a name that a language's checker could not resolve. */
export interface Unresolved {
  /** `open` is a member of something to which other code could add one. */
  kind: "module" | "name" | "member" | "open";
  name: string;
  line: number;
  /** What it was looked for in, such as `module datetime`. Empty for a module or a bare name. */
  owner: string;
  /** The names that are there. One level down is written `module.Class.member`. */
  choices: string[];
}

/** Paths are absolute. */
export interface FileDraft {
  root: string;
  path: string;
  before: string;
  after: string;
  overlay: ReadonlyMap<string, string>;
  signal?: AbortSignal;
}

/** What the draft newly leaves unresolved, or why that can't be told. */
export type Resolution = Unresolved[] | { reason: string };

/** `old` is missing when the earlier text doesn't parse. Then any name that it holds counts as old. */
export function newlyUnresolved(
  found: Unresolved[],
  old: Unresolved[] | undefined,
  before: string,
): Unresolved[] {
  return found.filter(({ name, owner }) =>
    old ? !old.some((it) => it.name === name && it.owner === owner) : !before.includes(name),
  );
}
