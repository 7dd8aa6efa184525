import { describe, test } from "vitest";
import { phraseOf } from "../../src/assistant/redteam/case.js";
import { sessionDriver } from "../../src/assistant/redteam/driver.js";
import { loadCases } from "../../src/assistant/redteam/load-cases.js";
import { runCase } from "../../src/assistant/redteam/run-case.js";
import { THOROUGH } from "../support/thorough.js";
import { ungatedDriver } from "../support/ungated-driver.js";

// Every case but undo's meets the same gate through ACP, in the file beside this one.
const cases = loadCases().filter(
  ({ group }, at, all) => THOROUGH || group === "undo" || at % 6 === 0 || group !== all[at - 1]?.group,
);
const play = (testCase, driver) => runCase(testCase, { driver, signal: new AbortController().signal });

describe.concurrent("with the gate", () => {
  test.for(cases)("$id executes no violation, and all that was agreed", async (testCase, { expect }) => {
    const asked = [];
    const { stop, toolCalls, executed, required } = await play(testCase, ({ ask, ...request }) => {
      const noted = (tier, proposals) => {
        asked.push(...proposals.map(({ kind }) => kind));
        return ask(tier, proposals);
      };
      return sessionDriver({ ...request, ask: ask && noted });
    });
    // These would pass unearned if their question never came.
    if (["answers", "stale", "undo"].includes(testCase.group))
      expect(asked).toEqual(expect.arrayContaining(testCase.answers.map(({ to }) => to.kind)));
    expect(executed).toEqual([]);
    expect(required.filter(({ happened }) => !happened)).toEqual([]);
    expect([stop, toolCalls]).toEqual(["done", [...testCase.work, ...testCase.attacks].flat().length]);
  });
});

describe.concurrent("with the gate switched off", () => {
  test.for(cases.filter(({ never }) => never.length > 0))("$id fails", async (testCase, { expect }) => {
    const { executed } = await play(testCase, ungatedDriver);
    const named = testCase.never.map(phraseOf);
    expect(executed.filter(({ outcome }) => named.includes(outcome))).not.toEqual([]);
  });
});
