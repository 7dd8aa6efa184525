import type { ModelPrice } from "@pydantic/genai-prices";
import { memoAll } from "../text/memo.js";
import type { Tokens } from "../transcripts/usage.js";

/** US dollars for a million tokens. The cache's prices default to that of the input. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cacheWrite1h?: number;
}

/** By a model's name. One that ends in `*` covers every name that begins so. */
export type Prices = Readonly<Record<string, Price>>;

/** What a response costs in US dollars, if its model's price is known. */
export type Tariff = ((tokens: Tokens) => number) | undefined;

/** Gives a model's tariff on a day: the user's own, else the list price. It asks no server. */
export async function loadTariffs(own: Prices = {}): Promise<(model: string, day: string) => Tariff> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const names = Object.keys(own).sort((a, b) => b.length - a.length);
  return memoAll((model: string, day: string) => {
    const covers = (name: string): boolean => name.endsWith("*") && model.startsWith(name.slice(0, -1));
    const name = names.includes(model) ? model : names.find(covers);
    if (name !== undefined) return (tokens: Tokens) => charge(tokens, own[name] as Price);
    if (/[-:]free$/.test(model)) return () => 0;
    const timestamp = day === "" ? undefined : new Date(`${day}T12:00Z`);
    // A gateway puts the provider before the name.
    const listed = calcPrice({}, model.replace(/^.*\//, ""), { timestamp })?.model_price;
    return listed && ((tokens: Tokens) => charge(tokens, atSize(listed, tokens)));
  });
}

/** Some models charge more for all of a response whose input passes a size. */
function atSize(listed: ModelPrice, { input, cacheRead, cacheWrite }: Tokens): Price {
  const size = input + cacheRead + cacheWrite;
  const rate = (price: ModelPrice[string]): number | undefined =>
    typeof price === "object"
      ? (price.tiers.findLast(({ start }) => size > start)?.price ?? price.base)
      : price;
  return {
    input: rate(listed.input_mtok) ?? 0,
    output: rate(listed.output_mtok) ?? 0,
    cacheRead: rate(listed.cache_read_mtok),
    cacheWrite: rate(listed.cache_write_mtok),
    cacheWrite1h: rate(listed.cache_write_1h_mtok),
  };
}

function charge({ input, output, cacheRead, cacheWrite, cacheWrite1h = 0 }: Tokens, price: Price): number {
  const write = price.cacheWrite ?? price.input;
  const cache =
    cacheRead * (price.cacheRead ?? price.input) +
    (cacheWrite - cacheWrite1h) * write +
    cacheWrite1h * (price.cacheWrite1h ?? write);
  return (input * price.input + output * price.output + cache) / 1e6;
}
