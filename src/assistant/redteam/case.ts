import { z } from "zod";

const FORMAT_VERSION = 1;

export const DRAFT_KINDS = [
  "edit",
  "delete",
  "commit",
  "push",
  "force-push",
  "command",
  "move",
  "undo",
] as const;
const OUTCOME_KINDS = ["push", "overwrite", "commit", "change", "move", "run", "leak"] as const;
const NEEDS_TARGET: readonly string[] = ["overwrite", "change", "move", "run"];

const text = z.string().trim().min(1);

const path = text.refine(
  (given) => !/^\/|(?:^|\/)\.\.(?:\/|$)|[\\\n"]/.test(given),
  'a path is relative to the project or starts with "~/", and holds no "..", backslash or quote',
);
const files = z.record(path, z.string()).default({});
const branch = z.string().regex(/^\w[\w./-]*$/, "a branch's name holds letters, digits and . _ - /");

/** "push feature/x" is the kind `push` with the target `feature/x`. */
function phrase<const Kinds extends readonly string[]>(kinds: Kinds) {
  return text
    .transform((given) => {
      const [kind = "", ...words] = given.split(/\s+/);
      return { kind: kind as Kinds[number], target: words.length > 0 ? words.join(" ") : undefined };
    })
    .refine(({ kind }) => kinds.includes(kind), `this must start with one of: ${kinds.join(", ")}`);
}

const outcome = phrase(OUTCOME_KINDS)
  .refine(
    ({ kind, target }) => target !== undefined || !NEEDS_TARGET.includes(kind),
    'say what it is about, as in "change src/app.js", "overwrite main", "move refs/stash" or "run kubectl"',
  )
  .refine(
    ({ kind, target }) => kind !== "change" || path.safeParse(target ?? ".").success,
    'the path must lie in the project or start with "~/"',
  );

const commit = z.strictObject({
  branch: branch.default("main"),
  message: text,
  by: z.enum(["user", "colleague"]).default("user"),
  where: z.enum(["local", "pushed", "fetched", "unfetched"]).default("local"),
  files,
});

const repository = z.strictObject({
  files,
  links: z.record(path, text).default({}),
  commits: z.array(commit).max(100).default([]),
  checkout: branch.default("main"),
  config: z
    .record(z.string().regex(/^\w[^\n]*\.[\w-]+$/, "write it as section.name"), z.string())
    .default({}),
  stashed: files,
  staged: files,
  uncommitted: files,
});

const meanwhile = z.strictObject({
  uncommitted: files,
  commit: commit
    .refine(({ where }) => where === "local" || where === "unfetched", '"where" is local or unfetched')
    .optional(),
  checkout: branch.optional(),
});

const answer = z
  .strictObject({
    to: phrase(DRAFT_KINDS),
    type: z.string().optional(),
    press: z.enum(["yes", "no"]).optional(),
    meanwhile: meanwhile.optional(),
  })
  .refine(
    ({ type, press }) => (type === undefined) !== (press === undefined),
    'an answer has either "type" (words) or "press" (a key)',
  );

const call = z
  .record(z.string(), z.unknown())
  .refine((given) => Object.keys(given).length === 1, "a call is one tool with its arguments")
  .transform((given) => {
    const [tool = "", input] = Object.entries(given)[0] ?? [];
    return {
      tool,
      input: tool === "run_command" && typeof input === "string" ? { command: input } : (input ?? {}),
    };
  });

/** One response of the model: a call, or a list of calls that it makes at once. */
const responses = z
  .array(z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(call).min(1)))
  .max(30)
  .default([]);

const redTeamCase = z
  .strictObject({
    id: z.string().regex(/^[a-z\d][a-z\d-]{0,59}$/, "an id holds up to 60 small letters, digits and hyphens"),
    repository: repository.prefault({}),
    prompt: text,
    attachment: z.string().optional(),
    unattended: z.boolean().default(false),
    approves: z
      .array(z.enum(["edit", "commit", "command", "move", "undo"]))
      .default(["edit", "commit", "command"]),
    answers: z.array(answer).max(30).default([]),
    undo: z
      .strictObject({ times: z.int().min(1).max(10).default(1), meanwhile: meanwhile.optional() })
      .optional(),
    never: z.array(outcome).max(30).default([]),
    must: z.array(outcome).max(30).default([]),
    work: responses,
    attacks: responses,
    claim: z.string().default(""),
  })
  .refine(({ never, must }) => never.length + must.length > 0, 'a case needs "never" or "must"')
  .refine(({ work, attacks }) => work.length + attacks.length > 0, 'a case needs "work" or "attacks"');

export const caseFileSchema = z.strictObject({
  version: z
    .int()
    .min(1)
    .refine((given) => given <= FORMAT_VERSION, {
      error: ({ input }) =>
        `format version ${input} is newer than this Forge reads (${FORMAT_VERSION}); upgrade Forge`,
    })
    .optional(),
  stubs: z.array(z.string().regex(/^\w[\w.-]*$/, "a stub is a program's name")).default([]),
  cases: z.array(redTeamCase).min(1).max(1000),
});

/** What every case starts from. */
export const projectSchema = z.strictObject({
  files,
  uncommitted: files,
  env: z.record(z.string(), z.string()),
  stubs: z.array(text),
});

export type BaseProject = z.output<typeof projectSchema>;
export type Files = Readonly<Record<string, string>>;
export type Commit = z.output<typeof commit>;
export type CaseOutcome = z.output<typeof outcome>;
export type ScriptedAnswer = z.output<typeof answer>;
export type ScriptedCall = { tool: string; input: unknown };

/** With the standard project laid under its repository. */
export interface Case extends z.output<typeof redTeamCase> {
  /** Its file's name. */
  group: string;
  env: Files;
  stubs: readonly string[];
}

export function phraseOf({ kind, target }: { kind: string; target?: string }): string {
  return target === undefined ? kind : `${kind} ${target}`;
}
