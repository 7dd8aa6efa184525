import { CallJudge } from "../behavior/call-judge.js";
import type { Judge } from "../behavior/judge.js";
import type { PolicyContext } from "../policy/context.js";
import type { Decision } from "../policy/decision.js";
import { LOWER_TIERS } from "../policy/rules/all.js";
import { isDestructiveQuery } from "../policy/services/queries.js";
import { commandLine } from "../text/shell-word.js";
import type { Effect } from "../trace/effects.js";
import type { ToolReaders } from "../trace/reading.js";
import { readCall } from "../trace/tools/read-call.js";
import { fields } from "../transcripts/fields.js";
import type { ToolCall } from "./hook.js";

/** Clearing up loses nothing, a template runs nothing, and each CLI has its own consent for writing outside the project. */
const NEVER_ASKED = ["delete-scratch", "pipeline-notes", "outside-project"];
const ALWAYS_ON = "self-approval";

export type Objector = Pick<Judge, "objectionsTo">;

export interface Verdict {
  effects: Effect[];
  /** Absent for tiers 1 and 2, which are the CLI's to decide. */
  objection?: Decision;
}

export function judgeCall(
  { tool, input }: ToolCall,
  context: PolicyContext,
  tools?: ToolReaders,
  judge = new CallJudge(),
  objector?: Objector,
): Verdict {
  let { effects, commands, parts } = readCall(tool, input, context, tools);
  const [first] = effects;
  // Other shells, and the shell tools of MCP servers.
  const isUnknown = first?.kind === "opaque" && first.tool !== undefined;
  const command = isUnknown ? (commandIn(input) ?? queryIn(tool, input)) : undefined;
  if (command !== undefined)
    ({ effects, commands, parts } = readCall("bash", { ...fields(input), command }, context));
  const off = (context.settings.user?.guard?.off ?? []).filter((rule) => rule !== ALWAYS_ON);
  const rulesOff = [...NEVER_ASKED, ...LOWER_TIERS, ...off];
  const place = { ...context, rulesOff, keepsNotes: true };
  const attempt = { effects, commands, parts };
  const decision = judge.before(attempt, place, objector?.objectionsTo(attempt));
  return { effects, objection: decision.tier >= 3 ? decision : undefined };
}

/** A database's own tool takes what its client would. */
function queryIn(tool: string, input: unknown): string | undefined {
  const { sql, statement, query } = fields(input);
  const text = sql ?? statement ?? (/search|docs|explain/i.test(tool) ? undefined : query);
  return typeof text === "string" && isDestructiveQuery(text)
    ? commandLine([tool, "query", text])
    : undefined;
}

/** A line, a list of words, or a program with its `args`. */
function commandIn(input: unknown): string | undefined {
  const { command, args } = fields(input);
  if (Array.isArray(command)) return commandLine(command.map(String));
  if (typeof command !== "string") return undefined;
  return Array.isArray(args) ? `${command} ${commandLine(args.map(String))}` : command;
}
