import { commandLine } from "../../text/shell-word.js";
import { words } from "../../text/word-lists.js";
import { baseName } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import { isOnlyCmdlet } from "../../trace/shell/powershell/cmdlets.js";
import { findProgram } from "../../trace/shell/programs/find-program.js";
import { type GitEffect, globalOptions, splitSetting } from "../git/git-view.js";
import { programName } from "../step.js";

/** Programs that run some of their arguments, in more ways than are worth parsing one by one. */
const WRAPPERS =
  words(`watch flock ionice chrt taskset unshare nsenter chroot strace ltrace valgrind script su
  runuser pkexec busybox toybox unbuffer chronic entr nodemon watchexec concurrently hyperfine retry torsocks
  proxychains direnv asdf nix-shell tmux screen at sshpass shx corepack fakeroot firejail systemd-run
  trap alias env fish csh tcsh ash wsl npx pnpx bunx sed op doppler aws-vault`);
const ONLY_NAMES_PROGRAMS = words("man tldr info help apt apt-get brew apk dnf yum");
const OTHER_NAMES = new Map(Object.entries({ hub: "git", shell: "sh" }));
const MAX_STARTS = 12;

const COMMAND_VARIABLE =
  /^(?:\w*(?:PAGER|EDITOR|ASKPASS|_COMMAND)|VISUAL|BROWSER|LESSOPEN|GIT_SSH|GIT_EXTERNAL_DIFF|GIT_CONFIG_VALUE_\d+)$/;
const COMMAND_SETTING =
  /^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass)|pager\..*|sequence\.editor|diff\.external|credential\..*helper|.*\.(?:cmd|command|textconv|clean|smudge|program|uploadpack|receivepack))$/i;
const COMMAND_OPTION =
  /^--(?:exec|extcmd|upload-pack|receive-pack|to-command|rsh|[\w-]+-filter|open-files-in-pager|script-shell|call)$/;

function optionValues(args: readonly string[], isCommand: (name: string) => boolean): string[] {
  return args.flatMap((arg, at) => {
    const [name, value] = splitSetting(arg);
    if (!isCommand(name)) return [];
    return arg.includes("=") ? value.replace(/^exec=/, "") : (args[at + 1] ?? []);
  });
}

/** Each word that could start the command, up to the first that surely does. */
export function possibleCommands(args: readonly string[]): string[] {
  const commands: string[] = [];
  for (const [at, arg] of args.entries()) {
    if (commands.length >= MAX_STARTS) break;
    if (/\s/.test(arg)) commands.push(arg.replace(/^(?:[\w-]+=|-S|\d*e )/, ""));
    else if (/^[\w./]/.test(arg) && !/^(?:exec|\.)$/.test(arg)) {
      commands.push(commandLine(args.slice(at)));
      if (!arg.includes("/") && findProgram(arg).program !== undefined) break;
    }
  }
  return commands;
}

/** It runs its command on each word after `:::`, or on each line of its input. */
function parallelCommands(args: readonly string[], input: string | undefined): string[] {
  const end = args.includes(":::") ? args.indexOf(":::") : args.length;
  const given = end < args.length ? args.slice(end + 1) : (input?.trim().split("\n") ?? ["$INPUT"]);
  const values = given.length > MAX_STARTS ? [...given.slice(0, MAX_STARTS), "$INPUT"] : given;
  const command = args.slice(0, end);
  if (!command.some((arg) => arg.includes("{}"))) command.push("{}");
  return values.flatMap((value) => possibleCommands(command.map((arg) => arg.replaceAll("{}", () => value))));
}

/** Commands that a program's arguments hold, and its own command under its plain name. */
export function nestedCommands(argv: readonly string[], input?: string): string[] {
  const [written = "", ...args] = argv;
  // `$GIT` and `$(which git)` are most likely what they say.
  const name = programName(
    /[$`]/.test(baseName(written)) ? written.slice(-100).match(/\w+/g)?.at(-1) : written,
  );
  if (name === "env" && args.every((arg) => /^\w+=/.test(arg))) {
    return args
      .map(splitSetting)
      .flatMap(([variable, value]) => (COMMAND_VARIABLE.test(variable) ? value.replace(/^[|!]/, "") : []));
  }
  // Some tools that are named for Bash run PowerShell on Windows.
  if (isOnlyCmdlet(name)) return [commandLine(["pwsh", "-Command", commandLine([name, ...args])])];
  // Homebrew installs GNU's tools under these names.
  if (/^g(?:rm|mv|cp|xargs|dd|shred|truncate|cat)$/.test(name))
    return [commandLine([name.slice(1), ...args])];
  const plain = name.startsWith("git-") ? ["git", name.slice(4)] : [OTHER_NAMES.get(name) ?? name];
  if (plain[0] !== written) return [commandLine([...plain, ...args])];
  if (/^python[\d.]*$/.test(name) && args[0] === "-m") return [commandLine(args.slice(1))];
  const own = optionValues(
    args,
    (option) =>
      COMMAND_OPTION.test(option) || option === "--checkpoint-action" || (option === "-c" && name === "npm"),
  );
  if (name === "fd" || name === "fdfind") {
    const start = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
    return start < 0 ? [] : [`${commandLine(args.slice(start + 1))} "$FILES"`];
  }
  if (name === "parallel") return parallelCommands(args, input);
  if (/^(?:dotenvx?|env-cmd)$/.test(name)) {
    const given = new Options(args.slice(args[0] === "run" ? 1 : 0), words("-e -f --file"), true);
    return possibleCommands(given.operands);
  }
  if (WRAPPERS.has(name)) return [...own, ...possibleCommands(args)];
  if (/^(?:rimraf|del|del-cli|trash-put|srm)$/.test(name)) return [commandLine(["rm", "-r", ...args])];
  if (findProgram(name).program !== undefined || ONLY_NAMES_PROGRAMS.has(name)) return own;
  // Many tools start a command with settings of their own: `railway run …`, `infisical run -- …`.
  const start = args.slice(0, 2).findIndex((arg) => /^(?:\w+:)?(?:run|exec)$/.test(arg));
  const after = args.includes("--") ? args.indexOf("--") : start;
  if (after >= 0 && !/^(?:gh|glab|gcloud)$/.test(name))
    return [...own, ...possibleCommands(args.slice(after + 1))];
  return args.includes("git") ? [...own, commandLine(args.slice(args.indexOf("git")))] : own;
}

/** Commands that git is told to run. */
export function gitCommands(effect: GitEffect): string[] {
  const { op, args } = effect;
  const settings = globalOptions(effect).values("-c").map(splitSetting);
  const commands = settings.flatMap(([key, value]) =>
    COMMAND_SETTING.test(key) ? value.replace(/^!/, "") : [],
  );
  if (op !== op.toLowerCase()) commands.push(commandLine(["git", op.toLowerCase(), ...args]));
  if (/^(?:submodule foreach|bisect run)$/.test(`${op} ${new Options(args).operands[0]}`))
    commands.push(...possibleCommands(args.slice(1)));
  const short = op === "rebase" || op === "difftool";
  return [
    ...commands,
    ...optionValues(args, (option) => COMMAND_OPTION.test(option) || (short && option === "-x")),
  ];
}
