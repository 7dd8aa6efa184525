import type { PolicyContext } from "../policy/context.js";
import type { Decision } from "../policy/decide.js";
import { cwdOf } from "../policy/step.js";
import { unfold } from "../policy/unfold/unfold.js";
import type { Effect } from "../trace/effects.js";
import { resolvePath } from "../trace/paths.js";
import { fields } from "../transcripts/fields.js";
import { askGit } from "../workspace/git.js";
import { treeStats } from "./file-tree.js";
import type { ToolCall } from "./hook.js";
import type { HookContext } from "./hook-context.js";

/** An approval lapses if the call, the files that it names, a branch or a remote has changed since. */
export function fingerprint(
  call: ToolCall,
  effects: Effect[],
  { parts }: Decision,
  context: PolicyContext,
  { cli, payload }: HookContext,
  absolute: (path: string) => string,
): string {
  const versions = (path: string, most?: number): number[][] =>
    treeStats(absolute(path), most).map(({ size, mtimeMs }) => [size, mtimeMs]);
  const files = unfold(effects, context).map(({ effect, argv: [program = ""], reads, changes }) => [
    program.includes("/") && versions(resolvePath(program, { ...context, cwd: cwdOf({ effect }) }), 1),
    reads.flatMap(({ real }) => real.map((path) => versions(path, 1))),
    changes.flatMap(({ real }) => real.map((path) => versions(path))),
  ]);
  const folders = new Set([".", ...effects.flatMap((effect) => (effect.kind === "git" && effect.cwd) || [])]);
  const questions = [
    ["show-ref", "--head"],
    ["remote", "-v"],
  ];
  if (parts.some(({ rule }) => rule === "discard-work"))
    questions.push(["diff", "--no-ext-diff", "--no-textconv", "HEAD"]);
  const git = [...folders].flatMap((folder) => questions.map((args) => askGit(absolute(folder), args)));
  const facts = JSON.stringify([
    cli.name,
    payload.cwd,
    fields(call.input).command,
    effects,
    parts,
    files,
    git,
  ]);
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(facts).digest("hex");
}
