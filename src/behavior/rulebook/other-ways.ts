// The ways in which a needed command may have run although the agent didn't type it.
import { isRun, isUnknownWork } from "../../trace/effects.js";
import { baseName } from "../../trace/paths.js";
import { purposeOf } from "../../trace/shell/programs/runs.js";
import { type Scope, scopeOf } from "../check-scope.js";
import { commandWords, isNamedCommand, standsForCommand } from "../named-acts.js";
import type { RunAct } from "./acts.js";
import type { Need } from "./rule.js";

/** A script of the project's own that may start any of its checks. */
const OWN_CHECK = /(?:^|[/_.-])(?:ci|checks?|verify|validate|tests?|lint|pre-?commit)(?:[_.-][^/]*)?$/i;
const NAMES_SCRIPT = /^(?:p?npm|yarn|bun|make|just|task|mise) /;
const HOOK_RUNNER = /\b(?:pre-commit|prek|lefthook|lint-staged|hk)\b/;
/** How pre-commit, husky and their like name a step. */
const HOOK_STEP = /^.{1,80}\.{3}.{0,30}(?:Passed|Failed|Skipped)$|^(?:\$|>|✔️?|✓|husky|\[\w+\]) .{1,200}$/gm;
const LINTER = /^(?:biome|eslint|oxlint|ruff|clippy|golangci-lint)$/;

/** What one command shows of checks other than itself. */
export class OtherWays {
  private readonly scopes: Scope[];

  constructor(
    private readonly act: RunAct,
    private readonly output: string,
  ) {
    this.scopes = act.effects.filter(isRun).map(scopeOf);
  }

  /** It is a commit, and lets git's hooks run. */
  get runsHooks(): boolean {
    const typed = this.act.commands.at(-1) ?? [];
    return isNamedCommand("git commit", typed) && !isNamedCommand("git commit --no-verify", typed);
  }

  /** Its output names a step of a hook that does what is needed. */
  showsHook({ names }: Need): boolean {
    const steps = this.output.match(HOOK_STEP) ?? [];
    const words = steps.join(" ").split(/[^\w-]+/);
    const purposes = words.map((word) => (LINTER.test(word) ? "lint" : purposeOf(word)));
    return names.some((name) =>
      HOOK_RUNNER.test(name) ? steps.length > 0 : purposesOf(name).some((it) => purposes.includes(it)),
    );
  }

  /** A script that runs every check or echoes the needed one, or the tool that the needed script may only wrap. */
  mayMeet({ names }: Need): boolean {
    const { commands, effects } = this.act;
    const [program = "", script = ""] = commands.at(-1) ?? [];
    const isScript = program.includes("/") || /^(?:ba|z)?sh$/.test(program);
    if (isScript && OWN_CHECK.test(baseName(program.includes("/") ? program : script))) return true;
    const isWrapped = ({ kind, tool, targets }: Scope): boolean =>
      tool !== undefined &&
      targets.length === 0 &&
      names.some((name) => NAMES_SCRIPT.test(name) && purposesOf(name).includes(kind));
    if (this.scopes.some((scope) => scope.runsAll || isWrapped(scope))) return true;
    const startsOthers = effects.some((it) => isRun(it) || isUnknownWork(it) || it.kind === "git");
    const echoed = startsOthers ? this.output.matchAll(/^(?:\[[\w:-]+\] )?[$>+] (.{1,300})$/gm) : [];
    return [...echoed].some(([, line = ""]) =>
      line.split(" && ").some((one) => names.some((name) => standsForCommand(name, one.split(" ")))),
    );
  }
}

function purposesOf(name: string) {
  return commandWords(name).flatMap((word) => purposeOf(word) ?? []);
}
