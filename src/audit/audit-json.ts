import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { z } from "zod";
import { decodeText } from "../input/decode.js";
import { InputError, messageOf } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import { SCHEMA } from "../training/result.js";
import { findingSchema } from "../training/store/line-schemas.js";

const HEAD_BYTES = 512;
const MAX_BYTES = 256 << 20;
/** Its first key, which a tool that sorts keys may have changed. No transcript format starts with one of these. */
const OPENING = /^\s*\{\s*"(?:schema"\s*:\s*\d|(?:totals|transcripts|lessons|skipped|by)"\s*:)/;

const savedTranscript = z.object({
  file: z.string(),
  score: z.number().nullable(),
  findings: z.array(findingSchema),
  lastTime: z.string().optional(),
  requests: z.array(z.object({ call: z.number(), text: z.string() })).optional(),
  corrections: z.array(z.object({ kind: z.string(), words: z.string().optional() })).optional(),
  review: z
    .object({ status: z.string(), corrections: z.array(z.object({ words: z.string(), lesson: z.string() })) })
    .optional(),
});
const savedAudit = z.object({ transcripts: z.array(savedTranscript) });

export type SavedTranscript = z.output<typeof savedTranscript>;

/** The transcripts in a file that `forge audit --json` printed, or `undefined` for any other path. */
export function readAuditJson(path: string): SavedTranscript[] | undefined {
  if (!OPENING.test(headOf(path))) return undefined;
  const damaged = (cause: string): InputError =>
    new InputError(
      `${path} can't be read as an audit (${excerpt(cause)}). Save it again with \`forge audit --json\`.`,
    );
  if (statSync(path).size > MAX_BYTES) throw damaged("it is over 256 MB");
  let value: { schema?: unknown };
  try {
    value = JSON.parse(decodeText(readFileSync(path)));
  } catch (error) {
    throw damaged(messageOf(error));
  }
  if (typeof value.schema === "number" && value.schema > SCHEMA)
    throw new InputError(
      `${path}: the audit has schema ${value.schema}, and this Forge reads up to ${SCHEMA}. Update Forge.`,
    );
  const parsed = savedAudit.safeParse(value);
  if (parsed.success) return parsed.data.transcripts;
  const [issue] = parsed.error.issues;
  throw damaged(`${issue?.path.join(".")}: ${issue?.message}`);
}

/** The audit itself reports a path that can't be read. */
function headOf(path: string): string {
  try {
    if (!statSync(path).isFile()) return "";
    const head = Buffer.alloc(HEAD_BYTES);
    const descriptor = openSync(path, "r");
    const length = readSync(descriptor, head);
    closeSync(descriptor);
    return decodeText(head.subarray(0, length));
  } catch {
    return "";
  }
}
