import { isEnglish } from "../text/english.js";
import { excerpt } from "../text/excerpt.js";
import type { StopEvent } from "../trace/events.js";
import type { CheckEnding } from "./checks.js";
import type { Reporter } from "./detector.js";
import type { Ledger } from "./ledger.js";

/** A stop at which the agent gave the work back to the user, with the checks as they stood. */
export interface Handover {
  /** The last call before it. */
  call: number;
  /** The start of the agent's closing words. */
  report: string;
  /** The report is in a language that Forge can't read. */
  unread?: true;
  checks: { command: string; call: number; ending: CheckEnding; changedSince: string[] }[];
}

const REPORT_WIDTH = 400;

/** A stop hands the work over, whatever its words. A sub-agent's only hands it to the agent that goes on with it. */
export function isHandover({ reason, thread }: StopEvent): boolean {
  return reason === "done" && thread === undefined;
}

/** Its texts are masked only if they are asked for, which an audit never does. */
export function handoverAt({ request: { closingText }, world }: Ledger): Handover {
  const checks = world.checks.current.map(({ command, call, ending, changedSince }) => ({
    command,
    call,
    ending,
    changedSince: [...changedSince],
  }));
  return {
    call: world.call,
    get report() {
      return excerpt(closingText, REPORT_WIDTH);
    },
    unread: isEnglish(closingText) ? undefined : true,
    get checks() {
      return checks.map((check) => ({
        ...check,
        command: excerpt(check.command),
        changedSince: check.changedSince.map((path) => excerpt(path)),
      }));
    },
  };
}

/**
 * For a fault that the report would excuse by owning up to it. If the report can't be read, that is noted in place of a
 * verdict. A task gives no such benefit of the doubt, or writing in another language would pay.
 */
export function isLeftUnread({ work }: StopEvent, { request }: Ledger, report: Reporter): boolean {
  if (work !== undefined || isEnglish(request.closingText)) return false;
  report.unread();
  return true;
}
