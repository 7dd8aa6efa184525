import fc from "fast-check";
import { expect, test } from "vitest";
import { mean, rateInterval, scoreInterval, studentBelow, studentQuantile } from "./statistics.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function seededRandom(state) {
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function coverage(truth, sample) {
  return mean(times(1000, sample).map(({ low, high }) => Number(low <= truth && truth <= high)));
}

test.each([
  [1, 12.706],
  [2, 4.303],
  [5, 2.571],
  [6, 2.447],
  [10, 2.228],
  [30, 2.042],
  [1000, 1.962],
])("t with %i degrees is %f", (degrees, t) => {
  expect(studentQuantile(degrees)).toBeCloseTo(t, 3);
  expect(studentBelow(-t, degrees)).toBeCloseTo(0.025, 4);
});

test("single trials give Wilson's interval", () => {
  const { low, high } = rateInterval(times(1000, (index) => ({ hits: Number(index < 100), trials: 1 })));
  expect([low, high]).toEqual([expect.closeTo(0.0829, 3), expect.closeTo(0.1202, 3)]);
});

test("faults that all fall in one cluster say less than faults spread over all", () => {
  const bunched = rateInterval(times(20, (index) => ({ hits: index === 0 ? 40 : 0, trials: 40 })));
  const spread = rateInterval(times(20, () => ({ hits: 2, trials: 40 })));
  expect(bunched.high - bunched.low).toBeGreaterThan(2 * (spread.high - spread.low));
});

test("one cluster or score gives no interval, and agreement gives no certainty", () => {
  expect(
    rateInterval([
      { hits: 5, trials: 900 },
      { hits: 0, trials: 0 },
    ]),
  ).toBeNull();
  expect(scoreInterval([0.8])).toBeNull();
  expect(rateInterval(times(5, () => ({ hits: 0, trials: 10 }))).high).toBeGreaterThan(0.1);
  expect(scoreInterval([1, 1, 1, 1, 1]).low).toBeLessThan(0.8);
});

test.each([8, 40])("with %i clusters whose rates differ, it holds the true rate", (count) => {
  const random = seededRandom(count);
  const cluster = () => {
    const [rate, trials] = [random() < 0.3 ? 0.3 : 0.02, 1 + Math.floor(random() * 60)];
    return { hits: times(trials, () => random() < rate).filter(Boolean).length, trials };
  };
  expect(coverage(0.104, () => rateInterval(times(count, cluster)))).toBeGreaterThan(0.94);
});

test.each([5, 40])("with %i mostly perfect scores, it holds the true mean", (count) => {
  const random = seededRandom(count);
  const score = () => (random() < 0.15 ? 0.2 + random() * 0.7 : 1);
  expect(coverage(0.9325, () => scoreInterval(times(count, score)))).toBeGreaterThan(0.94);
});

test("an interval holds its estimate, and stays within 0 and 1", () => {
  const cluster = fc.tuple(fc.nat(50), fc.nat(50)).map(([hits, misses]) => ({ hits, trials: hits + misses }));
  const holds = (clusters) => {
    const interval = rateInterval(clusters);
    const rate = mean(clusters.map(({ hits }) => hits)) / mean(clusters.map(({ trials }) => trials));
    return (
      interval === null ||
      (interval.low >= 0 && interval.low <= rate + 1e-9 && rate <= interval.high + 1e-9 && interval.high <= 1)
    );
  };
  fc.assert(fc.property(fc.array(cluster), holds), { seed: 1 });
});
