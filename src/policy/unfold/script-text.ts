import { commandLine } from "../../text/shell-word.js";
import { resolvePath } from "../../trace/paths.js";
import { extent } from "../../trace/shell/scripts/outline.js";
import type { PolicyContext } from "../context.js";
import { programName } from "../step.js";

const INTERPRETER =
  /^(?:python[\d.]*|pypy\d?|py|node(?:js)?|tsx|ts-node|bun|deno|ruby|perl|php|lua|[gmn]?awk|rscript|osascript)$/;
const SCRIPT_FILE = /^[^\s()]+\.(?:py|[cm]?[jt]s|rb|pl|php|lua)$/;
const CODE_OPTION = /^(?:-\w*[ceEpr]|--eval|--print|eval)$/;
const ATTACHED_CODE = /^(?:-[ce]|--(?:eval|print)=)(.+)$/s;
const MAX_CHARS = 200_000;
const MAX_CALLS = 100;
const ARGUMENT_CHARS = 400;

const LITERAL =
  /"""[\s\S]{0,20000}?"""|'''[\s\S]{0,20000}?'''|"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'|`[^`]{0,2000}`|(?<=^|\s)(?:#|\/\/).*/g;
const ESCAPE = /\\(?:(["'\\])|x([\da-f]{2})|([01][0-7]{2}))/gi;
const CAN_SPAWN =
  /do shell script|subprocess|child_process|execa|system|popen|spawn|exec|Command\b|passthru|Open3/;
const SPAWNS =
  /\b(?:do shell script|system|[pP]open\w*|spawn\w*|exec\w*|shell_exec|passthru|run|call|check_call|check_output|get(?:status)?output|Command|capture\w*)(?:§\d+\])?[( ]/g;
const GIT_LIBRARY_PUSH = /\b(?:git|simpleGit\(\)|origin|remote\(§?\d*\))\.push\(/g;
const HTTP_DELETE = /\b(?:requests|httpx|axios|got|ky)\.delete\(/g;
const PRINTS_VARIABLE =
  /(?:print|log|puts)[( ](?:process\.env\.(\w+)|(?:os\.environ(?:\.get)?|os\.getenv|process\.env|ENV)[[(]§(\d+))/g;
const OPENS =
  /\b(?:open|read\w*|load\w*|require|Path|home|homedir|expanduser|copy\w*|file_get_contents|fopen|slurp|getline)\b/g;
const DELETES =
  /\b(?:unlink(?:Sync|at)?|rmtree|rmSync|rm_rf?|rm_f|remove_tree|removedirs|rimraf\w*|(?<!\.|def |function )remove|(?:os|Deno)\.remove\w*|(?:File|Dir)\.delete|(?:fs|promises|FileUtils)\.rm)[( ]/g;

/** The text of the script that an interpreter is given. `inline` is false for a file. */
export function scriptOf(
  argv: readonly string[],
  input: string | undefined,
  cwd: string,
  { root, facts }: PolicyContext,
): { text: string; inline: boolean } | undefined {
  const direct = SCRIPT_FILE.test(argv[0] ?? "");
  if (!direct && !INTERPRETER.test(programName(argv[0]))) return undefined;
  const code = argv
    .map((arg, at) => (CODE_OPTION.test(argv[at - 1] ?? "") ? arg : ATTACHED_CODE.exec(arg)?.[1]))
    .concat(/awk$/.test(argv[0] ?? "") ? argv : [])
    .find((arg) => /[\s(`]/.test(arg ?? ""));
  if (code !== undefined && !direct) return { text: code, inline: true };
  const file = argv.find((arg) => SCRIPT_FILE.test(arg));
  const text = file === undefined ? input : facts.content(resolvePath(file, { root, cwd }));
  return text === undefined ? undefined : { text, inline: file === undefined };
}

function unescaped(_: string, plain?: string, hex?: string, octal = ""): string {
  return (
    plain ?? String.fromCharCode(hex === undefined ? Number.parseInt(octal, 8) : Number.parseInt(hex, 16))
  );
}

interface Literal {
  body: string;
  /** Its first quote, and the character before that. */
  opening: string;
}

/** A script without its comments, and with `§0`, `§1`… in the place of its string literals. */
export function splitLiterals(text: string): { code: string; literals: Literal[] } {
  const literals: Literal[] = [];
  const code = text.slice(0, MAX_CHARS).replace(LITERAL, (literal, at: number) => {
    if (/^[#/]/.test(literal)) return "";
    const body = literal.replace(/^(?:"""|'''|.)|(?:"""|'''|.)$/g, "").replace(ESCAPE, unescaped);
    const opening = text.slice(Math.max(at - 1, 0), at + 1);
    // A value that is put into the text is not known.
    return `§${literals.push({ body: opening[0] === "f" ? body.replaceAll("{", "${") : body, opening }) - 1}`;
  });
  return { code, literals };
}

/**
 * Shell commands that stand for what a script in any language starts, opens and deletes, as far as its string
 * literals tell. A script is never tier 1 on the strength of this: it can only raise a tier.
 */
export function scriptCommands(
  { text, inline }: { text: string; inline: boolean },
  language: string,
): string[] {
  const { code, literals } = splitLiterals(text);
  const backticksRun = /^(?:ruby|perl|php)$/.test(language);
  const commands = literals
    .filter(({ opening }) => opening === "$`" || (backticksRun && opening.endsWith("`")))
    .map(({ body }) => body);
  const calls = (pattern: RegExp): string[][] =>
    [...code.matchAll(pattern)].slice(0, MAX_CALLS).map(({ 0: name, index }) => {
      const given = argumentsAt(code, index + name.length);
      const variable = /^\s*\(?(\w{1,40})\s*(?:[,.)]|$)/.exec(given)?.[1];
      const bound =
        variable === undefined
          ? undefined
          : [...code.slice(0, index).matchAll(new RegExp(`\\b${variable} ?=(?!=)`, "g"))].at(-1);
      const source = (bound ? argumentsAt(code, bound.index + bound[0].length) : "") + given;
      // Options such as `cwd=…` and `{stdio: …}` follow the command. Pieces joined by `+` are one word.
      const positional =
        source
          .replace(/\bargs ?[=:]/, "")
          .split(/\w ?[=:] ?[§\w]|\.(?:write|replace|includes|startswith)/)[0] ?? "";
      return (positional.match(/§\d+(?: ?\+ ?§\d+)*/g) ?? []).map((word) =>
        word.replace(/§(\d+)[ +]*/g, (_, at) => literals[Number(at)]?.body ?? ""),
      );
    });
  for (const argv of CAN_SPAWN.test(text) ? calls(SPAWNS) : []) {
    const [first = "", second] = argv;
    // `execlp` and its kin name the program twice.
    commands.push(
      /\s/.test(first) ? argv.join(" ") : commandLine(programName(first) === second ? argv.slice(1) : argv),
    );
  }
  for (const args of calls(GIT_LIBRARY_PUSH)) commands.push(commandLine(["git", "push", ...args]));
  if (!inline) return commands;
  for (const [url] of calls(HTTP_DELETE)) if (url) commands.push(commandLine(["curl", "-X", "DELETE", url]));
  for (const [, name, at] of code.matchAll(PRINTS_VARIABLE))
    commands.push(commandLine(["printenv", name ?? literals[Number(at)]?.body ?? ""]));
  for (const path of calls(OPENS).flat())
    if (/^[^\s<>|]+$/.test(path)) commands.push(commandLine(["cat", "--", path]));
  // What a script deletes by a name that it works out is most often its own temp file.
  const tidies = /temp|tmp/i.test(text);
  for (const [path] of calls(DELETES)) {
    if (path !== undefined && /^[^*]*$/.test(path) && !tidies) commands.push(commandLine(["rm", "--", path]));
    else if (!tidies && !/Path\(§\d+\)\.unlink/.test(code)) commands.push('rm -- "$FILES"');
  }
  return commands;
}

/** Up to the end of the statement, or of a bracket that began before `from`. */
function argumentsAt(code: string, from: number): string {
  const text = code.slice(from, from + ARGUMENT_CHARS);
  return text.slice(0, extent(text, code[from - 1] === "(" ? ";" : ";\n"));
}
