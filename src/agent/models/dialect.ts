import type {
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { JsonObject } from "./json.js";

/** Sends one request, for a whole reply or a streamed one. */
export type Ask = (options: LanguageModelV3CallOptions) => Promise<LanguageModelV3GenerateResult>;

/** What Forge adds to the SDK for one wire format. */
export interface Dialect {
  generate(options: LanguageModelV3CallOptions, ask: Ask): Promise<LanguageModelV3GenerateResult>;
  /** Fills in what lax servers leave out of a reply and the SDK insists on. */
  mend?(body: JsonObject): void;
  /** The same for one event of a stream. */
  mendEvent?(event: JsonObject): void;
  /** As much of a whole reply's body as Forge reads itself, from the events of a stream. */
  assemble?(events: readonly JsonObject[]): JsonObject;
  /** What the SDK would drop from a reply although the API wants it back with that message. */
  keep?(body: JsonObject): SharedV3ProviderOptions;
}

/** Enough for thinking and a whole file, and short enough for a request that doesn't stream. */
export const DEFAULT_OUTPUT_TOKENS = 16_384;
