import { baseName } from "../trace/paths.js";

export const CODE_EXTENSIONS =
  "[cm]?[jt]sx?|pyi?|pyx|rs|go|java|kts?|scala|rb|php|swift|cs|c|cc|cpp|cxx|h|hpp|vue|svelte|dart|exs?|zig|lua";

const CODE = new RegExp(`\\.(?:${CODE_EXTENSIONS})$`);
const TEST =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testing)\/|(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)s?\.\w+$|[a-z]Tests?\.\w+$/;
const TEMP_FOLDER =
  /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders)|dev)\/|(?:^|\/)(?:tmp|temp|scratch|\.tmp)\/[^/]+$/;
const THROWAWAY_NAME =
  /(?:^|[_.-])(?:repro\w*|debug|scratch|tmp|temp)(?:[_.-]|\d)|\.(?:bak|backup|orig|log|out|patch|diff)$/;
const CONVENTIONAL =
  /^(?:\..+|(?:readme|license|licence|changelog|changes|contributing|agents|claude|gemini|memory|todo|makefile|justfile|dockerfile|gemfile|pipfile|cmakelists)\b.*|package(?:-lock)?\.json|[jt]sconfig.*\.json|.*\.lock|.*\.config\.\w+|cargo\.toml|pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|(?:tox|pytest)\.ini|go\.(?:mod|sum)|pom\.xml|(?:build|settings)\.gradle.*|(?:docker-)?compose\.ya?ml|__init__\.py|conftest\.py|settings(?:\.local)?\.json|(?:lib|main|mod)\.rs|index\.[jt]sx?|main\.(?:go|py))$/i;

const TOP_LEVEL =
  /^(?:[\w.-]+\.(?:toml|ini|cfg)|src|lib|app|tests?|docs?|scripts|vendor|node_modules|build|dist)$/;

export function isCode(path: string): boolean {
  return CODE.test(path);
}

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** A manual, a note or a changelog. */
export function isProse(path: string): boolean {
  return /\.(?:md[xc]?|rst|adoc|log)$|(?<!requirements[\w-]{0,40}|CMakeLists)\.txt$|(?:^|\/)(?:README|NOTES?|TODO|CHANGE(?:S|LOG)|HINTS?)$/i.test(
    path,
  );
}

/** A temp file, a reproduction script, a log: no part of the work that is handed in. */
export function isScratch(path: string): boolean {
  return TEMP_FOLDER.test(path) || THROWAWAY_NAME.test(baseName(path));
}

/** A name that so many projects have that trying it is no guess. */
export function isConventional(path: string): boolean {
  return CONVENTIONAL.test(baseName(path)) || TOP_LEVEL.test(path);
}

/** Agents' tools load these into the context themselves, and transcripts don't show it. */
export function isPreloaded(path: string): boolean {
  return /^(?:AGENTS|CLAUDE|GEMINI|MEMORY)(?:\.local)?\.md$/.test(baseName(path));
}

/** A file that tells an agent how to work: those above, a skill, a command or a rule. */
export function isInstructions(path: string): boolean {
  return (
    isPreloaded(path) ||
    /(?:^|\/)(?:SKILL|CONTRIBUTING)\.md$|(?:^|\/)(?:skills|commands|rules|workflows|prompts)\/.*\.mdc?$|instructions\.md$/i.test(
      path,
    )
  );
}

/** An agent's or editor's own plans, hooks and plug-ins: no part of what the project builds or tests. */
export function isToolFile(path: string): boolean {
  return /(?:^|\/)\.(?:claude(?!\/worktrees\/)|codex(?!\/worktrees\/)|gemini|opencode|pi|cursor(?!\/worktrees\/)|vscode)\//.test(
    path,
  );
}

/** The project's own code, as opposed to its tests, docs, settings and scratch files. */
export function isSource(path: string): boolean {
  return isCode(path) && !isTest(path) && !isScratch(path);
}
