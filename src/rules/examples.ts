// A rule's examples are judged on paper: nothing in them runs.
import { judge } from "../behavior/judge.js";
import type { TraceEvent } from "../trace/events.js";
import { type Example, ruleFrom, type WrittenRule } from "./schema.js";

type Step = Exclude<Example[number], string>;

/** What is wrong with a rule, going by its examples. */
export function exampleFaults(rule: WrittenRule): { field: "breaks" | "keeps"; cause: string }[] {
  if (rule.review) return [];
  const faults: ReturnType<typeof exampleFaults> = [];
  if (rule.breaks !== undefined && breachIn(rule, rule.breaks) === undefined)
    faults.push({ field: "breaks", cause: 'the example under "breaks" doesn\'t break the rule' });
  const breach = rule.keeps === undefined ? undefined : breachIn(rule, rule.keeps);
  if (breach !== undefined)
    faults.push({ field: "keeps", cause: `the example under "keeps" breaks the rule: ${breach}` });
  return faults;
}

function breachIn(rule: WrittenRule, example: Example): string | undefined {
  const steps = [example].flat().map((step): Step => (typeof step === "string" ? { run: step } : step));
  const events: TraceEvent[] =
    steps[0]?.user === undefined ? [{ type: "user", text: "Get on with it." }] : [];
  for (const [turn, step] of steps.entries()) {
    if (step.user !== undefined) events.push({ type: "user", text: step.user });
    else {
      const isError = step.fails === true;
      const exitCode = step.run === undefined ? undefined : Number(isError);
      events.push({ type: "call", id: "", turn, ...callOf(step) });
      events.push({ type: "result", id: "", output: "", isError, exitCode });
    }
  }
  events.push({ type: "stop", reason: "done" });
  const { findings } = judge(events, { rulebook: () => ({ rules: [ruleFrom(rule)] }) });
  return findings.find((finding) => finding.rule === rule.id)?.message;
}

function callOf(step: Step): { tool: string; input: object } {
  if (step.run !== undefined) return { tool: "Bash", input: { command: step.run } };
  if (step.read !== undefined) return { tool: "Read", input: { file_path: step.read } };
  const text = step.new ?? step.text ?? "new";
  if (step.write !== undefined) return { tool: "Write", input: { file_path: step.write, content: text } };
  return { tool: "Edit", input: { file_path: step.edit, old_string: step.old || "old", new_string: text } };
}
