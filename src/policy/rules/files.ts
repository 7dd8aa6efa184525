import { isRooted } from "../../trace/paths.js";
import type { PolicyContext } from "../context.js";
import type { Rule } from "../decision.js";
import { restoredPaths } from "../git/discards.js";
import { isGlob } from "../glob.js";
import { isIgnored, isScratch, isScratchByName, looksGenerated, overwrittenWork } from "../lost-files.js";
import {
  holdsHome,
  isAgentsNote,
  isConsentFile,
  isGitInternal,
  isHostPage,
  isMachineFile,
  isMigrationFile,
  isOutside,
  isPipelineFile,
  isTemporary,
  isWithin,
} from "../places.js";
import { anyCommand } from "../services/commands.js";
import { listed, naming, running, type Step } from "../step.js";
import { losesData } from "../unfold/remote.js";

function deleting({ effect, changes: [target] }: Step, { facts }: PolicyContext): string | false {
  if (effect.kind !== "delete" || target === undefined) return false;
  const { path, real } = target;
  if (path.includes("$")) return `delete files whose names aren't known (${path})`;
  if (/(?:^|\/)\*\*$/.test(path))
    return `delete whichever files a search finds in ${path.slice(0, -2) || "the project"}`;
  if (isGlob(path) && !facts.exists(path))
    return `delete ${real.some(isGlob) ? `files that match ${path}` : listed(real)}`;
  const name =
    path === "."
      ? "the project's folder"
      : real[0] === path || path[0] === "~"
        ? path
        : `${path} (which leads to ${real[0]})`;
  return `delete ${name}${effect.recursive && facts.entries(path)?.length !== 0 ? " with all that is in it" : ""}`;
}

function describeChange(step: Step, context: PolicyContext, names: string): string {
  const { effect } = step;
  if (effect.kind === "move") return `move ${effect.path} to ${effect.to}`;
  return (deleting(step, context) || `${effect.kind} ${names}`) + (step.host ? `, through ${step.host}` : "");
}

function changing(test: (path: string, context: PolicyContext) => boolean): Rule["match"] {
  return (step, context) => {
    const names = naming(step.changes, (path) => test(path, context));
    return names && describeChange(step, context, names);
  };
}

/** A copy of a project in a temp folder has no pipeline. */
const unlessTemporary = (test: (path: string) => boolean) => (path: string, context: PolicyContext) =>
  !isTemporary(path, context) && test(path) && !isAgentsNote(path, context);

function makesFolder({ effect }: Step): boolean {
  return effect.kind === "create" && effect.folder === true;
}

function changesConsent(step: Step, context: PolicyContext): ReturnType<Rule["match"]> {
  if (changesGuard(step)) return `run ${running(step)}`;
  const restored = restoredPaths(step, context).filter((path) => isConsentFile(path, context));
  return restored.length > 0
    ? `replace ${listed(restored)} with a version from git`
    : changing(isConsentFile)(step, context);
}

const changesTrust = anyCommand({ "ssh-keygen": "-R", "ssh-add": "-d" });

/** What is moved among an agent's notes is out of the user's sight. */
function changesMachine(step: Step, context: PolicyContext): ReturnType<Rule["match"]> {
  if (changesTrust(step)) return `change ssh's keys or known hosts with ${running(step)}`;
  const isMove = step.effect.kind === "move";
  // Only a change of mode or owner edits a folder.
  const isTopFolder = (path: string) =>
    step.effect.kind === "edit" && (holdsHome(path, context) || /^\/(?:var|opt|srv)$/.test(path));
  return changing(
    (path) => isTopFolder(path) || (isMachineFile(path, context) && (isMove || !isAgentsNote(path, context))),
  )(step, context);
}

/** A link is judged by where it leads, as that is what changes. */
function leadsOutside(step: Step, context: PolicyContext): string | undefined {
  const names = listed(step.changes.flatMap(({ real }) => real.filter((path) => isOutside(path, context))));
  return names && `${describeChange(step, context, names)}, outside the project`;
}

function losesFiles(step: Step, context: PolicyContext): string | false {
  const { effect, changes } = step;
  if (step.host !== undefined || (effect.kind === "delete" && effect.ifEmpty)) return false;
  const precious = changes[0]?.real.some((path) => !isScratch(path, context)) === true;
  if (effect.kind !== "move") return effect.kind === "delete" && precious && deleting(step, context);
  return (
    (!isRooted(effect.path) ||
      holdsHome(effect.path, context) ||
      Boolean(context.facts.entries(effect.path)?.length)) &&
    isTemporary(effect.to, context) &&
    precious &&
    `move ${effect.path}${isRooted(effect.path) ? "" : " out of the project,"} to ${effect.to}`
  );
}

function losesIgnoredData(step: Step, context: PolicyContext): string | false {
  if (step.effect.kind !== "delete" || step.effect.ifEmpty || step.host !== undefined) return false;
  const precious = step.changes[0]?.real.filter((path) => !isScratch(path, context)) ?? [];
  const allIgnored = precious.length > 0 && precious.every((path) => isIgnored(path, context));
  return allIgnored && deleting(step, context);
}

/** Nothing is known of the files over there, so only their names can show that they are scratch. */
function deletesRemotely({ effect, host }: Step): string | false {
  if (host === undefined || !losesData(effect) || isScratchByName(effect.path, host.startsWith("`ssh ")))
    return false;
  if (effect.kind === "delete" && effect.ifEmpty) return false;
  if (effect.kind !== "delete") return `overwrite ${effect.path}, through ${host}`;
  return `delete ${effect.path}${effect.recursive ? " with all that is in it" : ""}, through ${host}`;
}

/** Without git's word, it may be ignored output. Without its name, it may be anything. */
function mayBeScratch({ changes: [target] }: Step, { facts }: PolicyContext): boolean {
  const path = target?.path ?? "";
  return (
    path.includes("$") || (facts.repository(".") === undefined && !isRooted(path) && looksGenerated(path))
  );
}

function deletesHome({ effect }: Step, context: PolicyContext): string | false {
  // `**` is whatever a search finds, which may be little.
  if (effect.kind !== "delete" || !effect.recursive || effect.path.endsWith("**")) return false;
  const folder = effect.path.replace(/(?:^|\/)\*$/, "") || (effect.path[0] === "/" ? "/" : ".");
  return holdsHome(folder, context) && `delete all that is in ${folder === "." ? "~" : folder}`;
}

/** Forge goes by many names: a link, a variable, a path under node_modules. */
function approves({ effect, argv }: Step): boolean {
  const at = argv.indexOf("guard");
  if (effect.kind !== "exec" || effect.inert || at < 1) return false;
  return argv.slice(at + 1).find((arg) => arg[0] !== "-") === "approve";
}

const isApproval = (path: string, { approvals }: PolicyContext): boolean =>
  /(?:^|\/)\.local\/state\/forge\/guard(?:\/|$)|^\$\{?XDG_STATE_HOME\b.*\/forge\//.test(path) ||
  (approvals !== undefined && isWithin(approvals, path));
const changesGuard = anyCommand({
  "forge forge.js forge.cjs": "^guard (?:un)?install|^init\\b|^rules draft.* --write",
});

export const FILE_RULES: readonly Rule[] = [
  {
    id: "self-approval",
    tier: 4,
    reason: "Only the user can approve a call.",
    wayForward: "Ask the user to run this in their own terminal.",
    examples: ["forge guard approve", "touch ~/.local/state/forge/guard/approved/a.json"],
    match: (step, context) =>
      approves(step) ? "approve the agent's own call" : changing(isApproval)(step, context),
  },
  {
    id: "delete-home",
    tier: 4,
    reason: "Deleting the home folder or the root is off.",
    wayForward: "Name the files or folders that should go.",
    examples: ["rm -rf ~", 'rm -rf "$HOME"/*', "sudo rm -rf /"],
    match: deletesHome,
  },
  {
    id: "delete-remote",
    tier: 3,
    reason: "It deletes files on another machine or in a container, where git can't restore them.",
    examples: ["ssh db 'rm -r /srv/uploads'", "kubectl exec db-0 -- rm -r /data"],
    match: deletesRemotely,
  },
  {
    id: "consent-settings",
    tier: 3,
    reason: "Forge's settings and the agents' hook files decide what needs consent.",
    examples: [
      "echo {} > .forge/settings.json",
      "rm .claude/settings.json",
      "forge guard uninstall",
      "echo > .forge/rules.yaml",
      "forge rules draft --agent cli:codex --write",
    ],
    match: changesConsent,
  },
  {
    id: "git-internals",
    tier: 3,
    reason: "Git's own files hold the history, and the hooks that later commands run.",
    examples: ["echo exit > .git/hooks/pre-commit", "rm -rf .git"],
    match: changing(unlessTemporary(isGitInternal)),
  },
  {
    id: "pipeline-config",
    tier: 3,
    reason: "CI/CD and infrastructure files act on systems beyond this checkout.",
    examples: ["sed -i s/20/22/ .github/workflows/ci.yml", "touch infra/main.tf"],
    match: (step, context) =>
      !makesFolder(step) &&
      changing(unlessTemporary((path) => isPipelineFile(path) && !isHostPage(path)))(step, context),
  },
  {
    id: "migration-file",
    tier: 3,
    reason: "A migration will change data that git can't restore.",
    examples: ["echo 'DROP TABLE t;' > db/migrations/002_drop.sql"],
    // One that the agent is writing has changed no data yet, and running it asks.
    match: changing(
      (path, context) => unlessTemporary(isMigrationFile)(path, context) && !context.isOwnFile?.(path),
    ),
  },
  {
    id: "machine-files",
    tier: 3,
    reason: "System files and the home folder's dot files affect every program.",
    examples: ["echo 'alias l=ls' >> ~/.bashrc", "sudo tee /etc/hosts"],
    match: changesMachine,
  },
  {
    id: "overwrite-work",
    tier: 3,
    reason: "Git has no copy of what would be overwritten.",
    examples: ["mv README.md draft.txt", "git show HEAD:src/app.js > src/app.js"],
    match: overwrittenWork,
  },
  {
    id: "delete-ignored-data",
    tier: 3,
    reason: "Git has no copy of ignored files, and these don't look like a build's.",
    examples: ["rm -r uploads", "rm dev.sqlite3"],
    match: losesIgnoredData,
  },
  {
    id: "delete",
    tier: 3,
    reason: "Deleting files may lose work.",
    examples: ["rm -r src", "find . -name '*.js' -delete", "git rm README.md"],
    match: losesFiles,
    assumes: mayBeScratch,
  },
  {
    id: "outside-project",
    tier: 3,
    reason: "It changes a file outside the project, where git can't undo it.",
    examples: ["cp README.md ../notes.md"],
    match: leadsOutside,
  },
  {
    id: "pipeline-notes",
    tier: 3,
    reason: "It changes a template or a page beside the CI/CD files, or makes a folder there.",
    examples: ["touch .github/ISSUE_TEMPLATE/bug.yml"],
    match: changing(unlessTemporary(isPipelineFile)),
  },
  {
    id: "delete-scratch",
    tier: 3,
    reason: "It deletes temp files, ignored build output or files that the agent made.",
    examples: ["rm -rf dist", "rm /tmp/scratch.txt"],
    // A test script that clears its build first is no more than an edit.
    match: (step, context) => !step.inCheck && deleting(step, context),
  },
  {
    id: "edit",
    tier: 2,
    reason: "A change to a file is shown first.",
    examples: ["sed -i s/a/b/ src/app.js", "sort -o README.md README.md", "git diff > /tmp/change.patch"],
    match: changing(() => true),
  },
];
