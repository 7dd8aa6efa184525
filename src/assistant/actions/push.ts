import type { ToolCall } from "../../agent/model.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { ToolError } from "../../workspace/tool.js";
import { asksForForce, mentionsPush, namesBranch, rulesOutPush } from "../consent/user-words.js";
import { complaint, type Git } from "../git/git.js";
import { commitsBetween } from "../git/position.js";
import { judgeCall, type Project } from "./project.js";
import { type ActionResult, type Proposal, Refusal } from "./proposal.js";

const MAX_LISTED = 20;

/** Warnings for a push that the user's words leave open. One that they rule out throws. */
export function checkPushWanted({ log }: Project): string[] {
  if (rulesOutPush(log.words)) {
    throw new Refusal(3, "unrequested-push", "The user said not to push, so nothing was pushed.");
  }
  return log.words.some(mentionsPush) ? [] : ['Your message didn\'t say "push".'];
}

/** Counts are against the remote as it was last fetched: nothing reaches it before the user's yes. */
export async function proposePush(project: Project, call: ToolCall, force: boolean): Promise<Proposal> {
  const { git } = project;
  const input = call.input as { remote?: string | null; branch?: string | null };
  await git.requireRepository();
  const branch = input.branch && input.branch !== "HEAD" ? input.branch : await git.branch();
  if (branch === undefined) throw new ToolError("HEAD is detached. Name the branch to push.");
  const remote = await remoteOf(git, branch, input.remote);

  const isName =
    !/^[-+]/.test(branch) && (await git.ask("check-ref-format", `refs/heads/${branch}`)) !== undefined;
  const sha = isName ? await git.commitOf(`refs/heads/${branch}`) : undefined;
  // A full refspec, as in the push itself, keeps git's settings from choosing another target.
  const ref = `refs/heads/${branch}`;
  const decision = judgeCall(project, {
    tool: call.tool,
    input: { remote, branch: isName ? `${branch}:${ref}` : branch },
  });
  if (sha === undefined)
    throw new ToolError(`There is no local branch "${excerpt(branch)}". Give a plain branch name.`);
  const warnings = checkPushWanted(project);
  const words = project.log.words.join("\n");
  // "Force-push it", "Which branch?", "topic" takes two messages.
  const previous = project.log.events.filter((event) => event.type === "user").at(-2)?.text ?? "";
  const wanted = asksForForce(mentionsPush(words) ? words : `${previous}\n${words}`);
  if (force && !(wanted && namesBranch(words, branch, remote))) {
    throw new Refusal(
      3,
      "unnamed-branch",
      `A force-push needs the user to ask for it and name the branch, as in "force-push ${branch}".`,
    );
  }

  const target = `${remote}/${branch}`;
  const known = await git.commitOf(`refs/remotes/${target}`);
  if (known === sha)
    throw new ToolError(`There is nothing to push: ${target} is already at ${sha.slice(0, 7)}.`);
  if (force && known === undefined)
    throw new ToolError(`${target} is not known here. Use git_push, or fetch first.`);
  const commits = await commitsBetween(git, known ?? `--remotes=${remote}`, sha);
  const lost = known === undefined ? [] : await commitsBetween(git, sha, known);
  if (force) warnings.push(...lost.slice(0, MAX_LISTED).map((commit) => `Overwrites ${commit}`));
  else if (lost.length > 0)
    warnings.push(`${target} has ${plural(lost.length, "commit")} that you lack, so it is likely to refuse.`);

  const tracks = (await git.ask("config", "--get", `branch.${branch}.merge`)) !== undefined;
  const lease = force ? known : undefined;
  const what = `${plural(commits.length, "commit")} to ${known ? "" : "the new branch "}${target}`;
  const action = lease
    ? `force-push ${what}, overwriting ${plural(lost.length, "commit")} there (now at ${lease.slice(0, 7)})`
    : `push ${what}`;
  return {
    subject: { kind: "push", remote, branch, sha, commits: commits.slice(0, MAX_LISTED), lease },
    title: `${force ? "Force-push" : "Push"} to ${target}`,
    decision,
    restatement: `This will ${action}${tracks ? "" : `, and make it the upstream of ${branch}`}.`,
    paths: [],
    warnings,
    basis: [known, await git.branch(), await git.ask("remote", "get-url", "--push", "--all", "--", remote)],
    async run(signal): Promise<ActionResult> {
      const leased = lease ? [`--force-with-lease=${ref}:${lease}`] : [];
      // Settings could otherwise send tags and submodules along.
      const only = ["--no-follow-tags", "--recurse-submodules=no"];
      const exit = await git.run(["push", ...only, ...leased, "--", remote, `${sha}:${ref}`], { signal });
      if (exit.code === 0) {
        // `--set-upstream` does nothing for a commit that is pushed by its hash.
        if (!tracks) {
          await git.run(["config", `branch.${branch}.remote`, remote]);
          await git.run(["config", `branch.${branch}.merge`, ref]);
        }
        const summary = `${force ? "force-pushed" : "pushed"} ${what}`;
        return { result: { output: `The user confirmed: ${summary}.` }, done: { summary, paths: [], sha } };
      }
      const outcome = exit.stopped
        ? "was interrupted, and may or may not have arrived"
        : "failed or was rejected";
      const failure =
        `The push to ${target} ${outcome}. Your commits are safe here.\n${complaint(exit)}`.trim();
      return {
        result: {
          output: `${failure}\nDon't force it. If the remote has new commits, fetch and merge them; otherwise tell the user.`,
          isError: true,
        },
        failure,
      };
    },
  };
}

async function remoteOf(git: Git, branch: string, given: string | null | undefined): Promise<string> {
  const remotes = (await git.demand(["remote"])).split("\n").filter(Boolean);
  if (remotes.length === 0)
    throw new ToolError("This repository has no remote. The user can add one with `git remote add`.");
  const setting = (key: string): Promise<string | undefined> => git.ask("config", "--get", key);
  const remote =
    given ||
    (await setting(`branch.${branch}.pushRemote`)) ||
    (await setting("remote.pushDefault")) ||
    (await setting(`branch.${branch}.remote`)) ||
    (remotes.length === 1 ? remotes[0] : "origin");
  if (remote !== undefined && remotes.includes(remote) && !remote.startsWith("-")) return remote;
  throw new ToolError(
    `There is no remote "${excerpt(remote ?? "")}". The remotes are: ${remotes.join(", ")}.`,
  );
}
