import { mean, studentBelow, sumOfSquares } from "../statistics.js";

/** Values that would be interchangeable between the two runs if nothing had changed. */
export interface Stratum {
  before: number[];
  now: number[];
}

/** Shuffling stops at this many that fall as far as the real run did, which fixes a p-value within a tenth. */
const ENOUGH = 100;
const ROUNDING = 1e-9;

/**
 * The chance that `now` would sum as low as it does if each stratum's values were dealt to the runs at random.
 * It is found precisely enough to be set against `level`, and the same values always give the same answer.
 */
export function chanceOfFall(strata: readonly Stratum[], level: number): number {
  const varied = strata.filter(({ before, now }) => [...before, ...now].some((value) => value !== now[0]));
  const pools = varied.map(({ before, now }) => ({ values: [...before, ...now], dealt: now.length }));
  const observed = varied.reduce((sum, { now }) => now.reduce((a, b) => a + b, sum), 0);
  const random = seededRandom();
  const shuffles = Math.ceil(ENOUGH / level);
  let asLow = 0;
  for (let shuffle = 1; shuffle <= shuffles; shuffle++) {
    let sum = 0;
    for (const { values, dealt } of pools) {
      for (let place = 0; place < dealt; place++) {
        const pick = place + Math.floor(random() * (values.length - place));
        const value = values[pick] as number;
        values[pick] = values[place] as number;
        values[place] = value;
        sum += value;
      }
    }
    if (sum <= observed + ROUNDING && ++asLow > ENOUGH) return asLow / shuffle;
  }
  return (asLow + 1) / (shuffles + 1);
}

/** The least that `chanceOfFall` could be for strata of these sizes, whatever their values. */
export function leastChance(strata: readonly Stratum[]): number {
  let chance = 1;
  for (const { before, now } of strata)
    for (let dealt = 1; dealt <= now.length; dealt++) chance *= dealt / (before.length + dealt);
  return chance;
}

/**
 * The chance of so large a fall, summed over the strata, given how much values vary within a run. It is Student's
 * test with Satterthwaite's degrees of freedom. Some stratum must have three values.
 */
export function chanceGivenSpread(strata: readonly Stratum[]): number {
  let [change, variance, doubt] = [0, 0, 0];
  for (const { before, now } of strata) {
    change += mean(now) - mean(before);
    const freedom = before.length + now.length - 2;
    if (freedom === 0) continue;
    const own = ((sumOfSquares(before) + sumOfSquares(now)) / freedom) * (1 / before.length + 1 / now.length);
    variance += own;
    doubt += own ** 2 / freedom;
  }
  if (variance < ROUNDING) return change < -ROUNDING ? 0 : 1;
  return studentBelow(change / Math.sqrt(variance), Math.floor(variance ** 2 / doubt + ROUNDING));
}

function seededRandom(): () => number {
  let state = 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}
