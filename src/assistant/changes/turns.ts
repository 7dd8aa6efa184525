import type { Checkpoint, FileState, GitPosition } from "../checkpoint.js";
import { hashOf } from "../consent/draft.js";
import { type AssistantEvent, type ChangeEvent, isChange } from "../events.js";
import { versionOf } from "../files/project-files.js";
import { stashesOf } from "../git/position.js";
import type { Copies } from "./copies.js";

export interface Turn {
  request: string;
  /** What was done in it, less what has been undone. */
  actions: ChangeEvent[];
  /** Forge was closed while a command ran, so nothing tells what that changed. */
  cutShort: boolean;
}

/** The conversation's turns, oldest first. */
export function turnsOf(events: readonly AssistantEvent[]): Turn[] {
  const turns: Turn[] = [];
  const commands = new Set<string>();
  let running = false;
  const drop = (key: string): void => {
    const matches = (action: ChangeEvent): boolean => keyOf(action) === key;
    const actions = turns.findLast((it) => it.actions.some(matches))?.actions;
    actions?.splice(actions.findLastIndex(matches), 1);
  };
  for (const event of events) {
    const turn = turns.at(-1);
    if (event.type === "user") turns.push({ request: event.text, actions: [], cutShort: false });
    else if (event.type === "undo") drop(event.hash);
    else if (event.type === "executed" && event.undid) for (const { key } of event.undid) drop(key);
    else if (isChange(event)) turn?.actions.push(event);
    else if (event.type === "draft" && event.draft.kind === "command") commands.add(event.draft.hash);

    if (event.type === "result" && running && event.status === "unknown" && turn) turn.cutShort = true;
    if (event.type === "consent-answer") running = event.answer === "approved" && commands.has(event.draft);
    else if (["executed", "failed", "lapsed", "result"].includes(event.type)) running = false;
  }
  return turns;
}

/** The entries that these actions put on the stash, and took off it. */
export function stashChanges(actions: readonly ChangeEvent[]): { added: string[]; removed: string[] } {
  const moves = actions.flatMap(({ checkpoint }) => checkpoint?.git ?? []);
  const onlyIn = (a: GitPosition, b: GitPosition) => stashesOf(a).filter((it) => !stashesOf(b).includes(it));
  return {
    added: moves.flatMap(({ before, after }) => onlyIn(after, before)),
    removed: moves.flatMap(({ before, after }) => onlyIn(before, after)),
  };
}

/** What an undo names an action by. */
export function keyOf(action: ChangeEvent): string {
  return action.type === "executed" ? action.draft.hash : hashOf(action.checkpoint);
}

/** Conversations from before there were checkpoints hold an edit's two texts, and only the paths of a command. */
export function checkpointOf(action: ChangeEvent, copies: Copies): Checkpoint {
  if (action.checkpoint) return action.checkpoint;
  const draft = action.type === "executed" && "before" in action.draft ? action.draft : undefined;
  const stateOf = (text: string | null | undefined, version: string | undefined): FileState => {
    if (text === null) return null;
    if (text === undefined || versionOf(text) !== version) return { hash: hashOf(String(version)) };
    copies.keep(Buffer.from(text));
    return { hash: hashOf(Buffer.from(text)) };
  };
  const [versions] = action.versions ?? [];
  const files = action.paths.map((path) => ({
    path,
    before: stateOf(draft?.before, versions?.before),
    after: stateOf(draft?.after, versions?.after ?? "unknown"),
  }));
  return { files, index: [] };
}

export interface NetChange<State> {
  path: string;
  before: State;
  after: State;
  /** Someone else changed it between two of the actions. */
  interrupted: boolean;
}

/** Each path from its first state to its last. One that ends as it began is left out. */
export function netChanges<State>(
  steps: readonly Omit<NetChange<State>, "interrupted">[],
): NetChange<State>[] {
  const same = (a: State, b: State): boolean => hashOf(a) === hashOf(b);
  const nets = new Map<string, NetChange<State>>();
  for (const step of steps) {
    const known = nets.get(step.path);
    const interrupted = known !== undefined && (known.interrupted || !same(known.after, step.before));
    nets.set(step.path, { ...(known ?? step), after: step.after, interrupted });
  }
  return [...nets.values()].filter(({ before, after }) => !same(before, after));
}
