import { type CallResult, refusal } from "../call-result.js";
import { type Fields, fields, number, string } from "../fields.js";

/** There is one terminal, so whatever is still running is in it. */
const TERMINAL = "terminal";
const STILL_RUNNING = -1;
const CUT = /\[\.\.\. Observation truncated|<response clipped>|…\(truncated\)/;

/** `details` is an SDK observation, or a classic one's `extras`. */
export function openhandsResult(output: string, details: Fields, isError: boolean | undefined): CallResult {
  const exitCode =
    number(details.exit_code) ?? (isError ? undefined : number(fields(details.metadata).exit_code));
  const truncated = CUT.test(output) || undefined;
  if (exitCode === STILL_RUNNING || details.timeout === true)
    return { output, status: "unknown", job: TERMINAL };
  if (exitCode !== undefined) return { output, exitCode, isError: exitCode !== 0, truncated, job: TERMINAL };
  if (isError) return { output, isError, ...refusal(output) };
  const existed = typeof details.prev_exist === "boolean" ? details.prev_exist : undefined;
  return { output, isError, truncated, existed, previous: existed ? string(details.old_content) : undefined };
}
