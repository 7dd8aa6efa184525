import { dirname, resolve } from "node:path";
import { z } from "zod";
import { readJsoncFile } from "./jsonc-file.js";
import type { PolicySettings } from "./policy-settings.js";
import { MAPPED_EFFECTS, type ToolMapping } from "./tool-mapping.js";

const SETTINGS_VERSION = 1;

const argument = z.string().min(1).optional();

const toolMapping = z.preprocess(
  (value) => (typeof value === "string" ? { effect: value } : value),
  z.strictObject({
    effect: z.string().trim().pipe(z.enum(MAPPED_EFFECTS)),
    path: argument,
    command: argument,
    pattern: argument,
    old: argument,
    new: argument,
    content: argument,
  }),
);

const toolName = z
  .string()
  .regex(
    /^[^*]+\*?$/,
    "a tool's name can't be empty, and * may only follow the start of one, as in mcp__docs__*",
  );

const pattern = z.string().trim().min(1).max(500);

export const customRule = z
  .strictObject({
    command: pattern.optional(),
    path: pattern.optional(),
    reads: z.boolean().optional(),
    tier: z.custom<2 | 3 | 4>(
      (tier) => tier === 2 || tier === 3 || tier === 4,
      'a rule needs a "tier" of 2, 3 or 4; to let a command run at once, list it under "allow"',
    ),
    reason: pattern.optional(),
  })
  .refine(
    ({ command, path }) => (command === undefined) !== (path === undefined),
    'a rule needs either "command" or "path"',
  );

const policy = z.strictObject({
  rules: z.array(customRule).default([]),
  allow: z.array(pattern).default([]),
});

const settings = z
  .strictObject({
    $schema: z.string().optional(),
    version: z
      .int()
      .min(1)
      .refine((version) => version <= SETTINGS_VERSION, {
        error: ({ input }) =>
          `the settings have version ${input}, and this Forge reads up to ${SETTINGS_VERSION}; update Forge`,
      })
      .optional(),
    tools: z.record(toolName, toolMapping).default({}),
    policy: policy.optional(),
    guard: z.strictObject({ off: z.array(pattern).default([]) }).optional(),
    patterns: z.strictObject({ off: z.array(pattern).default([]) }).optional(),
    detectors: z.array(z.string().min(1)).optional(),
  })
  .meta({ keyNoun: "setting" });

export function readSettingsFile(file: string): SettingsFile {
  const { tools, policy, guard, patterns, detectors } = readJsoncFile(file, settings);
  return {
    file,
    tools,
    policy,
    guard,
    patterns,
    detectors: detectors?.map((path) => resolve(dirname(file), path)),
  };
}

export interface SettingsFile {
  file: string;
  tools: Readonly<Record<string, ToolMapping>>;
  policy?: PolicySettings;
  /** Rules and patterns that the guard leaves alone. Only the user's own file is heeded. */
  guard?: { off: readonly string[] };
  /** Patterns that are neither shown nor scored. */
  patterns?: { off: readonly string[] };
  /** Absolute paths of modules. Loading one runs its code, so a project's must never load unasked. */
  detectors?: readonly string[];
}
