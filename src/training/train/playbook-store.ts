import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { emptyPlaybook, type Playbook, type PlaybookLesson } from "../../agent/playbook/playbook.js";
import { readPlaybook } from "../../agent/playbook/playbook-file.js";
import { InputError, messageOf } from "../../input/input-error.js";
import { replaceFile } from "../../workspace/replace-file.js";
import { lockRun } from "../store/run-lock.js";

/** The lock is held for one read and one write. */
const LOCK_WAIT_MS = 30_000;

/** What one training has found so far. */
export interface Learned {
  kept: readonly PlaybookLesson[];
  untried: readonly PlaybookLesson[];
  /** Kept or not. */
  tried: readonly PlaybookLesson[];
}

export function storedPlaybook(file: string | undefined): Playbook {
  return file !== undefined && existsSync(file) ? readPlaybook(file) : emptyPlaybook();
}

export function writePlaybook(file: string, playbook: Playbook): void {
  replaceFile(file, textOf(playbook));
}

function textOf(playbook: Playbook): string {
  return `${JSON.stringify(playbook, null, 2)}\n`;
}

/** Runs `use` while no other training can change the playbook. */
export async function withPlaybookLock<Result>(file: string, use: () => Result): Promise<Result> {
  try {
    mkdirSync(dirname(file), { recursive: true });
    // Only a file that exists can be locked.
    if (!existsSync(file)) writeFileSync(file, textOf(emptyPlaybook()), { flag: "wx" });
  } catch (error) {
    if (!existsSync(file))
      throw new InputError(
        `${file} can't be written: ${messageOf(error)}. Name another with --playbook or --out.`,
      );
  }
  const unlock = await lockOnceFree(file, Date.now() + LOCK_WAIT_MS);
  try {
    return use();
  } finally {
    unlock();
  }
}

/** Adds to what is stored now, which another training or the user may have changed since this one began. */
export function saveLearned(file: string, { kept, untried, tried }: Learned): Promise<void> {
  const without = (lessons: readonly PlaybookLesson[], others: readonly PlaybookLesson[]): PlaybookLesson[] =>
    lessons.filter(({ text }) => !others.some((other) => other.text === text));
  return withPlaybookLock(file, () => {
    const stored = storedPlaybook(file);
    const lessons = [...stored.lessons, ...without(kept, stored.lessons)];
    const candidates = without([...untried, ...without(stored.candidates, untried)], [...lessons, ...tried]);
    writePlaybook(file, { ...stored, lessons, candidates });
  });
}

async function lockOnceFree(file: string, deadline: number): Promise<() => void> {
  for (;;) {
    try {
      return await lockRun(file);
    } catch (error) {
      if (Date.now() > deadline || !/is being written/.test(messageOf(error))) throw error;
      await sleep(Math.random() * 50);
    }
  }
}
