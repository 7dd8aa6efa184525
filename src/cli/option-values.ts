import { InvalidArgumentError } from "commander";

const DECIMAL = /^(?:\d+(?:\.\d+)?|\.\d+)$/;

/** Parsers for commander. `Number` alone would take "", "0x10" and "1e999". */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^\d+$/.test(text) && value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `from ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}, in digits alone.`);
  };
}

export function seconds(text: string): number {
  if (DECIMAL.test(text) && Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

export function score(text: string): number {
  if (DECIMAL.test(text) && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("Give a score from 0 to 1, such as 0.8.");
}

export function commaList(list: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...list.split(",").map((name) => name.trim())];
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}
