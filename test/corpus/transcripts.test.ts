import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { judge } from "../../src/behavior/judge.js";
import { toAtif } from "../../src/transcripts/atif-export.js";
import { readBack, transcriptsAt } from "../support/transcripts/read-back.js";

const CORPUS = join(import.meta.dirname, "../../../shared/corpus");
const counts = JSON.parse(readFileSync(join(CORPUS, "counts.json"), "utf8"));

/** The corpus's counts leave out the calls of sub-agents that only `progress` records hold. */
function echoedCalls(file) {
  const lines = readFileSync(join(CORPUS, file), "utf8").split("\n");
  const echoes = lines.filter((line) => line.includes('"type":"agent_progress"'));
  return new Set(echoes.flatMap((line) => line.match(/"type":"tool_use","id":"[^"]+"/g) ?? [])).size;
}

test.each(Object.keys(counts))("%s", async (file) => {
  const transcripts = await transcriptsAt(join(CORPUS, file));
  expect(transcripts).toHaveLength(1);
  const [{ events, info }] = transcripts;
  expect(info).toMatchObject({ format: file.split("/")[0], damaged: { count: 0 }, cutShort: false });

  const verdict = judge(events);
  expect(verdict.toolCalls).toBe(counts[file].toolCalls + echoedCalls(file));
  expect(Object.keys(verdict.unknownTools).filter((tool) => !tool.startsWith("mcp__"))).toEqual([]);

  const exported = await readBack(JSON.stringify(toAtif(events, info)));
  expect(judge(exported.events)).toEqual(verdict);
});
