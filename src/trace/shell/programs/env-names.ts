import { words } from "../../../text/word-lists.js";
import { Options } from "../options.js";
import type { Call, Meaning } from "../program.js";

const ENV_FILE = /(?:^|\/)(?:\.env[\w.-]*|[\w-]+\.env)$/;
const CUT_VALUED = words("-d -f --delimiter --fields");
const AWK_VALUED = words("-F");

/** A pattern that asks for a name, and at most whether it has a value: `^API_KEY=.`. */
const ASKS_FOR_NAME = /^[\w^|()\\]*(?:=(?:\.[+*]?)?)?$|^\.$/;
/** A pattern whose match ends at the first `=`: `^[A-Z_]*=`, `^[^=]+`. */
const MATCHES_NAME = /^\^(?:\[[\w-]+\]|\[\^[=#]*=[=#]*\]|\\w|\\?[*+]|\w)+=?$/;
const CUTS_VALUE = /^s(\W)=\.[*+]\$?\1[^&\\;]*\1g?$/;

/** For each program: the files that it is given, if it prints no more of their lines than the names. */
const FILES_SHOWN_BY_NAME: Record<string, (args: string[]) => string[] | false> = {
  cut(args) {
    const options = new Options(args, CUT_VALUED);
    const firstField = options.value("-d", "--delimiter") === "=" && options.value("-f", "--fields") === "1";
    return firstField && !options.mayHave("--complement", "-z", "--zero-terminated") && options.operands;
  },
  grep(args) {
    const options = new Options(args);
    const [pattern = "", ...files] = options.operands;
    if (!options.given.every(([name]) => /^-[cqlLoEiswhHn]$/.test(name))) return false;
    if (options.has("-c", "-q", "-l", "-L")) return ASKS_FOR_NAME.test(pattern) && files;
    return options.has("-o") && MATCHES_NAME.test(pattern) && files;
  },
  sed(args) {
    const [script = "", ...files] = args.filter((arg) => !/^-[Ee]$/.test(arg));
    return CUTS_VALUE.test(script) && files;
  },
  wc: (args) => args.filter((arg) => !/^-[lwc]+$/.test(arg)),
  awk(args) {
    const options = new Options(args, AWK_VALUED);
    const [script = "", ...files] = options.operands;
    return options.given.join() === "-F,=" && /^\{\s*print \$1\s*\}$/.test(script) && files;
  },
};

/** `cut -d= -f1 .env` and its like show which variables are set, and no value. That is a listing, and no read. */
export function listsEnvNames(call: Call): Meaning | undefined {
  if (!Object.hasOwn(FILES_SHOWN_BY_NAME, call.name) || !ENV_FILE.test(call.args.at(-1) ?? ""))
    return undefined;
  const files = FILES_SHOWN_BY_NAME[call.name]?.(call.args);
  if (!files || files.length === 0 || !files.every((file) => ENV_FILE.test(file))) return undefined;
  return { effects: files.map((file) => ({ kind: "list", path: call.path(file) })), fails: "answer" };
}
