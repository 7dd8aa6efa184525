import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "../../support/forge.js";
import { FIXTURES, newUser } from "./user.js";

/** Has all that the release stored, and runs this build. */
export function upgradedUser() {
  const user = newUser(ROOT);
  onTestFinished(() => rmSync(user.base, { recursive: true, force: true }));
  user.receive("written");
  user.receive("stored");
  return user;
}

export const recorded = (name) => JSON.parse(readFileSync(join(FIXTURES, name), "utf8"));
export const recordedLines = (name) => readFileSync(join(FIXTURES, name), "utf8").trimEnd().split("\n");

export function missing(promised, present) {
  const found = new Set(present);
  return promised.filter((line) => !found.has(line));
}
