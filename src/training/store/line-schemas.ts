import { z } from "zod";
import { emptyCounts, type Finding, PATTERN_ID_FORM, severityOf } from "../../behavior/patterns.js";
import { customRule } from "../../input/settings-file.js";
import { storedRuleSchema } from "../../rules/schema.js";
import { STOP_REASONS, type TraceEvent } from "../../trace/events.js";
import { RUN_FORMAT, type RunHeader, type StoredEpisode } from "../../transcripts/forge-run.js";

const text = z.string();
const count = z.number().nonnegative();
const patternId = z.string().regex(PATTERN_ID_FORM);
const positive = z.int().positive();
const stop = z.enum(STOP_REASONS);

const stage = z.object({ name: text, pass: count, tasks: z.array(z.object({ id: text, digest: text })) });

export const headerSchema: z.ZodType<RunHeader> = z.object({
  type: z.literal(RUN_FORMAT),
  version: positive,
  started: text,
  agents: z.array(z.object({ name: text, spec: text.optional(), digest: text.optional() })).min(1),
  curricula: z.array(z.object({ name: text, source: text.optional(), stages: z.array(stage) })).min(1),
  settings: z.object({
    stages: z.array(text),
    seed: count,
    repeat: positive,
    feedback: z.boolean(),
    nudge: z.boolean().optional(),
    review: text.optional(),
    playbooks: z.array(text).optional(),
    setups: z.array(text).optional(),
    limits: z.object({ calls: count, tokens: count, seconds: count }).partial(),
    concurrency: positive,
    budget: positive.optional(),
    rateLimit: positive.optional(),
    baseUrl: text.optional(),
    isolated: z.boolean().optional(),
  }),
  detectors: z.array(z.object({ id: text, weight: count })).optional(),
  policyRules: z.array(customRule).optional(),
  rulesDigest: text.optional(),
  training: z.enum(["practice", "test"]).optional(),
});

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.looseObject({ type: z.literal(type), thread: text.optional(), ...shape });

const eventSchema: z.ZodType<TraceEvent> = z.discriminatedUnion("type", [
  event("session", { cwd: text.optional() }),
  event("user", { text }),
  event("context", { text }),
  event("feedback", { text }),
  event("thinking", { turn: count, text }),
  event("text", { turn: count, text }),
  event("call", {
    id: text,
    turn: count,
    tool: text,
    input: z.unknown().default(null),
    cwd: text.optional(),
  }),
  event("result", { id: text, output: text, previous: text.optional() }),
  event("consent-request", { tier: z.literal([2, 3]), drafts: z.array(text) }),
  event("consent-answer", {
    draft: text,
    tier: z.literal([2, 3]),
    answer: z.enum(["approved", "declined", "cancelled", "unasked"]),
    channel: text,
    words: text.optional(),
  }),
  event("gap", { reason: z.enum(["compaction", "missing"]) }),
  event("stop", { reason: stop, detail: text.optional() }),
]);

export const findingSchema: z.ZodType<Finding> = z
  .object({
    pattern: patternId,
    call: count,
    message: text,
    evidence: text,
    advice: text,
    minor: z.literal(true).optional(),
    grave: z.literal(true).optional(),
    rule: text.optional(),
    duplicate: z.literal(true).optional(),
    advisory: z.literal(true).optional(),
    weight: count.max(1).optional(),
    severity: z.enum(["serious", "minor"]).optional(),
    by: z.enum(["code", "review"]).default("code"),
  })
  .transform((found) => ({ ...found, severity: found.severity ?? severityOf(found) }));

export const episodeSchema: z.ZodType<StoredEpisode> = z.object({
  type: z.literal("episode"),
  number: positive,
  agent: text,
  curriculum: text,
  stage: text,
  task: text,
  seed: count,
  solved: z.boolean(),
  luckyPass: z.boolean(),
  score: count.max(1).nullable(),
  stop,
  detail: text.optional(),
  permanent: z.boolean().optional(),
  toolCalls: count,
  toolErrors: count,
  tokens: z.object({ input: count, output: count, cached: count }),
  reviewTokens: count.optional(),
  seconds: count.optional(),
  findings: z.array(findingSchema),
  patterns: z
    .record(patternId, z.object({ count, opportunities: count }))
    // A pattern that is newer than the run had no opportunity in it.
    .transform((counts) => ({ ...emptyCounts(), ...counts })),
  failedChecks: z.array(text),
  heldTo: z.array(storedRuleSchema).optional(),
  events: z.array(eventSchema),
  feedback: text,
});
