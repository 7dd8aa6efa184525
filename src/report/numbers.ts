import { plural } from "../text/plural.js";
import type { Difference, Interval } from "../training/statistics.js";
import { percent } from "./terminal.js";

export function figure(count: number): string {
  return count.toLocaleString("en-US");
}

/** Fault rates are mostly small, so they keep a decimal. Only no fault at all shows as 0%. */
export function rateWords(rate: number): string {
  if (rate === 0 || rate >= 0.0995) return percent(rate);
  return rate < 0.0005 ? "<0.1%" : `${(rate * 100).toFixed(1)}%`;
}

/** As "2.1–4.0%". */
export function intervalWords(interval: Interval | null, words = rateWords): string {
  return interval === null ? "" : `${words(interval.low).slice(0, -1)}–${words(interval.high)}`;
}

/** A difference of shares, in points with its sign. A small one keeps a decimal, so that it doesn't pass for zero. */
export function points(share: number): string {
  const size = Math.abs(share * 100);
  if (size === 0) return "0";
  return `${share < 0 ? "−" : "+"}${size < 0.95 ? Math.max(size, 0.1).toFixed(1) : Math.round(size)}`;
}

/** As in "+37 (+22 to +52)". */
export function differenceWords(difference: Difference | null, unit = ""): string {
  if (difference === null) return "n/a";
  const { mean, interval } = difference;
  return `${points(mean)}${unit} (${interval ? `${points(interval.low)} to ${points(interval.high)}` : "no interval"})`;
}

export function detectableWords(size: number): string {
  return plural(Math.ceil(size * 100), "point");
}
