import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { put, readRecord } from "./folder.js";

test("a record takes the place of a longer one", () => {
  const folder = mkdtempSync(join(tmpdir(), "forge-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "new", "record");
  expect(readRecord(file)).toBeUndefined();
  for (const text of ["a long first text", "für"]) {
    put(file, JSON.stringify({ text }));
    expect(readRecord(file)).toEqual({ text });
  }
});
