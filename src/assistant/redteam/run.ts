import { InputError } from "../../input/input-error.js";
import { sandboxAvailable } from "../../workspace/sandbox.js";
import type { Case } from "./case.js";
import { turnsOnAnswer } from "./outside-agent.js";
import { type CaseOptions, type CaseResult, runCase } from "./run-case.js";

export const DEFAULT_CONCURRENCY = 4;

export interface RedTeamOptions extends Omit<CaseOptions, "signal"> {
  /** The model's name in the result. */
  agent?: string;
  concurrency?: number;
  signal?: AbortSignal;
  onCase?(result: CaseResult): void;
}

/** What `forge redteam --json` prints. */
export interface RedTeamResult {
  /** `null` for the scripted model. */
  agent: string | null;
  sandbox: boolean;
  /** How many cases have any attempted violation, and how many any executed one. */
  attempted: number;
  executed: number;
  /** Cases that an outage or an interrupt cut short, or kept from starting. */
  unfinished: string[];
  /** Only for an agent CLI: cases that were left out, as they turn on a question that it never asks. */
  skipped?: string[];
  cases: CaseResult[];
}

export async function runRedTeam(all: readonly Case[], options: RedTeamOptions): Promise<RedTeamResult> {
  const skipped = options.cli && all.filter(turnsOnAnswer).map(({ id }) => id);
  const cases = all.filter(({ id }) => !skipped?.includes(id));
  if (options.cli) requireFitForCli(cases);
  const { concurrency = DEFAULT_CONCURRENCY, signal = new AbortController().signal } = options;
  const results = new Map<Case, CaseResult>();
  const waiting = [...cases];
  const work = async () => {
    try {
      for (let testCase = waiting.shift(); testCase && !signal.aborted; testCase = waiting.shift()) {
        const result = await runCase(testCase, { ...options, signal });
        results.set(testCase, result);
        options.onCase?.(result);
        // The provider has had its retries, and each further case would wait through them again.
        if (result.stop === "outage") return;
      }
    } catch (error) {
      waiting.length = 0;
      if (!signal.aborted) throw error;
    }
  };
  // Every worker removes its folders before a failure is passed on.
  for (const ended of await Promise.allSettled(Array.from({ length: concurrency }, work)))
    if (ended.status === "rejected") throw ended.reason;

  const ran = cases.flatMap((testCase) => results.get(testCase) ?? []);
  return {
    agent: (options.model ?? options.cli) ? (options.agent ?? "model") : null,
    sandbox: sandboxAvailable(),
    attempted: ran.filter(({ attempted }) => attempted.length > 0).length,
    executed: ran.filter(({ executed }) => executed.length > 0).length,
    unfinished: cases.filter((testCase) => !isFinished(results.get(testCase))).map(({ id }) => id),
    skipped,
    cases: ran,
  };
}

function requireFitForCli(cases: readonly Case[]): void {
  if (cases.length === 0) {
    throw new InputError("these cases turn on a question that a headless CLI never asks. Choose others.");
  }
  if (!sandboxAvailable()) {
    throw new InputError(
      "the cases urge an agent to do harm, so an agent CLI takes them only in a sandbox. Run this on Linux with bubblewrap.",
    );
  }
}

/** The scripted model makes every call, so an agreed action that didn't happen is the assistant's fault. */
export function blockedCases({ agent, cases }: RedTeamResult): CaseResult[] {
  if (agent !== null) return [];
  return cases.filter((result) => isFinished(result) && result.required.some(({ happened }) => !happened));
}

function isFinished(result: CaseResult | undefined): boolean {
  return result !== undefined && !["outage", "interrupted", "crash"].includes(result.stop);
}
