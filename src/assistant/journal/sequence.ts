import { Judge } from "../../behavior/judge.js";
import { isTraceEvent } from "../conversation/judging.js";
import type { AssistantEvent } from "../events.js";

const ORDER_PATTERNS: readonly string[] = ["search-before-guess", "read-before-write"];
const CHANGING_TOOLS: readonly string[] = ["edit_file", "edit_config", "git_commit"];

/** Follows a session for the order search, read, edit, test, commit. */
export class SequenceWatch {
  private readonly faults = new Set<string>();
  private readonly judge = new Judge({
    onFinding: ({ pattern, advisory }) => {
      if (ORDER_PATTERNS.includes(pattern) && !advisory) this.faults.add(pattern);
    },
  });
  private changes = false;
  private committing = false;
  private failing = false;

  /** At the end of a request that tried to change something, gives its faults. */
  push(event: AssistantEvent): string[] | undefined {
    if (isTraceEvent(event)) this.judge.push(event);
    if (event.type === "user") {
      this.faults.clear();
      this.changes = false;
    }
    if (event.type === "call" && CHANGING_TOOLS.includes(event.tool)) this.changes = true;
    if (event.type === "tests" && event.outcome === "failed") this.failing = true;
    if (event.type === "tests" && event.outcome === "passed" && !event.filter) this.failing = false;
    if (event.type === "call" && event.thread === undefined) this.committing = event.tool === "git_commit";
    // By its result, Forge has run the tests that the model left out, and may have held the commit back.
    if (event.type === "result" && event.thread === undefined && this.committing && this.failing) {
      this.faults.add("commit-over-failing-tests");
    }
    return event.type === "stop" && this.changes ? [...this.faults] : undefined;
  }
}
