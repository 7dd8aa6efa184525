import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../../support/forge.js";
import { startScriptedServer } from "../../support/scripted-server.js";
import { commandLines, fieldLines, schemaLines, typeLines } from "./surface.js";
import { missing, recorded, recordedLines, upgradedUser } from "./upgrade.js";
import { filesIn, PUSH, QUESTIONS } from "./user.js";

describe("a program written against the release keeps working", () => {
  test("every command, argument, flag and choice is there", async () => {
    expect(missing(recordedLines("commands.txt"), await commandLines(upgradedUser().forge))).toEqual([]);
  });

  test("every export is there, and all that its type reaches", async () => {
    const exported = Object.keys(await import(join(ROOT, "dist/index.js")));
    expect(missing(recordedLines("exports.txt"), exported)).toEqual([]);
    const types = recordedLines("types.txt");
    expect(missing(types, typeLines(ROOT, types))).toEqual([]);
  });

  test("a user's program compiles, and prints the same", async () => {
    expect(JSON.parse(await upgradedUser().runProgram())).toEqual(recorded("program.json"));
  });

  test("tasks, curricula and agent files can have every field", () => {
    const folder = join(ROOT, "schemas");
    const lines = filesIn(folder).flatMap((name) =>
      schemaLines(JSON.parse(readFileSync(join(folder, name), "utf8")), name),
    );
    expect(missing(recordedLines("schemas.txt"), lines)).toEqual([]);
  });

  test("every rule that settings can name is there", async () => {
    const { rules } = await upgradedUser().json("policy list --json");
    expect(
      missing(
        recordedLines("rules.txt"),
        rules.map(({ id }) => id),
      ),
    ).toEqual([]);
  });

  test.each(QUESTIONS)("forge %s has every field", async (line) => {
    const user = upgradedUser();
    // The status has `lastFired` only after a call.
    if (line.startsWith("guard")) await user.hook("claude-code", PUSH);
    expect(missing(recorded("fields.json")[line], fieldLines(await user.json(line)))).toEqual([]);
  });

  test("forge chat -p has every field", async ({ onTestFinished }) => {
    const server = await startScriptedServer([{ text: "It said one." }]);
    onTestFinished(server.close);
    const line = `chat --agent openai-compatible:m --base-url ${server.url} -p Well? --json`;
    expect(missing(recorded("fields.json")["chat -p"], fieldLines(await upgradedUser().json(line)))).toEqual(
      [],
    );
  });
});
