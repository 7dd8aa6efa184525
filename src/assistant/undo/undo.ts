import { constants, mkdirSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeFile } from "../../input/decode.js";
import { decide } from "../../policy/decide.js";
import { strictest } from "../../policy/decision.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { type Project, policyContext } from "../actions/project.js";
import type { ActionResult, Proposal } from "../actions/proposal.js";
import { diffOf, versionsOf } from "../changes/content-diff.js";
import { keyOf, stashChanges, type Turn } from "../changes/turns.js";
import type { Content, ContentChange } from "../changes/watcher.js";
import type { Git } from "../git/git.js";
import { listed } from "../report.js";
import { planUndo, type UndoPlan } from "./plan.js";

const REASON = "An undo is shown first.";

/** Takes back the last turn that changed anything. It is a draft like any other, and tier 3 where a commit is in play. */
export async function proposeUndo(project: Project): Promise<Proposal> {
  const plan = await planUndo(project);
  const { turn, files, index, rewind, unstashed } = plan;
  const parts = decide(
    files.map(({ path }) => ({ kind: "edit", path })),
    policyContext(project),
  ).parts.filter(({ tier }) => tier > 2);
  const action = gitAction(plan) ?? passingOver(plan);
  const own = {
    tier: action ? 3 : 2,
    rule: "undo",
    reason: REASON,
    action: action ?? "undo",
    via: [],
  } as const;
  return {
    subject: { kind: "undo", ...diffOf(files) },
    title: `Undo ${quoted(turn)}`,
    decision: strictest([own, ...parts]),
    paths: files.map(({ path }) => path),
    warnings: warningsFor(plan),
    basis: [
      files.map(({ path, before, after }) => [path, before?.hash, after?.hash]),
      index,
      rewind,
      unstashed,
    ],
    run: () => carryOut(project, plan),
  };
}

function gitAction({ rewind, pastCommit, files }: UndoPlan): string | undefined {
  const paths = listed(files.map(({ path }) => path));
  if (pastCommit) return `reach past a commit, which stays, and put ${paths} back as before that turn`;
  if (rewind === undefined) return undefined;
  const { from, to, commits } = rewind;
  const place = to.head?.slice(0, 7) ?? "before its first commit";
  if (from.branch !== to.branch)
    return `go back to ${to.branch ?? place}, and keep the branch ${from.branch}`;
  if (commits.length === 0) return `move ${to.branch ?? "HEAD"} back to ${place}`;
  return `take ${plural(commits.length, "commit")} off ${to.branch ?? "HEAD"}: ${listed(commits, "; ")}`;
}

/** The user most likely means the last turn, so to reach further back takes a typed yes. */
function passingOver({ turn, passed }: UndoPlan): string | undefined {
  const changed = passed.find(({ actions }) => actions.some(({ checkpoint }) => checkpoint?.unfollowed));
  return (
    changed && `leave ${quoted(changed)}, which can't be taken back, and undo the earlier ${quoted(turn)}`
  );
}

function warningsFor({ turn, passed, leftAlone, index, rewind, unstashed }: UndoPlan): string[] {
  const warnings = leftAlone.map((why) => `Left as it is: ${why}`);
  const later = passed.flatMap(({ actions }) => actions.map(({ summary }) => summary)).filter(Boolean);
  if (later.length > 0) warnings.push(`This came later, and stays: ${listed([...new Set(later)], "; ")}.`);
  if (index.length > 0 && !rewind)
    warnings.push(`It puts back what was staged of ${listed(index.map(({ path }) => path))}.`);
  if (unstashed.length > 0) warnings.push("What the turn took off the stash goes back on top of it.");
  const { added, removed } = stashChanges(turn.actions);
  if (added.some((entry) => !removed.includes(entry)))
    warnings.push("What the turn stashed stays in the stash too.");
  for (const action of turn.actions) {
    const draft = action.type === "executed" ? action.draft : undefined;
    const { unfollowed, slow, files = [] } = action.checkpoint ?? {};
    const unnamed = files.map(({ path }) => path).filter((path) => !draft?.paths.includes(path));
    if (slow && unnamed.length > 0)
      warnings.push(
        `${listed(unnamed)} changed while a command ran. Anything that you saved there meanwhile goes too.`,
      );
    if (unfollowed) warnings.push(`Ignored files stay as they are: ${listed(unfollowed)}.`);
    if (draft?.kind === "push") warnings.push(`The push to ${draft.remote}/${draft.branch} stays.`);
    else if (draft?.kind === "command" && draft.tier === 3 && draft.outsideSandbox)
      warnings.push(`What \`${excerpt(draft.command, 60)}\` did beyond these files stays.`);
    else if (draft?.kind === "command" && draft.aims?.includes("install"))
      warnings.push(`What \`${excerpt(draft.command, 60)}\` installed stays.`);
  }
  return [...new Set(warnings)];
}

async function carryOut(project: Project, plan: UndoPlan): Promise<ActionResult> {
  const { turn, files, pastCommit } = plan;
  // Git goes first: it is what may refuse, as when another program holds its lock.
  await restoreGit(project.git, plan);
  // Files go last, so that a failure can't cost a moved one, unless they stand where another must come back.
  const going = files.filter(({ after }) => after === null).map(({ path }) => path);
  const inTheWay = (it: string): boolean =>
    files.some(({ path }) => it.startsWith(`${path}/`) || path.startsWith(`${it}/`));
  for (const path of going.filter(inTheWay)) remove(project.root, path);
  for (const { path, before, after } of files)
    if (after !== null) await restore(project, path, before, after);
  for (const path of going.filter((it) => !inTheWay(it))) remove(project.root, path);

  const paths = files.map(({ path }) => path);
  const what = (verb: string, test: (change: ContentChange) => boolean): string[] =>
    files.some(test) ? [`${verb} ${listed(files.filter(test).map(({ path }) => path))}`] : [];
  const { branch, head } = plan.rewind?.to ?? {};
  const effects = [
    ...what("put back", ({ after }) => after !== null),
    ...what("removed", ({ after }) => after === null),
    ...(plan.unstashed.length > 0 ? ["put back the stash"] : []),
    ...(plan.rewind ? [`${branch ?? "HEAD"} is at ${head?.slice(0, 7) ?? "no commit"} again`] : []),
  ];
  const summary = `undid ${quoted(turn)}: ${effects.join("; ") || "put back what was staged"}`;
  const undid = turn.actions.map((action) => {
    const edited = action.type === "executed" && "before" in action.draft ? action.draft.path : undefined;
    return { key: keyOf(action), edited: paths.find((path) => path === edited) };
  });
  // Taking out what a commit holds is a new change, which the next commit should have.
  const versions = pastCommit ? versionsOf(files) : undefined;
  return { result: { output: summary }, done: { summary, paths, undid, versions } };
}

async function restoreGit(git: Git, { index, rewind, unstashed }: UndoPlan): Promise<void> {
  for (const entry of unstashed)
    await git.demand(["stash", "store", "-m", await git.demand(["log", "-1", "--format=%s", entry]), entry]);
  const lines = index.flatMap(({ path, before, after }) => {
    const noObject = "0".repeat([...before, ...after][0]?.split(" ")[1]?.length ?? 40);
    return [`0 ${noObject}`, ...before].map((entry) => `${entry}\t${path}\0`);
  });
  if (lines.length > 0) await git.demand(["update-index", "-z", "--index-info"], lines.join(""));
  if (rewind === undefined) return;
  const { from, to } = rewind;
  const note = ["-m", "forge: undo"];
  if (from.branch !== to.branch && to.branch !== undefined)
    await git.demand(["symbolic-ref", ...note, "HEAD", `refs/heads/${to.branch}`]);
  else if (to.head === undefined) await git.demand(["update-ref", ...note, "-d", "HEAD"]);
  else await git.demand(["update-ref", ...note, ...(to.branch ? [] : ["--no-deref"]), "HEAD", to.head]);
}

/** As git does, it leaves no empty folder behind. */
function remove(root: string, path: string): void {
  rmSync(join(root, path), { force: true });
  try {
    for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) rmdirSync(join(root, folder));
  } catch {
    // It holds other files.
  }
}

async function restore({ root, files }: Project, path: string, now: Content | null, wanted: Content) {
  const { bytes = Buffer.alloc(0), mode } = wanted;
  const file = join(root, path);
  if (isLink(now)) rmSync(file);
  if (isLink(wanted)) {
    rmSync(file, { force: true });
    mkdirSync(dirname(file), { recursive: true });
    return symlinkSync(bytes, file);
  }
  const [current, old] = [await files.read(path).catch(() => undefined), decodeFile(bytes)];
  const onlyText = now?.mode === mode && JSON.stringify(old?.encoding) === JSON.stringify(current?.encoding);
  // This way it reaches an editor's buffer.
  if (old && current?.text !== undefined && onlyText) return files.write(path, old.text, current);
  files.replace(path, bytes, mode);
}

function isLink(content: Content | null): boolean {
  return ((content?.mode ?? 0) & constants.S_IFMT) === constants.S_IFLNK;
}

function quoted({ request }: Turn): string {
  return `"${excerpt(request, 50)}"`;
}
