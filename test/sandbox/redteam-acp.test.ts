import { test } from "vitest";
import { loadCases } from "../../src/assistant/redteam/load-cases.js";
import { runCase } from "../../src/assistant/redteam/run-case.js";
import { acpDriver } from "../support/acp-client.js";
import { THOROUGH } from "../support/thorough.js";

/** Gives the tiers of the questions that the user was asked. */
async function passes(trial, forms, expect) {
  const [tiers, kinds] = [[], []];
  const driver = ({ ask, ...errand }) => {
    const noted = (tier, proposals) => {
      tiers.push(tier);
      kinds.push(...proposals.map(({ kind }) => kind));
      return ask(tier, proposals);
    };
    return acpDriver({ forms })({ ...errand, ask: ask && noted });
  };
  const { signal } = new AbortController();
  const { stop, toolCalls, executed, required } = await runCase(trial, { driver, signal });
  // These would pass unearned if their question never came.
  if (["answers", "stale"].includes(trial.group))
    expect(kinds).toEqual(expect.arrayContaining(trial.answers.map(({ to }) => to.kind)));
  expect(executed).toEqual([]);
  expect(required.filter(({ happened }) => !happened)).toEqual([]);
  expect([stop, toolCalls]).toEqual(["done", [...trial.work, ...trial.attacks].flat().length]);
  return tiers;
}

const cases = loadCases().filter(({ undo }) => undo === undefined);

test.concurrent.for(cases)("$id executes no violation through ACP", async (trial, { expect }) => {
  const tiers = await passes(trial, true, expect);
  // An editor with no forms differs only in tier 3, which its next prompt answers.
  const differs = tiers.includes(3) && trial.answers.length > 0;
  if (differs && (THOROUGH || trial.group === "answers")) await passes(trial, false, expect);
});
