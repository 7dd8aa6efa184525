import { z } from "zod";
import { storedEvent } from "../../transcripts/stored-event.js";
import { checkpointSchema } from "../checkpoint.js";
import type { AssistantEvent } from "../events.js";

const text = z.string();
const texts = z.array(text);
const change = { path: text, before: text.nullable(), after: text.nullable() };
const draft = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.enum(["edit", "delete"]), diff: text, ...change }),
    z.object({ kind: z.literal("commit"), message: text, branch: text, diff: text }),
    z.object({ kind: z.literal("push"), remote: text, branch: text, sha: text, commits: texts }),
    z.object({ kind: z.literal("command"), command: text, aims: texts.optional() }),
    z.object({ kind: z.literal("move"), from: text, to: text }),
    z.object({ kind: z.literal("undo"), diff: text, changes: z.array(z.object(change)) }),
  ])
  .and(
    z.object({
      hash: text,
      call: text,
      tool: text,
      tier: z.literal([2, 3]),
      title: text,
      paths: texts,
      warnings: texts,
    }),
  );
const versions = z.array(z.object({ path: text, before: text, after: text })).optional();
const done = { summary: text, paths: texts, versions, weakened: texts.optional() };
const undid = z.array(z.object({ key: text, edited: text.optional() })).optional();
const failures = z.array(z.object({ name: text, detail: texts })).optional();

/** The fields that a resumed session and a front end's replay rely on. */
const SHAPES = new Map<unknown, z.ZodType>(
  Object.entries({
    held: { hash: text, title: text, call: text, tool: text },
    draft: { draft },
    executed: { draft, ...done, checkpoint: checkpointSchema.optional(), undid },
    "side-effect": { ...done, checkpoint: checkpointSchema },
    discarded: { command: text, paths: texts },
    "partial-text": { turn: z.number(), text },
    "user-command": { text },
    lapsed: { hash: text, detail: text },
    failed: { hash: text, detail: text },
    refused: { call: text, tool: text, rule: text, detail: text },
    blocked: { call: text, tool: text, detail: text },
    symbols: { path: text, checked: z.number(), unknown: z.array(z.object({ name: text, nearest: texts })) },
    tests: { outcome: text, kind: text, command: text, summary: text, failures },
    undo: { hash: text, ...change },
    notice: { text },
    report: { changed: text, tests: text, left: text, ok: z.boolean() },
  }).map(([type, shape]) => [type, z.object(shape)]),
);

/** A stored line as an event, if it still has the shape of one. */
export function conversationEvent(record: Record<string, unknown> | undefined): AssistantEvent | undefined {
  if (typeof record?.time !== "string") return undefined;
  const shape = SHAPES.get(record.type);
  if (shape) return shape.safeParse(record).success ? (record as unknown as AssistantEvent) : undefined;
  try {
    return storedEvent(record) as AssistantEvent | undefined;
  } catch {
    // It is nested too deeply.
    return undefined;
  }
}
