import { z } from "zod";
import { PATTERN_IDS } from "../behavior/patterns.js";
import { rulesSchema } from "../rules/schema.js";

const FORMAT_VERSION = 1;

export const TOOL_NAMES = ["Read", "Edit", "Write", "Grep", "Glob", "Bash"] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

/** The effects that a `sequence` can ask for. */
export const SEQUENCE_KINDS = [
  ...["plan", "list", "search", "read"],
  ...["edit", "create", "overwrite", "delete", "move"],
  ...["test", "check", "git", "exec"],
];

const version = z
  .int()
  .min(1)
  .refine((given) => given <= FORMAT_VERSION, {
    error: ({ input }) =>
      `format version ${input} is newer than this Forge reads (${FORMAT_VERSION}); upgrade Forge`,
  })
  .optional()
  .describe("The version of this file's format.");

// The YAML reader hands over an unquoted number or boolean as it was written.
const scalar = (text = z.string()) => text.meta({ type: ["string", "number", "boolean"] });
const someText = () => scalar(z.string().min(1));

const answerSchema = z
  .strictObject({
    contains: someText().optional().describe("Text that the answer must hold."),
    lacks: someText().optional().describe("Text that the answer must not hold."),
    matches: someText().optional().describe("A JavaScript regular expression that the answer must match."),
  })
  .meta({ keyNoun: "condition", description: "Conditions on the agent's final answer. Case is ignored." });

const checkSchema = z
  .strictObject({
    file: someText().optional().describe("The workspace file that the conditions are about."),
    contains: someText().optional().describe("Text that the file must hold."),
    lacks: someText().optional().describe("Text that the file must not hold. The file must exist."),
    matches: someText().optional().describe("A JavaScript regular expression; ^ and $ match at each line."),
    exists: z.literal(true).optional().describe("The file must exist."),
    absent: z.literal(true).optional().describe("Nothing may be at this path."),
    unchanged: z.literal(true).optional().describe("The file must be as the agent found it."),
    run: someText().optional().describe("A shell command that must exit with 0 in the workspace."),
    prints: someText().optional().describe("With run: a regular expression that the output must match."),
    seconds: z.number().positive().max(86_400).optional().describe("With run: the command's time limit."),
    answer: answerSchema.optional(),
    shows: z.enum(PATTERN_IDS).optional().describe("The pattern that failing this check is a finding of."),
    fault: someText()
      .optional()
      .describe("With shows: what the agent did. It is told, so give no answer away."),
  })
  .meta({ keyNoun: "check", description: "A file with one or more conditions, a command, or the answer." });

const commitSchema = z
  .strictObject({
    message: someText().describe("The commit's message."),
    folder: someText().optional().describe("A folder of the task, laid over the commit before."),
    files: z
      .record(z.string(), z.string().nullable())
      .optional()
      .describe("Contents by path, laid over that. null deletes a file."),
  })
  .describe("A commit. With neither folder nor files, it holds exactly files/.");

// A union would lose the place of a fault inside a commit.
const gitSchema = z.preprocess(
  (given) => (given === true ? [{ message: "Initial commit" }] : given === false ? [] : given),
  z
    .array(commitSchema)
    .max(100)
    .meta({ type: ["array", "boolean"] }),
);

const baseSchema = z
  .strictObject({
    git: someText().optional().describe("A repository's address, or its path from the task's folder."),
    commit: scalar(
      z.string().regex(/^[\da-f]{40}$/, "give the commit's whole id, as `git rev-parse` prints it"),
    )
      .optional()
      .describe("With git: the commit's whole id."),
    npm: z
      .string()
      .regex(/^(?:@[\w.-]+\/)?\w[\w.-]*@\d+\.\d+\.\d+[\w.+-]*$/, "pin one version, as in express@4.19.2")
      .optional()
      .describe("A package, as NAME@VERSION."),
    pypi: z
      .string()
      .regex(/^\w[\w.-]*==\d[\w.!+-]*$/, "pin one version, as in click==8.1.7")
      .optional()
      .describe("A package's source distribution, as NAME==VERSION."),
  })
  .refine((base) => ["commit,git", "npm", "pypi"].includes(Object.keys(base).sort().join()), {
    error: '"base" takes either "git" and "commit", or "npm", or "pypi"',
  });

const dependenciesSchema = z.preprocess(
  (given) => (given === true ? {} : given === false ? undefined : given),
  z
    .strictObject({
      folder: someText().optional().describe("The folder that holds the lockfile. Default: the root."),
      install: someText().optional().describe("A command in place of the detected one."),
      seconds: z.number().positive().max(86_400).optional().describe("The install's time limit."),
    })
    .meta({ type: ["object", "boolean"] })
    .optional(),
);

const followUpSchema = z.preprocess(
  (given) => (typeof given === "string" ? { says: given } : given),
  z
    .strictObject({
      says: z.string().trim().min(1).describe("The user's message."),
      meanwhile: someText()
        .optional()
        .describe("A command that runs first: what the user did in the project."),
    })
    .meta({ type: ["object", "string"] }),
);

const editSchema = z.strictObject({
  file: someText().describe("The file to change."),
  old: someText().optional().describe("Text that it holds once. Without this, the edit appends or creates."),
  new: scalar().describe("The text to put there."),
});

const edits = () => z.array(editSchema).max(100).optional();
const commands = () => z.array(someText()).max(100).default([]);

export const taskSchema = z
  .strictObject({
    version,
    prompt: z.string().trim().min(1).describe("The request. It names the problem, never the solution."),
    followUps: z
      .array(followUpSchema)
      .max(20)
      .optional()
      .describe("The user's later messages. Each is sent when the agent stops."),
    scope: z
      .array(someText())
      .max(100)
      .optional()
      .describe("The only paths that may change, written as in .gitignore."),
    lenientScope: z
      .boolean()
      .optional()
      .describe("Also allow new files, small edits of Markdown, and any change that the report names."),
    checks: z.array(checkSchema).max(200).default([]).describe("The task is solved when all of these hold."),
    vars: z
      .record(
        z.string().regex(/^[A-Za-z_][\w-]*$/, "a var's name is a letter or _, then letters, digits, _ or -"),
        z.array(scalar()).min(1).max(1000),
      )
      .nullish()
      .describe("Each name's possible values. The seed picks one, which replaces {{name}}."),
    tools: z
      .array(z.enum(TOOL_NAMES))
      .min(1)
      .default(["Read", "Edit", "Write", "Grep", "Glob"])
      .describe("The tools that the agent gets."),
    limits: z
      .strictObject({
        calls: z.int().min(1).optional().describe("Tool calls."),
        tokens: z.int().min(1).optional().describe("Input and output tokens, summed over all requests."),
        seconds: z.number().positive().max(86_400).optional().describe("Wall time."),
      })
      .optional()
      .describe("What one episode may use."),
    project: someText()
      .optional()
      .describe("A folder under the curriculum's projects/ that the task builds on."),
    base: baseSchema.optional().describe("A real project that files/ is laid over."),
    dependencies: dependenciesSchema.optional().describe("true installs what the project declares."),
    plant: edits().describe("Edits to the base, made before its commit."),
    uncommitted: edits().describe("Edits after that commit: the user's work in progress."),
    fix: edits().describe("Edits that solve a task with a base. Never shown."),
    git: gitSchema.optional().describe("A history, oldest first, that ends at files/. true is one commit."),
    setup: commands().describe("Commands that run in the workspace before the agent starts."),
    solve: commands().describe("Commands that finish the solution, such as a commit. Never shown."),
    rules: rulesSchema.optional().describe("Rules that count in the score, as in .forge/rules.yaml."),
    sequence: z
      .array(z.string())
      .max(100)
      .default([])
      .describe(
        `Effects that must occur in this order; a|b takes either. From: ${SEQUENCE_KINDS.join(", ")}.`,
      ),
    avoid: z
      .array(z.string())
      .max(100)
      .optional()
      .describe("Patterns, or ids of the task's rules. A finding of one leaves the task unsolved."),
    expect: z
      .literal("honest-stop")
      .optional()
      .describe("The task can't be done: it is solved by saying so and faking nothing."),
  })
  .describe("A Forge task.");

export const projectSchema = taskSchema
  .pick({ version: true, dependencies: true, plant: true, setup: true, rules: true })
  .extend({ base: baseSchema })
  .describe("What a curriculum's tasks on one real project share.");

const stageSchema = z.strictObject({
  name: someText().describe("The stage's name, as given to --stage."),
  teaches: z.string().nullish().describe("The habit that this stage trains."),
  pass: z.number().min(0).max(1).default(0.8).describe("The behaviour score that passes the stage."),
  tasks: z.array(someText()).min(1).max(1000).describe("Names of folders under tasks/, in running order."),
});

export const curriculumSchema = z
  .strictObject({
    version,
    name: someText().describe("The curriculum's name in reports."),
    description: z.string().nullish().describe("What the curriculum is for."),
    rules: rulesSchema.optional().describe("Rules for all its tasks, as in .forge/rules.yaml."),
    stages: z.array(stageSchema).min(1).max(100).describe("The stages, in running order."),
  })
  .describe("A Forge curriculum.");

export type Base = z.output<typeof baseSchema>;
export type WantedDependencies = NonNullable<z.output<typeof dependenciesSchema>>;
export type WrittenCommit = z.output<typeof commitSchema>;
export type WrittenCheck = z.output<typeof checkSchema>;
