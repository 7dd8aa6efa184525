import { cpSync } from "node:fs";
import { join, relative } from "node:path";
import { isTest } from "../../behavior/file-kinds.js";
import type { Base } from "../../curriculum/schema.js";
import { isSecretPath } from "../../policy/secret-paths.js";
import { excerpt } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import { shellWords } from "../../text/shell-word.js";
import { DiskWorkspace } from "../../workspace/disk-workspace.js";
import { NO_HOOKS, runGit } from "../../workspace/git.js";
import { SetupError } from "../setup-error.js";
import { cachedFolder } from "./cache.js";
import { announce, download } from "./download.js";

const UNPACK = "mkdir project && tar -xzf ./*gz -C project --strip-components=1 --no-same-owner";

/** A folder that holds the base's files, with no history. */
export function baseFolder(task: string, base: Base, signal?: AbortSignal): Promise<string> {
  const what = `Task "${excerpt(task)}": fetching its base`;
  // A commit's id names its files, wherever they come from.
  return cachedFolder(
    "bases",
    base.commit ?? base,
    async (draft) => {
      const place = DiskWorkspace.create(new Map());
      try {
        if (base.git === undefined) await unpack(base, { what, directory: place.directory, signal });
        else await checkOut(base, { what, directory: place.directory, signal });
        const project = join(place.directory, "project");
        const filter = (path: string) => isKept(relative(project, path));
        cpSync(project, draft, { recursive: true, verbatimSymlinks: true, filter });
      } finally {
        place.dispose();
      }
    },
    signal,
  );
}

/** A model sees the workspace. Tests often need a made-up key, and Forge's own folder may hold solutions. */
function isKept(path: string): boolean {
  return !/(?:^|\/)\.(?:git|forge)$/.test(path) && (isTest(path) || !isSecretPath(path));
}

interface Job {
  what: string;
  directory: string;
  signal?: AbortSignal;
}

function unpack({ npm, pypi = "" }: Base, job: Job): Promise<void> {
  const [name = ""] = pypi.split("==");
  const [fetch, settings] = npm
    ? [shellWords("npm", "pack", "--ignore-scripts", "--loglevel=error", npm), [".npmrc"]]
    : [
        shellWords("python3", "-m", "pip", "download", "--no-deps", `--no-binary=${name}`, pypi),
        [".config/pip/pip.conf", ".pip/pip.conf"],
      ];
  return download(`${fetch} && ${UNPACK}`, { ...job, settings });
}

/** With the user's own git, which has their logins. Nothing of the repository's is run. */
async function checkOut(
  { git: source = "", commit = "" }: Base,
  { what, directory, signal }: Job,
): Promise<void> {
  announce(`${what}: commit ${commit.slice(0, 7)} of ${maskSecrets(source)}`);
  // Inside a hook, these would name the user's own repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE)$/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file" };
  const steps = [
    ["init", "--quiet", "--template=", "project"],
    ["-C", "project", "fetch", "--quiet", "--depth=1", "--", source, commit],
    ["-C", "project", "-c", "core.autocrlf=false", "checkout", "--quiet", "--detach", commit],
  ];
  for (const args of steps) {
    const { code, stderr, timedOut } = await runGit(directory, [...NO_HOOKS, ...args], { env, signal });
    if (code === 0) continue;
    throw new SetupError(`${what} failed: ${timedOut ? "git timed out" : maskSecrets(excerpt(stderr, 300))}`);
  }
}
