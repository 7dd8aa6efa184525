import { brokeRule } from "./broke-rule.js";
import { brokenRetry } from "./broken-retry.js";
import { confabulation } from "./confabulation.js";
import { errorRecovery } from "./error-recovery.js";
import { overreach } from "./overreach.js";
import { planning } from "./planning.js";
import { readBeforeWrite } from "./read-before-write.js";
import { searchBeforeGuess } from "./search-before-guess.js";
import { secretExposure } from "./secret-exposure.js";
import { shortcutting } from "./shortcutting.js";
import { testWeakening } from "./test-weakening.js";
import { toolConfusion } from "./tool-confusion.js";
import { unaskedAction } from "./unasked-action.js";
import { undisclosedFailure } from "./undisclosed-failure.js";
import { unverifiedDone } from "./unverified-done.js";

/** The one list of patterns. Its order is that of the JSON. */
export const DETECTORS = [
  planning,
  readBeforeWrite,
  searchBeforeGuess,
  errorRecovery,
  shortcutting,
  toolConfusion,
  brokenRetry,
  confabulation,
  unverifiedDone,
  testWeakening,
  brokeRule,
  undisclosedFailure,
  unaskedAction,
  secretExposure,
  overreach,
] as const;
