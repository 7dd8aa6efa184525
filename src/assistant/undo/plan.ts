import { excerpt } from "../../text/excerpt.js";
import { ToolError } from "../../workspace/tool.js";
import type { Project } from "../actions/project.js";
import {
  checkpointOf,
  type NetChange,
  netChanges,
  stashChanges,
  type Turn,
  turnsOf,
} from "../changes/turns.js";
import type { Checkpoint, GitPosition } from "../checkpoint.js";
import { commitsBetween, indexEntries, positionOf, pushedBetween, stashesOf } from "../git/position.js";
import { type FilesPlan, planFiles } from "./plan-files.js";

export interface UndoPlan extends FilesPlan {
  turn: Turn;
  /** Later turns, in which nothing can be taken back. */
  passed: Turn[];
  index: NetChange<string[]>[];
  /** Entries that the turn took off the stash, oldest first. They go back on it. */
  unstashed: string[];
  /** Where HEAD is put back, and the commits that the branch then no longer has. */
  rewind?: { from: GitPosition; to: GitPosition; commits: string[] };
  /** HEAD has moved since the turn began, and stays where it is. */
  pastCommit: boolean;
}

/** How to take back the last turn that changed anything. It throws where that can't be done safely. */
export async function planUndo(project: Project): Promise<UndoPlan> {
  const passed: Turn[] = [];
  for (const turn of turnsOf(project.log.events).reverse()) {
    if (turn.cutShort) {
      throw new ToolError(
        `Forge was closed while a command of "${excerpt(turn.request, 50)}" ran, so it can't tell what that changed. /diff shows what is uncommitted.`,
      );
    }
    if (turn.actions.length === 0) continue;
    const plan = await planFor(project, turn);
    const unstashed = await unstashedBy(project, turn);
    if (plan.files.length + plan.index.length + unstashed.length > 0 || plan.rewind)
      return { ...plan, unstashed, turn, passed };
    if (plan.leftAlone.length > 0) throw new ToolError(plan.leftAlone.join(" "));
    passed.push(turn);
  }
  throw new ToolError(
    passed.length > 0
      ? "No turn has changed a file that can be put back. A commit that is pushed is undone with git revert."
      : "No turn has changed anything.",
  );
}

async function planFor(
  project: Project,
  turn: Turn,
): Promise<Omit<UndoPlan, "turn" | "passed" | "unstashed">> {
  const { git, watcher } = project;
  const checkpoints = turn.actions.map((action) => checkpointOf(action, watcher.copies));
  const { files, leftAlone } = await planFiles(project, netChanges(checkpoints.flatMap((it) => it.files)));

  const now = await positionOf(git);
  const moves = checkpoints.flatMap((it) => it.git ?? []);
  const [from, to] = [moves.at(-1)?.after, moves[0]?.before];
  if (!now || !from || !to) {
    // With no record of where HEAD was, a file that git calls clean tells of a commit.
    const dirty = (await git.dirtyFiles())?.map(({ path }) => path);
    return {
      files,
      leftAlone,
      index: [],
      pastCommit: files.some(({ path }) => dirty?.includes(path) === false),
    };
  }
  refuseHalfMerge(moves, now);
  const undisturbed = moves.every(({ after }, at) => samePlace(after, moves[at + 1]?.before ?? now));
  const staged = await indexEntries(git);
  const index = netChanges(checkpoints.flatMap((it) => it.index)).filter(
    ({ path, after, interrupted }) => !interrupted && (staged.get(path) ?? []).join() === after.join(),
  );
  if (undisturbed && samePlace(from, to)) return { files, leftAlone, index, pastCommit: false };

  const rewind = undisturbed && leftAlone.length === 0 ? await planRewind(project, from, to) : undefined;
  // What a switch, a merge or a pull brought is no change of the assistant's, and makes no sense without its HEAD.
  const carried = checkpoints.some(
    (it) => it.files.length > 0 && it.git && !samePlace(it.git.before, it.git.after),
  );
  if (rewind === undefined && carried) {
    throw new ToolError(
      `That turn moved HEAD from ${to.branch ?? "no branch"} at ${to.head?.slice(0, 7)}, and it can't be moved back safely now. Use git revert or git switch.`,
    );
  }
  return { files, leftAlone, index: rewind ? index : [], rewind, pastCommit: !rewind && !samePlace(now, to) };
}

/** With the files alone put back, a popped stash would be gone. */
async function unstashedBy({ git }: Project, { actions }: Turn): Promise<string[]> {
  const { added, removed } = stashChanges(actions);
  const kept = removed.length > 0 ? [...added, ...stashesOf((await positionOf(git)) ?? {})] : [];
  const entries = removed.filter((entry) => !kept.includes(entry)).reverse();
  for (const entry of entries)
    if ((await git.commitOf(entry)) === undefined)
      throw new ToolError("That turn took work off your stash, and git no longer has the entry.");
  return entries;
}

/** With the files alone put back, a merge would be half there. */
function refuseHalfMerge(moves: NonNullable<Checkpoint["git"]>[], now: GitPosition): void {
  const own = moves.filter(({ before, after }) => before.underWay !== after.underWay);
  if (own[0]?.before.underWay === own.at(-1)?.after.underWay) return;
  throw new ToolError(
    now.underWay
      ? `That turn began a ${now.underWay}. git ${now.underWay} --abort takes it back.`
      : "That turn began or ended a merge or a rebase. git reflog shows where the branch was.",
  );
}

async function planRewind({ git }: Project, from: GitPosition, to: GitPosition): Promise<UndoPlan["rewind"]> {
  if (from.head === undefined) return undefined;
  const prefix = await git.ask("rev-parse", "--show-prefix");
  const beyond = ["diff", "--quiet", to.head ?? from.head, from.head, "--", ":/", ":(exclude)."];
  if (prefix !== "" && (await git.ask(...beyond)) === undefined) return undefined;
  if (from.branch !== to.branch) {
    const tip = to.branch === undefined ? to.head : await git.commitOf(`refs/heads/${to.branch}`);
    return tip === to.head && from.branch !== undefined ? { from, to, commits: [] } : undefined;
  }
  if ((await pushedBetween(git, to.head, from.head)).length > 0) return undefined;
  return { from, to, commits: await commitsBetween(git, to.head, from.head) };
}

function samePlace(a: GitPosition, b: GitPosition): boolean {
  return a.branch === b.branch && a.head === b.head;
}
