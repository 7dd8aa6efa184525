import { safeLine } from "../text/safe-line.js";
import type { Detector, Watcher } from "./detector.js";
import type { Fault } from "./fault.js";

/** A user's own detector. Its pattern is a bad habit, so `count` is the number of faults. */
export interface CustomDetector {
  /** Lower-case words joined by hyphens, and none of the built-in ids. */
  id: string;
  /** The share of the score that one finding takes, from 0 to 1. */
  weight: number;
  /** What to do instead, in one sentence. Feedback, nudges and playbooks use it. */
  lesson: string;
  /** Called once for each agent in a trace. All its hooks but `review` must be synchronous. */
  watch(report: CustomReporter): Watcher;
}

/** Each use is one opportunity. To abstain, use neither. */
export interface CustomReporter {
  fine(): void;
  /** By default, `call` is the latest call. The agent may be shown `message`, and never `evidence`. */
  fault(fault: Pick<Fault, "message"> & Partial<Pick<Fault, "call" | "evidence" | "minor">>): void;
}

/** Going on without the detector would flatter the score. */
export class DetectorError extends Error {
  constructor(id: string, cause: unknown) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    super(`the detector "${id}" failed: ${reason}. Mend it, or take it out of the settings.`, { cause });
  }
}

/** Runs it as a built-in one, but on copies of what the others see, and with its failures named. */
export function adopted(custom: CustomDetector): Detector {
  const { id, weight, lesson } = custom;
  const guarded = <Result>(act: () => Result): Result => {
    try {
      const result = act();
      if (!(result instanceof Promise)) return result;
      result.catch(() => {});
      throw new Error("it returned a promise, but detectors must be synchronous");
    } catch (error) {
      throw new DetectorError(id, error);
    }
  };
  return {
    id,
    custom: true,
    label: "(your own detector)",
    good: false,
    weight,
    lesson: safeLine(lesson),
    watch({ world }, report) {
      let latest = world.call;
      const fault: CustomReporter["fault"] = (found) => {
        if (typeof found?.message !== "string") throw new Error('fault() needs an object with a "message"');
        const { message, call = latest, evidence = "", minor } = found;
        if (!Number.isInteger(call) || call < 0) throw new Error('"call" must be the number of a call');
        report.fault({ call, message, evidence: String(evidence), minor });
      };
      const watcher = guarded(() => {
        const made = custom.watch({ fine: report.fine, fault });
        if (typeof made !== "object" || made === null)
          throw new Error("watch() must return an object, such as { action(action) {} }");
        return made;
      });
      return {
        request: (event) => guarded(() => watcher.request?.({ ...event })),
        before(attempt) {
          latest = attempt.call;
          const { thread, call, effects, commands } = attempt;
          guarded(() => watcher.before?.(structuredClone({ thread, call, effects, commands })));
        },
        action(action) {
          guarded(() => watcher.action?.({ ...action, effects: structuredClone(action.effects) }));
        },
        words: (event) => guarded(() => watcher.words?.({ ...event })),
        stop: (event) => guarded(() => watcher.stop?.({ ...event })),
        close: () => guarded(() => watcher.close?.()),
        review:
          watcher.review &&
          (async () => {
            try {
              await watcher.review?.();
            } catch (error) {
              throw new DetectorError(id, error);
            }
          }),
      };
    },
  };
}
