import { relative } from "node:path";
import type { Change, Repository } from "../policy/context.js";
import { normalisePath } from "../trace/paths.js";
import { askGit } from "./git.js";

const MAX_SINGLE_QUESTIONS = 20;
const RECENT_COMMITS = 2000;

/** The repository whose working tree is `top`. `effectPath` converts a path that is relative to it. */
export function liveRepository(top: string, effectPath: (path: string) => string): Repository {
  const answers = new Map<string, string | undefined>();
  const git = (...args: string[]): string | undefined => {
    const key = args.join("\0");
    if (!answers.has(key)) answers.set(key, askGit(top, args));
    return answers.get(key);
  };
  const items = (text: string | undefined, end: string) => text?.split(end).slice(0, -1);
  const target = (ref: string, prefix: string) => git("symbolic-ref", "-q", ref)?.trim().slice(prefix.length);
  return {
    branch: () => target("HEAD", "refs/heads/"),
    config: () =>
      (items(git("config", "--list", "-z"), "\0") ?? []).map((entry) => {
        const [key = "", ...value] = entry.split("\n");
        return [key, value.length > 0 ? value.join("\n") : "true"] as const;
      }),
    hasCommand: (name) => items(git("--list-cmds=main,others"), "\n")?.includes(name) === true,
    refs: () => items(git("for-each-ref", "--format=%(refname)"), "\n") ?? [],
    defaultBranch: (remote) => target(`refs/remotes/${remote}/HEAD`, `refs/remotes/${remote}/`),
    authors(tip, base) {
      if (tip.startsWith("-")) return undefined;
      const without = base === undefined ? ["--not", "--remotes"] : [`^${base}`];
      const lines = items(git("rev-list", "--format=by %ae", tip, ...without, "--"), "\n");
      return lines?.filter((line) => line.startsWith("by ")).map((line) => line.slice(3));
    },
    user: () => /<([^<>]*)>/.exec(git("var", "GIT_AUTHOR_IDENT") ?? "")?.[1],
    changes: () =>
      items(git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"), "\0")?.map(
        (entry): Change => ({ path: effectPath(entry.slice(3)), untracked: entry.startsWith("??") }),
      ),
    committedPaths() {
      const log = ["log", "--all", "-z", "--format=", "--name-only", "--no-renames", `-n${RECENT_COMMITS}`];
      return [...new Set([git("ls-files", "-z"), git(...log)].flatMap((text) => items(text, "\0") ?? []))];
    },
    ignores(path) {
      // Asking of each path also covers one that isn't there, but takes two processes a path.
      if (answers.size < MAX_SINGLE_QUESTIONS)
        return git("check-ignore", "-q", "--", path) !== undefined && git("ls-files", "--", path) === "";
      const inside = `${normalisePath(relative(top, path))}/`;
      const ignored = items(
        git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"),
        "\0",
      );
      return ignored?.some((it) => inside.startsWith(it.endsWith("/") ? it : `${it}/`)) === true;
    },
  };
}
