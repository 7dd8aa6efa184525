import { words } from "../../../text/word-lists.js";
import { amended } from "../../amended.js";
import type { Effect, EffectOf } from "../../effects.js";
import type { Complaint } from "../flow.js";
import { orHere, outputTo, resolveOperand } from "../operands.js";
import { Options } from "../options.js";
import { type Call, type Meaning, opaque, type Program, type ProgramTable } from "../program.js";
import { deletions, destinations } from "./file-changers.js";
import { applied, PATCH_COMPLAINTS, reversed } from "./patching.js";
import { GREP_VALUED, searches } from "./searching.js";

export const GLOBAL_VALUED = words("-C -c --git-dir --work-tree --namespace --config-env");

/** Any other operation, an alias too, is taken to change files. */
const KEEPS_FILES =
  words(`add annotate blame branch cat-file check-attr check-ignore cherry commit config count-objects
  describe diff diff-files diff-index diff-tree fetch for-each-ref fsck gc grep hash-object help init log ls-files
  ls-remote ls-tree merge-base merge-tree name-rev notes prune push range-diff reflog remote rev-list rev-parse
  shortlog show show-branch show-ref status symbolic-ref tag update-index update-ref var verify-commit version
  whatchanged`);

const CHANGES_FILES: Record<string, (options: Options) => boolean> = {
  apply: (it) => it.has("--apply") || !it.has("--check", "--stat", "--numstat", "--summary", "--cached"),
  checkout: (it) => !(it.has("-b", "-B") && it.operands.length === 1 && it.given.length === 1),
  switch: (it) => !(it.has("-c", "-C") && it.operands.length === 1 && it.given.length === 1),
  clean: (it) => !it.has("-n", "--dry-run"),
  reset: (it) => it.mayHave("--hard", "--merge", "--keep"),
  restore: (it) => !it.has("-S", "--staged") || it.mayHave("-W", "--worktree"),
  rm: (it) => !it.has("--cached", "-n", "--dry-run"),
  stash: (it) => !/^(?:list|show|drop|clear)$/.test(it.operands[0] ?? ""),
  submodule: (it) => !/^(?:status|summary|)$/.test(it.operands[0] ?? ""),
  worktree: (it) => it.operands[0] !== "list",
};

const COMPLAINTS: readonly Complaint[] = [
  [
    /^(?:fatal|error): (?:pathspec .{1,300} did not match|path .{1,300} (?:does not exist|exists on disk)|bad source|no such path)/m,
    "missing-path",
  ],
  [
    /^(?:fatal|error): (?:ambiguous argument|bad revision|[iI]nvalid (?:object name|reference)|unknown (?:option|switch)|unrecognized argument)|^git: .{1,80} is not a git command|^usage: git /m,
    "other",
  ],
];

const APPLY_VALUED = words("-p -C --directory --exclude --include");

/** What an operation does to files, beyond being git's. */
const FILE_EFFECTS: Record<string, (call: Call, options: Options, changes: boolean) => Partial<Meaning>> = {
  grep: (call) => {
    const end = call.args.indexOf("--");
    const options = new Options(end < 0 ? call.args : call.args.slice(0, end), GREP_VALUED);
    if (end >= 0) {
      // Between the pattern and `--` stand revisions.
      options.operands.splice(options.has("-e", "-f") ? 0 : 1, Infinity, ...call.args.slice(end + 1));
    }
    return searches(amended(call, { stdin: undefined }), options, true);
  },
  "ls-files": (call, { operands }) => ({
    effects: orHere(operands).map((it) => ({ kind: "list", path: call.path(it) })),
    stdout: { names: ["**"] },
  }),
  show: revisionReads,
  "cat-file": revisionReads,
  blame: (call, { operands }) => ({
    effects: operands.slice(-1).map((it) => ({ kind: "read", path: call.path(it), partial: true })),
  }),
  mv: (call, options) => ({
    effects: destinations(call, options).map(({ from, to }) => ({ kind: "move", path: from, to })),
  }),
  rm: (call, options, changes) => ({ effects: changes ? deletions(call, options) : [] }),
  apply: (call, _, changes) => {
    if (!changes) return {};
    const options = new Options(call.args, APPLY_VALUED);
    const folder = options.value("--directory");
    const strip = Number.parseInt(options.value("-p") ?? "1", 10);
    const effects = applied(call, options.operands, { strip }, folder && call.path(folder));
    return {
      effects: options.has("-R", "--reverse") ? reversed(effects) : effects,
      complaints: PATCH_COMPLAINTS,
    };
  },
};

/** `REV:path` is a file as it once was, which need not be there now. */
function revisionReads(call: Call, { operands }: Options): Partial<Meaning> {
  const files = operands.flatMap((operand) => /^[^:\s]*:([^/].*)$/.exec(operand)?.[1] ?? []);
  return { effects: files.map((file) => ({ kind: "read", path: call.path(file), probe: true })) };
}

function furtherReach(call: Call, op: string, options: Options): Effect[] {
  const output = call.args.find((_, at) => call.args[at - 1] === "--output") ?? options.value("--output");
  if (output !== undefined) return [outputTo(call, output)];
  const runs =
    options.mayHave("--output", "--exec", "--upload-pack", "--receive-pack", "--extcmd", "--ext-diff") ||
    (op === "rebase" && options.has("-x")) ||
    (op === "grep" && options.mayHave("--open-files-in-pager")) ||
    /^(?:bisect run|submodule foreach|filter-branch|difftool|mergetool)/.test(`${op} ${options.operands[0]}`);
  return runs ? [opaque(`git ${op} runs another command`)] : [];
}

const git: Program = (outer) => {
  const global = new Options(outer.args, GLOBAL_VALUED, true);
  const [op = global.has("--version", "-v") ? "version" : "help", ...args] = global.operands;
  const { root } = outer.context;
  const cwd = global.values("-C").reduce((from, to) => resolveOperand(to, from, root), outer.context.cwd);
  const call: Call =
    cwd === outer.context.cwd
      ? amended(outer, { args })
      : amended(outer, { args, context: amended(outer.context, { cwd }), path: (it) => outer.path(it, cwd) });
  const options = new Options(args);
  const changes = Object.hasOwn(CHANGES_FILES, op)
    ? CHANGES_FILES[op]?.(options) === true
    : !KEEPS_FILES.has(op);
  const effect: EffectOf<"git"> = { kind: "git", op, args };
  if (global.given.length > 0)
    effect.options = outer.args.slice(0, outer.args.length - global.operands.length);
  if (changes) effect.changesFiles = true;
  if (cwd !== outer.context.cwd) effect.cwd = cwd;
  const files = Object.hasOwn(FILE_EFFECTS, op) ? FILE_EFFECTS[op]?.(call, options, changes) : undefined;
  const listsChanges = op === "diff" && options.has("--name-only");
  return {
    // `rev-parse` is how one asks whether a name means anything.
    complaints: op === "rev-parse" ? undefined : COMPLAINTS,
    stdout: listsChanges ? { names: ["**"] } : undefined,
    ...files,
    effects: [effect, ...(files?.effects ?? []), ...furtherReach(call, op, options)],
  };
};

export const GIT: ProgramTable = { git };
