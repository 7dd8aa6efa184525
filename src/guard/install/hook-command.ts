import { shellWords } from "../../text/shell-word.js";
import { SIGNATURE } from "../hook.js";

/** What the agent CLIs run a hook with. On Windows they all use PowerShell, or can be told to. */
export type HookShell = "sh" | "powershell";

export function systemShell(): HookShell {
  return process.platform === "win32" ? "powershell" : "sh";
}

/** Node and Forge's script, then `guard`, the CLI's name and any flags. */
type GuardArgv = readonly string[];

export function movedMessage([, , , cli]: GuardArgv): string {
  return `${SIGNATURE} it cannot start, as Forge or Node has moved. The user can mend that with: forge guard install ${cli} (add --user if it was installed so)`;
}

/**
 * If the guard can't start, a shell's own exit code would let the call through, and 2 blocks it. Each form is one
 * command at its start, since a CLI may put a pipe before it.
 */
export function hookCommand(argv: GuardArgv, shell: HookShell): string {
  const code = argv.includes("--after") || argv.includes("--observe") ? 0 : 2;
  if (shell === "powershell") {
    const [node = "", script = "", ...args] = argv;
    const start = `& ${powerShellWord(node)} ${powerShellWord(script)} ${args.join(" ")} 2>$null`;
    const complain = `[Console]::Error.WriteLine(${powerShellWord(movedMessage(argv))})`;
    return `${start}; if ($LASTEXITCODE -ne 0) { ${complain}; exit ${code} }`;
  }
  const moved = `echo "${movedMessage(argv)}" >&2; exit ${code}`;
  // Codex uses the user's own shell, which may be fish.
  const script = `test -x "$1" && test -f "$2" || { ${moved}; }; "$@" || exit ${code}`;
  return shellWords("/bin/sh", "-c", script, "sh", ...argv);
}

function powerShellWord(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

const WORD = String.raw`(?:'[^']*'|"[^"]*"|\\'|[^\s'"\\])+`;
const STARTS_GUARD = new RegExp(`(?:^|^& |' sh )(${WORD}) (${WORD}) (guard [\\w-]+(?: --observe)?)(?= |$)`);

/** What a command starts, if it is one that this Forge or an earlier one writes. */
export function guardArgv(command: string): GuardArgv | undefined {
  const [, node, script, rest] = STARTS_GUARD.exec(command) ?? [];
  if (node === undefined || script === undefined || rest === undefined) return undefined;
  const unquoted = (word: string): string =>
    command.startsWith("& ")
      ? word.slice(1, -1).replace(/(['\u2018-\u201b])\1/g, "$1")
      : word.replace(/'([^']*)'|\\(')/g, "$1$2");
  const argv = [unquoted(node), unquoted(script), ...rest.split(" ")];
  const plain = shellWords(...argv);
  const forms = [hookCommand(argv, "sh"), hookCommand(argv, "powershell"), plain, `${plain} || exit 2`];
  return forms.includes(command) ? argv : undefined;
}
