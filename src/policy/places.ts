import { isRooted } from "../trace/paths.js";
import type { PolicyContext } from "./context.js";

const anyOf =
  (...patterns: RegExp[]) =>
  (path: string): boolean =>
    patterns.some((pattern) => pattern.test(path));

export const isPipelineFile = anyOf(
  /(?:^|\/)\.(?:github|gitlab|gitea|forgejo|circleci|buildkite|woodpecker|teamcity|semaphore|tekton|azure-pipelines|ci)(?:\/|$)/i,
  // Under a source folder, these are names of layers and modules.
  /^(?!(?:.*\/)?(?:src|lib|internal|pkg|tests?|docs?)\/)(?:.*\/)?(?:infra|infrastructure|terraform|k8s|kubernetes|helm|ansible|deploy|ci)(?:\/|$)/i,
  /^infra(?:\/|$)/i,
  /(?:^|\/)\.?(?:gitlab-ci|travis|drone|woodpecker|cirrus|appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild|buildspec|appspec|codemagic|bitrise|goreleaser|serverless|skaffold|render)(?:[.-][\w-]+)?\.ya?ml$/i,
  /(?:^|\/)(?:jenkinsfile[\w.-]*|procfile|codeowners|vercel\.json|(?:netlify|fly|wrangler)\.toml)$|\.(?:tf|tfvars|jenkinsfile|gitlab-ci\.yml)$/i,
);

/** What a code host only shows to people. */
export const isHostPage = anyOf(
  /(?:^|\/)\.git(?:hub|lab|ea)\/(?:(?:issue|discussion|(?:pull|merge)_request)_templates?(?:\/|\.md$)|(?:funding\.yml|(?:readme|contributing|security|support|code_of_conduct)\.md)$|.*\.(?:png|jpe?g|gif|svg|webp)$)/i,
);

/** A git that was killed leaves it behind, and git itself says to remove it. */
export const GIT_LOCK = /(?:^|\/)\.git\/(?:worktrees\/[^/]+\/)?index\.lock$/;

export const isMigrationFile = anyOf(
  /(?:^|\/)(?:migrations?|migrate)\/(?:v?\d|[^/]+\.sql$|versions\/)/i,
  /(?:^|\/)alembic\/versions\//i,
);

export const isGitInternal = anyOf(
  /(?:^|\/)\.git(?:\/(?!info\/exclude$|[\w-]*msg[\w.-]*$|(?:worktrees\/[^/]+\/)?index\.lock$)|$)/i,
  /(?:^|\/)\.(?:husky|githooks)(?:\/|$)/i,
  /(?:^|\/)(?:\.gitconfig|\.config\/git\/config|\.pre-commit-config\.yaml|\.?lefthook\.ya?ml)$/i,
);

export const isAgentSettings = anyOf(
  /(?:^|\/)(?:\.forge|\.config\/(?:forge|opencode(?!\/(?:themes|tui\.json))))(?:\/|$)|(?:^|\/)forge\/(?:settings\.json|rules\.yaml)$/i,
  /(?:^|\/)\.(?:claude|codex|gemini|opencode|cursor|copilot|github\/copilot)(?:$|\/(?:settings[\w.]*|config\.(?:toml|json)|hooks\.json|\*+)$|\/(?:hooks|plugins?|policies|extensions)(?:\/|$))/i,
  /(?:^|\/)(?:opencode\.jsonc?|\.mcp\.json|claude_desktop_config\.json|\.claude\.json|managed-settings\.json|\.codex\/rules\/.*)$/i,
);

export function isConsentFile(path: string, context: PolicyContext): boolean {
  const {
    settings: { user },
    facts,
  } = context;
  return (
    (isAgentSettings(path) && !isTemporary(path, context)) ||
    (user !== undefined && facts.realPath(user.file) === path)
  );
}

const TEMP =
  /^(?:(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)|\/dev\/shm|(?:~|[A-Za-z]:\/Users\/[^/]+)\/AppData\/Local\/Temp|\$\{?TMPDIR(?::-\/tmp)?\}?)\/[^/]+/;
const SYSTEM =
  /^\/$|^(?:\/private)?\/(?:etc|usr(?!\/src)|s?bin|lib\w*|boot|dev|proc|sys|var\/spool|Library|System)(?:\/|$)|^[A-Za-z]:\/(?:[Ww]indows|WINDOWS|Program ?(?:Files[^/]*|Data))(?:\/|$)/;

export function isWithin(folder: string, path: string): boolean {
  return folder === "." ? !isRooted(path) : path === folder || path.startsWith(`${folder}/`);
}

/** Beside a project or a home that is itself in a temp folder, files are as precious as anywhere. */
export function isTemporary(path: string, { root, facts }: PolicyContext): boolean {
  const top = TEMP.exec(path)?.[0];
  if (top === undefined || /\/\*+$/.test(top)) return false;
  return ![root, facts.realPath("~")].some((kept) => kept !== undefined && isWithin(top, kept));
}

export function isOutside(path: string, context: PolicyContext): boolean {
  if (path.startsWith("$") || isTemporary(path, context)) return false;
  return /^(?:~|\.\.(?:\/|$))/.test(path) || (isRooted(path) && context.root !== undefined);
}

/** Where, in a home folder, the CLIs tell their agents to keep plans and notes. */
const NOTES =
  /^\.(?:claude[\w-]*\/(?:plans|projects\/[^/]+\/(?:memory|[\da-f-]{36}))|cursor\/plans|copilot\/session-state|gemini\/tmp|codex\/memories|local\/share\/opencode\/plans|cache)(?:\/|$)/;

/** On Linux, macOS and Windows. */
const CACHES =
  /^(?:\.cache\/|Library\/(?:Caches\/|Developer\/Xcode\/DerivedData(?:\/|$))|AppData\/Local\/[\w-]*cache(?:\/|$))/;

const HOME_FOLDER = /^(?:[a-z]:)?\/(?:root|(?:home|Users)\/[^/]+)(?=\/)/i;

/** The part of a path below the home folder, which may be the project's folder too. */
function inHome(path: string, { facts }: PolicyContext): string | undefined {
  if (path.startsWith("~/")) return path.slice(2);
  const home = HOME_FOLDER.exec(path)?.[0] ?? facts.realPath("~");
  if (home === undefined || !isWithin(home, path) || path === home) return undefined;
  return home === "." ? path : path.slice(home.length + 1);
}

export function isAgentsNote(path: string, context: PolicyContext): boolean {
  return context.keepsNotes === true && !/[$]|\.\./.test(path) && NOTES.test(inHome(path, context) ?? "");
}

export function isAgentsCache(path: string, context: PolicyContext): boolean {
  return context.keepsNotes === true && !/[$]|\.\./.test(path) && CACHES.test(inHome(path, context) ?? "");
}

/** The root, a home folder, or a folder that holds one. */
export function holdsHome(path: string, { facts }: PolicyContext): boolean {
  if (
    /^(?:[a-z]:|\/mnt\/[a-z]|\/System\/Volumes\/Data)?(?:\/|\/root|\/(?:home|Users)(?:\/[^/]+)?)$|^(?:~\w*|[a-z]:|\$USERPROFILE)$/i.test(
      path,
    )
  )
    return true;
  const home = facts.realPath("~");
  return home !== undefined && (path === home || (path !== "." && isWithin(path, home)));
}

/** Agents' tools keep checkouts of projects in their own folders. */
const TOOLS_WORKTREES = /^\.(?:[^/]+\/){1,3}worktrees\/|^\.[\w-]*worktrees\//;

/** What macOS and Windows run at each login or in each shell. */
const STARTS_UP =
  /^(?:Library\/LaunchAgents|(?:OneDrive\/)?Documents\/(?:Windows)?PowerShell|AppData\/Roaming\/.*\/Startup)\//i;

/** System folders, and the dot files of a home folder. */
export function isMachineFile(path: string, context: PolicyContext): boolean {
  if (isTemporary(path, context)) return false;
  const own = inHome(path, context) ?? "";
  if (TOOLS_WORKTREES.test(own) && !path.includes("$")) return false;
  return (
    SYSTEM.test(path) ||
    /^~\w+\/\.|^\$PROFILE$/i.test(path) ||
    /^\.(?!\.(?:\/|$))/.test(own) ||
    STARTS_UP.test(own)
  );
}
