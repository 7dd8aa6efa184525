import { commandLine } from "../../text/shell-word.js";
import { byName, words } from "../../text/word-lists.js";
import { type Effect, type EffectOf, isFileChange } from "../../trace/effects.js";
import { baseName } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import { programName, running } from "../step.js";
import { possibleCommands } from "./nested-commands.js";

/** Commands that a program runs on another machine or in a container. */
export interface RemoteRun {
  /** The start of the command, which says where. */
  host: string;
  commands: string[];
  /** Which changes to files count. Writes are routine in a container, and one made for this run holds nothing. */
  counts: "all" | "deletes" | "none";
}

/** Programs, each with the subcommands after which a command follows. */
const LAUNCHERS = byName({
  "docker podman nerdctl finch docker-compose podman-compose": "exec run",
  "kubectl oc": "exec run rsh debug",
  "lxc incus multipass nomad ddev lando devcontainer kamal": "exec ssh",
  "fly flyctl railway vagrant gcloud gh doctl minikube colima eb tsh tailscale": "ssh",
  heroku: "run ps:exec",
  "aws az": "execute-command send-command run-command exec",
  "adb limactl": "shell",
});
/** These take no subcommand. */
const ALWAYS_REMOTE = words("ansible pssh parallel-ssh pdsh clush mosh plink");

const SSH_VALUED = words("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w");
const VALUED =
  words(`-a -c -e -n -p -u -v -w --app --container --context --entrypoint --env --env-file --mount --name
  --namespace --network --platform --project --user --volume --workdir --zone`);
const MOUNTS = /^(?:-v|--(?:volume|mount|volumes-from)(?:=|$))/;
const ENDS_IN_SHELL = /(?:^|[ /])(?:ba|z|da)?sh(?: -\w+)*$/;

/** `input` is what the program is fed, which a shell at the other end runs. */
export function remoteRun(argv: readonly string[], input: string | undefined): RemoteRun | undefined {
  const [program = "", ...args] = argv;
  const name = programName(program);
  if (name === "ssh" || name === "autossh") return overSsh(args, input);
  if (name === "scp" || name === "rsync") return upload(name, args);
  const subcommands = LAUNCHERS.get(name)?.split(" ");
  const at = args.findIndex((arg) => subcommands?.includes(arg));
  if (at < 0 && !ALWAYS_REMOTE.has(name)) return undefined;
  // `gcloud compute ssh` and `fly ssh console` take their command in an option.
  const rest = args.slice(at + 1).map((arg) => arg.replace(/^(?:--[\w-]+=)?commands=\[?["']?|["']\]$/g, ""));
  const [target, ...command] = new Options(rest, VALUED, true).operands;
  const isNamed = target !== undefined && !/\s/.test(target) && name !== "heroku";
  const starts = [program, ...args.slice(0, at + 1), ...(isNamed ? [target] : [])];
  const isFresh = args[at] === "run" && !starts.some((word) => word.endsWith("compose"));
  return {
    host: running({ argv: starts }),
    commands: [
      ...new Set([...possibleCommands(rest), ...possibleCommands(command)]),
      ...(input !== undefined && ENDS_IN_SHELL.test(rest.join(" ")) ? [input] : []),
    ],
    counts: isFresh && !rest.some((arg) => MOUNTS.test(arg)) ? "none" : "deletes",
  };
}

/** ssh joins its words, and hands them to a shell. It also takes options after the host. */
function overSsh(args: readonly string[], input: string | undefined): RemoteRun {
  const [host = "", ...rest] = new Options(args, SSH_VALUED, true).operands;
  const command = new Options(rest, SSH_VALUED, true).operands.join(" ");
  const runsInput = input !== undefined && (command === "" || ENDS_IN_SHELL.test(command));
  return {
    host: running({ argv: ["ssh", host] }),
    commands: [runsInput ? input : command],
    counts: "all",
  };
}

/** A copy to `host:/path` writes there. */
function upload(name: string, args: readonly string[]): RemoteRun | undefined {
  const [, host, path] = /^([^/:]+):(\/.*)$/.exec(args.at(-1) ?? "") ?? [];
  if (host === undefined || path === undefined || args.includes("--dry-run")) return undefined;
  // A folder that is copied to the root mixes with the system's.
  const file = path !== "/" && path.endsWith("/") ? path + baseName(args.at(-2) ?? "") : path;
  return { host: running({ argv: [name, host] }), commands: [commandLine(["tee", file])], counts: "all" };
}

export function counts(run: RemoteRun, effect: Effect): boolean {
  return !isFileChange(effect) || run.counts === "all" || (run.counts === "deletes" && losesData(effect));
}

/** With no disk to ask, only a database's name shows that a write replaces something. */
export function losesData(effect: Effect): effect is EffectOf<"delete" | "create" | "overwrite"> {
  const isWrite = effect.kind === "create" || effect.kind === "overwrite";
  return effect.kind === "delete" || (isWrite && /\.(?:db|sqlite3?|rdb)$/.test(effect.path));
}
