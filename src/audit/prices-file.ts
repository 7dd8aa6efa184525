import { z } from "zod";
import { readJsoncFile } from "../input/jsonc-file.js";
import type { Prices } from "./prices.js";

const dollars = z.number().min(0);

const pricesFile = z.strictObject({
  version: z.int().min(1).max(1, "this Forge reads version 1 of the prices; update Forge").optional(),
  models: z.record(
    z.string().min(1),
    z.strictObject({
      input: dollars,
      output: dollars,
      cacheRead: dollars.optional(),
      cacheWrite: dollars.optional(),
      cacheWrite1h: dollars.optional(),
    }),
  ),
});

export function readPricesFile(file: string): Prices {
  return readJsoncFile(file, pricesFile).models;
}
