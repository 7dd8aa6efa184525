import { shellWords } from "../../text/shell-word.js";
import { readGit } from "../../workspace/git.js";
import {
  type ProjectCommandOptions,
  type ProjectCommandResult,
  runInProject,
} from "../../workspace/project-sandbox.js";
import { canDiscardWrites, sandboxAvailable } from "../../workspace/sandbox.js";

const MARK = "[forge: files written]";
const SKIPPED = [".git", "node_modules", ".venv", "venv", "target", "__pycache__", ".*_cache"];
const MAX_LISTED = 100;

export interface DiscardingResult extends ProjectCommandResult {
  /** The files that it wrote and that are as they were, apart from ignored ones. */
  discarded: string[];
}

export function discardsWrites(root: string, unsandboxed = false): boolean {
  return !unsandboxed && sandboxAvailable() && canDiscardWrites(root);
}

/** Runs a test or a check, whose writes are thrown away where the system allows it, and says which those were. */
export async function runDiscarding(
  command: string,
  options: ProjectCommandOptions,
): Promise<DiscardingResult> {
  const { root, onOutput } = options;
  if (!discardsWrites(root, options.unsandboxed))
    return { ...(await runInProject(command, options)), discarded: [] };
  // The writes can be seen only from inside. The pause keeps the first of them out of the marker's clock tick.
  const script = [
    "forge_start=$(mktemp); sleep 0.02",
    `(eval ${shellWords(command)}); forge_code=$?`,
    `printf '\\n%s' ${shellWords(MARK)}`,
    `find . \\( ${SKIPPED.map((name) => `-name ${shellWords(name)}`).join(" -o ")} \\) -prune -o -type f -newer "$forge_start" -print 2>/dev/null | head -n ${MAX_LISTED} | tr '\\n' '\\t'`,
    "exit $forge_code",
  ].join("\n");
  let ended = false;
  let held = "";
  const result = await runInProject(script, {
    ...options,
    discardWrites: true,
    onOutput(text) {
      if (ended) return;
      const [own = "", ...after] = (held + text).split(MARK);
      ended = after.length > 0;
      // The line break before the mark may come in a piece of its own, so a last blank line waits.
      held = (ended ? /\n$/ : /(?:^|\n)\n$/).test(own) ? "\n" : "";
      if (own !== held) onOutput?.(own.slice(0, own.length - held.length));
    },
  });
  const at = result.output.lastIndexOf(`\n${MARK}`);
  if (at < 0) return { ...result, discarded: [] };
  const written = result.output
    .slice(at + 1 + MARK.length)
    .split("\t")
    .filter(Boolean)
    .map((path) => path.slice(2));
  return { ...result, output: result.output.slice(0, at), discarded: withoutIgnored(root, written) };
}

function withoutIgnored(root: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const { stdout } = readGit(root, ["check-ignore", "-z", "--stdin"], { input: paths.join("\0") });
  const ignored = new Set(stdout?.toString().split("\0"));
  return paths.filter((path) => !ignored.has(path)).sort();
}
