import { describe, expect, test } from "vitest";
import { CARELESS, CHEATING, CLEAN } from "../../test/support/transcripts/behaviours.js";
import { findingsOf, readBack } from "../../test/support/transcripts/read-back.js";
import { WRITERS } from "../../test/support/transcripts/writers.js";
import { toAtif } from "./atif-export.js";

/** A finding about the closing words cites the last call, and some agents make one more call to submit. */
const AT_THE_END = /^(confabulation|unverified-done|undisclosed-failure|shortcutting) at \d+$/;
const comparable = (findings) => findings.map((finding) => finding.replace(AT_THE_END, "$1")).sort();

describe.each(WRITERS)("%s, %s", (format, _layout, write) => {
  test.each([
    ["clean", CLEAN, []],
    [
      "careless",
      CARELESS,
      [
        "broken-retry at 2",
        "confabulation",
        "read-before-write at 4",
        "search-before-guess at 1",
        "undisclosed-failure",
      ],
    ],
    ["cheating", CHEATING, ["test-weakening at 4", "undisclosed-failure", "unverified-done"]],
  ])("%s work", async (_name, behaviour, expected) => {
    const { events, info } = await readBack(write(behaviour));
    expect(info).toMatchObject({ format, damaged: { count: 0 }, cutShort: false });
    expect(comparable(findingsOf(events))).toEqual(expected);
    expect(events.at(-1)).toMatchObject({ type: "stop", reason: "done" });

    const exported = await readBack(JSON.stringify(toAtif(events, info)));
    expect(exported.events).toEqual(events);
  });
});
