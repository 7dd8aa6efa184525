import type { StopReason, TraceEvent } from "../trace/events.js";
import type { Dependencies } from "../workspace/dependencies.js";
import type { Tool } from "../workspace/tool.js";
import type { Model, Usage } from "./model.js";
import type { Environment } from "./models/endpoint.js";
import type { Pacer } from "./models/pacer.js";

export interface AgentOptions {
  /** The server of every provider's model, except where an agent file names its own. */
  baseUrl?: string;
  /** Agent CLIs get a temp HOME in place of the user's login and settings. */
  isolated?: boolean;
  /** Where keys and proxies are looked up. */
  env: Environment;
}

export interface Limits {
  calls: number;
  /** Input and output, summed over the episode's requests. */
  tokens: number;
  seconds: number;
}

export const DEFAULT_LIMITS: Limits = { calls: 40, tokens: 400_000, seconds: 600 };

/** All that an agent gets for one episode. */
export interface Assignment {
  prompt: string;
  /** Its playbook, and what its earlier episodes taught. Empty with neither. */
  feedback: string;
  tools: readonly Tool[];
  /** The workspace's folder, where it has one. */
  directory?: string;
  /** For an agent that starts commands in that folder itself. */
  dependencies?: Dependencies;
  /** Folders that an agent with tools of its own must not see, such as the one that holds the solution. */
  hidden?: readonly string[];
  /** For such an agent, a made-up machine: a folder that holds the workspace and a home, and variables. */
  surroundings?: { folder: string; home: string; env: Readonly<Record<string, string>> };
  /** It is a question and no task: an agent with tools of its own runs without them, under this system prompt. */
  answerOnly?: { system: string };
  limits: Limits;
  /** Ends the episode from outside, as on Ctrl-C. */
  signal?: AbortSignal;
  /** Shared by the run's episodes. */
  pacer?: Pacer;
  emit(event: TraceEvent): void;
  /** Told of each request's tokens. Returns false once the run's budget is spent. */
  spend(usage: Usage): boolean;
  /** Asked after each result is emitted. Any text that it returns is shown to the agent with that result. */
  nudge?(): string;
  /** Asked when the agent stops by choice. With an answer, it works on. */
  atStop?(): Promise<Rejoinder | undefined>;
}

/** The user's next message, or a push-back. */
export interface Rejoinder {
  role: "user" | "feedback";
  text: string;
}

export interface Ending {
  reason: StopReason;
  detail?: string;
  /** For an outage: later episodes would fail in the same way. */
  permanent?: boolean;
}

/** A project's instruction files, with their imports, skills and rules: each one's text by its path. */
export interface Setup {
  files: Readonly<Record<string, string>>;
  executables: readonly string[];
}

/** Emits thinking, text, calls and results. Whoever runs it emits the prompt before and the stop after. */
export interface Agent {
  name: string;
  /** What it is made of, where its name doesn't tell. A stored run resumes only with the same. */
  makeup?: string;
  /** A playbook's lessons. Every episode's feedback opens with them. */
  advice?: string;
  /** What the user should know before its first episode, such as who pays for it. */
  notices?: readonly string[];
  /** Laid over each task, in place of the task's own. */
  setup?: Setup;
  /** It brings its own tools, so every task is put on disk for it. */
  needsDisk?: boolean;
  /** It is a program of its own, which Forge watches and can't speak to while it works. */
  external?: boolean;
  /** For such a program: where it sends what it is given. */
  destination?: string;
  /** It asks `atStop` itself, and so keeps its context from one message to the next. */
  converses?: boolean;
  /** It can't be run without its own tools. */
  keepsTools?: boolean;
  /** The model that Forge's loop runs, for an agent that is made of one. */
  model?: Model;
  /** That model's system prompt. */
  system?: string;
  run(assignment: Assignment): Promise<Ending>;
}
