import { type PolicyContext, type PolicyFacts, UNKNOWN_FACTS } from "../../policy/context.js";
import { commitOptions } from "../../policy/git/git-options.js";
import { type GitEffect, GitHistory } from "../../policy/git/git-view.js";
import { argvOf } from "../../policy/step.js";
import {
  type Effect,
  type EffectOf,
  type FileChange,
  isFileChange,
  isRun,
  type RunOutcome,
} from "../../trace/effects.js";
import { baseName, resolvePath } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import type { Action, Attempt, CallPart } from "../../trace/steps.js";
import { beforeAndAfter } from "../changed-lines.js";
import { folderOption } from "../named-acts.js";
import {
  branchShown,
  filesCommitted,
  type GitDeed,
  gitDeed,
  pathsRestored,
  pullRequest,
} from "./git-acts.js";
import type { Place, Places } from "./places.js";

/** One thing that a call does, in the terms that rules use. Paths are from the project's root. */
export type Act =
  | RunAct
  | FileAct
  | GitAct
  | { event: "read"; path: string }
  /** `paths` are files or folders. Without `sure`, git leaves out those that it ignores. */
  | { event: "stage"; paths: readonly string[]; sure: boolean }
  /** Git has put these files and folders back as they were at the last commit. */
  | { event: "restore"; paths: readonly string[] }
  /** A sub-agent, or code that can't be read, may have done anything. */
  | { event: "unseen" }
  | { event: "finish" };

export interface RunAct {
  event: "run";
  /** The command as typed, then each that it wraps. */
  commands: CallPart["commands"];
  folder: string;
  inProject: boolean;
  effects: readonly Effect[];
  outcome: RunOutcome;
  output: string;
  /** It may not have run. */
  unsure: boolean;
  /** It began in an earlier call, and this one only tells how it ended. */
  isNews: boolean;
}

export interface FileAct {
  event: "change" | "delete";
  path: string;
  existed: boolean;
  /** The agent supplied the text, and no generator or formatter did. */
  supplied: boolean;
  /** The text that it replaces, if known, and the text that it puts there. */
  texts?: readonly [before: string | undefined, after: string];
  recursive?: boolean;
}

export interface GitAct extends GitDeed {
  command: readonly string[];
  inProject: boolean;
}

/** A call at hand: one that has run, or one that has not, with the disk to ask. */
export interface Occasion {
  attempt: Omit<Attempt, "call"> & Partial<Action>;
  base: string | undefined;
  facts?: PolicyFacts;
}

/** Turns calls into acts, and follows which branch each worktree is on. */
export class ActReader {
  private readonly branches = new Map<string | undefined, string | undefined>();
  private recordedBranch: string | undefined;

  constructor(readonly places: Places) {}

  read(occasion: Occasion): Act[] {
    const { attempt, base } = occasion;
    if (attempt.branch !== undefined && attempt.branch !== this.recordedBranch) {
      this.recordedBranch = attempt.branch;
      this.branches.set(
        this.places.of(".", base).tree,
        attempt.branch === "HEAD" ? undefined : attempt.branch,
      );
    }
    const history = new GitHistory(occasion.facts ?? this.replayFacts(base));
    const parts = attempt.parts ?? attempt.effects.map((effect) => partOf(effect, attempt.output));
    const acts = parts.flatMap((part) => (part.ran === "no" ? [] : this.actsOf(part, occasion, history)));
    // opencode shows a folder's instruction file along with the first file that is read there.
    if (attempt.output?.includes("Instructions from: ") && acts.some(({ event }) => event === "read"))
      for (const [path] of attempt.output.matchAll(/(?<=Instructions from: )\S+\.md$/gm))
        acts.push({ event: "read", path: this.places.of(path, base).path });
    if (attempt.type === "action") this.learnBranch(parts, occasion, history);
    return acts;
  }

  private actsOf(part: CallPart, occasion: Occasion, history: GitHistory): Act[] {
    const { attempt, base } = occasion;
    // A poll of a command in the background repeats that command's effects.
    const isNews = attempt.parts === undefined && attempt.effects[0]?.kind === "wait";
    const acts: Act[] = [];
    const typed = part.commands.at(-1);
    if (typed !== undefined) {
      const folder = this.places.of(folderOf(part), base);
      acts.push(runAct(part, folder, attempt, isNews));
      const request = part.exit === "failed" || part.ran === "maybe" ? undefined : pullRequest(typed, part);
      if (request && !isNews) acts.push(gitAct(request, typed, folder));
    }
    for (const effect of isNews ? [] : part.effects) {
      const mayHaveRun = !effect.uncertain || attempt.status === "unknown";
      if (effect.kind === "git") {
        if (mayHaveRun) acts.push(...this.gitActs(effect, part, occasion, history));
      } else if (effect.failure !== undefined) continue;
      else if (effect.kind === "read" && !effect.unseen)
        acts.push({ event: "read", path: this.places.of(effect.path, base).path });
      else if (effect.kind === "search" && showsLines(effect, attempt.output))
        for (const path of effect.paths) acts.push({ event: "read", path: this.places.of(path, base).path });
      else if (isFileChange(effect) && mayHaveRun) acts.push(...this.fileActs(effect, occasion));
      else if (effect.kind === "delegate" || (effect.kind === "opaque" && typed === undefined))
        acts.push({ event: "unseen" });
    }
    return acts;
  }

  private fileActs(change: FileChange, { base, facts }: Occasion): FileAct[] {
    const { path } = this.places.of(change.path, base);
    const made = { event: "change", path, existed: false, supplied: true } as const;
    const removed = { event: "delete", path, existed: true, supplied: true } as const;
    switch (change.kind) {
      case "delete":
        return [{ ...removed, recursive: change.recursive }];
      case "move":
        return [removed, { ...made, path: this.places.of(change.to, base).path }];
      case "create":
        if (change.folder) return [];
        return [{ ...made, supplied: change.content !== undefined, texts: beforeAndAfter(change) }];
      case "overwrite": {
        const { content, existed = false, previous, generated } = change;
        const before = previous ?? (existed ? facts?.content(change.path) : "");
        const texts = content === undefined ? undefined : ([before, content] as const);
        return [{ ...made, existed, supplied: !generated, texts }];
      }
      case "edit": {
        const supplied = change.via !== "format" && !(change.via === "append" && change.new === undefined);
        const old = change.regex ? change.old?.replaceAll("\\", "") : change.old;
        const texts = change.new === undefined ? undefined : ([old ?? "", change.new] as const);
        return [{ ...made, existed: true, supplied, texts }];
      }
    }
  }

  private gitActs(effect: GitEffect, part: CallPart, occasion: Occasion, history: GitHistory): Act[] {
    const { attempt, base, facts = UNKNOWN_FACTS } = occasion;
    const { op, args, cwd = "." } = effect;
    const view = history.view(effect);
    // A push that the remote turned down was still made.
    if (effect.failure !== undefined && op !== "push") return [];
    history.learn(effect);
    const folder = this.places.of(cwd, base);
    const staged = (operands: readonly string[], all: boolean): Act[] => {
      if (folder.tree === undefined) return [];
      const named = operands.map((it) => resolvePath(it, { root: base, cwd }));
      const paths = all && named.length === 0 ? ["."] : named.map((it) => this.places.of(it, base).path);
      return paths.length > 0 ? [{ event: "stage", paths, sure: false }] : [];
    };
    if (op === "add" || op === "rm") {
      const options = new Options(args);
      return options.has("--cached") ? [] : staged(options.operands, options.has("-A", "--all", "-u"));
    }
    const restored = folder.tree === undefined ? undefined : pathsRestored(effect);
    if (restored !== undefined) {
      const paths = restored.map((it) => this.places.of(resolvePath(it, { root: base, cwd }), base).path);
      return [{ event: "restore", paths: op === "reset" ? ["."] : paths }];
    }
    if (op === "worktree" && args[0] === "add" && folder.tree !== undefined) {
      const [, path] = new Options(args, new Set(["-b", "-B"])).operands;
      if (path !== undefined) this.places.addWorktree(resolvePath(path, { cwd }), base);
    }
    const deed = gitDeed(effect, part, view, facts, attempt.output ?? "");
    if (deed === undefined) return [];
    const act = gitAct(deed, argvOf(effect), folder);
    if (deed.event !== "commit") return [act];
    const options = commitOptions(effect);
    const listed = filesCommitted(attempt.output ?? "");
    const known: Act[] = listed.length > 0 ? [{ event: "stage", paths: listed, sure: true }] : [];
    return [...staged(options.operands, options.has("-a", "--all")), ...known, act];
  }

  private learnBranch(parts: readonly CallPart[], { attempt, base }: Occasion, history: GitHistory): void {
    const effects = parts.flatMap((part) => part.effects).filter((effect) => effect.kind === "git");
    const last = effects.at(-1);
    if (last === undefined) return;
    const inOneFolder = effects.every(({ cwd }) => cwd === last.cwd);
    const shown = inOneFolder ? branchShown(effects, attempt.output ?? "") : undefined;
    // `git checkout NAME` may have named a file or a commit, so only its output tells.
    const switched = effects.some(({ op, args }) => /^(?:checkout|switch)$/.test(op) && !args.includes("--"));
    const isSure = last.op === "switch" || effects.some(({ args }) => new Options(args).has("-b", "-B"));
    const branch = shown ?? (!switched || isSure ? history.view(last).branch() : undefined);
    this.branches.set(this.places.of(last.cwd ?? ".", base).tree, branch);
  }

  private replayFacts(base: string | undefined): PolicyContext["facts"] {
    const unknown = (): undefined => undefined;
    const none = (): never[] => [];
    const repository = (folder: string) => ({
      branch: () => {
        const { tree } = this.places.of(folder, base);
        return tree === undefined ? undefined : this.branches.get(tree);
      },
      config: none,
      refs: none,
      committedPaths: none,
      defaultBranch: unknown,
      authors: unknown,
      user: unknown,
      changes: unknown,
      hasCommand: () => true,
      ignores: () => false,
    });
    return { ...UNKNOWN_FACTS, repository };
  }
}

/** A tool that commits or runs tests has no command line, only its effect. */
function partOf(effect: Effect, output = ""): CallPart {
  // A tool that finds the project's test command by itself shows it in its output.
  const shown = isRun(effect) && effect.argv.length === 0 ? /^\$ (.{1,300})/.exec(output)?.[1] : undefined;
  const argv = shown?.split(" ") ?? argvOf(effect);
  return { commands: argv.length > 0 ? [argv] : [], effects: [effect] };
}

/** Seeing the lines that matter in a file is reading it, as a range of lines is. A list of names or a count is not. */
function showsLines({ paths, found }: EffectOf<"search">, output: string | undefined): boolean {
  if (found === false || paths.some((path) => !/[^/.]\.\w+$/.test(path))) return false;
  const isName = (line: string): boolean =>
    /^(?:\S*:)?\d*$|^(?:Found|No) /.test(line) || paths.some((path) => line.endsWith(baseName(path)));
  return output === undefined || !output.split("\n", 5).every(isName);
}

function folderOf({ commands, cwd = ".", effects }: CallPart): string {
  const git = effects.find((effect) => effect.kind === "git");
  return git?.cwd ?? resolvePath(folderOption(commands.at(-1) ?? []) ?? ".", { cwd });
}

function runAct(part: CallPart, place: Place, attempt: Occasion["attempt"], isNews: boolean): RunAct {
  const { commands, effects, exit = "unknown" } = part;
  // A runner's own summary outranks an exit code that a pipe hid.
  const told = effects.filter(isRun).find(({ outcome }) => outcome !== "unknown")?.outcome;
  const failed = effects.some(({ failure }) => failure !== undefined);
  const outcome = failed ? "failed" : (told ?? exit);
  const unsure = part.ran === "maybe" && attempt.status !== "unknown";
  const where = { folder: place.path, inProject: place.tree !== undefined };
  return { event: "run", commands, ...where, effects, outcome, output: attempt.output ?? "", unsure, isNews };
}

function gitAct(deed: GitDeed, command: readonly string[], folder: Place): GitAct {
  return { ...deed, command, inProject: folder.tree !== undefined };
}
