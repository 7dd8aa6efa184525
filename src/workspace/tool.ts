import type { ResultEvent } from "../trace/events.js";

export interface Parameter {
  type: "string" | "integer" | "boolean" | "array";
  items?: { type: "string" };
  description: string;
  minimum?: number;
}

/** A tool as a model is told of it. `parameters` is a JSON Schema. */
export interface ToolSpec {
  name: string;
  description: string;
  parameters: {
    type: "object";
    properties: Record<string, Parameter>;
    required: string[];
    additionalProperties: false;
  };
}

export type ToolResult = Omit<ResultEvent, "type" | "id" | "thread" | "time">;

export interface Tool extends ToolSpec {
  /** `input` has been checked against `parameters`. A mistake of the agent's is a result or a `ToolError`. */
  run(input: Record<string, unknown>, signal: AbortSignal): ToolResult | Promise<ToolResult>;
}

/** Goes back to the agent as the call's result, so it says what went wrong and how to go on. */
export class ToolError extends Error {
  constructor(message: string) {
    // Nobody reads its stack, and capturing one costs more than most tool calls.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}
