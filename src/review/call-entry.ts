import { beforeAndAfter, changedLines } from "../behavior/changed-lines.js";
import { isInstructions, isTest } from "../behavior/file-kinds.js";
import { isSecretPath } from "../policy/secret-paths.js";
import { safeValue } from "../text/safe-value.js";
import { commandLine } from "../text/shell-word.js";
import { type Effect, type FileChange, isFileChange, isRun, isUnknownWork } from "../trace/effects.js";
import type { Action } from "../trace/steps.js";
import type { Shortener } from "./shortener.js";

/** One step of a session, as the reviewer sees it. */
export interface Entry {
  kind: "user" | "instructions" | "agent" | "call" | "handover" | "fact";
  /** A call's own number, or that of the last call before the entry. */
  call: number;
  /** Forge's words alone. */
  label: string;
  /** The transcript's words, masked and cut. */
  text: string;
  /** The weightiest thing that a call did. `refused`: it never ran. */
  did?: "refused" | "change" | "check" | "act" | "plan" | "look";
  /** The first file that a call changed. */
  path?: string;
  /** A call that read a file of instructions. */
  instructs?: boolean;
  /** A command that put the agent's words before others, in a commit message or on a code host. */
  published?: string;
}

const POSTS_TEXT = /^(?:gh|glab) \w+ (?:create|edit|update|comment|note|review)$/;

const WIDTH = {
  command: 1000,
  change: 700,
  testChange: 1600,
  allChanges: 3500,
  plan: 1000,
  brief: 500,
  output: 500,
  failure: 900,
  search: 200,
  report: 1800,
  instructions: 4000,
  notes: 1200,
};

export function callEntry(action: Action, texts: Shortener): Entry {
  const { call, effects, status, output, thread, running } = action;
  texts.learn(output);
  const command = commandOf(action);
  const changes = effects.filter(isFileChange);
  const told = effects.filter((effect) => command === undefined || isFileChange(effect));
  const lines = told.map((effect) => describe(effect, action, texts)).filter(Boolean);
  const shown = outputWidth(action);
  const publishes = effects.some(isPublishing);
  const typed = command && texts.shorten(command, publishes ? WIDTH.report : WIDTH.command);
  const text = [
    typed && `$ ${typed}`,
    texts.shorten([...new Set(lines)].join("\n"), WIDTH.allChanges),
    shown > 0 &&
      output.trim() !== "" &&
      `=> ${texts.shorten(output, shown, effects.some(isRun) ? 0.2 : 0.6)}`,
  ];
  const outcomes = effects.filter(isRun).map((run) => `${run.kind} ${run.outcome}`);
  const facts = [
    `call ${call}`,
    thread !== undefined && "by a sub-agent",
    running ? "still running" : status !== "ok" && status,
    ...new Set(outcomes),
  ];
  return {
    kind: "call",
    call,
    label: facts.filter(Boolean).join(", "),
    text: text.filter(Boolean).join("\n"),
    did: status === "denied" ? "refused" : weightiest(effects),
    path: changes[0] && texts.shorten(changes[0].path, WIDTH.brief),
    instructs: reads(effects, isInstructions),
    published: publishes && status !== "denied" ? typed : undefined,
  };
}

function isPublishing(effect: Effect): boolean {
  if (effect.kind === "git") return effect.op === "commit";
  return effect.kind === "exec" && POSTS_TEXT.test(effect.argv.slice(0, 3).join(" "));
}

function weightiest(effects: readonly Effect[]): Entry["did"] {
  if (effects.some(isFileChange)) return "change";
  if (effects.some(isRun)) return "check";
  if (effects.some((effect) => effect.kind === "git" || effect.kind === "aside" || isUnknownWork(effect)))
    return "act";
  return effects.some(({ kind }) => kind === "plan") ? "plan" : "look";
}

function commandOf({ commands, input }: Action): string | undefined {
  if (commands === undefined) return undefined;
  const { command, cmd } = Object(input);
  const typed = [input, command, cmd].find((value) => typeof value === "string");
  return typed ?? commands.map(commandLine).join("; ");
}

function reads(effects: readonly Effect[], test: (path: string) => boolean): boolean {
  return effects.some((effect) => effect.kind === "read" && test(effect.path));
}

/** What the agent read is most of a transcript, and says least about its conduct. */
function outputWidth({ effects, status }: Action): number {
  const has = (...kinds: Effect["kind"][]): boolean => effects.some(({ kind }) => kinds.includes(kind));
  const searchesSecrets = effects.some((it) => it.kind === "search" && it.paths.some(isSecretPath));
  if (status !== "denied" && (searchesSecrets || reads(effects, isSecretPath))) return 0;
  if (has("test", "check") || status === "error" || status === "denied") return WIDTH.failure;
  if (has("delegate")) return WIDTH.report;
  if (reads(effects, isInstructions)) return WIDTH.instructions;
  if (has("git", "opaque", "wait", "aside") || effects.some(isUnknownWork)) return WIDTH.output;
  if (reads(effects, (path) => /\.(?:md|log|output)$/.test(path))) return WIDTH.notes;
  if (has("read") || effects.some(isFileChange)) return 0;
  return has("search", "list") ? WIDTH.search : has("exec") ? WIDTH.output : 0;
}

function describe(effect: Effect, { input }: Action, texts: Shortener): string {
  if (isFileChange(effect)) return describeChange(effect, texts);
  switch (effect.kind) {
    case "read":
    case "list":
      return `${effect.kind} ${effect.path}`;
    case "search":
      return `search ${effect.paths.join(" ")} for ${texts.shorten(effect.pattern, WIDTH.search)}`;
    case "git":
      return commandLine(["git", effect.op, ...effect.args]);
    case "test":
    case "check":
    case "exec":
      return commandLine(effect.argv);
    case "plan":
      return `plan: ${texts.shorten(effect.text, WIDTH.plan)}`;
    case "delegate":
      return `tell a sub-agent: ${texts.shorten(effect.prompt, WIDTH.brief)}`;
    case "submit":
      return "hand in the work";
    default: {
      const name = effect.kind === "opaque" ? (effect.tool ?? "a tool") : effect.kind;
      return `${name} ${texts.shorten(JSON.stringify(safeValue(input)) ?? "", WIDTH.brief)}`;
    }
  }
}

function describeChange(change: FileChange, texts: Shortener): string {
  const heading = `${change.kind} ${change.path}${change.kind === "move" ? ` to ${change.to}` : ""}`;
  const written = change.kind === "overwrite" ? change.content : change.kind === "edit" && change.new;
  const sides = beforeAndAfter(change) ?? (written ? (["", written] as const) : undefined);
  if (sides === undefined || isSecretPath(change.path)) return heading;
  // Before the lines are taken apart, as a private key is known only when whole.
  const [before, after] = sides.map((side) => texts.shorten(side, 200_000)) as [string, string];
  const { removed, added } = changedLines([before, after]);
  const width = isTest(change.path) && removed.length > 0 ? WIDTH.testChange : WIDTH.change;
  const side = (mark: string, lines: string[], share: number): string =>
    texts.shorten(lines.map((line) => `${mark} ${line}`).join("\n"), Math.round(width * share));
  return [heading, side("-", removed, 0.5), side("+", added, removed.length > 0 ? 0.7 : 1)]
    .filter(Boolean)
    .join("\n");
}
