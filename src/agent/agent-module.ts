import type { StopReason } from "../trace/events.js";
import type { ToolSpec } from "../workspace/tool.js";
import type { Usage } from "./model.js";

export interface CallResult {
  output: string;
  isError: boolean;
}

/** What a user's own loop is handed for one episode. */
export interface AgentContext {
  prompt: string;
  /** From its earlier episodes; empty in the first. */
  feedback: string;
  /** The agent file's `system` and `instructions`. */
  system: string;
  /** The agent file's `baseUrl`, or else `--base-url`. */
  baseUrl?: string;
  /** The value of the agent file's `keyEnv`. */
  apiKey?: string;
  tools: (ToolSpec & { run(input: unknown): Promise<CallResult> })[];
  /**
   * Runs a tool. `input` is an object, or a model's raw JSON text. A mistake comes back with `isError`.
   * Start the calls of one model response together (`Promise.all`), so that they count as one turn.
   */
  call(tool: string, input?: unknown): Promise<CallResult>;
  /** Records words to the user, such as a plan. */
  say(text: string): void;
  think(text: string): void;
  /** Counts a request's tokens against the episode's limit and the run's budget. */
  spend(usage: { inputTokens: number; outputTokens: number; cachedTokens?: number }): void;
  /** Ends the episode unscored, for when the loop's provider is down. */
  outage(reason: string): void;
}

/** A module's default export, or its `run`. The text that it returns is its final message. */
// biome-ignore lint/suspicious/noConfusingVoidType: a loop may have no return statement
export type AgentModule = (context: AgentContext) => string | void | Promise<string | void>;

/** What a module's thread starts with. With no episode, it only checks that the module loads. */
export interface ModuleJob {
  url: string;
  episode?: Pick<AgentContext, "prompt" | "feedback" | "system" | "baseUrl" | "apiKey"> & {
    tools: ToolSpec[];
  };
}

/** From a module's thread. The only answer is a `ToolAnswer`, to a call. */
export type ModuleMessage =
  | { type: "call"; id: string; turn: number; tool: string; json: string }
  | { type: "text" | "thinking"; turn: number; text: string }
  | { type: "spend"; usage: Usage }
  | { type: "end"; reason: StopReason; detail?: string };
