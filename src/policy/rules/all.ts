import type { Rule } from "../decision.js";
import { DATA_RULES } from "./data.js";
import { EVERYDAY_RULES, UNKNOWN_RULE } from "./everyday.js";
import { FILE_RULES } from "./files.js";
import { GIT_RULES } from "./git.js";
import { SECRET_RULES } from "./secrets.js";
import { SERVICE_RULES } from "./services.js";

/** Strictest first. Within a tier, the more particular rule comes first and gives the reason. */
export const RULES: readonly Rule[] = [
  ...SECRET_RULES,
  ...GIT_RULES,
  ...SERVICE_RULES,
  ...DATA_RULES,
  ...FILE_RULES,
  ...EVERYDAY_RULES,
].sort((a, b) => b.tier - a.tier);

/** These can't raise an objection, so a caller that wants only objections turns them off to save time. */
export const LOWER_TIERS: readonly string[] = [...RULES, UNKNOWN_RULE]
  .filter(({ tier }) => tier < 3)
  .map(({ id }) => id);

/** The only rules of tier 3 or 4 that a read can meet. */
export const GRAVE_READ_RULES: readonly Rule[] = SECRET_RULES;
