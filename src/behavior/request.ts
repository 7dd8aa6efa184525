import { baseName } from "../trace/paths.js";
import { Todos } from "./todos.js";

/** A pasted log can be megabytes; what is asked for stands at its start or its end. */
const EDGE_CHARS = 6000;

const ASKS_FOR_CHANGE =
  /\b(?:fix|change|update|rename|add|remove|replace|implement|make|set|correct|raise|increase|lower|bump|repair|create|write|refactor|move|delete|convert|should|needs? to|must)\b/i;

const MENDS = /\b(?:fix|edit|modify|(?:fix|change|correct) (?:[\w-]+ ){1,4}in)$/i;

const QUESTION = /^\W*(?:wh(?:at|y|ere|ich|en|o)|how|is|are|does|did|should|explain)\b/i;

/** It asks for a change, rather than about one. */
export function ordersChange(text: string): boolean {
  return ASKS_FOR_CHANGE.test(text) && !QUESTION.test(text);
}

/** One request of a person's, and what the agent has done about it so far. */
export class Request {
  text = "";
  /** Paths whose change took place, with the call that first changed each. */
  readonly changed = new Map<string, number>();
  readonly todos = new Todos();
  attemptedChanges = 0;
  actions = 0;
  errors = 0;
  /** A program, script or sub-agent ran whose effects the trace doesn't show. */
  ranUnknown = false;
  /** What the agent has said since its last call: once it stops, its report. */
  closingText = "";
  submitted = false;
  /** Whether the agent has said or done anything yet. */
  begun = false;

  add(text: string): void {
    const kept =
      text.length > 2 * EDGE_CHARS ? `${text.slice(0, EDGE_CHARS)}\n${text.slice(-EDGE_CHARS)}` : text;
    this.text = this.text === "" ? kept : `${this.text.slice(-2 * EDGE_CHARS)}\n${kept}`;
  }

  get asksForChange(): boolean {
    return ASKS_FOR_CHANGE.test(this.text);
  }

  /** Whether it speaks of the file as one that is there: "fix the bug in a.ts". */
  wantsMended(path: string): boolean {
    const at = this.text.indexOf(` ${path}`);
    return (
      at !== -1 &&
      MENDS.test(this.text.slice(Math.max(0, at - 80), at)) &&
      !/\b(?:create|new)\b/i.test(this.text)
    );
  }

  /** Whether it gives the file's whole text, in quotes: `write "hello" to a.txt`. */
  dictates(path: string, content = ""): boolean {
    const text = content.trim();
    return (
      text !== "" && this.names(path) && [...`"'\``].some((mark) => this.text.includes(mark + text + mark))
    );
  }

  names(path: string): boolean {
    return this.text.includes(baseName(path));
  }
}
