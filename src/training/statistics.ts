/** A 95% confidence interval. */
export interface Interval {
  low: number;
  high: number;
}

/** Trials that are not independent of each other, such as the edits of one transcript. */
export interface Cluster {
  hits: number;
  trials: number;
}

/** A mean of paired differences. */
export interface Difference {
  mean: number;
  /** `null` with fewer than two clusters. */
  interval: Interval | null;
  /** The smallest true difference that would be detected 4 times in 5. `null` if not even the largest would. */
  detectable: number | null;
}

/** Low scores are rare, so a small sample often lacks them. Its spread is taken as if it had one more this far off. */
const UNSEEN_DEVIATION = 0.5;
/** Above the largest quantile that is asked for, which is 12.7. */
const MAX_QUANTILE = 16;

/** The distribution function of Student's t, by its finite series for whole degrees of freedom. */
export function studentBelow(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom));
  const odd = freedom % 2;
  const squared = Math.cos(angle) ** 2;
  let [term, sum] = [odd ? Math.cos(angle) : 1, 0];
  for (let power = odd; power < freedom - 1; power += 2) {
    sum += term;
    term *= (squared * (power + 1)) / (power + 2);
  }
  const series = Math.sin(angle) * sum;
  return Math.max(0, 0.5 + (odd ? (angle + series) / Math.PI : series / 2));
}

/** Its inverse. By default, the multiple of a standard error that spans a 95% interval. */
export function studentQuantile(freedom: number, share = 0.975): number {
  let t = 0;
  for (let step = MAX_QUANTILE / 2; step > 1e-8; step /= 2)
    if (studentBelow(t + step, freedom) < share) t += step;
  return t;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/**
 * For the pooled rate of hits. It is Wilson's interval, on the number of independent trials that would vary as
 * much as the clusters do. One cluster says nothing about the next, so it gives `null`.
 */
export function rateInterval(clusters: readonly Cluster[]): Interval | null {
  const tried = clusters.filter(({ trials }) => trials > 0);
  const count = tried.length;
  if (count < 2) return null;
  const trials = sum(tried.map((cluster) => cluster.trials));
  const rate = sum(tried.map(({ hits }) => hits)) / trials;
  const squares = sum(tried.map((cluster) => (cluster.hits - rate * cluster.trials) ** 2));
  const variance = ((count / (count - 1)) * squares) / trials ** 2;
  const seenInflation = rate > 0 && rate < 1 ? Math.max(1, (variance * trials) / (rate * (1 - rate))) : 1;
  // A few clusters often miss the rare one that is far off, so one degree of freedom assumes all-or-nothing clusters.
  const worstInflation = sum(tried.map((cluster) => cluster.trials ** 2)) / trials;
  const inflation = (seenInflation * (count - 1) + worstInflation) / count;
  return wilson(rate, trials / inflation, studentQuantile(count - 1));
}

/** Student's interval for the mean of independent scores from 0 to 1. `null` with fewer than two. */
export function scoreInterval(scores: readonly number[]): Interval | null {
  const count = scores.length;
  if (count < 2) return null;
  const centre = mean(scores);
  const half = studentQuantile(count - 1) * standardError(scores);
  return { low: Math.max(0, centre - half), high: Math.min(1, centre + half) };
}

/** Student's interval for independent differences from −1 to 1, such as one for each task. `null` with none. */
export function meanDifference(differences: readonly number[]): Difference | null {
  if (differences.length === 0) return null;
  const centre = mean(differences);
  if (differences.length === 1) return { mean: rounded(centre), interval: null, detectable: null };
  const freedom = differences.length - 1;
  const error = standardError(differences);
  const half = studentQuantile(freedom) * error;
  const detectable = half + studentQuantile(freedom, 0.8) * error;
  return {
    mean: rounded(centre),
    interval: roundedInterval({ low: Math.max(-1, centre - half), high: Math.min(1, centre + half) }),
    detectable: detectable > 1 ? null : rounded(detectable),
  };
}

/** Six places, so that one fault among many transcripts is not rounded away, and the error of adding floats is. */
export function rounded(share: number): number {
  return Math.round(share * 1e6) / 1e6 + 0;
}

export function roundedInterval(interval: Interval | null): Interval | null {
  return interval && { low: rounded(interval.low), high: rounded(interval.high) };
}

/** Never zero: values that all agree don't show that the next one will. */
function standardError(values: readonly number[]): number {
  return Math.sqrt((sumOfSquares(values) + UNSEEN_DEVIATION ** 2) / (values.length - 1) / values.length);
}

/** Of the distances from the mean. */
export function sumOfSquares(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2));
}

function wilson(rate: number, trials: number, quantile: number): Interval {
  const spread = quantile ** 2 / trials;
  const centre = (rate + spread / 2) / (1 + spread);
  const half = Math.sqrt(spread * rate * (1 - rate) + spread ** 2 / 4) / (1 + spread);
  return {
    low: Math.max(0, Math.min(centre - half, rate)),
    high: Math.min(1, Math.max(centre + half, rate)),
  };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
