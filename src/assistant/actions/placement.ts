import { parse } from "unbash";
import type { Decision } from "../../policy/decide.js";
import type { Part } from "../../policy/decision.js";
import { onlyReads } from "../../policy/git/read-only.js";
import { programName, type Step } from "../../policy/step.js";
import { isRooted } from "../../trace/paths.js";
import type { Project } from "./project.js";

export interface JudgedCommand {
  command: string;
  /** What it does, with the scripts and aliases that it starts unfolded. */
  steps: Step[];
  decision: Decision;
}

/** One member of a list such as `a && b; c`. */
export interface Piece {
  /** What stands before it. */
  operator: "&&" | "||" | ";";
  text: string;
  /** It only sets the shell up, as `cd` does, so each later piece needs it again. */
  setup: boolean;
}

const PACKAGE_MANAGERS =
  /^(?:npm|pnpm|yarn|bun|corepack|pip[\d.]*|pipx|pipenv|uv|poetry|pdm|conda|mamba|micromamba|cargo|go|bundle|gem|composer|dotnet)$/;
const INSTALLS =
  /^(?:install|i|ci|add|remove|rm|uninstall|update|up|upgrade|sync|lock|compile|dedupe|fetch|get|download|tidy|restore|require)$/;
const LOOKS_UP = /^(?:view|info|outdated|audit|index)$/;
const VALUED_OPTIONS =
  /^(?:-[CF]|--(?:filter|dir|prefix|cwd|workspace|project|directory|python|registry|cache-dir))$/;
const SETUP = /^(?:cd|pushd|popd|source|\.|export|unset|set|umask)$/;

/** A package manager's subcommand, however the manager is started: `.venv/bin/pip`, `python -m pip`, `pnpm -C web`. */
function packageVerb(argv: readonly string[]): string | undefined {
  const [written = "", ...rest] = argv;
  // Elsewhere, a file of that name is a script of the project's.
  if (/[\\/]/.test(written) && !/(?:^|[\\/])(?:\.?bin|Scripts)[\\/][^\\/]+$/.test(written)) return undefined;
  const program = programName(written);
  if (/^(?:python[\d.]*|py)$/.test(program)) return rest[0] === "-m" ? packageVerb(rest.slice(1)) : undefined;
  if (!PACKAGE_MANAGERS.test(program)) return undefined;
  const takesValue = (word = ""): boolean =>
    VALUED_OPTIONS.test(word) || (program === "npm" && word === "-w");
  const [first, second, third] = rest.filter(
    (word, at) => !word.startsWith("-") && !takesValue(rest[at - 1]),
  );
  if (first === undefined) return program === "yarn" && !rest.includes("--version") ? "install" : undefined;
  if (program === "corepack") return packageVerb(rest);
  if (program === "yarn" && first === "workspace") return third;
  return `${program} ${first}` === "uv pip" || `${program} ${first}` === "go mod" ? second : first;
}

export function isInstall(argv: readonly string[]): boolean {
  return INSTALLS.test(packageVerb(argv) ?? "");
}

function needsNetwork(argv: readonly string[]): boolean {
  return (
    isInstall(argv) || LOOKS_UP.test(packageVerb(argv) ?? "") || /^(?:curl|wget|gh|glab)$/.test(argv[0] ?? "")
  );
}

function activatesVirtualenv([program, file = ""]: readonly string[]): boolean {
  return (program === "source" || program === ".") && /(?:^|\/)bin\/activate$/.test(file);
}

/** An install runs the project's own hooks and virtualenv, which the policy has judged with it. */
export function ownSteps({ steps }: JudgedCommand): Step[] {
  return steps.filter(
    ({ guessed, argv, callers }) =>
      !guessed && !callers.some(needsNetwork) && ![argv, ...callers].some(activatesVirtualenv),
  );
}

export function usesNetwork(command: JudgedCommand): boolean {
  return ownSteps(command).some(
    ({ effect, argv }) =>
      needsNetwork(argv) ||
      (effect.kind === "git" && /^(?:fetch|pull|push|clone|ls-remote|submodule)$/.test(effect.op)),
  );
}

/** Out there, it would read secret files. */
export function mayShowSecrets({ steps, decision }: JudgedCommand): boolean {
  const searches = steps.some(({ effect, guessed }) => !guessed && effect.kind === "search");
  return searches || decision.parts.some(({ rule }) => rule === "may-show-secrets");
}

/** Only what is understood and needs it leaves the sandbox: a script could hide a push behind a harmless name. */
export function runsOutside({ sandboxed }: Project, command: JudgedCommand): boolean {
  const { decision } = command;
  const rules = decision.parts.map(({ rule }) => rule);
  if (rules.every((rule) => rule === "read-only" || rule === "test")) return false;
  if (!sandboxed || rules.includes("outside-sandbox")) return true;
  if (mayShowSecrets(command)) return false;
  const own = ownSteps(command);
  if (own.some(({ effect }) => effect.kind === "opaque")) return false;
  // Deleting or overwriting a project's file takes neither the network nor the user's rights.
  const inProject = own.every(({ changes }) => changes.every(({ real }) => !real.some(isRooted)));
  const needsRights = ({ tier, rule }: Part): boolean =>
    tier === 3 && !(inProject && /^(?:delete|overwrite)/.test(rule));
  if (decision.parts.some(needsRights) && !rules.includes("unknown")) return true;
  const isGit = ({ effect }: Step): boolean => effect.kind === "git";
  const reaches = ({ effect, argv }: Step): boolean =>
    effect.kind === "git" ? !onlyReads(effect) : needsNetwork(argv);
  const runsCode = ({ effect, argv, followed }: Step): boolean =>
    argv.length > 0 && !followed && !(effect.kind === "exec" && effect.inert);
  return own.some(reaches) && own.every((step) => reaches(step) || isGit(step) || !runsCode(step));
}

/** `undefined` where running the pieces one by one would not be the same as running the whole. */
export function piecesOf(command: string): Piece[] | undefined {
  const script = parse(command);
  if (script.errors?.length || /<<|\$[?!_$]/.test(command)) return undefined;
  const pieces: Piece[] = [];
  for (const { command: list, background } of script.commands) {
    if (background) return undefined;
    const [nodes, operators] = list.type === "AndOr" ? [list.commands, list.operators] : [[list], []];
    for (const [at, node] of nodes.entries()) {
      const text = command.slice(node.pos, node.end);
      const setup = node.type === "Command" && SETUP.test(node.name?.value ?? "set");
      const simple = node.type === "Command" || node.type === "Pipeline" || node.type === "Subshell";
      if (!simple || (setup && /\$\(|`|^set\b/.test(text)) || /^(?:exit|exec|trap|alias|eval)\b/.test(text))
        return undefined;
      pieces.push({ operator: operators[at - 1] ?? ";", text, setup });
    }
  }
  return pieces;
}
