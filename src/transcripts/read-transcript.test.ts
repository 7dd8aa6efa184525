import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CARELESS, CLEAN, jsonDocument, jsonLines } from "../../test/support/transcripts/behaviours.js";
import { miniText, openaiMessages, opencode } from "../../test/support/transcripts/document-writers.js";
import { claudeCode, forgeRun, openhandsSdk } from "../../test/support/transcripts/line-writers.js";
import {
  findingsOf,
  freshPath,
  outline,
  readBack,
  saved,
  transcriptsAt,
} from "../../test/support/transcripts/read-back.js";
import { WRITERS } from "../../test/support/transcripts/writers.js";
import { readTranscript, UnreadableTranscript } from "./read-transcript.js";

const LINES = claudeCode(CARELESS).trimEnd().split("\n");
const withLine = (at, line) => LINES.toSpliced(at, 0, line).join("\n");
const utf16 = (text) => Buffer.from(text, "utf16le");

describe.each([
  ["gzip", (text) => gzipSync(text)],
  ["gzip without its trailer", (text) => gzipSync(text).subarray(0, -8)],
  ["a BOM", (text) => `\ufeff${text}`],
  ["UTF-16", (text) => utf16(`\ufeff${text}`)],
  ["UTF-16 without a BOM", utf16],
  ["big-endian UTF-16, zipped", (text) => gzipSync(utf16(`\ufeff${text}`).swap16())],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["blank lines", (text) => `\n${text.replaceAll("\n", "\n \n\n")}`],
  ["text before the JSON", (text) => `[INFO] loading {plugins}\nExporting session: ses_1\n${text}`],
  ["text before the JSON on its line", (text) => `Exporting session: ses_1${text}`],
  ["text after the JSON", (text) => `${text}\nDone.\n`],
  ["no line breaks", (text) => text.replaceAll("\n", "")],
])("%s changes nothing", (_name, resave) => {
  test.each(WRITERS)("%s, %s", async (_format, _layout, write) => {
    expect(await readBack(resave(write(CARELESS)))).toEqual(await readBack(write(CARELESS)));
  });
});

describe("JSONL", () => {
  test.each([
    ["an unknown record type", withLine(3, '{"type":"telemetry","message":7}')],
    ["an unknown first record", withLine(0, '{"type":"banner"}')],
    ["repeated lines", LINES.flatMap((line) => [line, line]).join("\n")],
    ["replayed history", [...LINES.slice(0, 6), ...LINES].join("\n")],
    ["records spread over lines", LINES.map((line) => jsonDocument(JSON.parse(line))).join("")],
  ])("%s changes nothing", async (_name, text) => {
    expect(await readBack(text)).toEqual(await readBack(LINES.join("\n")));
  });

  test("Claude Code's file may open with any number of queue records", async () => {
    const queued = '{"type":"queue-operation","operation":"dequeue"}\n'.repeat(1500);
    expect(await readBack(queued + LINES.join("\n"))).toEqual(await readBack(LINES.join("\n")));
    await expect(readBack(queued)).rejects.toThrow("it holds no conversation");
  });

  test("a last line cut anywhere is no damage", async () => {
    const whole = await readBack(LINES.slice(0, -1).join("\n"));
    for (let length = 1; length < LINES.at(-1).length; length += 3) {
      const { events, info } = await readBack(
        [...LINES.slice(0, -1), LINES.at(-1).slice(0, length)].join("\n"),
      );
      expect(events).toEqual(whole.events);
      expect(info).toEqual({ ...whole.info, cutShort: true });
    }
  });

  test("a last line that is whole but not JSON is damage", async () => {
    const { info } = await readBack([...LINES, '{"type":"user",}'].join("\n"));
    expect(info).toMatchObject({ damaged: { count: 1, lines: [13] }, cutShort: false });
  });

  test("Python's NaN and Infinity are read, and left alone in strings", async () => {
    const { events } = await readBack('{"role":"user","content":"NaN \\" NaN","a":NaN,"b":[-Infinity]}');
    expect(events).toMatchObject([{ text: 'NaN " NaN' }]);
  });

  test("a cut gzip gives the records before the cut", async () => {
    const zipped = gzipSync(LINES.join("\n"), { level: 0 });
    const { events, info } = await readBack(zipped.subarray(0, -60));
    expect(events.filter(({ type }) => type === "result")).toHaveLength(5);
    expect(info.cutShort).toBe(true);
  });

  test("a damaged line is counted, and detectors are told that evidence is missing", async () => {
    const { events, info } = await readBack(LINES.with(6, LINES[6].slice(0, 150)).join("\n"));
    expect(info.damaged).toEqual({ count: 1, lines: [7] });
    expect(outline(events)).toContain("call:Bash gap:missing call:Edit");
    expect(findingsOf(events)).not.toContain("read-before-write at 4");
  });

  test("console text between records is counted and loses nothing", async () => {
    const { events, info } = await readBack(withLine(2, "npm warn deprecated\n".repeat(12).trimEnd()));
    expect(info.damaged).toEqual({ count: 12, lines: [3, 4, 5, 6, 7, 8, 9, 10, 11, 12] });
    expect(events).toEqual((await readBack(LINES.join("\n"))).events);
  });

  test("a record appended to half of another is kept", async () => {
    const { events, info } = await readBack(LINES.with(3, LINES[2].slice(0, 55) + LINES[3]).join("\n"));
    expect(info.damaged.lines).toEqual([4]);
    expect(events.filter(({ type }) => type === "call")).toHaveLength(5);
  });

  test("a first line cut after a comma is not taken for a document", async () => {
    const { events, info } = await readBack(withLine(0, '{"parentUuid":null,'));
    expect(info.damaged.lines).toEqual([1]);
    expect(events.filter(({ type }) => type === "call")).toHaveLength(5);
  });

  test("a 50 MB line is read", async () => {
    const { events } = await readBack(LINES.join("\n").replace("shipping.test.js", "x".repeat(50e6)));
    expect(events.some((event) => event.output?.length > 50e6)).toBe(true);
  });
});

test.each([opencode, miniText])(
  "a cut document gives what it holds, and is not taken as finished",
  async (write) => {
    const text = write(CLEAN);
    const { events, info } = await readBack(text.slice(0, text.indexOf("All tests pass")));
    expect(info.cutShort).toBe(true);
    expect(events.filter(({ type }) => type === "result")).toHaveLength(5);
    expect(events.at(-1)).toMatchObject({ type: "stop", reason: "interrupted" });
  },
);

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

test.each([
  ["", "the file is empty"],
  ["\n \n", "the file is empty"],
  [gzipSync(""), "the file is empty"],
  [Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d]), "the file is binary"],
  [Buffer.concat([Buffer.from([0x1f, 0x8b]), Buffer.alloc(99, 7)]), "the gzip data is damaged"],
  ["# Notes\n\nNothing here.\n", "it is not JSON"],
  ['{"name": "shop", "messages": ["hello"]}', "it is JSON, but in no known transcript format"],
  ['{\n  "a": 1,\n  "b": 2 3\n}', "it is not valid JSON at line 3"],
  ['{"type":"summary","summary":"Title","leafUuid":"1"}\n', "it holds no conversation"],
  ['[{"role": "user", "content": "go"},]', "it is not valid JSON"],
  [nested(2e6), "its JSON is nested deeper than the limit of 500 levels"],
  [
    LINES.join("\n").replace('"ls src"', nested(600)),
    "its JSON is nested deeper than the limit of 500 levels",
  ],
  [forgeRun(CLEAN).replace('"version":1', '"version":2'), "it is a Forge run of version 2"],
])("a file is refused with its reason (%#)", async (content, reason) => {
  const file = saved(content);
  const error = await readTranscript(file, () => {}).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UnreadableTranscript);
  expect(error.reason).toContain(reason);
  expect(error.message).toBe(`${file}: ${error.reason}`);
});

test("a missing file and a plain folder are refused", async () => {
  const path = freshPath();
  await expect(transcriptsAt(path)).rejects.toThrow("there is no such file");
  mkdirSync(path);
  await expect(transcriptsAt(path)).rejects.toThrow("it is a folder");
});

test("the summary gives the session, model, project and times", async () => {
  expect(await readTranscript(saved(claudeCode(CLEAN)), () => {})).toEqual({
    format: "claude-code",
    sessionId: "session-1",
    seconds: 11,
    model: "test-model",
    project: "/home/dev/shop",
    firstTime: "2026-01-05T09:00:00.000Z",
    lastTime: "2026-01-05T09:00:11.000Z",
    damaged: { count: 0, lines: [] },
    cutShort: false,
  });
});

test.each([
  ["episodes of a run", forgeRun(CLEAN, CARELESS), ["1 shipping", "2 shipping"]],
  [
    "conversations of a data set",
    jsonLines([CLEAN, CARELESS].map((one) => ({ messages: openaiMessages(one) }))),
    ["1", "2"],
  ],
])("the %s are separate transcripts", async (_name, text, parts) => {
  const transcripts = await transcriptsAt(saved(text));
  expect(transcripts.map(({ info }) => info.part)).toEqual(parts);
  expect(transcripts.map(({ events }) => findingsOf(events).length)).toEqual([0, 5]);
});

test("a folder with a file for each event is one transcript", async () => {
  const folder = freshPath();
  mkdirSync(folder);
  for (const [index, line] of openhandsSdk(CARELESS).trimEnd().split("\n").entries()) {
    writeFileSync(join(folder, `event-${index}-ab12.json`), jsonDocument(JSON.parse(line)));
  }
  expect(await transcriptsAt(folder)).toEqual([await readBack(openhandsSdk(CARELESS))]);
});

describe("zstd", () => {
  /** A frame of stored blocks, which needs no compressor. */
  function frame(text) {
    const pieces = text.match(/[\s\S]{1,500}/g).map((piece) => Buffer.from(piece));
    const blocks = pieces.flatMap((piece, at) => {
      const header = Buffer.alloc(3);
      header.writeUIntLE(piece.length * 8 + Number(at === pieces.length - 1), 0, 3);
      return [header, piece];
    });
    return Buffer.concat([Buffer.from("28b52ffd0058", "hex"), ...blocks]);
  }
  const text = claudeCode(CARELESS);

  test("one frame or several read like the plain file", async () => {
    const appended = Buffer.concat([frame(text.slice(0, 700)), frame(text.slice(700))]);
    for (const zipped of [frame(text), appended])
      expect(await readBack(zipped)).toEqual(await readBack(text));
  });

  test("a cut archive is read up to the cut, and a damaged one is refused", async () => {
    expect((await readBack(frame(text).subarray(0, -900))).info.cutShort).toBe(true);
    await expect(readBack(frame(text).fill(0x07, 6, 7))).rejects.toThrow("the zstd data is damaged");
  });
});

describe("any field of any type is read or refused, and what is read can be judged", () => {
  const junk = fc.constantFrom(
    null,
    7,
    -1e99,
    true,
    "",
    "constructor",
    "REDACTED",
    [],
    [null],
    [[1]],
    {},
    { text: {} },
    { toString: 1 },
  );
  const mutations = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 12 });

  test.each(WRITERS)("%s, %s", async (_format, _layout, write) => {
    const text = write(CARELESS);
    const pieces = /^[[{]\n/.test(text) ? [text] : text.trimEnd().split("\n");
    const property = fc.asyncProperty(mutations, async (changes) => {
      const records = pieces.map((piece) => JSON.parse(piece));
      const places = (value) =>
        typeof value === "object" && value
          ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
          : [];
      const all = places(records);
      for (const [at, value] of changes) all[at % all.length][0][all[at % all.length][1]] = value;
      const read = await readBack(records).catch((error) => {
        expect(error).toBeInstanceOf(UnreadableTranscript);
      });
      if (read === undefined) return;
      for (const event of read.events)
        expect(typeof (event.text ?? event.output ?? event.tool ?? "")).toBe("string");
      findingsOf(read.events);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
