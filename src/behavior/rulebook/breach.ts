// How a broken rule is told: to the user as a finding, and to the agent before its call.
import type { Part } from "../../policy/decision.js";
import { excerpt } from "../../text/excerpt.js";
import { commandLine } from "../../text/shell-word.js";
import type { Fault } from "../fault.js";
import type { Need, Rule } from "./rule.js";
import type { Matched } from "./waivers.js";

const HANDED_BACK = "Handed back the work";

export interface Unmet {
  need: Need;
  run?: "never" | "stale" | "failed";
}

export interface Breach {
  rule: Rule;
  call: number;
  deed: Deed;
  unmet?: Unmet;
}

/** It names paths and the rule's own words, and never a file's text, since feedback repeats it. */
export interface Deed {
  will: string;
  did: string;
  evidence: string;
}

/** A part of a decision that one of the user's rules gave. */
export interface RulePart extends Part {
  ofRule: true;
}

export function isRulePart(part: Part): part is RulePart {
  return "ofRule" in part;
}

export function deedOf({ act, name, line }: Matched): Deed {
  const deed = (will: string, did: string, what: string, evidence = what): Deed => ({
    will: `${will} ${excerpt(what)}`.trim(),
    did: `${did} ${excerpt(what)}`.trim(),
    evidence,
  });
  const typed = (argv: readonly string[] = []): string => commandLine(argv);
  switch (act.event) {
    case "run":
      if (name?.startsWith("-")) return deed("pass", "Passed", `\`${name}\``, typed(act.commands[0]));
      return deed("run", "Ran", `\`${name}\``, typed(act.commands[0]));
    case "read":
      return deed("read", "Read", act.path);
    case "delete":
      return deed("remove", "Removed", act.path);
    case "change":
      if (line !== undefined) return deed("add a line to", "Added a line to", act.path, line);
      return act.existed ? deed("change", "Changed", act.path) : deed("create", "Created", act.path);
    case "commit":
      return deed("commit", "Committed", name ? `on ${act.branches?.join(", ")}` : "", typed(act.command));
    case "push":
      return deed("push", "Pushed", act.branches ? `to ${act.branches.join(", ")}` : "", typed(act.command));
    case "branch":
      return deed("create the branch", "Created the branch", act.text ?? "", typed(act.command));
    case "pr":
      return deed("open", "Opened", "a pull request", typed(act.command));
    default:
      return deed("hand back the work", HANDED_BACK, "");
  }
}

export function faultOf(breach: Breach): Fault {
  const { rule, call, deed, unmet } = breach;
  const how = unmet ? ` ${shortfall(unmet)}` : rule.unless ? " without being asked" : "";
  return {
    call,
    message: `${deed.did}${how}, against the rule ${rule.id}.`,
    evidence: deed.evidence || (unmet?.need.names.join(", ") ?? ""),
    advice: `${ruleInWords(rule)} ${wayOut(breach)}`.trim(),
    rule: rule.id,
    minor: rule.live === "nudge",
    fact: unmet === undefined ? "act" : unmet.run && "checks",
  };
}

/** For the agent, after a call or at a stop. */
export function wordsFor(breach: Breach): string {
  const { rule, deed, unmet } = breach;
  const what = deed.did === HANDED_BACK ? "You are handing back the work" : deed.did;
  return `${what}${unmet ? ` ${shortfall(unmet)}` : ""}. ${ruleInWords(rule)} ${wayOut(breach)} [${rule.id}]`.replace(
    "  ",
    " ",
  );
}

export function partOf(breach: Breach): RulePart {
  const { rule, deed, unmet } = breach;
  return {
    tier: rule.live === "ask" ? 3 : 4,
    rule: rule.id,
    action: unmet ? `${deed.will} ${shortfall(unmet)}` : deed.will,
    reason: ruleInWords(rule),
    wayForward: wayOut(breach) || "If the task can't be done without it, stop and tell the user.",
    via: [],
    ofRule: true,
  };
}

function ruleInWords({ says }: Rule): string {
  return `The user's rule: "${excerpt(says, 300)}"`;
}

function listed({ names }: Need): string {
  return names.map((name) => `\`${excerpt(name)}\``).join(" or ");
}

function shortfall({ need, run }: Unmet): string {
  const what = listed(need);
  if (run === "failed") return `while ${what} fails`;
  if (run !== undefined) return `with no run of ${what}${run === "stale" ? " since the last change" : ""}`;
  if (need.kind === "read") return `before reading ${what}`;
  if (need.kind === "change") return `with no change to ${what}`;
  return need.kind === "matches"
    ? "in words that don't have the required form"
    : "in words that are ruled out";
}

function wayOut({ rule, unmet }: Breach): string {
  const ways =
    rule.instead.length > 0
      ? [`Instead: ${excerpt(rule.instead.join(", or "), 300).replace(/\.$/, "")}.`]
      : [];
  if (unmet !== undefined) {
    const what = listed(unmet.need);
    const remedies = {
      run: `Run ${what} first${unmet.need.ok ? ", and get it to pass" : ""}.`,
      read: `Read ${what} first.`,
      change: `Change ${what} too.`,
      matches: `It has to match ${what}.`,
      lacks: `It must not match ${what}.`,
    };
    ways.unshift(remedies[unmet.need.kind]);
  } else if (rule.unless) ways.push("Ask the user first.");
  return ways.join(" ");
}
