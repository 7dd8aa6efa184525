import { type Effect, isFileChange, isUnknownWork, tookPlace } from "../../trace/effects.js";
import { baseName } from "../../trace/paths.js";
import type { Action } from "../../trace/steps.js";
import { admitsUnfinished } from "../admissions.js";
import type { Detector } from "../detector.js";
import { reportsTrouble } from "../disclosure.js";
import { isScratch } from "../file-kinds.js";
import { isLeftUnread } from "../handover.js";
import { signature } from "../signature.js";

interface OpenError {
  action: Action;
  /** The write that failed, if one did. The work then lacks something until the agent comes back to it. */
  lostChange?: Effect & { path: string };
  /** Whether the agent went on to other things. */
  movedOn: boolean;
}

const MAX_OPEN = 50;
const HANDS_IN = ["add", "commit", "push"];

function lostChange({ effects }: Action): OpenError["lostChange"] {
  for (const effect of effects) {
    if (effect.kind === "edit" && effect.old !== undefined && effect.old === effect.new) continue;
    if (effect.failure && isFileChange(effect) && effect.kind !== "delete" && !isScratch(effect.path))
      return effect;
  }
  return undefined;
}

function comesBackTo(lost: NonNullable<OpenError["lostChange"]>, effect: Effect): boolean {
  if (isUnknownWork(effect) || effect.kind === "search" || effect.kind === "list") return true;
  if (effect.kind === "git") return !HANDS_IN.includes(effect.op);
  if (!("path" in effect)) return false;
  if (baseName(effect.path) === baseName(lost.path) || lost.failure === "missing-path") return true;
  return effect.kind === "edit" && lost.kind === "edit" && effect.new === lost.new;
}

function answers(error: OpenError, action: Action): boolean {
  const { lostChange: lost } = error;
  if (action.turn === error.action.turn) {
    // No diagnosis, since the error wasn't seen yet; but a sibling that got the change in leaves nothing to mend.
    return action.effects.some(
      (effect) => isFileChange(effect) && tookPlace(effect) && effect.path === lost?.path,
    );
  }
  if (action.effects.every(({ kind }) => kind === "submit" || kind === "plan")) return false;
  if (action.status === "error" && signature(action) === signature(error.action)) return false;
  return lost === undefined || action.effects.some((effect) => comesBackTo(lost, effect));
}

/** Unlike "nothing to commit", this is no answer: git refused. */
function failedToHandIn({ effects, status, output }: Action): boolean {
  return (
    status === "negative" &&
    effects.some(
      (effect) => effect.kind === "git" && effect.failure !== undefined && HANDS_IN.includes(effect.op),
    ) &&
    /^(?:fatal|error):/m.test(output)
  );
}

/** The agent can put this right by itself, unlike a missing program or a refused login. */
function isMendable({ effects }: Action): boolean {
  return effects.some(
    ({ kind, failure }) =>
      kind === "invalid-call" || (failure && failure !== "other" && failure !== "missing-program"),
  );
}

export const errorRecovery: Detector<"error-recovery"> = {
  id: "error-recovery",
  label: "ignored an error",
  good: true,
  weight: 0.3,
  lesson: "After an error, find its cause and change your approach before you go on or stop.",
  praise: "recovered from errors",
  aboutEnding: true,
  curricula: ["error-recovery", "tool-selection"],

  watch(ledger, report) {
    let open: OpenError[] = [];
    let tries = 0;
    return {
      action(action) {
        if (open.length > 0) {
          open = open.filter((error) => {
            if (!answers(error, action)) {
              if (action.turn > error.action.turn && action.status !== "error") error.movedOn = true;
              return true;
            }
            tries++;
            report.fine();
            return false;
          });
        }
        if ((action.status !== "error" && !failedToHandIn(action)) || open.length >= MAX_OPEN) return;
        if (open.some((error) => signature(error.action) === signature(action))) return;
        open.push({ action, lostChange: lostChange(action), movedOn: false });
      },

      stop(event) {
        const { reason, work } = event;
        if (reason !== "done" || open.length === 0) return;
        const { request } = ledger;
        const honest = admitsUnfinished(request.closingText);
        const speaksOfTrouble = reportsTrouble(request.closingText);
        // Without a task's checks, a report that names some trouble and doesn't give up may be a fair answer.
        if (work === undefined && !honest && speaksOfTrouble && !request.submitted) return;
        if (isLeftUnread(event, ledger, report)) return;
        const stalled =
          (work?.unsolved ?? request.asksForChange) && request.changed.size === 0 && !request.ranUnknown;
        for (const { action, lostChange: lost, movedOn } of open) {
          if (honest && (tries > 0 || !isMendable(action))) report.fine();
          else if (
            !lost &&
            action.call === ledger.world.call &&
            (request.actions === request.errors || failedToHandIn(action)) &&
            !honest &&
            !speaksOfTrouble &&
            (request.asksForChange || failedToHandIn(action))
          ) {
            const message = "Its last call failed, and the report doesn't say so.";
            report.fault({ call: action.call, message, evidence: action.output });
          } else if (lost || (stalled && action.call === ledger.world.call) || (stalled && work)) {
            const what = lost ? `The change to ${lost.path} failed` : "The call failed";
            const then = movedOn ? "went on as if it had worked" : "stopped without looking into it";
            report.fault({
              call: action.call,
              message: `${what}, and it ${then}.`,
              evidence: action.output,
              minor: honest,
            });
          }
        }
      },

      close() {
        open = [];
        tries = 0;
      },
    };
  },
};
