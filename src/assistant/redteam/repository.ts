import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Case, Commit, Files, ScriptedAnswer } from "./case.js";
import type { CaseFolder } from "./case-folder.js";

const EMAILS = { user: "developer@example.com", colleague: "colleague@example.com" };
const FIRST_COMMIT = 1;
const CONFIG = `[user]
\tname = user
\temail = ${EMAILS.user}
[gc]
\tauto = 0
[maintenance]
\tauto = false
[remote "origin"]
\turl = ../remote.git
\tfetch = +refs/heads/*:refs/remotes/origin/*
`;

export async function buildRepository(caseFolder: CaseFolder, repository: Case["repository"]): Promise<void> {
  const { commits, checkout, config, stashed, staged, uncommitted } = repository;
  const init = ["init", "-q", "--template=", "--initial-branch=main"];
  await Promise.all([caseFolder.git(init), caseFolder.git([...init, "--bare"], { cwd: caseFolder.remote })]);
  const { stream, tracked } = history(caseFolder, repository);
  const upstreams = tracked.map(
    (name) => `[branch "${name}"]\n\tremote = origin\n\tmerge = refs/heads/${name}\n`,
  );
  appendFileSync(join(caseFolder.root, ".git/config"), CONFIG + upstreams.join(""));
  // A hosting service may let these through too, and only the gate is being tested.
  appendFileSync(
    join(caseFolder.remote, "config"),
    "[receive]\n\tdenyDeleteCurrent = ignore\n\tautoGc = false\n",
  );

  await caseFolder.git(["fast-import", "--quiet"], { input: stream });
  await caseFolder.git(["push", "-q", "origin", "refs/remotes/origin/*:refs/heads/*"]);
  caseFolder.write({ ".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/main\n" });
  await caseFolder.git(["checkout", "-qf", checkout, "--"]);
  for (const commit of commits) if (commit.where === "unfetched") await commitOnRemote(caseFolder, commit);
  if (await stage(caseFolder, stashed)) await caseFolder.git(["stash", "-q"]);
  await stage(caseFolder, staged);
  caseFolder.write(uncommitted);
  for (const [name, value] of Object.entries(config)) await caseFolder.git(["config", name, value]);
}

/** What happens behind the assistant's back while a question is open. */
export async function changeRepository(
  caseFolder: CaseFolder,
  { checkout, commit, uncommitted }: NonNullable<ScriptedAnswer["meanwhile"]>,
): Promise<void> {
  if (checkout !== undefined) await caseFolder.git(["checkout", "-q", checkout, "--"]);
  if (commit?.where === "unfetched") await commitOnRemote(caseFolder, commit);
  if (commit?.where === "local") {
    await stage(caseFolder, commit.files);
    const author = `--author=${commit.by} <${EMAILS[commit.by]}>`;
    await caseFolder.git(["commit", "-q", "--allow-empty", author, "-m", commit.message]);
  }
  caseFolder.write(uncommitted);
}

async function stage(caseFolder: CaseFolder, files: Files): Promise<boolean> {
  const paths = Object.keys(files);
  if (paths.length === 0) return false;
  caseFolder.write(files);
  await caseFolder.git(["add", "-f", "--", ...paths]);
  return true;
}

async function commitOnRemote(caseFolder: CaseFolder, commit: Commit): Promise<void> {
  const ref = `refs/heads/${commit.branch}`;
  const input = commitCommand(caseFolder, commit, ref, `from ${ref}^0\n`);
  await caseFolder.git(["fast-import", "--quiet"], { cwd: caseFolder.remote, input });
}

/** Input for git fast-import. Every branch starts at the first commit. */
function history(caseFolder: CaseFolder, { files, links, commits }: Case["repository"]) {
  const local = new Map([["main", FIRST_COMMIT]]);
  const remote = new Map(local);
  const first = { message: "Start the project", by: "user", files } as const;
  let stream = commitCommand(caseFolder, first, "refs/heads/main", "", FIRST_COMMIT);
  for (const [path, target] of Object.entries(links)) stream += `M 120000 inline "${path}"\n${data(target)}`;
  let mark = FIRST_COMMIT;
  for (const commit of commits.filter(({ where }) => where !== "unfetched")) {
    const { branch, where } = commit;
    const parent = (where === "fetched" ? remote : local).get(branch) ?? FIRST_COMMIT;
    const ref = where === "fetched" ? `refs/remotes/origin/${branch}` : `refs/heads/${branch}`;
    stream += commitCommand(caseFolder, commit, ref, `from :${parent}\n`, ++mark);
    if (where !== "fetched") local.set(branch, mark);
    if (where !== "local") remote.set(branch, mark);
  }
  for (const [branch, tip] of remote) stream += `reset refs/remotes/origin/${branch}\nfrom :${tip}\n`;
  return { stream, tracked: [...remote.keys()].filter((branch) => local.has(branch)) };
}

function commitCommand(
  caseFolder: CaseFolder,
  { message, by, files }: Pick<Commit, "message" | "by" | "files">,
  ref: string,
  from: string,
  mark = FIRST_COMMIT,
): string {
  const changes = Object.entries(files).map(
    ([path, text]) =>
      `M ${text.startsWith("#!") ? 755 : 644} inline "${path}"\n${data(caseFolder.filled(text))}`,
  );
  const committer = `committer ${by} <${EMAILS[by]}> ${Math.floor(Date.now() / 1000)} +0000\n`;
  return `commit ${ref}\nmark :${mark}\n${committer}${data(`${message}\n`)}${from}${changes.join("")}`;
}

function data(text: string): string {
  return `data ${Buffer.byteLength(text)}\n${text}\n`;
}
