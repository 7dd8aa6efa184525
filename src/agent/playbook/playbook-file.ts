import { z } from "zod";
import { InputError } from "../../input/input-error.js";
import { readJsoncFile } from "../../input/jsonc-file.js";
import { readSmallText } from "../../input/small-text.js";
import { findBlock } from "./marked-block.js";
import { adviceOf, PLAYBOOK_FORMAT, PLAYBOOK_VERSION, type Playbook, playbookSchema } from "./playbook.js";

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

export function readPlaybook(path: string): Playbook {
  try {
    readJsoncFile(path, heading);
    return readJsoncFile(path, playbookSchema);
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
