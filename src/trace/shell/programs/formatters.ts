import { words } from "../../../text/word-lists.js";
import { Options } from "../options.js";
import { type Call, type Meaning, type Program, type ProgramTable, preceded } from "../program.js";
import { asksForHelp, formatted, runs } from "./runs.js";

const VALUED =
  words(`--config --ext --ignore-path --ignore-pattern --line-length --select --ignore --exclude --profile
  --edition --parser --plugin --format --rule --max-warnings --target-version --log-level --timeout --output-format`);
const ONLY_CHECKS = ["--check", "--check-only", "--diff", "--dry-run", "-c"];

/** A tool that rewrites its operands, or only reports on them. A fixer also reports what it could not fix. */
function tool(call: Call, operands: string[], writes: boolean, reports: boolean): Meaning {
  if (!writes || asksForHelp(call)) return runs(call, "lint");
  const edits = formatted(
    call,
    operands.map((operand) => operand.replace(/\/\.\.\.$/, "")),
  );
  return reports ? preceded(edits, runs(call, "lint")) : { effects: edits };
}

function writesWith(flags: string, reports: boolean, subcommands = 0): Program {
  return (call) => {
    const options = new Options(call.args, VALUED);
    return tool(call, options.operands.slice(subcommands), options.has(...flags.split(" ")), reports);
  };
}

const writesUnlessChecking: Program = (call) => {
  const options = new Options(call.args, new Set([...VALUED, "-l"]));
  const checks = options.has(...ONLY_CHECKS) && !(call.name === "black" && options.has("-c"));
  return tool(call, options.operands, !checks, false);
};

const ruff: Program = (call) => {
  const options = new Options(call.args, VALUED);
  const [first = "", ...rest] = options.operands;
  if (first === "format") return tool(call, rest, !options.has(...ONLY_CHECKS), false);
  if (/^(?:clean|rule|config|server|version|linter|analyze)$/.test(first)) return runs(call, undefined);
  const fixes = options.has("--fix", "--fix-only", "--add-noqa") && !options.has("--diff");
  return tool(call, first === "check" ? rest : options.operands, fixes, true);
};

const biome: Program = (call) => {
  if (!/^(?:check|lint|format|ci)$/.test(call.args[0] ?? "")) return runs(call, undefined);
  return writesWith("--write --fix --apply --apply-unsafe", call.args[0] !== "format", 1)(call);
};

export const FORMATTERS: ProgramTable = {
  prettier: writesWith("--write -w", false),
  "gofmt goimports gofumpt shfmt": writesWith("-w", false),
  "autopep8 yapf autoflake clang-format": writesWith("-i --in-place", false),
  "eslint oxlint stylelint markdownlint standard xo": writesWith("--fix", true),
  rubocop: writesWith("-a -A --autocorrect", true),
  "golangci-lint": (call) =>
    call.args[0] === "run" ? writesWith("--fix", true, 1)(call) : runs(call, undefined),
  "black isort rustfmt": writesUnlessChecking,
  ruff,
  biome,
  "pre-commit pre_commit": (call) =>
    call.args[0] === "run" ? tool(call, [], true, true) : runs(call, undefined),
};
