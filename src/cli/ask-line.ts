import { createInterface } from "node:readline";
import { isYes } from "../assistant/consent/typed-yes.js";

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** What the user types next; nothing if they close the input. */
export function askLine(question: string): Promise<string> {
  const reader = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise<string>((resolve) => {
    reader.on("close", () => resolve("")).question(question, resolve);
  }).finally(() => reader.close());
}

export async function agrees(question: string): Promise<boolean> {
  return isYes(await askLine(`${question} [y/N] `), { tier: 2, kind: "edit" });
}
