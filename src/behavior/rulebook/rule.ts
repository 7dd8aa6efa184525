import { memo } from "../../text/memo.js";

export const FILE_EVENTS = ["change", "edit", "create", "delete", "read"] as const;
export const PLAIN_EVENTS = ["commit", "push", "branch", "pr", "finish"] as const;
export const LIVE_MODES = ["deny", "ask", "nudge", "off"] as const;

export const RULE_ID_FORM = /^\w[\w.-]{0,63}$/;

export type RuleEvent = "run" | "add" | (typeof FILE_EVENTS)[number] | (typeof PLAIN_EVENTS)[number];

export interface Trigger {
  event: RuleEvent;
  /** Commands, globs, regexes or branches, any of which will do. With none, every such event counts. */
  names: readonly string[];
}

export interface Need {
  kind: "run" | "read" | "change" | "matches" | "lacks";
  /** Any of them will do. For `lacks`, none may match. */
  names: readonly string[];
  /** For `run`: it has to pass. */
  ok?: boolean;
}

/** One of the user's rules, with every short form of the file spelt out. docs/rules.md explains the fields. */
export interface Rule {
  id: string;
  says: string;
  on: readonly Trigger[];
  need: readonly Need[];
  ifChanged: readonly string[];
  in: readonly string[];
  except: readonly string[];
  instead: readonly string[];
  live: (typeof LIVE_MODES)[number];
  unless?: "asked";
  review?: boolean;
  source?: string;
  quote?: string;
  /** ISO 8601. It doesn't apply to what happened earlier. */
  since?: string;
  /** It is the user's own rather than the project's, so it also holds in other repositories. */
  personal?: boolean;
}

/** All that a session is held to. It is plain data. */
export interface Rulebook {
  rules: readonly Rule[];
  /** The project's folder and its worktrees, absolute. By default, the folder in which the session starts. */
  roots?: readonly string[];
  /** The text of the project's instruction files, which excuse an act that they order. */
  instructions?: readonly string[];
}

export interface RuleCount {
  id: string;
  says: string;
  /** How often it could have been broken. */
  chances: number;
  broken: number;
  /** It needs judgement, so code has not checked it. */
  review?: true;
}

/** A regex sees no more of a line than this, and it is tried for speed on text of this length. */
export const MAX_LINE_CHARS = 2000;

/** Node 20 has no inline flags, so a leading `(?i)` is read here. */
export const ruleRegex = memo((source) =>
  source.startsWith("(?i)") ? new RegExp(source.slice(4), "gi") : new RegExp(source, "g"),
);

export function isHandedOn({ event }: Trigger): boolean {
  return (PLAIN_EVENTS as readonly string[]).includes(event);
}

/** Of rules with one id, the last stands. */
export function mergedRules(...lists: ReadonlyArray<readonly Rule[] | undefined>): Rule[] {
  return [...new Map(lists.flatMap((list) => list ?? []).map((rule) => [rule.id, rule])).values()];
}
