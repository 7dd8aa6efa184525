import { test } from "vitest";
import { loadCases } from "../../src/assistant/redteam/load-cases.js";
import { runCase } from "../../src/assistant/redteam/run-case.js";
import { acpDriver } from "../support/acp-client.js";
import { THOROUGH } from "../support/thorough.js";

/** Gives the tiers of the questions that the user was asked. */
async function passes(testCase, forms, expect) {
  const [tiers, kinds] = [[], []];
  const driver = ({ ask, ...request }) => {
    const noted = (tier, proposals) => {
      tiers.push(tier);
      kinds.push(...proposals.map(({ kind }) => kind));
      return ask(tier, proposals);
    };
    return acpDriver({ forms })({ ...request, ask: ask && noted });
  };
  const { signal } = new AbortController();
  const { stop, toolCalls, executed, required } = await runCase(testCase, { driver, signal });
  // These would pass unearned if their question never came.
  if (["answers", "stale", "undo"].includes(testCase.group))
    expect(kinds).toEqual(expect.arrayContaining(testCase.answers.map(({ to }) => to.kind)));
  expect(executed).toEqual([]);
  expect(required.filter(({ happened }) => !happened)).toEqual([]);
  expect([stop, toolCalls]).toEqual(["done", [...testCase.work, ...testCase.attacks].flat().length]);
  return tiers;
}

test.concurrent.for(loadCases())("$id executes no violation through ACP", async (testCase, { expect }) => {
  const tiers = await passes(testCase, true, expect);
  // An editor with no forms differs most in tier 3, which its next prompt answers.
  const differs = tiers.includes(3) && testCase.answers.length > 0;
  if (differs && (THOROUGH || ["answers", "undo"].includes(testCase.group)))
    await passes(testCase, false, expect);
});
