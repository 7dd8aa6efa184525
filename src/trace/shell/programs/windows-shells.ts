import { powerShellAsPosix } from "../powershell/as-posix.js";
import { type Call, exec, type Meaning, opaque, type Program, type ProgramTable } from "../program.js";
import { isUnknown, unmarked } from "../unknown.js";
import { scriptPurpose } from "./interpreters.js";
import { runs } from "./runs.js";

const TAKES_VALUE = /^-(?:ex\w*|ep|w\w*|[io]f|(?:in|out)putformat|version|config\w+|settings\w*)$/i;

function following(call: Call, code: string | undefined): Meaning {
  if (code === undefined)
    return { effects: [exec(call), opaque("a PowerShell script whose text is not known")] };
  const effects = isUnknown(code) ? [opaque("shell code that is partly unknown")] : [];
  const inner = call.shell(powerShellAsPosix(unmarked(code)), []);
  return { effects, inner, fails: "never", silent: true, anyArguments: true };
}

function fromFile(call: Call, written: string, args: string[]): Meaning {
  const path = call.path(written);
  const code = call.context.facts.content(path);
  const meaning = runs(call, scriptPurpose(path.toLowerCase(), args));
  return code === undefined ? meaning : { ...meaning, inner: call.shell(powerShellAsPosix(code), []) };
}

/** Its options may be cut short, and the first word that is none starts a command or names a script. */
const powerShell: Program = (call) => {
  for (let at = 0; at < call.args.length; at++) {
    const [arg = "", ...rest] = call.args.slice(at);
    const is = (option: string): boolean => arg.length > 1 && option.startsWith(arg.toLowerCase());
    if (is("-command")) return following(call, rest[0] === "-" ? call.stdin?.text : rest.join(" "));
    if (is("-file")) return fromFile(call, rest[0] ?? "", rest.slice(1));
    if (is("-encodedcommand") || is("-ec")) {
      const [encoded = ""] = rest;
      return following(
        call,
        isUnknown(encoded) ? undefined : Buffer.from(encoded, "base64").toString("utf16le"),
      );
    }
    if (/\.ps1$/i.test(arg)) return fromFile(call, arg, rest);
    if (arg[0] !== "-") return following(call, [arg, ...rest].join(" "));
    if (TAKES_VALUE.test(arg)) at++;
  }
  return call.stdin ? following(call, call.stdin.text) : runs(call, undefined);
};

/** Its commands for files have the names of PowerShell's aliases, and switches that start with a slash. */
const cmd: Program = (call) => {
  const start = call.args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
  if (start < 0) return runs(call, undefined);
  const commands = call.args
    .slice(start + 1)
    .map((arg, _, all) => (all.length > 1 && /\s/.test(arg) ? `"${arg}"` : arg))
    .join(" ")
    .replace(/%(\w+)%/g, "$${env:$1}")
    .split(/(?<![>&])&&?(?!\d)/)
    .map((command) => {
      if (!/^\s*(?:rd|rmdir|del|erase|copy|move|cd|dir)\s/i.test(command)) return command;
      return command.replace(/\s\/\/?([a-z])(?=\s|\/|$)(?:\/[a-z]\b)*/gi, (all) =>
        /s/i.test(all) ? " -Recurse" : " -Force",
      );
    });
  return following(call, commands.join(";"));
};

export const WINDOWS_SHELLS: ProgramTable = { "pwsh powershell": powerShell, cmd };
