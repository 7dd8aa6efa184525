import { isGlob } from "../policy/glob.js";
import { programName } from "../policy/step.js";
import { matchesPath } from "../text/glob.js";
import { Options } from "../trace/shell/options.js";

/** Options that stand before a subcommand and take a value. */
const LEADING = new Set(["-C", "-c", "--git-dir", "--work-tree", "--prefix", "--dir", "--cwd", "--filter"]);
const NODE_MANAGER = /^(?:p?npm|yarn|bun)$/;
const SUBCOMMANDS = new Map([
  ["i", "install"],
  ["t", "test"],
]);
/** Other spellings of a flag, by the command that has them. */
const FLAGS: ReadonlyArray<readonly [command: string, given: string, means: string]> = [
  ["git commit", "-n", "--no-verify"],
  ["git push", "-f", "--force"],
  ["git add", "-f", "--force"],
  ["git add", "--all", "-A"],
  ["rm", "-R", "-r"],
  ["rm", "--recursive", "-r"],
  ["rm", "--force", "-f"],
];

/** A bare name matches at any depth, and a folder covers what is in it. */
export function isNamedPath(name: string, path: string): boolean {
  const bare = name.replace(/^\.\/|\/$/g, "");
  if (!isGlob(bare) && bare.startsWith("/") && bare.endsWith(`/${path}`)) return true;
  return matchesPath(`${bare.startsWith("/") ? "" : "**/"}${bare}/**`, path);
}

/** A program, then its subcommand, then whole arguments in any order. A lone flag is any program's. */
export function isNamedCommand(name: string, argv: readonly string[]): boolean {
  const words = name.trim().split(/\s+/);
  const isFlag = name.startsWith("-");
  const [wanted, given] = [parts(isFlag ? ["", ...words] : words), parts(argv)];
  if (isFlag)
    return (
      !/^(?:echo|printf|grep|rg)$/.test(given.program) && wanted.flags.every((it) => given.flags.includes(it))
    );
  const [subcommand, ...operands] = wanted.operands;
  return (
    wanted.program === given.program &&
    (subcommand === undefined || subcommand === given.operands[0]) &&
    operands.every((word) => given.operands.some((it) => it === word || it.endsWith(`:${word}`))) &&
    wanted.flags.every((flag) => given.flags.includes(flag)) &&
    !given.flags.some((flag) => flag === "--help" || flag === "--version" || flag === "--dry-run")
  );
}

function parts([written, ...args]: readonly string[]): {
  program: string;
  operands: string[];
  flags: string[];
} {
  const program = programName(written);
  const { given, operands } = new Options(args, LEADING);
  if (NODE_MANAGER.test(program)) {
    if (operands[0] === "run" && operands.length > 1) operands.shift();
    if (operands[0] !== undefined) operands[0] = SUBCOMMANDS.get(operands[0]) ?? operands[0];
  }
  const spelt = (flag: string): string =>
    FLAGS.find(([command, it]) => it === flag && `${program} ${operands[0]}`.startsWith(command))?.[2] ??
    flag;
  return { program, operands, flags: given.map(([flag]) => spelt(flag)) };
}
