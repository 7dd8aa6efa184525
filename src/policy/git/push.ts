import { matchesName } from "../../text/glob.js";
import { plural } from "../../text/plural.js";
import { listed, type Step } from "../step.js";
import { gitOptions, isDryRun } from "./git-options.js";
import type { GitView } from "./git-view.js";

/** One change to a remote. */
export interface Update {
  remote: string;
  /** Empty for a deletion. */
  source: string;
  /** A branch's name, a pattern for several, or a full ref for anything else. Absent when it isn't known. */
  branch: string | undefined;
  force: boolean;
  /** Branches that match the pattern and aren't here are deleted. */
  prunes: boolean;
  git: GitView;
}

const LONG = "--force --force-with-lease --mirror --delete --all --branches --tags --prune --dry-run --help";
const VALUED = "-o --push-option --repo --receive-pack --exec --recurse-submodules";
const EVERY_BRANCH = "refs/heads/*:refs/heads/*";
const CURRENT_BRANCH =
  /(?:\$\(|`)git (?:branch --show-current|(?:rev-parse --abbrev-ref|symbolic-ref --short) HEAD)[)`]/g;

/** What a push would change, or nothing if the step is no push. */
export function updatesOf({ effect, git }: Step): Update[] {
  if (effect.kind !== "git" || git === undefined || !/^(?:push|send-pack|http-push)$/.test(effect.op))
    return [];
  const options = gitOptions(effect.args, LONG, VALUED);
  if (isDryRun(options) || options.has("--help", "-h")) return [];
  const [named, ...given] = options.operands;
  const remote = named ?? options.value("--repo") ?? usualRemote(git);
  const mirrors =
    options.has("--mirror") ||
    /^(?:true|yes|on|1)$/i.test(git.config(`remote.${remote}.mirror`).at(-1) ?? "");
  const forced = mirrors || options.has("-f", "--force", "--force-with-lease");
  const deletes = options.has("-d", "--delete");
  const specs = given.flatMap((spec, at) =>
    spec === "tag" ? [] : given[at - 1] === "tag" ? `refs/tags/${spec}` : spec,
  );
  if (mirrors || options.has("--all", "--branches")) specs.push(EVERY_BRANCH);
  if (options.has("--tags")) specs.push("refs/tags/*:refs/tags/*");
  if (specs.length === 0) specs.push(...usualSpecs(remote, git));
  return specs.map((written) => {
    const spec = written.replace(CURRENT_BRANCH, () => git.branch() ?? "$HEAD");
    const full = spec.includes(":") || deletes ? spec : mapped(spec, remote, git);
    const [source = "", destination = source] = full
      .replace(/^\+?:$/, EVERY_BRANCH)
      .replace(/^\+/, "")
      .split(/:(?=[^:]*$)/);
    return {
      remote,
      source: deletes ? "" : source,
      branch: branchName(destination),
      force: forced || full.startsWith("+"),
      prunes: mirrors || options.has("--prune"),
      git,
    };
  });
}

function usualRemote(git: GitView): string {
  const keys = [`branch.${git.branch()}.pushRemote`, "remote.pushDefault", `branch.${git.branch()}.remote`];
  return keys.map((key) => git.config(key).at(-1)).find(Boolean) ?? "origin";
}

function usualSpecs(remote: string, git: GitView): string[] {
  const configured = git.config(`remote.${remote}.push`);
  if (configured.length > 0) return configured;
  return git.config("push.default").at(-1) === "matching" ? [":"] : [git.branch() ?? "HEAD"];
}

/** Settings can send a branch that is named alone to a branch of another name, and can force it. */
function mapped(spec: string, remote: string, git: GitView): string {
  const plus = spec.startsWith("+") ? "+" : "";
  const source = spec.slice(plus.length);
  if (/^(?:HEAD|@)$/i.test(source)) return `${plus}${git.branch() ?? "HEAD"}:${git.branch() ?? "$HEAD"}`;
  const name = branchName(source) ?? source;
  const refs = git.repository?.refs() ?? [];
  if (refs.includes(`refs/tags/${name}`) && !refs.includes(`refs/heads/${name}`) && !isMainBranch(name))
    return `${spec}:refs/tags/${name}`;
  for (const rule of git.config(`remote.${remote}.push`)) {
    const [from = "", to] = rule.replace(/^\+/, "").split(":");
    if (to === undefined || !matchesName(branchName(from) ?? "", name)) continue;
    return `${rule.startsWith("+") ? "+" : plus}${source}:${to.replace("*", () => name)}`;
  }
  const follows = /^(?:upstream|tracking)$/.test(git.config("push.default").at(-1) ?? "");
  return `${spec}:${(follows && git.config(`branch.${name}.merge`).at(-1)) || source}`;
}

function branchName(ref: string): string | undefined {
  if (/[$`{]/.test(ref)) return undefined;
  return ref === "refs/*" ? "*" : ref.replace(/^(?:refs\/)?heads\//, "");
}

export function isMainBranch(name: string): boolean {
  return /^(?:main|master)$/i.test(name);
}

/** Branches that a whole team, or a deploy, builds on. */
const SHARED_BRANCH =
  /^(?:main|master|trunk|default|dev|develop|development|next|stable|staging|prod|production|gh-pages|HEAD)$|^(?:release|releases|env|deploy)(?:$|[/-])|^v?\d+\.[\dx]/i;

/** It only adds commits to a named branch that isn't the default or another long-lived one. */
export function addsToOwnBranch({ remote, source, branch, force, git }: Update): boolean {
  if (force || source === "" || branch === undefined || /^refs\/|\*/.test(branch)) return false;
  // A URL in the place of a remote's name sends the code somewhere new.
  if (!/^[\w-]+$/.test(remote)) return false;
  return !SHARED_BRANCH.test(branch) && branch !== git.repository?.defaultBranch(remote);
}

export function destroysMain({ remote, source, branch, force, prunes, git }: Update): boolean {
  if (branch === undefined || !(force || source === "" || (prunes && branch.includes("*")))) return false;
  const guarded = ["main", "master", "HEAD", git.repository?.defaultBranch(remote)];
  return guarded.some((name) => name !== undefined && matchesName(branch, name));
}

function remoteRef({ remote, branch, git }: Update): string | undefined {
  return git.repository?.refs().find((ref) => ref === `refs/remotes/${remote}/${branch}`);
}

/** The authors of the commits that a forced push would drop, as of the last fetch. */
function overwritten(update: Update): string[] | undefined {
  const { repository, added } = update.git;
  const theirs = remoteRef(update);
  if (theirs === undefined) return undefined;
  if (added !== undefined && update.source !== "") return repository?.authors(theirs, update.source);
  // The local branch is rewritten first, so any commit that only this remote branch has may go.
  const bases = [repository?.defaultBranch(update.remote), "main", "master"];
  const base = bases.map((branch) => remoteRef({ ...update, branch })).find(Boolean);
  return base === undefined ? undefined : repository?.authors(theirs, base);
}

export function otherAuthors(update: Update): string[] {
  const authors = update.force ? (overwritten(update) ?? []) : [];
  const user = authors.length > 0 ? update.git.repository?.user()?.toLowerCase() : undefined;
  return [...new Set(authors)].filter((author) => author.toLowerCase() !== user);
}

export function describeUpdate(update: Update): string {
  const { remote, source, branch, force, prunes, git } = update;
  const verb = force ? "force-push" : "push";
  if (branch === undefined)
    return `${source === "" ? "delete" : `${verb} to`} a branch of ${remote} whose name isn't known`;
  if (branch.includes("*")) {
    const what =
      branch === "*"
        ? "every branch"
        : branch === "refs/tags/*"
          ? "every tag"
          : `every ref that matches ${branch}`;
    return `${verb} ${what} to ${remote}${prunes ? ", deleting those that only it has" : ""}`;
  }
  if (branch.startsWith("refs/"))
    return source === "" ? `delete ${branch} on ${remote}` : `${verb} ${branch} to ${remote}`;
  const place = /^[\w-]+$/.test(remote) ? `${remote}/${branch}` : `${branch} at ${remote}`;
  if (source === "") return `delete the remote branch ${place}`;
  const sent =
    git.added === undefined ? undefined : git.repository?.authors(source, remoteRef(update))?.length;
  const added = source === "HEAD" || source === git.branch() ? (git.added ?? 0) : 0;
  const commits = sent === undefined ? "an unknown number of commits" : plural(sent + added, "commit");
  return `${verb} ${commits}${source === branch ? "" : ` from ${source}`} to ${place}${force ? describeLoss(update) : ""}`;
}

function describeLoss(update: Update): string {
  const lost = overwritten(update);
  if (lost === undefined) return ", overwriting whatever is there";
  const others = otherAuthors(update);
  const whose = others.length > 0 ? `, with work by ${listed(others)}` : lost.length > 0 ? " of yours" : "";
  return `, overwriting ${update.git.added === undefined ? "up to " : ""}${plural(lost.length, "commit")}${whose}`;
}
