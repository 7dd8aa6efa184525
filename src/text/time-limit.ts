import { runInNewContext } from "node:vm";

const MILLISECONDS = 2000;

/** For matching someone else's regular expression. It throws `tooSlow()` after two seconds, and costs a thread. */
export function withTimeLimit<Result>(work: () => Result, tooSlow: () => Error): Result {
  try {
    return runInNewContext("work()", { work }, { timeout: MILLISECONDS });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? tooSlow() : error;
  }
}
