import { excerpt } from "../../text/excerpt.js";
import { runGit } from "../../workspace/git.js";
import type { ProcessOutput, Variables } from "../../workspace/process.js";
import { ToolError } from "../../workspace/tool.js";

export interface DirtyFile {
  path: string;
  staged: boolean;
  /** The disk differs from the index. */
  unstaged: boolean;
  untracked: boolean;
  conflicted: boolean;
}

/** The user's own git, run in the project's folder. No argument passes through a shell. */
export class Git {
  constructor(
    private readonly root: string,
    private readonly env: Variables,
  ) {}

  withIndex(file: string): Git {
    return new Git(this.root, { ...this.env, GIT_INDEX_FILE: file });
  }

  async withoutPushes(): Promise<Git> {
    return new Git(this.root, { ...this.env, ...(await noPushVariables(this, this.env.GIT_CONFIG_COUNT)) });
  }

  run(
    args: readonly string[],
    options: { input?: string; signal?: AbortSignal } = {},
  ): Promise<ProcessOutput> {
    return runGit(this.root, args, { ...options, env: this.env });
  }

  /** Its output, or `undefined` where git says no. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.run(args);
    return code === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
  }

  async demand(args: readonly string[], input?: string): Promise<string> {
    const { code, stdout, stderr } = await this.run(args, { input });
    if (code !== 0) throw new ToolError(`git failed: ${excerpt(stderr, 400)}`);
    return stdout.toString().replace(/\n$/, "");
  }

  /** Paths go in as data, so that none can be read as an option or a pattern. */
  async onPaths(args: readonly string[], paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    await this.demand(["--literal-pathspecs", ...args, ...fromInput], paths.join("\0"));
  }

  async requireRepository(): Promise<void> {
    const { code, stderr } = await this.run(["rev-parse", "--show-toplevel"]);
    if (code === 0) return;
    throw new ToolError(
      /not a git repository/i.test(stderr)
        ? "This folder is not a git repository, so there is nothing to commit to or push. Edits are saved; `git init` starts one."
        : `git can't use this folder: ${excerpt(stderr, 400)}`,
    );
  }

  branch(): Promise<string | undefined> {
    return this.ask("symbolic-ref", "-q", "HEAD").then((ref) => ref?.replace(/^refs\/heads\//, ""));
  }

  commitOf(ref: string): Promise<string | undefined> {
    return this.ask("rev-parse", "-q", "--verify", `${ref}^{commit}`);
  }

  async committed(path: string): Promise<Buffer | undefined> {
    const { code, stdout } = await this.run(["cat-file", "blob", `HEAD:./${path}`]);
    return code === 0 ? stdout : undefined;
  }

  /** Uncommitted files in the project's folder; `undefined` outside a repository. */
  async dirtyFiles(): Promise<DirtyFile[] | undefined> {
    const prefix = await this.ask("rev-parse", "--show-prefix");
    if (prefix === undefined) return undefined;
    const status = await this.ask(
      "status",
      "--porcelain",
      "-z",
      "--no-renames",
      "--untracked-files=all",
      "--",
      ".",
    );
    return status
      ?.split("\0")
      .slice(0, -1)
      .map((entry) => ({
        path: entry.slice(3 + prefix.length),
        staged: !" ?".includes(entry.charAt(0)),
        unstaged: entry.charAt(1) !== " ",
        untracked: entry.startsWith("??"),
        conflicted: /^(?:U.|.U|AA|DD)/.test(entry),
      }));
  }
}

/** The end of what git or a hook printed, where the cause is. */
export function complaint({ stdout, stderr }: ProcessOutput): string {
  return `${stdout}${stderr}`.trim().split("\n").slice(-40).join("\n");
}

/** No program serves this scheme, and git's error quotes it. */
const NOWHERE = "forge-allows-no-push-here://";

/** Variables under which a hook's push to any of the project's remotes fails: a yes to a commit is none to a push. */
export async function noPushVariables(
  git: { ask(...args: string[]): Promise<string | undefined> },
  inherited = "0",
): Promise<Record<string, string>> {
  const listed = await git.ask("config", "-z", "--get-regexp", String.raw`^remote\..*\.(push)?url$`);
  const settings = (listed ?? "").split("\0").flatMap((entry): [string, string][] => {
    const [key = "", url] = entry.split("\n");
    // Git applies pushInsteadOf only to remotes that have no pushurl.
    return url ? [[`url.${NOWHERE}.${key.endsWith(".pushurl") ? "insteadOf" : "pushInsteadOf"}`, url]] : [];
  });
  return configVariables(settings, inherited);
}

/** Git's settings as variables, after the `inherited` count of them. */
export function configVariables(
  settings: readonly [string, string][],
  inherited = "0",
): Record<string, string> {
  const variables: Record<string, string> = {};
  let count = Number(inherited) || 0;
  for (const [key, value] of settings) {
    variables[`GIT_CONFIG_KEY_${count}`] = key;
    variables[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...variables, GIT_CONFIG_COUNT: String(count) };
}
