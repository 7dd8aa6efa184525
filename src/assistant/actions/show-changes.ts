import { isSecretPath } from "../../policy/decide.js";
import { checkpointOf, netChanges, turnsOf } from "../changes/turns.js";
import type { Content, ContentChange } from "../changes/watcher.js";
import type { FileState } from "../checkpoint.js";
import { hashOf } from "../consent/draft.js";
import type { Project } from "./project.js";

/** Each file past these is only named, as it takes a run of git to fetch. */
const MAX_COMPARED = 300;

/** From the last commit to the files as they are, new ones included. `undefined` outside a repository. */
export async function uncommittedChanges({ git, watcher }: Project): Promise<ContentChange[] | undefined> {
  const dirty = await git.dirtyFiles();
  if (dirty === undefined) return undefined;
  const changes: ContentChange[] = [];
  for (const [path, { untracked }] of new Map(dirty.toReversed().map((file) => [file.path, file]))) {
    if (isSecretPath(path) || changes.length >= MAX_COMPARED) {
      changes.push({ path, before: untracked ? null : { hash: "" }, after: { hash: "" } });
    } else {
      const bytes = untracked ? undefined : await git.committed(path);
      changes.push({
        path,
        before: bytes ? { hash: hashOf(bytes), bytes } : null,
        after: await watcher.content(path),
      });
    }
  }
  return changes.sort((a, b) => a.path.localeCompare(b.path));
}

/** What the last turn that changed a file did, its commands included. */
export function lastTurnsChanges({ log, watcher: { copies } }: Project): {
  request?: string;
  files: ContentChange[];
} {
  const content = (state: FileState): Content | null => state && { ...state, bytes: copies.find(state.hash) };
  for (const { request, actions } of turnsOf(log.events).reverse()) {
    const nets = netChanges(actions.flatMap((action) => checkpointOf(action, copies).files));
    const files = nets.map(({ path, before, after }) => ({
      path,
      before: content(before),
      after: content(after),
    }));
    if (files.length > 0) return { request, files };
  }
  return { files: [] };
}
