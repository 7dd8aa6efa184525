import fc from "fast-check";
import { expect, test } from "vitest";
import { ShownText } from "./shown-text.js";

test("a search gives the same answers before and after it has built its index", () => {
  const word = fc.stringMatching(/^[abé/]{3,7}$/);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 40 }), fc.array(word), (texts, words) => {
      const shown = new ShownText();
      for (const [turn, text] of texts.entries()) {
        shown.add({ text, source: "output", turn, effects: [] });
        for (let again = 0; again < 300; again++) shown.includes(Infinity, "absent");
        const seen = texts.slice(0, turn);
        for (const it of words) expect(shown.includes(turn, it)).toBe(seen.some((text) => text.includes(it)));
      }
    }),
    { seed: 3, numRuns: 20 },
  );
});
