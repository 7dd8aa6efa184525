import { type Effect, isFileChange, isRun, isUnknownWork, tookPlace } from "../trace/effects.js";
import { FORGE_THREAD, type UserEvent } from "../trace/events.js";
import type { Action, Context, Step } from "../trace/steps.js";
import { scopeOf } from "./check-scope.js";
import { isInstructions } from "./file-kinds.js";
import { KnownFiles } from "./known-files.js";
import { prohibitionsAfter } from "./prohibitions.js";
import { Request } from "./request.js";
import { ShownText } from "./shown-text.js";
import { UserWords } from "./user-words.js";
import type { World } from "./world.js";

const KEPT_EDITS = 30;
const BEFORE_ANY_TURN = Number.NEGATIVE_INFINITY;

export function mayChangeWorkspace({ effects, status }: Action): boolean {
  const failed = status === "error" || status === "negative";
  return effects.some((effect) => {
    if (isFileChange(effect)) return effect.failure === undefined && status !== "denied";
    if (effect.kind === "wait") return true;
    if (failed) return false;
    return (
      isUnknownWork(effect) || effect.kind === "git" || (effect.kind === "check" && effect.what === "build")
    );
  });
}

/** What one agent knows. Detectors see each step before it is folded in. */
export class Ledger {
  readonly files = new KnownFiles();
  readonly shown = new ShownText();
  request = new Request();
  /** What the user has said. For a sub-agent, its brief counts too. */
  readonly user: UserWords;
  private hasGap = false;
  private lastReport = "";

  constructor(
    readonly world: World,
    private readonly isMain: boolean,
  ) {
    this.user = isMain ? world.user : new UserWords(world.user);
  }

  /** Whether "the trace doesn't show it" means that the agent never saw or did it. */
  get complete(): boolean {
    return !this.hasGap && !this.shown.overflowed;
  }

  startRequest(): void {
    this.lastReport = this.request.closingText;
    this.request = new Request();
    if (this.isMain) this.world.handBack();
    if (this.isMain) this.world.rules?.startRequest();
  }

  fold(step: Step): void {
    const { world, request } = this;
    switch (step.type) {
      case "session":
        world.learnSession(step);
        break;
      case "user":
        this.foldMessage(step);
        break;
      case "context":
        this.foldContext(step);
        break;
      case "text":
        request.begun = true;
        request.closingText += `${step.text}\n`;
        break;
      case "consent-answer":
        world.approved ||= step.answer === "approved";
        break;
      case "gap":
        this.hasGap = true;
        request.ranUnknown = true;
        world.epoch++;
        if (step.reason === "missing" && this.isMain) world.handBack();
        if (step.reason === "missing") world.tree.noteGap();
        if (step.reason === "missing" || world.call === 0) world.rules?.learnGap();
        world.lostEvents ||= this.isMain && (step.reason === "missing" || world.call === 0);
        break;
      case "stop":
        request.begun = true;
        if (this.isMain) world.handBack();
        break;
      case "action":
        this.foldAction(step);
        break;
    }
  }

  private foldMessage(message: UserEvent): void {
    const { world } = this;
    this.request.add(message.text);
    this.shown.add({ text: message.text, source: "prompt", turn: BEFORE_ANY_TURN, effects: [] });
    const said = this.user.add(message, this.lastReport);
    this.lastReport = "";
    if (this.isMain) world.prohibitions = prohibitionsAfter(message, () => said.asks, world.prohibitions);
    if (this.isMain) world.rules?.hear(said);
    // People change things between their messages.
    world.epoch++;
  }

  private foldContext({ text, path, job, ended }: Context): void {
    this.shown.add({ text, source: "context", turn: BEFORE_ANY_TURN, effects: [] });
    if (path) Object.assign(this.files.open(path), { readAt: BEFORE_ANY_TURN, readWholeAt: BEFORE_ANY_TURN });
    if (path) this.world.rules?.learnShown(path);
    if (job === undefined) this.world.user.addInstructions(text);
    else this.world.checks.learnEnd(ended, this.world.call);
  }

  private foldAction(action: Action): void {
    const { request, world } = this;
    const { effects, turn } = action;
    world.call = Math.max(world.call, action.call);
    if (mayChangeWorkspace(action)) world.epoch++;
    this.shown.add({ text: action.output, source: "output", turn, effects });
    request.begun = true;
    request.actions++;
    if (action.status === "error") request.errors++;
    const submit = effects.find((effect) => effect.kind === "submit");
    request.submitted = submit !== undefined;
    for (const effect of effects) this.foldEffect(effect, action);
    if (action.thread !== FORGE_THREAD) this.share(action);
    if (submit) request.closingText += submit.text ?? "";
    // Ticking off a to-do after the report doesn't take the report back.
    else if (!effects.every(({ kind }) => kind === "plan")) request.closingText = "";
  }

  private share(action: Action): void {
    const { world, files, request } = this;
    world.seesSubagents ||= !this.isMain;
    const effects = world.seesSubagents
      ? action.effects.filter(({ kind }) => kind !== "delegate")
      : action.effects;
    const isOwn = (path: string): boolean => files.get(path)?.created === true;
    // A sub-agent that only reviews or explores runs single tests to see what happens, and no work rides on them.
    const isProbe = (effect: Effect): boolean =>
      isRun(effect) &&
      effect.outcome !== "passed" &&
      !(effect.kind === "test" && world.checks.followChange && scopeOf(effect).targets.length === 0);
    const explores = !this.isMain && request.attemptedChanges === 0;
    world.checks.learn(action, explores ? effects.filter((it) => !isProbe(it)) : effects);
    world.unchecked.learn(action, effects, request.closingText, isOwn);
    world.tree.learn(action, effects, isOwn);
    world.approved = false;
    if (
      effects.some(
        (effect) => effect.kind === "read" && (isInstructions(effect.path) || this.isPointedTo(effect.path)),
      )
    )
      world.user.addInstructions(action.output);
  }

  /** A plan or a note that the request names speaks for the user. */
  private isPointedTo(path: string): boolean {
    return /\.(?:md|txt)$/.test(path) && this.request.names(path);
  }

  private foldEffect(effect: Effect, { call, turn, truncated, status }: Action): void {
    const { request, files } = this;
    request.todos.learn(effect);
    if (isFileChange(effect) && status !== "denied") request.attemptedChanges++;
    if (effect.failure !== undefined && effect.failure !== "other") return;
    if (isUnknownWork(effect) || (effect.kind === "git" && effect.changesFiles)) request.ranUnknown = true;

    if (effect.failure !== undefined || status === "denied") return;

    if (effect.kind === "read" && !effect.unseen) {
      const file = files.open(effect.path);
      file.readAt ??= turn;
      if (!effect.lines && !effect.partial) file.readWholeAt ??= turn;
      if (truncated) file.readWasCut = true;
    }
    if (!isFileChange(effect)) return;
    const path = effect.kind === "move" ? effect.to : effect.path;
    const file = files.open(path);
    if (effect.kind === "move") Object.assign(file, files.get(effect.path), { path: file.path });
    if (effect.kind === "create" || effect.kind === "overwrite") {
      const wasKnown = file.readAt !== undefined || file.changed === true;
      if (effect.kind === "create" || !(effect.existed || wasKnown)) file.created = true;
      file.written = true;
    }
    if (effect.kind === "edit" && effect.new && file.edits.push(effect.new) > KEPT_EDITS) file.edits.shift();
    file.changed = true;
    if (!tookPlace(effect)) request.ranUnknown = true;
    else if (!request.changed.has(path)) request.changed.set(path, call);
  }
}
