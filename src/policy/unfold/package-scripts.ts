import { matchesName } from "../../text/glob.js";
import { commandLine } from "../../text/shell-word.js";
import { words } from "../../text/word-lists.js";
import { resolvePath } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import type { PolicyContext } from "../context.js";
import { programName } from "../step.js";
import { type Manifest, nearestManifest, workspaceRoot, workspaces } from "./workspaces.js";

/** Shell code that a command runs. */
interface Script {
  code: string;
  /** Absent for the command's own folder. */
  cwd?: string;
}

/** The scripts that a task runner would start. */
export interface TaskScripts {
  inner: Script[];
  /** Why some of them can't be read. */
  hidden?: string;
  /** The runner does nothing else. */
  whole: boolean;
  /** They are those of a monorepo's packages. */
  acrossWorkspaces?: boolean;
}

const FOLDER = ["--prefix", "-C", "--dir", "--cwd"];
const FILTER = ["--workspace", "--filter", "-F", "--scope"];
const EVERY = ["--workspaces", "--ws", "-r", "--recursive"];
const WITH_ROOT = "--include-workspace-root";
const TUNING =
  "--loglevel --reporter --workspace-concurrency --concurrency -j --jobs --include --exclude --from";
const VALUED = words([...FOLDER, ...FILTER, TUNING].join(" "));
const NPM_VALUED = new Set([...VALUED, "-w"]);
const PLAIN = new Set([
  ...NPM_VALUED,
  ...EVERY,
  WITH_ROOT,
  ...words(`-s --silent -q --quiet --if-present --no-color --color --parallel --sequential --stream --no-bail
    --aggregate-output --continue --workspace-root`),
]);

const INSTALL = ["preinstall", "install", "postinstall", "prepublish", "prepare"];
/** The scripts that a manager's own commands run. */
const LIFECYCLE: ReadonlyArray<readonly [RegExp, string[]]> = [
  [/^(?:install|i|ci|add|rebuild|)$/, INSTALL],
  [/^(?:it|cit|install-(?:ci-)?test)$/, [...INSTALL, "pretest", "test", "posttest"]],
  [/^(?:pack|publish)$/, ["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"]],
  [/^version$/, ["preversion", "version", "postversion"]],
];
/** A script of one of these names isn't what `yarn NAME` runs. */
const OWN_COMMANDS = words(
  "audit bin cache config create dlx exec info init link list login ls outdated remove up update upgrade why x",
);

function bodies(manifest: Manifest, names: string[], args: string[] = []): Script[] {
  return names.flatMap((name, at) => {
    const body = manifest.scripts?.[name];
    return typeof body === "string"
      ? [{ code: `${body} ${at === 1 ? commandLine(args) : ""}`, cwd: manifest.folder }]
      : [];
  });
}

const withHooks = (name: string): string[] => [`pre${name}`, name, `post${name}`];

/** What npm, pnpm, Yarn, Bun and the tools that run their scripts would start. */
export function packageScripts(
  argv: readonly string[],
  cwd: string,
  context: PolicyContext,
): TaskScripts | undefined {
  const manager = programName(argv[0]);
  const several = /^(?:npm-run-all2?|run-[sp])$/.test(manager);
  const monorepo = manager === "turbo" || manager === "lerna";
  const viaNode = manager === "node" && argv[1] === "--run";
  if (!several && !monorepo && !viaNode && !/^(?:npm|pnpm|yarn|bun)$/.test(manager)) return undefined;
  // npm takes its options anywhere before `--`. The others hand on whatever follows the script's name.
  const args = viaNode
    ? ["run", ...argv.slice(2)]
    : argv.slice(1).map((arg) => (arg === "-ws" ? "--ws" : arg));
  const anywhere = manager === "npm" || several || monorepo;
  const options = new Options(args, manager === "npm" ? NPM_VALUED : VALUED, !anywhere);
  let { operands } = options;
  const filters = options.values(...FILTER, "-w");
  const yarnWorkspace = manager === "yarn" && /^workspaces?$/.test(operands[0] ?? "");
  if (yarnWorkspace) {
    if (operands[0] === "workspace") filters.push(operands[1] ?? "");
    operands =
      operands[1] === "run" ? operands.slice(1) : new Options(operands.slice(2), VALUED, true).operands;
  }
  const named = /^(?:run|run-script|rum|urn)$/.test(operands[0] ?? "");
  if (named) {
    const after = new Options(operands.slice(1), VALUED, true);
    options.given.push(...after.given);
    filters.push(...after.values(...FILTER));
    operands = after.operands;
  }
  const [first = "", ...rest] = operands;
  const script = !named && /^(?:t|tst)$/.test(first) ? "test" : first;
  const lifecycle =
    named || several || monorepo ? undefined : LIFECYCLE.find(([names]) => names.test(script))?.[1];
  const own =
    manager === "npm"
      ? !/^(?:test|start|stop|restart)$/.test(script)
      : OWN_COMMANDS.has(script) || (manager === "bun" && /^(?:test|build)$/.test(script));
  if (!named && !lifecycle && own) return undefined;

  const folder = resolvePath(options.value(...FOLDER) ?? ".", { root: context.root, cwd });
  const here = nearestManifest(folder, context);
  const spread = monorepo || yarnWorkspace || filters.length > 0 || options.has(...EVERY);
  const atRoot = manager === "pnpm" && options.has("-w", "--workspace-root");
  const top = here && (spread || atRoot) ? workspaceRoot(here, context) : here;
  const members = top && spread ? workspaces(top, filters, context) : [];
  // Scripts across workspaces leave the root out, as its script is what starts them.
  const withTop = members.length === 0 || lifecycle || options.has(WITH_ROOT) || args.includes("foreach");
  const found = [...new Set(withTop ? [top, ...members] : members)];
  const inner = found.flatMap((manifest) => {
    if (!manifest || (monorepo && manifest === top)) return [];
    if (lifecycle) return bodies(manifest, lifecycle);
    if (!several && !monorepo)
      return bodies(
        manifest,
        withHooks(script),
        rest.filter((arg) => arg !== "--"),
      );
    const names = Object.keys(manifest.scripts ?? {}).filter((name) =>
      operands.some((it) => matchesName(it.split(" ")[0] ?? "", name)),
    );
    return names.flatMap((name) => bodies(manifest, withHooks(name)));
  });
  const plain = several || options.given.every(([name]) => PLAIN.has(name));
  const defined =
    several || monorepo || found.some((manifest) => typeof manifest?.scripts?.[script] === "string");
  // Without such a script, all but npm start a program of that name.
  if (!defined && !lifecycle && manager !== "npm" && script !== "test")
    inner.push({ code: commandLine([script, ...rest].filter((it) => it !== "--")) });
  return {
    inner: defined || lifecycle || !/^(?:lint|check|type)/.test(script) ? inner : [],
    hidden: found.includes(null) && !lifecycle ? "a package script whose text is not known" : undefined,
    whole: plain && defined && !lifecycle && inner.length > 0,
    acrossWorkspaces: spread,
  };
}
