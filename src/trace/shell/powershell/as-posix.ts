import { shellWords } from "../../../text/shell-word.js";
import { limit, MAX_CHARS } from "../limits.js";
import { type Argument, cmdletAsPosix, hasCmdlet, UNKNOWN_VALUE } from "./cmdlets.js";
import {
  type Item,
  type Piece,
  parsePowerShell,
  type Script,
  textOf,
  Unreadable,
  type Word,
} from "./parse.js";

/** A command whose name isn't known, which is read as opaque. */
const UNKNOWN_COMMAND = '"$UNKNOWN"';

const KEYWORD =
  /^(?:if|elseif|else|foreach|for|while|do|switch|try|catch|finally|trap|function|filter|param|begin|process|end)$/;
const LEAVES = /^(?:return|throw|exit|break|continue)$/;
const STARTS_EXPRESSION = /^(?:[[!+-]|\d[\d.]*(?:[kmg]b)?$|\d+\.\.|0x)/i;

const VARIABLES: Record<string, string> = {
  home: "HOME",
  "env:userprofile": "HOME",
  "env:temp": "TMPDIR",
  "env:tmp": "TMPDIR",
  pwd: "PWD",
  _: "INPUT",
  psitem: "INPUT",
};
const CONSTANTS = new Map(Object.entries({ null: "/dev/null", true: "true", false: "false" }));

/** .NET's methods on files, each as the start of a command that takes the path next. */
const FILE_METHODS: ReadonlyArray<readonly [RegExp, string]> = [
  [/file\]::delete$/, "rm --"],
  [/directory\]::delete$/, "rm -r --"],
  [/file\]::(?:read|open(?:read|text))\w*$/, "cat"],
  [/file\]::(?:write|create)\w*$/, "tee"],
  [/file\]::append\w*$/, "tee -a"],
];
const HARMLESS_METHOD =
  /^\[(?:system\.)?(?:math|string|regex|datetime|guid|convert|io\.path|text\.\w+)\]::|\.(?:to\w+|trim\w*|split|replace|substring|contains\w*|(?:starts|ends)with|(?:last)?indexof|pad\w+|add\w*|get(?:type|string|bytes|enumerator))$/;

/**
 * POSIX shell code that has the same effects as a PowerShell script, so that one reader serves both. It is only
 * ever read, and never run.
 */
export function powerShellAsPosix(code: string): string {
  try {
    return scriptCode(parsePowerShell(code));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    // If the fault is this parser's, the lines that it can read are still worth judging.
    const lines = code.includes("\n") ? code.split("\n").map(powerShellAsPosix) : [];
    return [UNKNOWN_COMMAND, ...lines].join("\n");
  }
}

function scriptCode(script: Script): string {
  let code = "";
  for (let from = 0; from < script.length; ) {
    let to = from + 1;
    while (script[to]?.joint === "|") to++;
    const joint = script[from]?.joint;
    code += (from === 0 ? "" : joint === ";" ? "\n" : ` ${joint} `) + pipelineCode(script.slice(from, to));
    from = to;
  }
  limit(code.length, MAX_CHARS, "characters");
  return code || "true";
}

function pipelineCode(elements: Script): string {
  const [first, ...rest] = elements;
  const assignment = first && assignmentIn(first.items);
  if (!first || !assignment) return elements.map(({ items }, at) => elementCode(items, at > 0)).join(" | ");
  const { variable, value } = assignment;
  const [only, more] = value;
  const isWord = only?.type === "word" && textOf(only) === undefined && !more && rest.length === 0;
  const code = isWord ? wordCode(only) : `"$(${pipelineCode([{ ...first, items: value }, ...rest])}\n)"`;
  return `${variable.startsWith("env:") ? "export " : ""}${variableName(variable)}=${code}`;
}

/** `$a = …`, with or without spaces, and with or without a `[type]` before it. */
function assignmentIn([first, ...rest]: Item[]): { variable: string; value: Item[] } | undefined {
  if (first?.type !== "word" || first.quoted) return undefined;
  const isTyped = typeof first.pieces[0] === "string" && first.pieces[0].endsWith("]");
  const [target, ...joined] = first.pieces.slice(isTyped ? 1 : 0);
  if (typeof target !== "object" || !("variable" in target)) return undefined;
  const [next, ...afterNext] = rest;
  const isSpaced = !joined.some((piece) => typeof piece === "string" && piece.includes("="));
  const [start, ...more] = isSpaced ? (next?.type === "word" && !next.quoted ? next.pieces : []) : joined;
  const [, operator, text] = (typeof start === "string" && /^([+*/-]?=)(.*)$/s.exec(start)) || [];
  if (operator === undefined) return undefined;
  const value = isSpaced ? afterNext : rest;
  const pieces = text ? [text, ...more] : more;
  if (pieces.length > 0)
    value.unshift({ type: "word", pieces, quoted: !text && typeof more[0] === "string" });
  // A variable that is added to, or whose member is set, is no longer known. A block stands for that.
  const isKnown = operator === "=" && !(isSpaced && joined.length > 0);
  const unknown: Item = { type: "block", script: [{ joint: ";", items: value }], joined: false };
  return { variable: target.variable, value: isKnown ? value : [unknown] };
}

function elementCode(all: Item[], piped: boolean): string {
  const { items, redirections } = withoutRedirections(all);
  const [first, second] = items;
  const name = textOf(first)?.toLowerCase();
  const isCall = (first?.type === "mark" && first.text === "&") || name === ".";
  let code: string;
  if (isCall && second?.type === "block") code = scriptCode(second.script);
  else if (isCall) code = commandCode(items.slice(1), piped);
  else if (name === undefined || STARTS_EXPRESSION.test(name)) code = expressionCode(items);
  else if (LEAVES.test(name)) code = elementCode(items.slice(1), false);
  else if (KEYWORD.test(name) && !piped) code = possibly(items);
  else code = commandCode(items, piped);
  return redirections === "" && !code.includes("\n") ? code : `{ ${code}\n} ${redirections}`;
}

function withoutRedirections(all: readonly Item[]): { items: Item[]; redirections: string } {
  const items: Item[] = [];
  const redirections: string[] = [];
  for (let at = 0; at < all.length; at++) {
    const item = all[at];
    if (item?.type === "mark" && item.text.includes(">")) {
      const target = item.text.includes("&") ? "" : valueCode(all[++at]).replace(/^nul$/i, "/dev/null");
      redirections.push(item.text.replace("*", "&") + target);
    } else if (item !== undefined) items.push(item);
  }
  return { items, redirections: redirections.join(" ") };
}

/** The scripts inside some items, any of which may or may not run. */
function possibly(items: readonly Item[]): string {
  const scripts = items.flatMap((item) => {
    if (item.type === "mark" || (item.type === "group" && isVariable(item.script))) return [];
    if (item.type !== "word") return [item.type === "table" ? tableValues(item.script) : item.script];
    return item.pieces.filter(isScript).map(({ script }) => script);
  });
  return scripts.map((script) => `if true; then ${scriptCode(script)}\nfi`).join("\n") || "true";
}

/** As a condition or an operand, its value is not printed. */
function isVariable([only, more]: Script): boolean {
  const [word, other] = only?.items ?? [];
  const [piece, further] = word?.type === "word" ? word.pieces : [];
  return typeof piece === "object" && "variable" in piece && !further && !other && !more;
}

/** Each entry of a table is `name = value`, and a value may be a command. */
function tableValues(script: Script): Script {
  return script.map(({ joint, items }) => {
    if (joint !== ";") return { joint, items };
    const value = items.slice(items.findIndex((item) => textOf(item)?.endsWith("=")) + 1);
    const isCommand = value.length < items.length && textOf(value[0]) !== undefined;
    // An empty string before it makes it an expression, whose value is not printed.
    return { joint, items: isCommand ? value : [{ type: "word", pieces: [""], quoted: true }, ...items] };
  });
}

function expressionCode(items: readonly Item[]): string {
  const [first, second] = items;
  if (second === undefined && first?.type === "word") return `echo ${wordCode(first)}`;
  if (second === undefined && first?.type === "group") return scriptCode(first.script);
  // `foreach ($a in Get-ChildItem)` holds a command.
  if (textOf(second)?.toLowerCase() === "in") return elementCode(items.slice(2), false);
  const calls = items.flatMap((item, at) => {
    const next = items[at + 1];
    return item.type === "word" && next?.type === "group" && next.joined ? methodCode(item, next.script) : [];
  });
  // `(Get-Content a) -replace …` passes on some of what it reads.
  const [start, rest] =
    first?.type === "group" ? [[`{ ${scriptCode(first.script)}\n} | uniq`], items.slice(1)] : [[], items];
  const inner = possibly(rest);
  return [...(inner === "true" ? [] : [inner]), ...start, ...calls].join("\n") || `echo ${UNKNOWN_VALUE}`;
}

function methodCode(method: Word, args: Script): string[] {
  const name = method.pieces
    .filter((piece) => typeof piece === "string")
    .join("")
    .toLowerCase();
  if (!/[.:]\w+$/.test(name) || HARMLESS_METHOD.test(name)) return [];
  if (name.endsWith(".delete")) return [`rm -- ${UNKNOWN_VALUE}`];
  const command = FILE_METHODS.find(([pattern]) => pattern.test(name))?.[1];
  if (command === undefined) return [UNKNOWN_COMMAND];
  // The scripts in its arguments are followed apart from it.
  const path = args[0]?.items[0];
  return [
    `${command} ${path?.type === "word" && !path.pieces.some(isScript) ? wordCode(path) : UNKNOWN_VALUE}`,
  ];
}

function commandCode([program, ...rest]: readonly Item[], piped: boolean): string {
  const items = rest.filter((item) => item.type === "word" || item.type === "group");
  const blocks = possibly(rest.filter((item) => item.type === "block" || item.type === "table"));
  const written = program?.type === "word" ? wordCode(withSlashes(program)) : UNKNOWN_COMMAND;
  // A cmdlet may be named with its module.
  const name = written.toLowerCase().replace(/^microsoft\.[\w.]+\/|'/g, "");
  const code = hasCmdlet(name)
    ? cmdletAsPosix(name, argumentsOf(rest), piped)
    : [name.endsWith(".ps1") ? "pwsh -File" : "", written, ...items.map(valueCode)].join(" ");
  return blocks === "true" ? code : `${blocks}\n${code}`;
}

function withSlashes(word: Word): Word {
  const pieces = word.pieces.map((piece) =>
    typeof piece === "string" ? piece.replaceAll("\\", "/") : piece,
  );
  return { ...word, pieces };
}

function argumentsOf(items: readonly Item[]): Argument[] {
  return items.flatMap((item, at): Argument[] => {
    if (item.type === "mark") return [];
    const previous = items[at - 1];
    const continues = previous?.type === "mark" && previous.text === ",";
    const [start, ...more] = item.type === "word" && !item.quoted ? item.pieces : [];
    const [, parameter, value] = (typeof start === "string" && /^-([a-z]\w*)(?::(.*))?$/i.exec(start)) || [];
    if (parameter === undefined)
      return [
        { code: item.type === "block" || item.type === "table" ? UNKNOWN_VALUE : valueCode(item), continues },
      ];
    const code =
      value || more.length > 0
        ? wordCode({ type: "word", pieces: [value ?? "", ...more], quoted: false })
        : "";
    return [{ code, parameter: parameter.toLowerCase(), continues: false }];
  });
}

function valueCode(item: Item | undefined): string {
  if (item?.type === "word") return wordCode(item);
  if (item?.type !== "group") return UNKNOWN_VALUE;
  // `@('a', 'b')` is its words.
  const [only, more] = item.script;
  const listed = only?.items.filter((it) => it.type !== "mark" || it.text !== ",") ?? [];
  const isList = !more && listed.length > 0 && listed.every((it) => it.type === "word" && it.quoted);
  return isList ? listed.map(valueCode).join(" ") : `"$(${scriptCode(item.script)}\n)"`;
}

function wordCode({ pieces, quoted }: Word): string {
  const [first, second] = pieces;
  // Even where a variable's value is known, a member's isn't, and nor is a cast or a splat.
  const hasMember = typeof first === "object" && typeof second === "string" && /^[.[]/.test(second);
  if (!quoted && (hasMember || (typeof first === "string" && /^@\w+$|^\[[\w.]+\]$/.test(first)))) {
    return UNKNOWN_VALUE + pieces.filter(isScript).map(pieceCode).join("");
  }
  return pieces.map(pieceCode).join("") || "''";
}

function isScript(piece: Piece): piece is { script: Script } {
  return typeof piece === "object" && "script" in piece;
}

function pieceCode(piece: Piece): string {
  if (typeof piece === "string") return piece === "" ? "" : shellWords(piece);
  if ("script" in piece) return `"$(${scriptCode(piece.script)}\n)"`;
  return CONSTANTS.get(piece.variable) ?? `"\${${variableName(piece.variable)}}"`;
}

/** The script's own variables stay in lower case, where none means anything to a POSIX shell. */
function variableName(variable: string): string {
  if (Object.hasOwn(VARIABLES, variable)) return VARIABLES[variable] ?? "";
  const name = variable.replace(/^\w+:/, "").replace(/\W|^\d/g, "_") || "_";
  return variable.startsWith("env:") ? name.toUpperCase() : name;
}
