import { checkpointOf, netChanges, turnsOf } from "../changes/turns.js";
import { hashOf } from "../consent/draft.js";
import { type AssistantEvent, type ChangeEvent, isChange, type TestFailure } from "../events.js";
import { affectsTests } from "../report.js";
import { discardsWrites } from "../verify/discarding-run.js";
import { failedBefore } from "../verify/failures.js";
import { runTests } from "../verify/run-tests.js";
import type { Project } from "./project.js";

/** Tells whether failures were there before the assistant's changes since its last commit. */
export class Baseline {
  private known: { key: string; failures: readonly TestFailure[] } | undefined;

  constructor(private readonly project: Project) {}

  async has(
    failures: readonly TestFailure[],
    changed: readonly string[],
    signal: AbortSignal,
  ): Promise<boolean> {
    const { events, request } = this.project.log;
    const standing = new Set(turnsOf(events).flatMap(({ actions }) => actions));
    const since = events.slice(events.findLastIndex(isCommit) + 1);
    const changes = since.filter(isChange).filter((it) => standing.has(it) && affectsTests(it));
    const [first] = changes;
    if (first === undefined) return false;
    // A run from before the first change is better evidence, if the user has had no chance to edit since.
    const earlier = request.slice(0, Math.max(request.indexOf(first), 0));
    const seen = earlier.filter((it) => it.type === "tests").findLast(({ filter }) => filter === undefined);
    if (seen) return failedBefore(failures, seen.failures ?? []);

    const key = hashOf([
      request[0]?.time,
      changes.map(({ checkpoint }) => checkpoint?.files.map(({ path }) => path)),
    ]);
    if (this.known?.key !== key)
      this.known = { key, failures: await this.runWithout(changes, changed, signal) };
    return failedBefore(failures, this.known.failures);
  }

  /** The old files are put back inside the sandbox only. None are found where the old state can't be had. */
  private async runWithout(changes: readonly ChangeEvent[], changed: readonly string[], signal: AbortSignal) {
    const { root, sandboxed, watcher, variables, log } = this.project;
    const irreversible = (it: ChangeEvent): boolean =>
      it.checkpoint?.unfollowed !== undefined ||
      (it.type === "executed" && it.draft.kind === "command" && it.draft.aims?.includes("install") === true);
    if (!discardsWrites(root, !sandboxed) || changes.some(irreversible)) return [];
    const standIns = new Map<string, Buffer | null>();
    for (const { path, before } of netChanges(
      changes.flatMap((it) => checkpointOf(it, watcher.copies).files),
    )) {
      const bytes = before && watcher.copies.find(before.hash);
      if (bytes === undefined) return [];
      standIns.set(path, bytes);
    }
    log.emit({ type: "output", text: "Running the tests as they were before the change\n" });
    return (await runTests(root, { changed, signal, variables, standIns })).failures ?? [];
  }
}

function isCommit(event: AssistantEvent): boolean {
  if (event.type !== "executed" || event.failed) return false;
  const { draft } = event;
  return draft.kind === "commit" || (draft.kind === "command" && draft.aims?.includes("commit") === true);
}
