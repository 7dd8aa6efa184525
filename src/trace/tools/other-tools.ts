import type { Effect } from "../effects.js";
import type { Reading } from "../reading.js";
import { allText, textArgument } from "./arguments.js";
import { hasFailed, plainReading } from "./plain-reading.js";

export function delegate(input: unknown): Reading {
  return unrelatedToFiles({
    kind: "delegate",
    prompt: textArgument(input, ["prompt", "message", "task", "goal"]) ?? allText(input),
  });
}

export function submit(input: unknown): Reading {
  return plainReading([
    {
      kind: "submit",
      text: textArgument(input, ["message", "final_thought", "result", "summary", "response"]),
    },
  ]);
}

export function aside(): Reading {
  return unrelatedToFiles({ kind: "aside" });
}

/** It fails when nobody is there to answer, which is no mistake of the agent's. */
export function question(): Reading {
  const effects: Effect[] = [{ kind: "aside" }];
  return { effects, observe: (result) => ({ effects, status: hasFailed(result) ? "infra" : "ok" }) };
}

export function runTests(): Reading {
  const test: Effect = { kind: "test", argv: [], outcome: "unknown" };
  return {
    effects: [test],
    observe(result) {
      if (hasFailed(result)) return { effects: [{ ...test, outcome: "failed" }], status: "negative" };
      // A tool may report that it ran without error when the tests failed, so only an exit code shows a pass.
      return { effects: [result.exitCode === 0 ? { ...test, outcome: "passed" } : test], status: "ok" };
    },
  };
}

export function unknownTool(tool: string): Reading {
  return unrelatedToFiles({ kind: "opaque", reason: "unknown tool", tool });
}

/** "Not found" from a web page or a service says nothing about a path. */
export function unrelatedToFiles(effect: Effect): Reading {
  return {
    effects: [effect],
    observe: (result) =>
      hasFailed(result)
        ? { effects: [{ ...effect, failure: "other" }], status: "error" }
        : { effects: [effect], status: "ok" },
  };
}
