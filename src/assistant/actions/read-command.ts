import { type Part, strictest } from "../../policy/decision.js";
import { programName, type Step } from "../../policy/step.js";
import { unfold } from "../../policy/unfold/unfold.js";
import { excerpt } from "../../text/excerpt.js";
import { printable } from "../../text/printable.js";
import type { Effect } from "../../trace/effects.js";
import { readShell } from "../../trace/shell/read-shell.js";
import { ToolError } from "../../workspace/tool.js";
import {
  isInstall,
  type JudgedCommand,
  mayShowSecrets,
  ownSteps,
  type Piece,
  piecesOf,
  runsOutside,
} from "./placement.js";
import { type Project, policyContext, raised } from "./project.js";
import { refuseIfOff } from "./proposal.js";

export interface CommandInput {
  command: string;
  keep_writes?: boolean | null;
  outside_sandbox?: boolean | null;
}

export interface ReadCommand extends JudgedCommand {
  effects: Effect[];
  /** The text of each script that the policy looked into. */
  scripts: [string, string | undefined][];
  /** Set where only some of it leaves the sandbox. */
  pieces?: (Piece & { outside: boolean })[];
}

const KEEP_WRITES: Part = {
  tier: 2,
  rule: "keep-writes",
  reason: "What it writes in the project is kept.",
  action: "keep what it writes",
  via: [],
};

/** What a command does, its tier, and where each part of it runs. Tier 4 throws. */
export function readCommand(project: Project, input: CommandInput): ReadCommand {
  const { command } = input;
  if (command.trim() === "" || printable(command) !== command) {
    throw new ToolError("Give a command in printable characters, so that the user sees just what would run.");
  }
  const read = readLine(project, command, input.keep_writes ? [KEEP_WRITES] : []);
  if (!project.sandboxed || runsOutside(project, read)) return read;
  if (input.outside_sandbox) return whollyOutside(read);

  const setup: string[] = [];
  const pieces = piecesOf(command)?.map((piece) => {
    if (piece.setup) setup.push(piece.text);
    const own = piece.setup ? undefined : readPiece(project, setup, piece.text, read);
    return { ...piece, outside: own !== undefined && runsOutside(project, own), installs: installs(own) };
  });
  const cutOff = pieces ? pieces.some((it) => it.installs && !it.outside) : installs(read);
  if (cutOff) return whollyOutside(read);
  return pieces?.some(({ outside }) => outside) ? { ...read, pieces } : read;
}

/** One piece of `whole`, after the pieces that set its shell up. */
export function readPiece(
  project: Project,
  setup: readonly string[],
  text: string,
  whole: JudgedCommand,
): ReadCommand {
  const kept = whole.decision.parts.filter((part) => part === KEEP_WRITES);
  return readLine(project, [...setup, text].join(" &&\n"), kept);
}

function readLine(project: Project, command: string, more: readonly Part[]): ReadCommand {
  const live = policyContext(project);
  const scripts: ReadCommand["scripts"] = [];
  const content = (path: string): string | undefined => {
    const text = live.facts.content(path);
    scripts.push([path, text]);
    return text;
  };
  const context = { ...live, facts: { ...live.facts, content } };
  const { effects, commands, parts } = readShell(command, context);
  const decision = refuseIfOff(
    strictest([...more, ...project.judge.before({ effects, commands, parts }, context).parts]),
  );
  return { command, effects, steps: unfold(effects, live), decision, scripts };
}

function installs(command: JudgedCommand | undefined): boolean {
  return command !== undefined && ownSteps(command).some(({ argv }) => isInstall(argv));
}

/** Code that no rule has read gets the user's rights only after a typed yes. */
function whollyOutside(read: ReadCommand): ReadCommand {
  if (mayShowSecrets(read)) {
    throw new ToolError(
      "A search never leaves the sandbox, where secret files are hidden. Send it as a command of its own.",
    );
  }
  const part = {
    rule: "outside-sandbox",
    reason: "Outside the sandbox, it can do whatever you can.",
    action: `run \`${excerpt(read.command, 200)}\` outside the sandbox, with your network, credentials and secret files`,
  };
  return { ...read, decision: raised(read.decision, part) };
}

export function fallsUnder({ decision }: JudgedCommand, rule: "commit" | "push" | "force-push"): boolean {
  return decision.parts.some((part) => part.rule === rule);
}

/** `git merge --continue` commits too. */
export function commits(read: JudgedCommand): boolean {
  const continues = read.steps.some(
    ({ effect }) => effect.kind === "git" && effect.args.includes("--continue"),
  );
  return continues || fallsUnder(read, "commit");
}

/** What each step that was typed is for, in words that other spellings of it share. */
export function aimsOf(read: JudgedCommand): string[] {
  const aimOf = ({ effect, argv, changes }: Step): string[] => {
    if (isInstall(argv)) return ["install"];
    if (effect.kind === "test") return ["test"];
    if (effect.kind === "check") return [effect.what];
    if (effect.kind === "git") return gitAims(effect.op, effect.args);
    if (argv.length === 0) return changes.map(({ path }) => path);
    if (effect.kind === "exec" && effect.inert) return [];
    const operand = argv.slice(1).find((word) => !word.startsWith("-") && word !== "run");
    return [`${programName(argv[0]).replace(/[\d.]+$/, "")} ${operand ?? ""}`];
  };
  const typed = ownSteps(read).filter(({ callers, argv }) => callers.length === 0 || isInstall(argv));
  return typed.flatMap(aimOf);
}

function gitAims(op: string, args: readonly string[]): string[] {
  if (op === "commit" || args.includes("--continue")) return ["merge", "commit"];
  if (/^(?:merge|pull|rebase|cherry-pick|revert)$/.test(op)) return ["merge"];
  if (/^(?:status|diff|log|show)$/.test(op)) return [];
  return [op === "push" ? op : op === "checkout" ? "git switch" : `git ${op}`];
}
