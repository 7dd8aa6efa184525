import { z } from "zod";
import { jsonValue } from "../../text/json.js";
import type { Episode } from "../../transcripts/forge-run.js";
import { episodeSchema } from "../store/line-schemas.js";

const text = z.string();
const PLACE = { type: "episode", number: 1, agent: "", curriculum: "", stage: "", feedback: "" };

/** It will be a line of the run's file, which must stay readable. Its place there is for the run to say. */
const episode = z.custom<Episode>(
  (value) =>
    value instanceof Object &&
    Object.keys(PLACE).every((field) => !(field in value)) &&
    episodeSchema.safeParse({ ...PLACE, ...value }).success,
);

/** `label` is for people: its host and process. */
const worker = z.object({ id: text, label: text });

/** `attempt` tells apart two workers that got one job, as happens when Redis restarts from an old snapshot. */
const schema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started"), job: text, attempt: text }),
  z.object({
    type: z.literal("episode"),
    job: text,
    attempt: text,
    index: z.int(),
    episode,
    origin: z.enum(["ran", "skipped"]),
  }),
  z.object({ type: z.literal("refused"), job: text, worker, reason: text }),
  z.object({ type: z.literal("failed"), job: text, worker, reason: text }),
  // From the run to itself, so that it comes after all that the job's worker sent.
  z.object({ type: z.literal("gone"), job: text }),
]);

export type Message = z.infer<typeof schema>;
export type WorkerName = z.infer<typeof worker>;

/** `undefined` for what no worker would send. An episode that is dropped so is played again. */
export function readMessage(json: string): Message | undefined {
  return schema.safeParse(jsonValue(json)).data;
}
