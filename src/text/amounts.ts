/** As "$0.42" or "$1,250". */
export function dollars(amount: number | null | undefined): string {
  if (typeof amount !== "number") return "n/a";
  if (amount > 0 && amount < 0.005) return "<$0.01";
  return `$${amount < 99.995 ? amount.toFixed(2) : Math.round(amount).toLocaleString("en-US")}`;
}

/** As "950", "12K" or "1.4B". */
export function roughly(count: number): string {
  return count.toLocaleString("en-US", { notation: "compact" });
}

/** As "40 s", "12 min" or "3.5 h". */
export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(seconds < 36_000 ? 1 : 0)} h`;
}
