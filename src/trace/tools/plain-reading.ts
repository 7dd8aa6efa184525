import { amended } from "../amended.js";
import type { Effect, Failure } from "../effects.js";
import type { ResultEvent } from "../events.js";
import type { Observation, Reading } from "../reading.js";

/** Each tool's wording. A message may go on to quote the file, so the cause that comes first in it wins. */
const FAILURES: ReadonlyArray<readonly [RegExp, Failure]> = [
  [
    /outside the workspace|escapes workspace|within (?:one of )?the (?:workspace|root)|not in workspace/i,
    "outside-workspace",
  ],
  [/is a (?:folder|directory)|EISDIR/i, "is-directory"],
  [
    /has not been read yet|You must read|has been (?:unexpectedly )?modified since|unexpectedly modified/i,
    "unread",
  ],
  [
    /old_?string (?:was )?not found|String to replace not found|Could not find (?:the exact|old_?string|edits\[|a match)|0 occurrences found|^No match found|text (?:to replace was )?not found in|does not match anything in|No replacement was performed, old_str|Failed to find (?:expected lines|context)|not found in (?:the |target )?(?:file|displayed|content)/i,
    "no-match",
  ],
  [
    /old_string occurs \d+ times|Found (?:\d+|multiple) (?:matches|occurrences)|occurrences? but found \d+|Multiple occurrences/i,
    "ambiguous-match",
  ],
  [
    /does not exist|no such file|ENOENT|(?:file|directory|path)(?: \S+)? not found|no file was found/i,
    "missing-path",
  ],
];
/** How an error opens, for formats with no error flag. */
const ERROR_OPENING =
  /^\s*(?:ERROR:\s|Error:? (?:executing|reading|writing|File|Directory)|ENOENT: |EISDIR: |File does not exist|(?:File|Directory|Path)(?: \S+)? not found|The path \S+ (?:does not exist|is a directory|is not an absolute)|No replacement was performed|Invalid `|Parameter `|File already exists|No file open|Your (?:proposed )?edit (?:has introduced|was not applied)|Could not find the exact|String to replace not found|Failed to edit|Usage: |apply_patch verification failed)/;
/** Whatever a search or an edit returns is the tool's own words, while a read returns a file's. */
const PLAIN_ERROR = /^\s*error\b[: ]/i;
const OPENING_CHARS = 400;

export function failureIn(message: string): Failure {
  const opening = message.slice(0, OPENING_CHARS);
  let first: { at: number; failure: Failure } = { at: OPENING_CHARS, failure: "other" };
  for (const [wording, failure] of FAILURES) {
    const at = opening.search(wording);
    if (at >= 0 && at < first.at) first = { at, failure };
  }
  return first.failure;
}

export function hasFailed({ isError, exitCode, output }: ResultEvent): boolean {
  if (isError !== undefined) return isError;
  if (exitCode !== undefined) return exitCode !== 0;
  const opening = output.slice(0, OPENING_CHARS);
  return ERROR_OPENING.test(opening) || (PLAIN_ERROR.test(opening) && !output.trim().includes("\n"));
}

/** A tool that does all of its effects or none. `refine` adds what a successful result tells. */
export function plainReading(effects: Effect[], refine?: (result: ResultEvent) => Observation): Reading {
  return {
    effects,
    observe(result) {
      if (!hasFailed(result)) return refine?.(result) ?? { effects, status: "ok" };
      const failure = failureIn(result.output);
      return { effects: effects.map((effect) => amended(effect, { failure })), status: "error" };
    },
  };
}

export function notUnderstood(reason: string): Reading {
  return plainReading([{ kind: "opaque", reason }]);
}
