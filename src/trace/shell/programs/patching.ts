import { words } from "../../../text/word-lists.js";
import type { Effect } from "../../effects.js";
import { type PatchOptions, patchEffects } from "../../patch.js";
import type { Complaint } from "../flow.js";
import { isFile } from "../operands.js";
import { Options } from "../options.js";
import { type Call, exec, type Meaning, opaque, type Program, type ProgramTable } from "../program.js";
import { isUnknown } from "../unknown.js";

export const PATCH_COMPLAINTS: readonly Complaint[] = [
  [
    /^can't find file to patch|Failed to read file|^error: .{1,300}: No such file or directory/m,
    "missing-path",
  ],
  [
    /^Hunk #\d+ FAILED|Failed to find (?:expected lines|context)|^error: .{0,300}patch (?:failed|does not apply)/m,
    "no-match",
  ],
  [
    /^patch: \*{4}|verification failed|^Invalid patch|^error: (?:corrupt patch|No valid patches|unrecognized input)/m,
    "other",
  ],
];

/** The effects of the patch in these files, or on standard input. */
export function applied(
  call: Call,
  files: string[],
  options: PatchOptions,
  cwd = call.context.cwd,
): Effect[] {
  const paths = files.filter(isFile).map((file) => call.path(file));
  const texts = paths.length > 0 ? paths.map((path) => call.context.facts.content(path)) : [call.stdin?.text];
  return [
    ...paths.map((path): Effect => ({ kind: "read", path, unseen: true })),
    ...texts.flatMap((text) =>
      text === undefined || isUnknown(text) || isUnknown(cwd)
        ? [opaque("a patch whose text is not known")]
        : patchEffects(call.budget.read(text), { ...call.context, cwd }, options),
    ),
  ];
}

/** A patch run backwards changes the same files in a way that isn't worked out here. */
export function reversed(effects: Effect[]): Effect[] {
  return effects.map((effect) => {
    if (effect.kind === "edit") return { kind: "edit", path: effect.path, old: effect.new, new: effect.old };
    return effect.kind === "read" ? effect : opaque("a reversed patch that adds, moves or deletes a file");
  });
}

const VALUED = words("-p -i -d -o -r -F -B -z --strip --input --directory --output --fuzz");

const patch: Program = (call) => {
  const options = new Options(call.args, VALUED);
  if (options.has("--dry-run")) return { effects: [exec(call)] };
  const [target, file = options.value("-i", "--input")] = options.operands;
  const folder = options.value("-d", "--directory");
  const strip = Number.parseInt(options.value("-p", "--strip") ?? "", 10);
  const how = { target, strip: Number.isNaN(strip) ? undefined : strip };
  let effects = applied(call, file === undefined ? [] : [file], how, folder && call.path(folder));
  if (options.has("-R", "--reverse")) effects = reversed(effects);
  if (options.mayHave("-o", "--output", "-r", "--reject-file", "-e", "--ed"))
    effects.push(opaque("patch writes elsewhere"));
  return { effects, complaints: PATCH_COMPLAINTS };
};

function applyPatch(call: Call): Meaning {
  const stdin = call.args.length > 0 ? { text: call.args[0] } : call.stdin;
  return { effects: applied({ ...call, stdin }, [], {}), complaints: PATCH_COMPLAINTS };
}

export const PATCHING: ProgramTable = { patch, "apply_patch applypatch": applyPatch };
