import { z } from "zod";
import { MAX_LESSON_LENGTH } from "../../behavior/detector.js";
import { PATTERN_ID_FORM } from "../../behavior/patterns.js";
import { InputError } from "../../input/input-error.js";
import { readJsoncFile } from "../../input/jsonc-file.js";
import { readSmallText } from "../../input/small-text.js";
import { printable } from "../../text/printable.js";
import { findBlock } from "./marked-block.js";
import { adviceOf, PLAYBOOK_FORMAT, PLAYBOOK_VERSION, type Playbook } from "./playbook.js";

const count = z.int().nonnegative();
const change = z.number().min(-1).max(1);
const ids = z.array(z.string());

const example = z.strictObject({
  task: z.string().optional(),
  seed: count.optional(),
  file: z.string().optional(),
  call: count,
  message: z.string(),
});

const lesson = z.strictObject({
  pattern: z.string().regex(PATTERN_ID_FORM, '"pattern" must be an id such as read-before-write'),
  text: z
    .string()
    .trim()
    .min(1)
    .max(MAX_LESSON_LENGTH)
    .refine(
      (text) => printable(text) === text && !text.includes("\n"),
      '"text" must be one line of plain text',
    ),
  evidence: z
    .strictObject({
      seen: count,
      examples: z.array(example),
      selection: z
        .strictObject({ agent: z.string(), tasks: count, score: change, solved: change })
        .optional(),
    })
    .default({ seen: 0, examples: [] }),
});

/** Checked first, so that another format or a newer version is named as such, and not by a field that differs. */
const heading = z
  .looseObject({})
  .refine(
    ({ type }) => type === PLAYBOOK_FORMAT,
    `this is not a playbook, which has "type": "${PLAYBOOK_FORMAT}"`,
  )
  .refine(({ version }) => !(typeof version === "number" && version > PLAYBOOK_VERSION), {
    error: ({ input }) =>
      `the playbook has version ${(input as Playbook).version}, and this Forge reads up to ${PLAYBOOK_VERSION}; update Forge`,
  });

const playbook: z.ZodType<Playbook> = z.strictObject({
  type: z.literal(PLAYBOOK_FORMAT),
  version: z.int().min(1),
  lessons: z.array(lesson),
  candidates: z.array(lesson),
  tasks: z.strictObject({ learn: ids, select: ids, test: ids }).refine(({ learn, select, test }) => {
    const all = [...learn, ...select, ...test];
    return new Set(all).size === all.length;
  }, "a task is listed twice, but it can belong to only one set"),
});

export function readPlaybook(path: string): Playbook {
  try {
    readJsoncFile(path, heading);
    return readJsoncFile(path, playbook);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${error.message}\nThe file is as it was. Mend it, or name another with --playbook.`,
    );
  }
}

/** The advice in a stored playbook, or in the marked block of an instruction file. */
export function readAdvice(path: string): string {
  const text = readSmallText(path, "playbook");
  if (/\.jsonc?$/i.test(path) || text.trimStart().startsWith("{")) {
    const advice = adviceOf(readPlaybook(path).lessons);
    if (advice !== "") return advice;
    throw new InputError(`${path}: the playbook holds no lesson yet. \`forge train\` adds those that help.`);
  }
  const advice = findBlock(text, path)?.body.trim();
  if (advice) return advice;
  throw new InputError(
    `${path} is not a playbook, and has no marked block of lessons. \`forge train --export\` writes one; ` +
      'to try a whole file, name it under "instructions" in an agent file.',
  );
}
