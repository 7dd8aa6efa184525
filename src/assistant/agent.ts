import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Agent, Assignment, Ending } from "../agent/agent.js";
import { EpisodeLimits } from "../agent/episode-limits.js";
import { type Message, type Model, OutageError } from "../agent/model.js";
import { FORGE_THREAD } from "../trace/events.js";
import { removeFolder } from "../workspace/disk.js";
import { sandboxAvailable } from "../workspace/sandbox.js";
import type { User } from "./consent/user.js";
import type { AssistantEvent } from "./events.js";
import { openSession } from "./session.js";

const PASSED_ON = ["thinking", "text", "call", "result", "consent-request", "consent-answer", "gap"] as const;

/** Nobody reads these drafts, so where there is a sandbox, no command gets to leave it. */
const TASK_USER: User = {
  channel: "script",
  async ask({ tier, drafts }) {
    if (tier === 3) return { typed: "no" };
    const safe = drafts.filter((draft) => !(sandboxAvailable() && "outsideSandbox" in draft));
    return { approved: safe.map(({ hash }) => hash) };
  },
};

/** The assistant's prompt, tools and gate on a task's folder. Its user approves tier 2 and declines tier 3. */
export function assistantAgent(name: string, model: Model, instructions = ""): Agent {
  return {
    name,
    makeup: instructions,
    needsDisk: true,
    async run(assignment) {
      const { directory: root, prompt } = assignment;
      if (root === undefined) throw new Error("The assistant needs its task on disk.");
      const home = mkdtempSync(join(tmpdir(), "forge-home-"));
      const limits = new EpisodeLimits(assignment);
      try {
        const episode = new LimitedEpisode(model, assignment, limits);
        const session = await openSession({
          root,
          model: episode,
          instructions,
          user: TASK_USER,
          env: { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" },
          store: false,
          onEvent: (event) => episode.hear(event),
        });
        const { stop, detail } = await session.send(prompt, { signal: limits.signal });
        return (
          episode.ending ?? (stop === "interrupted" ? limits.ending() : undefined) ?? { reason: stop, detail }
        );
      } finally {
        limits.release();
        removeFolder(home);
      }
    },
  };
}

/** Stands between a session and its model, to give an episode its feedback, nudges and limits. */
class LimitedEpisode implements Model {
  ending: Ending | undefined;
  private overCalls: Ending | undefined;
  private readonly nudges = new Map<string, string>();

  constructor(
    private readonly model: Model,
    private readonly assignment: Assignment,
    private readonly limits: EpisodeLimits,
  ) {}

  respond: Model["respond"] = async ({ system, messages, tools, signal }) => {
    const { feedback } = this.assignment;
    this.ending = this.overCalls ?? this.limits.spent;
    if (this.ending) return { text: "", calls: [] };
    const opening: Message[] = feedback === "" ? [] : [{ role: "feedback", text: feedback }];
    const history = [...opening, ...messages.map((message) => this.nudged(message))];
    try {
      const reply = await this.model.respond({
        system,
        messages: history,
        tools,
        signal,
        pace: this.limits.pace,
      });
      const { usage, lostMs = 0 } = reply;
      this.limits.extend(lostMs);
      if (usage) this.limits.countTokens(usage);
      const calls = reply.calls.filter(() => {
        this.ending = this.overCalls = this.limits.countCall();
        return this.overCalls === undefined;
      });
      return { ...reply, calls };
    } catch (error) {
      if (error instanceof OutageError && !signal.aborted)
        this.ending = { reason: "outage", detail: error.message, permanent: error.permanent };
      throw error;
    }
  };

  /** The tests that Forge runs itself are left out, so that the model gets no credit for them. */
  hear(event: AssistantEvent): void {
    const { emit, nudge } = this.assignment;
    if ("thread" in event && event.thread === FORGE_THREAD) return;
    if (event.type === "session") emit({ type: "session", cwd: event.cwd, tools: event.tools });
    if (event.type === "feedback") emit({ type: "context", text: event.text });
    if (isPassedOn(event)) emit(event);
    if (event.type !== "result") return;
    const text = nudge?.();
    if (!text) return;
    emit({ type: "feedback", text, nudge: true });
    this.nudges.set(event.id, text);
  }

  private nudged(message: Message): Message {
    if (message.role !== "tool") return message;
    const answers = message.answers.map((answer) => ({ ...answer, nudge: this.nudges.get(answer.id) }));
    return { ...message, answers };
  }
}

function isPassedOn(
  event: AssistantEvent,
): event is Extract<AssistantEvent, { type: (typeof PASSED_ON)[number] }> {
  return PASSED_ON.some((type) => type === event.type);
}
