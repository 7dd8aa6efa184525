import { byName } from "../../../text/word-lists.js";

/** A word of a command, as POSIX shell code. `parameter` is its name in lower case, if it starts with a dash. */
export interface Argument {
  code: string;
  parameter?: string;
  /** A comma joins it to the one before. */
  continues: boolean;
}

/** A cmdlet's arguments by their parameters, each as POSIX shell code. */
interface Bound {
  has(name: string): boolean;
  /** Every value, separated by spaces. Empty if there is none. */
  get(name: string): string;
  /** Something is piped in. */
  piped: boolean;
}

interface Cmdlet {
  /** The parameters that take a value. Those before the `|` may also be given by position. */
  valued: string;
  switches?: string;
  posix(args: Bound): string;
}

/** Stands for a value that only the running script knows. */
export const UNKNOWN_VALUE = '"$INPUT"';

const COMMON =
  "erroraction warningaction errorvariable outvariable encoding include exclude filter credential";
const OTHER_NAMES: Record<string, string> = {
  literalpath: "path",
  lp: "path",
  pspath: "path",
  filepath: "path",
  ea: "erroraction",
  head: "totalcount",
};

/** A command on the named paths, or else on those that are piped in. */
function onPaths(args: Bound, command: string, last = ""): string {
  if (args.has("path")) return `${command} ${args.get("path")} ${last}`;
  return args.piped && last === "" ? `xargs ${command}` : `${command} ${UNKNOWN_VALUE} ${last}`;
}

function writing(args: Bound, append: boolean): string {
  const path = args.get("path") || UNKNOWN_VALUE;
  if (args.has("value")) return `echo ${args.get("value")} ${append ? ">>" : ">"} ${path}`;
  return `tee ${append ? "-a" : ""} ${path} > /dev/null`;
}

function firstOrLast(first: string, last: string, all: string): string {
  return first ? `head -n ${first}` : last ? `tail -n ${last}` : all;
}

const plain = (posix: string): Cmdlet => ({ valued: "|", posix: () => posix });
const withPath = (posix: (path: string) => string): Cmdlet => ({
  valued: "path | pathtype algorithm",
  posix: (args) => posix(args.get("path") || (args.piped ? UNKNOWN_VALUE : "")),
});

/** Each cmdlet, with its aliases, as the POSIX command that has the same effects. */
const CMDLETS: Record<string, Cmdlet> = {
  "remove-item ri rm rmdir rd del erase": {
    valued: "path |",
    switches: "recurse",
    posix(args) {
      // These drives hold no files.
      if (/^'?(?:env|variable|alias|function):\S*$/i.test(args.get("path"))) return "true";
      const pattern = args.get("include") || args.get("filter");
      if (pattern && args.has("path")) return `find ${args.get("path")} -name ${pattern} -delete`;
      return onPaths(args, args.has("recurse") ? "rm -r --" : "rm --");
    },
  },
  "copy-item cpi cp copy": {
    valued: "path destination |",
    switches: "recurse",
    posix: (args) =>
      onPaths(args, args.has("recurse") ? "cp -r --" : "cp --", args.get("destination") || "."),
  },
  "move-item mi mv move": {
    valued: "path destination |",
    switches: "force",
    posix: (args) => onPaths(args, args.has("force") ? "mv --" : "mv -n --", args.get("destination") || "."),
  },
  "rename-item rni ren": {
    valued: "path newname |",
    // The new name is in the old one's folder.
    posix: (args) =>
      onPaths(args, "mv -n --", `${args.get("path") || UNKNOWN_VALUE}/../${args.get("newname")}`),
  },
  "new-item ni": {
    valued: "path | itemtype type name value target",
    switches: "force",
    posix(args) {
      const type = args.get("itemtype") || args.get("type");
      const path = [args.get("path"), args.get("name")].filter(Boolean).join("/");
      if (/^'?d/i.test(type)) return `mkdir -p ${path}`;
      if (/link|junction/i.test(type)) return `ln -s ${args.get("target") || args.get("value")} ${path}`;
      return args.has("value") || args.has("force") ? `echo ${args.get("value")} > ${path}` : `touch ${path}`;
    },
  },
  "mkdir md": withPath((path) => `mkdir -p ${path}`),
  "set-content": { valued: "path value |", posix: (args) => writing(args, false) },
  "add-content ac": { valued: "path value |", posix: (args) => writing(args, true) },
  "out-file export-csv": {
    valued: "path | width delimiter",
    switches: "append",
    posix: (args) => writing(args, args.has("append")),
  },
  "tee-object tee": {
    valued: "path | variable",
    switches: "append",
    posix: (args) => `tee ${args.has("append") ? "-a" : ""} ${args.get("path")}`,
  },
  "clear-content clc": withPath((path) => `truncate -s 0 ${path}`),
  "get-content gc cat type import-csv": {
    valued: "path | totalcount first tail last readcount delimiter",
    posix(args) {
      const [first, last] = [
        args.get("totalcount") || args.get("first"),
        args.get("tail") || args.get("last"),
      ];
      return onPaths(args, firstOrLast(first, last, "cat"));
    },
  },
  "select-string sls": {
    valued: "pattern path | context",
    switches: "notmatch quiet",
    posix(args) {
      const flags = `${args.has("notmatch") ? "-v" : ""} ${args.has("quiet") ? "-q" : ""}`;
      return `grep ${flags} -e ${args.get("pattern") || UNKNOWN_VALUE} ${args.get("path")}`;
    },
  },
  "get-childitem gci ls dir": {
    valued: "path filter | depth attributes",
    switches: "recurse",
    posix(args) {
      // A variable's value is listed as if it were a file.
      const variable = /^'?env:[\\/]?(\w*)/i.exec(args.get("path"))?.[1];
      if (variable !== undefined) return `printenv ${variable.toUpperCase()}`;
      const pattern = args.get("filter") || args.get("include");
      return `find ${args.get("path") || "."} ${pattern && `-name ${pattern}`}`;
    },
  },
  "get-item gi resolve-path rvpa get-itemproperty get-acl": withPath((path) => `ls -d ${path}`),
  "test-path": withPath((path) => `test -e ${path}`),
  "get-filehash": withPath((path) => `sha256sum ${path}`),
  "set-location sl cd chdir": withPath((path) => `cd ${path}`),
  "push-location pushd": withPath((path) => `pushd ${path}`),
  "pop-location popd": plain("popd"),
  "get-location gl pwd": plain("pwd"),
  "join-path": {
    valued: "path childpath |",
    posix: (args) => `echo ${args.get("path")}/${args.get("childpath")}`,
  },
  "write-output write echo write-host write-warning write-error write-verbose": {
    valued: "object | foregroundcolor backgroundcolor",
    posix: (args) => `echo ${args.get("object")}`,
  },
  "select-object select": {
    valued: "property | first last skip index expandproperty",
    posix(args) {
      const skip = Number(args.get("skip"));
      const lines = firstOrLast(args.get("first"), args.get("last"), "uniq");
      return skip > 0 ? `tail -n +${skip + 1} | ${lines}` : lines;
    },
  },
  // `uniq` stands for any filter that passes some of its input on.
  "where-object where ? foreach-object foreach % sort-object sort group-object group get-unique get-member gm format-table ft format-list fl convertto-json convertfrom-json convertfrom-csv convertto-csv":
    plain("uniq"),
  "out-string out-host": plain("cat"),
  "out-null": plain("cat > /dev/null"),
  "measure-object measure": plain("wc"),
  "start-sleep sleep": plain("sleep 1"),
  "get-command gcm get-date get-process gps ps get-help get-module get-service get-variable get-nettcpconnection split-path compare-object measure-command clear-host cls set-strictmode":
    plain("whoami"),
  "invoke-webrequest iwr invoke-restmethod irm": {
    valued: "uri | method body outfile infile headers contenttype timeoutsec",
    posix(args) {
      const options = { "-X": "method", "-d": "body", "-o": "outfile", "-T": "infile" };
      const given = Object.entries(options).filter(([, name]) => args.has(name));
      return `curl ${given.map(([option, name]) => `${option} ${args.get(name)}`).join(" ")} ${args.get("uri")}`;
    },
  },
  "invoke-pester": plain("pester"),
  "invoke-expression iex": {
    valued: "command |",
    posix: (args) => `pwsh -Command ${args.get("command") || UNKNOWN_VALUE}`,
  },
  "start-process saps start": {
    valued:
      "path argumentlist | workingdirectory windowstyle verb redirectstandardoutput redirectstandarderror",
    posix: (args) => `pwsh -Command ${args.get("path")} ${args.get("argumentlist")}`,
  },
};

const BY_NAME = byName(CMDLETS);

/** Whether it is a cmdlet's full name, or an alias that no POSIX program has. */
export function isOnlyCmdlet(name: string): boolean {
  return BY_NAME.has(name) && /-|^(?:ri|rd|erase|gc|iex|irm|iwr|clc)$/.test(name);
}

export function hasCmdlet(name: string): boolean {
  return BY_NAME.has(name);
}

export function cmdletAsPosix(name: string, args: readonly Argument[], piped: boolean): string {
  const cmdlet = BY_NAME.get(name);
  if (cmdlet === undefined) return name;
  const values = bind(cmdlet, args);
  if (values.has("whatif")) return "true";
  return cmdlet.posix({ has: (it) => values.has(it), get: (it) => values.get(it)?.join(" ") ?? "", piped });
}

/** A parameter may be given by any start of its name. Whatever no name claims is bound by position. */
function bind({ valued, switches = "" }: Cmdlet, args: readonly Argument[]): Map<string, string[]> {
  const names = (text: string): string[] => text.match(/\w+/g) ?? [];
  const takesValue = names(`${valued} ${COMMON}`);
  const known = [...names(switches), ...takesValue, "whatif", ...Object.keys(OTHER_NAMES)];
  const values = new Map<string, string[]>();
  const unnamed: string[][] = [];
  let [waiting, last]: Array<string[] | undefined> = [];
  for (const { code, parameter, continues } of args) {
    if (parameter === undefined) {
      if (!continues && waiting === undefined) unnamed.push([]);
      last = continues ? last : (waiting ?? unnamed.at(-1));
      last?.push(code);
      waiting = undefined;
      continue;
    }
    const full = known.includes(parameter) ? parameter : known.find((it) => it.startsWith(parameter));
    // `-rf` isn't PowerShell's, and is read as what it is meant for.
    const name = OTHER_NAMES[full ?? ""] ?? full ?? (/^f?rf?$/.test(parameter) ? "recurse" : parameter);
    // `-WhatIf:$false` has its value joined on.
    if (code === "false") continue;
    last = code === "" ? [] : [code];
    values.set(name, last);
    waiting = takesValue.includes(name) && code === "" ? last : undefined;
  }
  const positional = names(valued.split("|")[0] ?? "").filter((name) => !values.has(name));
  for (const [at, codes] of unnamed.entries()) {
    const name = positional[Math.min(at, positional.length - 1)];
    if (name !== undefined) values.set(name, [...(values.get(name) ?? []), ...codes]);
  }
  return values;
}
