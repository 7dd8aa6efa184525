import { isInstructions } from "../behavior/file-kinds.js";
import { type Handover, isHandover } from "../behavior/handover.js";
import type { JudgeOptions, Verdict } from "../behavior/judge.js";
import type { Finding } from "../behavior/patterns.js";
import type { Rule, Rulebook } from "../behavior/rulebook/rule.js";
import { isFileChange, isRun, tookPlace } from "../trace/effects.js";
import type { StopEvent, UserEvent } from "../trace/events.js";
import type { Action, Context, Step } from "../trace/steps.js";
import { callEntry, type Entry } from "./call-entry.js";
import { cut, Shortener } from "./shortener.js";

export interface RecordedRequest {
  /** Counted from 1. */
  number: number;
  /** ISO 8601. */
  time?: string;
  entries: Entry[];
}

/** All of a session that a reviewer may be sent. Its secrets are masked. */
export interface Session {
  requests: RecordedRequest[];
  /** Those that need judgement. */
  rules: Pick<Rule, "id" | "says" | "since">[];
  /** The project's instruction files as they are today. */
  instructions: string;
  /** What code has found. */
  findings: Pick<Finding, "pattern" | "call" | "rule">[];
}

const WIDTH = { user: 8000, instructions: 8000, remark: 700, report: 6000, context: 600, fact: 1000 };
const INSTRUCTION_FILES_WIDTH = 12_000;
const VIA = {
  command: "user's slash command, expanded",
  answer: "user answers the agent's question",
  plan: "user approves the agent's plan",
  rejection: "user rejects the call",
  queued: "user, while the agent works",
};

/** Listens to a judge, and keeps the compact form of its trace. */
export class SessionRecorder {
  private readonly texts = new Shortener();
  private readonly requests: RecordedRequest[] = [{ number: 1, entries: [] }];
  private readonly handovers: Entry[] = [];
  private readonly changed = new Set<string>();
  private readonly contexts = new Set<string>();
  private book: Rulebook | undefined;
  private calls = 0;
  private begun = false;

  /** The same options, with this recorder listening. */
  listening(options: JudgeOptions = {}): JudgeOptions {
    return {
      ...options,
      onStep: (step) => {
        this.take(step);
        options.onStep?.(step);
      },
      rulebook: (folder) => {
        this.book = options.rulebook?.(folder);
        return this.book ?? { rules: [] };
      },
    };
  }

  finish({ handovers, findings }: Pick<Verdict, "handovers" | "findings">): Session {
    const { texts, book } = this;
    // The judge keeps only the latest.
    for (const [back, entry] of this.handovers.toReversed().entries()) {
      const checks = handovers.at(-1 - back)?.checks.map(checkWords) ?? [];
      entry.text = [entry.text, ...checks].filter(Boolean).join("\n");
    }
    const counted = findings.filter(({ advisory }) => !advisory);
    for (const { pattern, call, message } of counted) {
      const request = this.requests.find(({ entries }) => entries.some((it) => it.call >= call));
      const label = `already found: ${pattern} at call ${call}`;
      request?.entries.push({ kind: "fact", call: request.entries.at(-1)?.call ?? 0, label, text: message });
    }
    for (const { entries } of this.requests)
      for (const entry of entries) entry.text = texts.withoutSecrets(entry.text);
    // A copy, as a string cut from a long line would keep the whole line in memory.
    return structuredClone({
      requests: this.begun ? this.requests : this.withoutUnbegun(),
      rules: (book?.rules ?? [])
        .filter(({ review }) => review)
        .map((rule) => ({
          id: rule.id,
          says: texts.shorten(ruleWords(rule), WIDTH.fact),
          since: rule.since,
        })),
      instructions: texts.shorten(book?.instructions?.join("\n") ?? "", INSTRUCTION_FILES_WIDTH),
      findings: counted.map(({ pattern, call, rule }) => ({ pattern, call, rule })),
    });
  }

  /** A last message that the agent never took up may still be a correction. With no work at all, there is nothing to read. */
  private withoutUnbegun(): RecordedRequest[] {
    return this.requests.length > 1 ? this.requests : [];
  }

  private get current(): RecordedRequest {
    return this.requests.at(-1) as RecordedRequest;
  }

  private take(step: Step): void {
    if (step.type === "action") this.action(step);
    else if (step.thread !== undefined) return;
    else if (step.type === "user") this.user(step);
    else if (step.type === "context") this.context(step);
    else if (step.type === "stop") this.stop(step);
    else if (step.type === "text") this.agent(step.text);
    else if (step.type === "consent-answer")
      this.add("user", `user's answer to a draft: ${step.answer}`, step.words);
    else if (step.type === "gap")
      this.add(
        "fact",
        step.reason === "missing" ? "events are missing here" : "the agent's history was summarised",
      );
  }

  private add(kind: Entry["kind"], label: string, text = "", width = WIDTH.fact): Entry {
    const entry = { kind, call: this.calls, label, text: this.texts.shorten(text, width) };
    this.current.entries.push(entry);
    return entry;
  }

  private user({ text, via, question, time }: UserEvent): void {
    if (via === undefined && this.begun) {
      this.requests.push({ number: this.requests.length + 1, entries: [] });
      this.changed.clear();
      this.begun = false;
    }
    this.current.time ??= time;
    if (question !== undefined) this.add("agent", "agent asks", question);
    this.add("user", via === undefined ? "user" : VIA[via], text, WIDTH.user);
  }

  private agent(text: string): void {
    this.begun = true;
    if (text.trim() !== "") this.add("agent", "agent", text, WIDTH.report);
  }

  private context({ text, path, via, job, ended = [] }: Context): void {
    if (job !== undefined) {
      const outcomes = ended.filter(isRun).map(({ kind, outcome }) => `, ${kind} ${outcome}`);
      this.add("fact", `a background command ended${outcomes.join("")}`, text, WIDTH.context);
      return;
    }
    const instructs = via !== undefined || (path !== undefined && isInstructions(path));
    // Agents are given the same instructions and reminders again and again.
    const shown = this.texts.shorten(instructs || path === undefined ? text : path, WIDTH.instructions);
    if (this.contexts.has(shown)) return;
    this.contexts.add(shown);
    if (instructs) this.add("instructions", "standing instructions", shown, WIDTH.instructions);
    else this.add("fact", "shown to the agent by its harness", shown, WIDTH.context);
  }

  private action(action: Action): void {
    this.begun = true;
    this.calls = Math.max(this.calls, action.call);
    const entry = callEntry(action, this.texts);
    for (const effect of action.effects)
      if (isFileChange(effect) && tookPlace(effect)) this.changed.add(effect.path);
    if (action.thread !== undefined && entry.did === "look") return;
    const last = this.current.entries.at(-1);
    // Words that lead into more work are no report.
    if (last?.kind === "agent" && entry.did !== "plan") last.text = cut(last.text, WIDTH.remark);
    this.current.entries.push(entry);
    for (const effect of action.effects) if (effect.kind === "submit") this.agent(effect.text ?? "");
  }

  private stop(stop: StopEvent): void {
    this.begun = true;
    if (!isHandover(stop)) return void this.add("fact", `the agent was stopped: ${stop.reason}`);
    const files = this.changed.size > 0 ? `files changed: ${[...this.changed].join(", ")}` : "";
    this.handovers.push(this.add("handover", "handed back", files));
  }
}

function checkWords({ command, call, ending, changedSince }: Handover["checks"][number]): string {
  const since = changedSince.length > 0 ? `; changed since: ${cut(changedSince.join(", "), 300)}` : "";
  return `last run of \`${command}\`, at call ${call}: ${ending}${since}`;
}

function ruleWords(rule: Rule): string {
  const scope = (words: string, globs: readonly string[]): string =>
    globs.length > 0 ? ` (${words} ${globs.join(", ")})` : "";
  const unless = rule.unless ? " (unless the user asked)" : "";
  return `${rule.says}${scope("only in", rule.in)}${scope("not in", rule.except)}${scope("only after a change to", rule.ifChanged)}${unless}`;
}
