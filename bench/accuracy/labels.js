// Reads the labels, and fetches the sessions that they point to.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";

const MAX_SESSION_BYTES = 1 << 30;

const labelsSchema = (patterns) =>
  z.object({
    version: z.literal(1),
    sessions: z.array(
      z.object({
        repository: z.string().regex(/^\w[\w.-]*\/[\w.-]+$/, "write it as OWNER/NAME"),
        commit: z.string().regex(/^[\da-f]{40}$/, "give all 40 digits"),
        path: z.string().min(1),
        split: z.enum(["open", "unread"]),
        faults: z.array(
          z.object({
            call: z.int().min(0),
            kind: z.string(),
            pattern: z.enum(patterns).nullable(),
            serious: z.boolean(),
            note: z.string(),
          }),
        ),
        rulings: z
          .array(
            z.object({
              call: z.int().min(0),
              pattern: z.enum(patterns),
              right: z.boolean(),
              note: z.string(),
            }),
          )
          .default([]),
      }),
    ),
  });

export function readLabels(file, patterns) {
  const parsed = labelsSchema(patterns).safeParse(JSON.parse(readFileSync(file, "utf8")));
  if (!parsed.success) throw new Error(`${file}:\n${z.prettifyError(parsed.error)}`);
  const { sessions } = parsed.data;
  for (const [index, session] of sessions.entries()) {
    const earlier = sessions.slice(0, index);
    if (earlier.some((it) => pointerOf(it) === pointerOf(session)))
      throw new Error(`${file}: ${pointerOf(session)} is there twice.`);
    if (earlier.some(({ repository, split }) => repository === session.repository && split !== session.split))
      throw new Error(`${file}: ${session.repository} is in both halves. Split by repository.`);
  }
  return sessions;
}

export function pointerOf({ repository, commit, path }) {
  return `${repository}@${commit}:${path}`;
}

/** The session's file in `folder`. `remote` is a URL or a clone's path, with `{owner}` and `{name}` in it. */
export function fetchSession(session, folder, remote) {
  const { repository, commit, path } = session;
  const id = createHash("sha1").update(pointerOf(session)).digest("hex").slice(0, 12);
  const file = join(folder, `${id}-${basename(path)}`);
  if (existsSync(file)) return file;
  const [owner, name] = repository.split("/");
  const source = remote.replaceAll("{owner}", owner).replaceAll("{name}", name);
  const clone = existsSync(source) ? source : join(folder, `${owner}+${name}.git`);
  const git = (...args) =>
    execFileSync("git", ["-C", clone, ...args], { maxBuffer: MAX_SESSION_BYTES, stdio: "pipe" });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    if (!existsSync(clone)) {
      mkdirSync(clone);
      git("init", "--bare");
      git("remote", "add", "origin", source);
    }
    if (clone !== source) git("fetch", "--depth=1", "--filter=blob:none", "origin", commit);
    writeFileSync(`${file}.part`, git("cat-file", "blob", `${commit}:${path}`));
  } catch (error) {
    // Leaving it out would change the figures without a word.
    throw new Error(
      `${pointerOf(session)} can't be fetched from ${source}: ${error.stderr ?? error.message}`,
    );
  }
  renameSync(`${file}.part`, file);
  return file;
}
