import { readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Script } from "node:vm";
import { CallJudge } from "../../behavior/call-judge.js";
import type { Rule } from "../../behavior/rulebook/rule.js";
import { UNKNOWN_FACTS } from "../../policy/context.js";
import type { TraceEvent } from "../../trace/events.js";
import { replacePrivateFile } from "../../workspace/replace-file.js";
import type { Phase, ToolCall } from "../hook.js";
import { packCode } from "./code-file.js";

const KEPT_MILLISECONDS = 24 * 3600_000;

/** V8 compiles a function when it first runs, so everyday calls are run before the code is saved. */
const WARM_UP_CALLS = [
  { tool: "Read", input: { file_path: "src/a.ts" } },
  { tool: "Edit", input: { file_path: "src/a.ts", old_string: "let a = 1;", new_string: "let a = 2;" } },
  { tool: "Write", input: { file_path: "src/b.ts", content: "let b;" } },
  { tool: "Grep", input: { pattern: "a" } },
  {
    tool: "Bash",
    input: { command: `cd src && grep -rn "a" . | head -5; ls -l; sed -n '1,9p' a.ts; cat b.ts` },
  },
  { tool: "Bash", input: { command: "git status && git diff; npm test 2>&1 | tail" } },
];

const PLAIN = {
  id: "a",
  says: "a",
  need: [],
  ifChanged: [],
  in: [],
  except: [],
  instead: ["a"],
  live: "deny",
} as const;
const WARM_UP_RULES: Rule[] = [
  {
    ...PLAIN,
    on: [
      { event: "run", names: ["npm test"] },
      { event: "change", names: ["src/*.ts"] },
    ],
  },
  { ...PLAIN, on: [{ event: "add", names: ["let"] }], in: ["**/*.{ts,js}"] },
  { ...PLAIN, on: [{ event: "finish", names: [] }], need: [{ kind: "run", names: ["make"] }] },
];

const WARM_UP_OPTIONS = { rulebook: () => ({ rules: WARM_UP_RULES }), outside: true, gated: true };

export async function keepCompiled(
  script: Script,
  file: string,
  saves: number,
  phase: Phase | undefined,
  isShell: boolean,
): Promise<void> {
  try {
    const calls = WARM_UP_CALLS.filter(({ tool }) => (tool === "Bash") === isShell);
    if (saves === 1 && phase === "before") await warmUpBefore(calls);
    if (saves === 1 && (phase === "after" || phase === "stop")) await warmUpAfter(calls, phase);
    replacePrivateFile(file, packCode(script.createCachedData(), saves));
    for (const name of readdirSync(dirname(file))) {
      const other = join(dirname(file), name);
      if (Date.now() - statSync(other).mtimeMs > KEPT_MILLISECONDS) rmSync(other);
    }
  } catch {
    // The next call is slow too, and no less right.
  }
}

async function warmUpBefore(calls: readonly ToolCall[]): Promise<void> {
  const { judgeCall } = await import("../verdict.js");
  const context = { cwd: ".", facts: UNKNOWN_FACTS, settings: {}, sandboxed: false };
  const ahead = new CallJudge(WARM_UP_OPTIONS, "/project");
  ahead.hear({ text: "Fix it." });
  for (const call of calls) judgeCall(call, context, undefined, ahead);
}

async function warmUpAfter(calls: readonly ToolCall[], phase: Phase): Promise<void> {
  const { judge } = await import("../../behavior/judge.js");
  const steps = calls.flatMap((call, turn): TraceEvent[] => [
    { type: "call", id: "", turn, ...call },
    { type: "result", id: "", output: "let a = 1;", isError: false },
  ]);
  const ending: TraceEvent[] = [
    { type: "text", turn: calls.length, text: "Done." },
    { type: "stop", reason: "done" },
  ];
  judge([{ type: "user", text: "Fix it." }, ...steps, ...(phase === "stop" ? ending : [])], WARM_UP_OPTIONS);
}
