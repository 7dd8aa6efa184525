import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { JudgeSetup } from "../rules/judge-setup.js";
import type { FileAudit } from "./audit-file.js";
import type { FoundFile } from "./find-files.js";
import { drain, type Queue } from "./queue.js";
import type { Rulebooks } from "./rulebooks.js";

export interface PoolOptions extends JudgeSetup<string> {
  /** How many threads read files, this one included. By default, as many as the input is worth. */
  threads?: number;
  /** Told the bytes of the files that are done. */
  onProgress?(done: number, total: number): void;
}

/** A worker takes about as long to start and warm up as this much takes to audit. */
const BYTES_WORTH_A_THREAD = 16 << 20;
/** While a thread warms up, its compiler keeps a second core busy. That core is worth taking only for a long job. */
const BYTES_WORTH_A_BUSY_CORE = 64 << 20;
/** Each thread takes about 55 MB, and a fourth would take a gigabyte's audit past 300 MB. */
const MAX_THREADS = 3;
const WORKER_HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1024 };
export const WORKER = new URL("./audit-worker.js", import.meta.url);

/** Audits the files on several threads. The result is the same however many there are. */
export async function auditFiles(
  files: readonly FoundFile[],
  { config, tools, detectors, rules, threads, onProgress }: PoolOptions,
  onAudit: (file: FoundFile, audit: FileAudit) => void,
  books: Rulebooks,
): Promise<void> {
  // The biggest go first, so that no thread is left alone with one at the end.
  const ordered = files.toSorted((a, b) => b.bytes - a.bytes);
  const total = files.reduce((bytes, file) => bytes + file.bytes, 0);
  const audited = new Set<FoundFile>();
  let bytesDone = 0;
  let allDone = (): void => {};
  const finished = new Promise<void>((resolve) => {
    allDone = resolve;
  });
  const keep = (from: readonly FoundFile[]) => (index: number, audit: FileAudit) => {
    const file = from[index] as FoundFile;
    audited.add(file);
    onAudit(file, audit);
    bytesDone += file.bytes;
    onProgress?.(bytesDone, total);
    if (audited.size === files.length) allDone();
  };

  const queue = queueOf(ordered, { config, tools, detectors, rules });
  const count = Math.min(threads ?? threadsFor(total - (ordered[0]?.bytes ?? 0)), files.length);
  const workers = Array.from({ length: count - 1 }, () => startWorker(queue, keep(ordered)));
  const allExited = Promise.all(workers.map(({ exited }) => exited));
  try {
    await drain(queue, keep(ordered), books);
    await Promise.race([finished, allExited]);
  } finally {
    for (const { worker } of workers) void worker.terminate();
  }
  // Summing up takes memory too, so theirs is given back first.
  await allExited;

  // A worker that ran out of memory leaves its file to this thread, whose heap may be larger.
  const left = ordered.filter((file) => !audited.has(file));
  await drain(queueOf(left, queue.setup), keep(left), books);
}

function threadsFor(bytesToShare: number): number {
  const cores = availableParallelism();
  const worth = (bytesEach: number, most: number): number =>
    Math.min(1 + Math.floor(bytesToShare / bytesEach), most);
  return Math.min(
    Math.max(worth(BYTES_WORTH_A_THREAD, cores >> 1), worth(BYTES_WORTH_A_BUSY_CORE, cores)),
    MAX_THREADS,
  );
}

function queueOf(files: readonly FoundFile[], setup: Queue["setup"]): Queue {
  return {
    paths: files.map(({ path }) => path),
    next: new Int32Array(new SharedArrayBuffer(4)),
    setup,
  };
}

function startWorker(
  queue: Queue,
  done: (index: number, audit: FileAudit) => void,
): { worker: Worker; exited: Promise<unknown> } {
  const worker = new Worker(WORKER, { workerData: queue, resourceLimits: WORKER_HEAP, execArgv: [] });
  worker.on("message", ([index, audit]: [number, FileAudit]) => done(index, audit));
  worker.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_WORKER_OUT_OF_MEMORY")
      process.emitWarning(`The audit goes on with one thread fewer: ${error.message}`);
  });
  return { worker, exited: new Promise((resolve) => worker.on("exit", resolve)) };
}
