import { type PlanOptions, planRun } from "../../src/training/plan.js";
import type { RunResult } from "../../src/training/result.js";
import { type RunControls, runPlan } from "../../src/training/run.js";

export async function runCurricula(options: PlanOptions & RunControls): Promise<RunResult> {
  return runPlan(planRun(options), options);
}
