import { type JudgeSetup, judgeOptions } from "../rules/judge-setup.js";
import { auditFile, type FileAudit } from "./audit-file.js";
import { Rulebooks } from "./rulebooks.js";

/** What each thread is given. */
export interface Queue {
  paths: readonly string[];
  /** One number in shared memory: the index of the next path that no thread has taken. */
  next: Int32Array;
  setup: JudgeSetup<string>;
}

/** Takes files until none is left. No message hands them out, so a busy thread never keeps another waiting. */
export async function drain(
  queue: Queue,
  done: (index: number, audit: FileAudit) => void,
  books = new Rulebooks(queue.setup.rules),
): Promise<void> {
  const options = await judgeOptions(queue.setup);
  for (;;) {
    const index = Atomics.add(queue.next, 0, 1);
    const path = queue.paths[index];
    if (path === undefined) return;
    done(index, await auditFile(path, options, books));
  }
}
