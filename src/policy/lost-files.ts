import { posix } from "node:path";
import { baseName, isRooted } from "../trace/paths.js";
import type { PolicyContext } from "./context.js";
import { inFolder, isGlob } from "./glob.js";
import { GIT_LOCK, isAgentsCache, isTemporary, isWithin } from "./places.js";
import { listed, type Overwrite, type Step } from "./step.js";

/** What tools leave behind, whether or not git is told to ignore it. */
const CACHE =
  /(?:^|\/)(?:__pycache__|node_modules|\.tox|\.coverage|coverage\.(?:out|xml)|\.DS_Store|\.\w+[-_]?cache)(?:\/|$)|\.py[co]$/;

/** Folders that a build, an install or a test run fills. */
const OUTPUT_FOLDERS = `dist build builds _build out obj bin lib target release debug coverage htmlcov gen generated
  vendor deps pods carthage deriveddata bower_components venv virtualenv env site _site public static tmp temp log logs
  storybook-static playwright-report test-results next nuxt output svelte-kit astro angular docusaurus expo turbo nx
  vite vercel netlify serverless gradle dart_tool nox eggs hypothesis nyc_output stack-work terraform yarn pnpm-store`;
const OUTPUT_FOLDER = new RegExp(
  `(?:^|/)(?:\\.?(?:${OUTPUT_FOLDERS.split(/\s+/).join("|")})|(?:dist|build|cmake-build|bazel|\\.venv)-[^/]+|[^/]*(?:cache|caches|[-_.](?:out|build|dist)|\\.egg-info))(?:/|$)`,
  "i",
);
const OUTPUT_FILE =
  /\.(?:log|out|tmp|temp|pid|lock|swp|orig|rej|map|tsbuildinfo|o|a|so|dylib|dll|exe|pdb|class|jar|wasm|whl|vsix|tgz|test|prof|lcov|[cm]?js|d\.ts|css|html)$|(?:^|[/._-])(?:gen|generated|lock)\.\w+$|(?:^|[/._-])test[._-][^/]*(?:db|sqlite3?)(?:-wal|-shm)?$/i;

const DATA_FOLDER =
  /(?:^|\/)\.?(?:[\w-]*data|datasets?|db|databases?|uploads?|media|storage|backups?|dumps?|volumes?|checkpoints?|recordings?)(?:\/|$)/i;
/** Settings for one machine are written by hand, whatever their language. */
const LOCAL_SETTINGS =
  /(?:^|[/._-])(?:local|config|settings|override)(?:[._-][\w-]+)*\.(?:[cm]?js|css|html)$/i;

const MAX_FILES_LOOKED_AT = 300;

/** Going by its name alone, a tool made it and can make it again. */
export function looksGenerated(path: string): boolean {
  if (CACHE.test(path)) return true;
  const output = OUTPUT_FOLDER.exec(path);
  if (output === null) return OUTPUT_FILE.test(path) && !LOCAL_SETTINGS.test(path) && !DATA_FOLDER.test(path);
  // `public/uploads` is data, and so is `data/out`.
  return !DATA_FOLDER.test(path.replace(/deriveddata/i, ""));
}

/** For where nothing else can be known: a temp file, a cache, or a project's build, unless a server runs it. */
export function isScratchByName(path: string, onServer: boolean): boolean {
  return (
    (!onServer && /(?:^|\/)(?:dist|build|\.next)(?:\/|$)/.test(path)) ||
    CACHE.test(path) ||
    /^(?:\/var)?\/tmp\/[^*]|^\/var\/(?:cache|lib\/apt\/lists)\/|(?:^|\/)\.?cache(?:\/|$)|\.(?:pid|lock)$/.test(
      path,
    )
  );
}

/** An ignored path with some other name is judged by the files in it. One with no extension and no text is a built program. */
function canBeRebuilt(path: string, { facts }: PolicyContext): boolean {
  // A search may find any of the files in its folder.
  const top = path.replace(/\/\*\*$/, "");
  if (looksGenerated(top) || facts.exists(top) === false) return true;
  if (DATA_FOLDER.test(top)) return false;
  const paths = [top];
  for (const next of paths) {
    const names = facts.entries(next) ?? [];
    if (names.length === 0 && (/.\.\w+$/.test(baseName(next)) || facts.content(next))) return false;
    const inside = names.map((name) => inFolder(next, name)).filter((it) => !looksGenerated(it));
    if (paths.push(...inside) > MAX_FILES_LOOKED_AT) return false;
  }
  return true;
}

function isInProject(path: string): boolean {
  return !isRooted(path) && path !== "." && !path.startsWith("..");
}

export function isIgnored(path: string, { facts }: PolicyContext): boolean {
  return isInProject(path) && facts.repository(".")?.ignores(path) === true;
}

/** Whether losing it loses nothing that the user made. */
export function isScratch(path: string, context: PolicyContext): boolean {
  if (isTemporary(path, context) || context.isOwnFile?.(path) || isAgentsCache(path, context)) return true;
  if (GIT_LOCK.test(path)) return true;
  if (!isInProject(path)) return false;
  return CACHE.test(path) || (isIgnored(path, context) && canBeRebuilt(path, context));
}

/** A log gives way to a new run's output or to another log. Nothing makes it again when some other file takes its name. */
function buriesLog(file: string, { source }: Pick<Overwrite, "source">, context: PolicyContext): boolean {
  if (source === undefined || !file.endsWith(".log") || !isInProject(file) || context.isOwnFile?.(file))
    return false;
  return !/\.log(?:\.|$)/.test(source) && !isScratch(source, context);
}

/** What only the working tree holds at or under a path: each file, with the words for it. */
function unsavedIn(
  path: string,
  overwrite: Overwrite,
  context: PolicyContext,
): Array<{ path: string; what: string }> {
  const changes = context.facts.repository(posix.dirname(path))?.changes() ?? [];
  const unsaved = changes.flatMap((change) => {
    const file = isWithin(change.path, path) ? path : isWithin(path, change.path) ? change.path : undefined;
    if (file === undefined) return [];
    if (change.untracked && /\.(?:log|out|tmp)$/.test(file) && !buriesLog(file, overwrite, context))
      return [];
    return {
      path: file,
      what: change.untracked ? `the untracked ${file}` : `the uncommitted changes in ${file}`,
    };
  });
  if (unsaved.length > 0 || !isIgnored(path, context)) return unsaved;
  return [{ path, what: `the ignored ${path}` }];
}

/** Git's list of changes lacks ignored files, so those under a copied folder or glob are found from the source. */
function ignoredUnder(target: string, { source }: Overwrite, context: PolicyContext): string[] {
  const { facts } = context;
  if (source === undefined || isGlob(source)) return [];
  const pairs = [target, inFolder(target, baseName(source))].map((to) => ({ from: source, to }));
  for (const { from, to } of pairs) {
    const shared = facts.entries(from)?.filter((name) => name !== ".git" && facts.exists(inFolder(to, name)));
    for (const name of shared ?? []) {
      const pair = { from: inFolder(from, name), to: inFolder(to, name) };
      if (pairs.length < MAX_FILES_LOOKED_AT && !CACHE.test(pair.to)) pairs.push(pair);
    }
  }
  return pairs
    .slice(2)
    .filter(({ from, to }) => facts.entries(to)?.length === 0 && !losesNothing(to, { source: from }, context))
    .map(({ to }) => to)
    .filter((path) => isIgnored(path, context));
}

/** A folder or a glob is replaced only in the files that the source has too. */
function isReplaced(file: string, target: string, { path, source }: Overwrite, { facts }: PolicyContext) {
  if (source === undefined) return file === target && !isGlob(path);
  if (isGlob(source)) return facts.exists(inFolder(posix.dirname(source), baseName(file))) === true;
  if (file === target && facts.entries(target)?.length === 0) return true;
  // `cp -r a b` fills `b/a`, and `cp -r a/. b` fills `b`.
  return [target, inFolder(target, baseName(source))].some((folder) => {
    // Git lists a folder that is wholly untracked as one change.
    if (isWithin(file, folder))
      return facts.entries(source)?.some((name) => facts.exists(inFolder(folder, name))) === true;
    const below = folder === "." ? `/${file}` : file.slice(folder.length);
    return file !== target && isWithin(folder, file) && facts.exists(source + below) === true;
  });
}

/** An agent that has a file's text before it, and puts its own in its place, is editing. */
function isRewrite(file: string, overwrite: Overwrite, context: PolicyContext): boolean {
  const { source, isAgentsText, wasRead } = overwrite;
  const use = context.agentsUse?.(file);
  if (use === "written") return true;
  if (use === undefined && !wasRead) return false;
  return isAgentsText || source === file || (source !== undefined && isScratch(source, context));
}

/** New text that has most of the old lines was written with the file in view. Cursor reports every edit so. */
function keepsMost(old: string, text: string): boolean {
  const kept = new Set(text.split(/\r?\n/));
  const lines = old.split(/\r?\n/).filter((line) => /\w/.test(line));
  return lines.filter((line) => kept.has(line)).length > lines.length / 2;
}

function losesNothing(
  file: string,
  { source, text }: Pick<Overwrite, "source" | "text">,
  context: PolicyContext,
): boolean {
  const { facts } = context;
  const old = facts.content(file);
  if (old === "" || facts.exists(file) !== true) return true;
  if (isScratch(file, context) && !buriesLog(file, { source }, context)) return true;
  if (old === undefined) return false;
  return text === undefined ? source !== undefined && old === facts.content(source) : keepsMost(old, text);
}

/** The work that a step writes over and git can't bring back. With no repository to ask, there is none. */
export function overwrittenWork(
  { overwrite, changes, host }: Step,
  context: PolicyContext,
): string | undefined {
  if (overwrite === undefined || host !== undefined) return undefined;
  // Asking git takes longer than all the rest, so it comes last.
  const targets = changes.at(-1)?.real.filter((target) => !isRewrite(target, overwrite, context)) ?? [];
  const lost = targets.flatMap((target) =>
    unsavedIn(target, overwrite, context).filter(
      ({ path }) =>
        isReplaced(path, target, overwrite, context) &&
        !isRewrite(path, overwrite, context) &&
        !losesNothing(path, overwrite, context),
    ),
  );
  if (lost.length === 0)
    for (const path of targets.flatMap((target) => ignoredUnder(target, overwrite, context)))
      if (!isRewrite(path, overwrite, context)) lost.push({ path, what: `the ignored ${path}` });
  if (lost.length === 0) return undefined;
  const { source } = overwrite;
  return `overwrite ${listed(lost.map(({ what }) => what))}${source === undefined ? "" : ` with ${source}`}`;
}
