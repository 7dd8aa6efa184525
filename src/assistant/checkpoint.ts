import { z } from "zod";

const objectId = z.string().regex(/^[0-9a-f]{40,64}$/);

/** `hash` names a copy, if one was kept. `mode` is `lstat`'s, so it also tells a link from a file. */
const fileState = z.object({ hash: z.string().regex(/^[0-9a-f]{64}$/), mode: z.int().optional() }).nullable();

/** A path's lines in `git ls-files --stage`: none, one, or several in a conflict. */
const indexEntries = z.array(z.string().regex(/^\d{6} [0-9a-f]{40,64} \d$/));

const gitPosition = z.object({
  branch: z.string().optional(),
  head: objectId.optional(),
  stash: objectId.optional(),
  /** The entries below that one, newest first. */
  olderStashes: z.array(objectId).optional(),
  /** "merge", "rebase", "cherry-pick" or "revert". */
  underWay: z.string().optional(),
});

/** All that one action changed, on both sides. `null` stands for no file. */
export const checkpointSchema = z.object({
  files: z.array(z.object({ path: z.string(), before: fileState, after: fileState })),
  /** These paths are relative to the repository's top. */
  index: z.array(z.object({ path: z.string(), before: indexEntries, after: indexEntries })),
  /** Some of the ignored files that it wrote. Of those there is no copy. */
  unfollowed: z.array(z.string()).optional(),
  /** The action took long enough for some of these changes to be the user's. */
  slow: z.literal(true).optional(),
  /** Absent outside a repository. */
  git: z.object({ before: gitPosition, after: gitPosition }).optional(),
});

export type Checkpoint = z.output<typeof checkpointSchema>;
export type FileState = z.output<typeof fileState>;
export type GitPosition = z.output<typeof gitPosition>;
