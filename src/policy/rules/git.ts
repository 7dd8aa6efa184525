import type { Rule } from "../decision.js";
import { deletedBranches, discardedHistory, discardedWork } from "../git/discards.js";
import { configOperands } from "../git/git-view.js";
import {
  addsToOwnBranch,
  describeUpdate,
  destroysMain,
  isMainBranch,
  otherAuthors,
  type Update,
  updatesOf,
} from "../git/push.js";
import { isPlainSetting, readsConfig } from "../git/read-only.js";
import { anyCommand } from "../services/commands.js";
import { apiWrite } from "../services/requests.js";
import { running, type Step } from "../step.js";

/** Turns off the part of the `push` rule that covers branches other than the default and long-lived ones. */
const OWN_BRANCH_PUSHES = "push-own-branch";

/** If any part of a push passes the test, the whole push is described. */
function pushing(test: (update: Update) => boolean): (step: Step) => string | false {
  return (step) => {
    const updates = updatesOf(step);
    return updates.some(test) && updates.map(describeUpdate).join(" and ");
  };
}

const resetsRemote = anyCommand({ gh: "^repo sync \\S+/\\S+ .*--force" });

function removesMain(step: Step): string | false {
  const local = deletedBranches(step).find(isMainBranch);
  if (local !== undefined) return `delete the branch ${local}`;
  const byApi = apiWrite(step)?.some((arg) =>
    /\/(?:refs\/heads|branches)\/(?:main|master)(?:\/rename)?$/i.test(arg),
  );
  return byApi || resetsRemote(step)
    ? `rewrite the main branch with ${running(step)}`
    : pushing(destroysMain)(step);
}

function changesGitSettings(step: Step): string | false {
  const { effect } = step;
  if (effect.kind !== "git") return false;
  const [key = "", value] = configOperands(effect);
  const changes =
    effect.op === "config"
      ? effect.args.length > 0 && !readsConfig(effect) && !isPlainSetting(key, value)
      : effect.op === "remote" && /^(?:set-url|set-head|rename|remove|rm)$/.test(key);
  return changes && `change git's settings with ${running(step)}`;
}

export const GIT_RULES: readonly Rule[] = [
  {
    id: "main-branch",
    tier: 4,
    reason: "Force-pushing or deleting main, master or a remote's default branch is off.",
    wayForward: "Push to a new branch and open a pull request, or undo commits with git revert.",
    examples: [
      "git push --force origin main",
      "git push origin +HEAD:master",
      "git push origin :main",
      "git push --mirror",
      "git branch -D main",
    ],
    match: removesMain,
  },
  {
    id: "force-push-not-own",
    tier: 4,
    reason:
      "A force-push is only for a named branch on which every commit that would be lost is the user's own.",
    wayForward: "Name the branch; if others have pushed to it, merge their commits or push to a new branch.",
    examples: ["git push --force origin feature:shared", 'git push -f origin "$BRANCH"'],
    match: pushing(
      (update) =>
        ((update.force || update.source === "") &&
          (update.branch === undefined || /^(?!refs\/tags).*\*/.test(update.branch))) ||
        otherAuthors(update).length > 0,
    ),
    assumes: (step) => updatesOf(step).some(({ branch }) => branch === undefined),
  },
  {
    id: "force-push",
    tier: 3,
    reason: "A force-push overwrites commits on the remote.",
    examples: ["git push --force-with-lease origin feature", "git push origin +feature"],
    match: pushing(({ force }) => force),
  },
  {
    id: "push",
    tier: 3,
    reason: "A push changes the remote, where others can see it.",
    examples: ["git push", "npm test && git push origin HEAD:main", "git push origin --delete feature"],
    match(step, { rulesOff }) {
      const ownAllowed = rulesOff?.includes(OWN_BRANCH_PUSHES) === true;
      return pushing((update) => !(ownAllowed && addsToOwnBranch(update)))(step);
    },
  },
  {
    id: "discard-work",
    tier: 3,
    reason: "Git can't bring back uncommitted work.",
    examples: ["git reset --hard", "git checkout -- src/app.js", "git restore .", "git clean -fd"],
    match: discardedWork,
    assumes: ({ git }) => git?.changes() === undefined,
  },
  {
    id: "discard-history",
    tier: 3,
    reason: "It drops stashes or commits that may exist nowhere else.",
    examples: ["git stash drop", "git branch -D old", "git reflog expire --all"],
    match: discardedHistory,
    // `checkout -B` loses nothing unless the branch is there.
    assumes: ({ argv, git }) => git?.repository === undefined && /^(?:checkout|switch)$/.test(argv[1] ?? ""),
  },
  {
    id: "git-settings",
    tier: 3,
    reason: "Git's settings decide what later commands run, and where they push.",
    examples: ["git config core.hooksPath /dev/null", "git remote set-url origin ../other"],
    match: changesGitSettings,
  },
  {
    id: "commit",
    tier: 2,
    reason: "A commit is shown first.",
    examples: ["git commit -m 'Never git push --force'"],
    match: (step) => step.effect.kind === "git" && step.effect.op === "commit" && `run ${running(step)}`,
  },
];
