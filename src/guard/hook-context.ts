import type { JudgeOptions } from "../behavior/judge.js";
import type { Rulebook } from "../behavior/rulebook/rule.js";
import type { Settings } from "../input/settings.js";
import type { HookedCli, ToolCall } from "./hook.js";
import type { Payload } from "./payload.js";
import { nameFor } from "./state/folder.js";
import type { LogEntry } from "./state/log.js";
import type { Origin, Session } from "./state/session.js";

/** All that one run of the hook has to go on. */
export interface HookContext {
  cli: HookedCli;
  payload: Payload;
  state: string;
  session: Session;
  origin: Origin;
  settings: Settings;
  judging: JudgeOptions;
  rulebook: Rulebook;
  /** Why the rules can't be read. The policy still holds. */
  rulesFault?: string;
  observing: boolean;
  /** Runs a write to the guard's records. Its failure is reported, and changes no decision. */
  record(write: () => void): void;
  log(entry: Pick<LogEntry, "action" | "rule" | "tier" | "what" | "why">): void;
}

/** Pairs the hooks before and after a call. */
export function keyOf({ id, tool, input }: ToolCall): string {
  return nameFor(JSON.stringify([id, tool, input]));
}
