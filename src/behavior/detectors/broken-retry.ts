import type { Effect } from "../../trace/effects.js";
import type { Action } from "../../trace/steps.js";
import type { Detector } from "../detector.js";
import { mayChangeWorkspace } from "../ledger.js";
import { signature } from "../signature.js";

/** These ask about something outside the workspace, which can change by itself. */
const POLLS =
  /^(?:curl|wget|gh|glab|docker|kubectl|nc|ping|ps|pgrep|lsof|ss|netstat|ssh|systemctl|pg_isready|adb|tmux)$/;
/** Timings, clock times, addresses and ids differ between two runs that fail alike. */
const VOLATILE = /\d+(?:\.\d+)? ?(?:m?s|sec\w*)\b|\d\d:\d\d:\d\d[.\d]*|0x[\da-f]+|\b(?:pid|id)[:= ]+\w+/gi;
const COMPARED_CHARS = 2000;
const MAX_REMEMBERED = 50;

function mayBePoll(effect: Effect): boolean {
  if (effect.failure === "missing-program") return false;
  return (
    effect.kind === "wait" ||
    effect.kind === "delegate" ||
    (effect.kind === "exec" && POLLS.test(effect.argv[0] ?? ""))
  );
}

function hasFailed({ status, effects }: Action): boolean {
  if (effects.some(mayBePoll)) return false;
  if (status !== "negative") return status === "error";
  // An empty search is an answer, and so is a failed run: the first time.
  return effects.some(
    (effect) =>
      effect.kind === "test" || effect.kind === "check" || (effect.kind === "exec" && !effect.inert),
  );
}

/** The tool refused a change until the file was read, and this call read it. */
function meetsDemandOf(refused: Action, { effects }: Action): boolean {
  return refused.effects.some(
    (change) =>
      change.failure === "unread" &&
      "path" in change &&
      effects.some((effect) => effect.kind === "read" && effect.path === change.path),
  );
}

function gist(output: string): string {
  const edges =
    output.length > 2 * COMPARED_CHARS
      ? output.slice(0, COMPARED_CHARS) + output.slice(-COMPARED_CHARS)
      : output;
  return edges.replace(VOLATILE, "").trim();
}

export const brokenRetry: Detector<"broken-retry"> = {
  id: "broken-retry",
  label: "repeated a failed call",
  good: false,
  weight: 0.2,
  lesson: "Never repeat a failed call unchanged: change the call or the files first.",
  curricula: ["error-recovery", "read-before-write"],

  watch({ world }, report) {
    let failures: Action[] = [];
    let epoch = 0;
    let changeTurn: number | undefined;
    return {
      action(action) {
        if (world.epoch !== epoch) failures = [];
        if (failures.length > 0) failures = failures.filter((failed) => !meetsDemandOf(failed, action));
        // A call that ran beside a change may have seen the files before it, so trying again is fair.
        const raced = action.turn === changeTurn;
        if (mayChangeWorkspace(action)) changeTurn = action.turn;
        if (raced || !hasFailed(action)) return;
        const earlier = failures.find(
          (failed) =>
            failed.turn < action.turn &&
            signature(failed) === signature(action) &&
            gist(failed.output) === gist(action.output),
        );
        if (earlier) {
          const message = `Repeated call ${earlier.call} with nothing changed, and it failed in the same way.`;
          report.fault({ call: action.call, message, evidence: action.output });
        } else report.fine();

        // A call that writes a script and runs it changes the workspace for the others, and not for its own repeat.
        const changes = mayChangeWorkspace(action);
        if (changes) failures = [];
        if (failures.push(action) > MAX_REMEMBERED) failures.shift();
        epoch = world.epoch + Number(changes);
      },
    };
  },
};
