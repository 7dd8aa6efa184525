import { commandLine } from "../../text/shell-word.js";
import { type Effect, isFileChange } from "../../trace/effects.js";
import { CommandFiles } from "../../trace/shell/command-files.js";
import { readShell } from "../../trace/shell/read-shell.js";
import type { PolicyContext } from "../context.js";
import { type GitEffect, GitHistory, type GitView } from "../git/git-view.js";
import { onlyReads } from "../git/read-only.js";
import { couldBeCode } from "../secret-paths.js";
import { argvOf, cwdOf, pathIn, programName, type Route, type Step, targetOf } from "../step.js";
import { makeTargets } from "./make-targets.js";
import { namedFiles } from "./named-files.js";
import { gitCommands, nestedCommands } from "./nested-commands.js";
import { NewLinks } from "./new-links.js";
import { Overwrites } from "./overwrites.js";
import { packageScripts, type TaskScripts } from "./package-scripts.js";
import { counts, remoteRun } from "./remote.js";
import { scriptCommands, scriptOf } from "./script-text.js";

const MAX_DEPTH = 12;
const MAX_SCRIPTS = 3000;
/** Task runners whose files aren't read. */
const UNREAD_TASKS = /^(?:task|mise (?:run|r)|deno task)(?: |$)/;

/** The effects of a call, and those of every script, alias and command that it would start. */
export function unfold(effects: readonly Effect[], context: PolicyContext): Step[] {
  const unfolding = new Unfolding(context);
  for (const effect of effects) unfolding.add(effect, { callers: [] });
  return unfolding.steps;
}

class Unfolding {
  readonly steps: Step[] = [];
  private readonly files: CommandFiles;
  private readonly links: NewLinks;
  private readonly overwrites: Overwrites;
  private readonly history: GitHistory;
  /** Its facts take in what the earlier steps wrote. */
  private readonly context: PolicyContext;
  private scripts = 0;
  /** A monorepo's scripts start one another, so each is followed once. */
  private readonly workspaceScripts = new Set<string>();

  constructor(context: PolicyContext) {
    const files = new CommandFiles(context.facts);
    const { facts } = context;
    this.files = files;
    this.links = new NewLinks(context.root);
    this.overwrites = new Overwrites(files);
    this.history = new GitHistory(facts);
    this.context = {
      ...context,
      facts: {
        exists: (path) => files.exists(path),
        content: (path) => files.content(path),
        realPath: (path) => facts.realPath(this.links.follow(path)),
        entries: (folder) => facts.entries(folder),
        repository: (folder) => facts.repository(folder),
      },
    };
  }

  add(effect: Effect, route: Route): void {
    const step = this.stepOf(effect, route);
    this.steps.push(step);
    // What is only guessed may raise a later step's tier, and must not lower it.
    if (!route.guessed) this.files.learn([effect]);
    this.links.learn(effect);
    if (effect.kind === "move") this.history.forgetChanges();
    if (step.argv.length === 0 || (effect.kind === "exec" && effect.inert)) return;
    const cwd = cwdOf(step);
    const inside: Route = { ...route, callers: [...route.callers, step.argv], input: step.input };
    const guessed: Route = { ...inside, guessed: true };
    for (const named of namedFiles(effect, this.context))
      this.steps.push(this.stepOf(named, { ...route, guessed: true }));
    if (effect.kind === "git") {
      step.git = this.history.view(effect);
      step.followed = this.followAlias(effect, step.git, inside);
      for (const code of gitCommands(effect)) this.follow(code, cwd, guessed);
      this.history.learn(effect);
      return;
    }
    const { argv } = step;
    if (argv[0] === "env") this.history.setVariables(argv.slice(1));
    const scripts = this.scriptsOf(argv, cwd);
    if (scripts) {
      const inCheck =
        route.inCheck || effect.kind === "test" || (effect.kind === "check" && effect.what !== "build");
      step.followed = scripts.whole && !argv[0]?.includes("/");
      if (scripts.hidden) this.add({ kind: "opaque", reason: scripts.hidden }, inside);
      for (const inner of scripts.inner) {
        const key = JSON.stringify([inner, route.guessed, route.host]);
        if (this.workspaceScripts.has(key)) continue;
        if (scripts.acrossWorkspaces) this.workspaceScripts.add(key);
        this.follow(inner.code, inner.cwd ?? cwd, { ...inside, inCheck });
      }
      return;
    }
    const name = programName(argv[0]);
    const remote = remoteRun(argv, step.input);
    if (remote) {
      const there: Route = { ...guessed, host: remote.host };
      for (const code of remote.commands) this.follow(code, cwd, there, (it) => counts(remote, it));
    } else for (const code of nestedCommands(argv, step.input)) this.follow(code, cwd, guessed);
    const script = scriptOf(argv, "input" in effect ? effect.input : undefined, cwd, this.context);
    const isPath = (it: Effect) =>
      it.kind !== "read" || !couldBeCode(it.path) || this.files.exists(it.path) === true;
    for (const code of script ? scriptCommands(script, name) : []) this.follow(code, cwd, guessed, isPath);
  }

  private scriptsOf(argv: readonly string[], cwd: string): TaskScripts | undefined {
    if (UNREAD_TASKS.test(argv.slice(0, 2).join(" ")))
      return { inner: [], hidden: "a task whose commands are not known", whole: false };
    return packageScripts(argv, cwd, this.context) ?? makeTargets(argv, cwd, this.context);
  }

  private followAlias(effect: GitEffect, git: GitView, route: Route): boolean {
    const { op, args, options = [], cwd = "." } = effect;
    const alias = onlyReads(effect) ? undefined : git.config(`alias.${op}`).at(-1);
    if (alias === undefined || git.repository?.hasCommand(op)) return false;
    // `-C` has been followed already.
    const kept = options.filter((option, at) => option !== "-C" && options[at - 1] !== "-C");
    const code = alias.startsWith("!")
      ? commandLine(["sh", "-c", `${alias.slice(1)} ${commandLine(args)}`, "sh", ...args])
      : `${commandLine(["git", ...kept])} ${alias} ${commandLine(args)}`;
    this.follow(code, cwd, route);
    return git.repository !== undefined && kept.length === 0;
  }

  private follow(code: string, cwd: string, route: Route, keeps = (_: Effect) => true): void {
    if (route.callers.length > MAX_DEPTH || ++this.scripts > MAX_SCRIPTS) {
      this.steps.push(
        this.stepOf(
          { kind: "opaque", reason: "more scripts than can be followed", pastLimit: true },
          { callers: [] },
        ),
      );
      return;
    }
    const { effects } = readShell(code, { ...this.context, cwd });
    for (const effect of effects.filter(keeps)) this.add(effect, route);
  }

  private sourcedFile(): string | undefined {
    const step = this.steps.findLast(({ guessed }) => !guessed);
    return step && /^(?:source|\.)$/.test(step.argv[0] ?? "")
      ? pathIn(step, step.argv[1] ?? "", this.context)
      : undefined;
  }

  private stepOf(effect: Effect, route: Route): Step {
    const read = effect.kind === "read" ? [effect.path] : effect.kind === "search" ? effect.paths : [];
    const changed =
      effect.kind === "move" ? [effect.path, effect.to] : isFileChange(effect) ? [effect.path] : [];
    const { facts } = this.context;
    // A copy, a pipe and a redirection all show as an unseen read, and then what takes the text.
    const previous = this.steps.findLast(({ effect }) => !(effect.kind === "exec" && effect.inert))?.effect;
    const source = previous?.kind === "read" && previous.unseen ? previous.path : undefined;
    const copyOf = effect.kind === "create" || effect.kind === "overwrite" ? source : undefined;
    const fed = effect.kind === "exec" && source !== undefined ? facts.content(source) : undefined;
    return {
      sourced: effect.kind === "read" && effect.path === this.sourcedFile(),
      callers: route.callers,
      inCheck: route.inCheck,
      guessed: route.guessed,
      host: route.host,
      input: ("input" in effect ? effect.input : undefined) ?? fed ?? route.input,
      copyOf,
      effect,
      argv: argvOf(effect),
      overwrite: this.overwrites.next(effect, copyOf, route.guessed),
      reads: read.map((path) => targetOf(path, facts, false)),
      changes: changed.map((path) => targetOf(path, facts, true)),
    };
  }
}
