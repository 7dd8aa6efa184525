import type { EffectOf } from "../../trace/effects.js";
import { Options } from "../../trace/shell/options.js";
import { GLOBAL_VALUED } from "../../trace/shell/programs/git.js";
import type { Change, PolicyFacts, Repository } from "../context.js";
import { commitOptions, gitOptions } from "./git-options.js";

export type GitEffect = EffectOf<"git">;
export type Setting = readonly [key: string, value: string];

/** A repository as the earlier parts of the same command leave it. `undefined` is "unknown". */
export interface GitView {
  repository: Repository | undefined;
  branch(): string | undefined;
  changes(): readonly Change[] | undefined;
  /** Every value of a setting. The last one wins. */
  config(key: string): string[];
  /** Commits that the command makes first. Unknown once it moves or rewrites branches. */
  added: number | undefined;
}

const MOVES_BRANCHES = /^(?:rebase|reset|merge|pull|fetch|cherry-pick|revert|am|update-ref|filter-\w+)$/;

export function globalOptions({ options = [] }: GitEffect): Options {
  return new Options(options, GLOBAL_VALUED);
}

export function splitSetting(text: string): Setting {
  const equals = text.indexOf("=");
  return equals < 0 ? [text, "true"] : [text.slice(0, equals), text.slice(equals + 1)];
}

/** The key and the value that `git config` is told to set. */
export function configOperands({ args }: GitEffect): string[] {
  const { operands } = gitOptions(args, "", "-f --file --type --default --blob --comment");
  return operands[0] === "set" ? operands.slice(1) : operands;
}

/** Follows what a command does to git, step by step. */
export class GitHistory {
  private readonly settings: Setting[] = [];
  private readonly variables = new Map<string, string>();
  private readonly switched = new Map<string, string | undefined>();
  private added: number | undefined = 0;
  private changesHold = true;

  constructor(private readonly facts: PolicyFacts) {}

  view(effect: GitEffect): GitView {
    const { cwd = "." } = effect;
    const options = globalOptions(effect);
    const elsewhere = options.has("--git-dir", "--namespace") || this.variables.has("GIT_DIR");
    const repository = elsewhere ? undefined : this.facts.repository(cwd);
    const given = [...this.settings, ...this.fromVariables(), ...options.values("-c").map(splitSetting)];
    // A switch in another folder may have been in this repository.
    const switched = this.switched.size > 0 ? { to: this.switched.get(cwd) } : undefined;
    const changesHold =
      this.changesHold && !options.has("--work-tree") && !this.variables.has("GIT_WORK_TREE");
    return {
      repository,
      branch: () => (switched ? switched.to : (repository?.branch() ?? this.facts.branch)),
      changes: () => (changesHold ? repository?.changes() : undefined),
      config: (key) =>
        [...(repository?.config() ?? []), ...given]
          .filter(([name]) => name.toLowerCase() === key.toLowerCase())
          .map(([, value]) => value),
      added: this.added,
    };
  }

  setVariables(assignments: readonly string[]): void {
    for (const [name, value] of assignments.map(splitSetting)) this.variables.set(name, value);
  }

  /** Work may have been brought into files that git now calls unchanged. */
  forgetChanges(): void {
    this.changesHold = false;
  }

  learn(effect: GitEffect): void {
    const { op, args, cwd = "." } = effect;
    if (op === "stash" && args.some((arg) => arg === "pop" || arg === "apply")) this.forgetChanges();
    if (op === "config") {
      const [key, value] = configOperands(effect);
      if (key !== undefined && value !== undefined) this.settings.push([key, value]);
    } else if (op === "checkout" || op === "switch") this.learnSwitch(effect);
    else if (op === "branch" && gitOptions(args, "--move").has("-m", "-M", "--move")) {
      const { operands } = new Options(args);
      this.moveTo(cwd, operands.length === 1 ? operands[0] : undefined);
    } else if (op === "symbolic-ref" && new Options(args).operands.length > 1) this.moveTo(cwd, undefined);
    else if (op === "commit" && this.added !== undefined && !commitOptions(effect).has("--amend"))
      this.added++;
    else if (op === "commit" || MOVES_BRANCHES.test(op)) this.added = undefined;
  }

  private learnSwitch(effect: GitEffect): void {
    const { op, args, cwd = "." } = effect;
    const options = gitOptions(args, "--detach", "-b -B -c -C --create --force-create --orphan");
    const made = options.value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan");
    const [name, more] = options.operands;
    if (made !== undefined) {
      this.moveTo(cwd, made);
      this.added = undefined;
    } else if (name === undefined || (op === "checkout" && (more !== undefined || this.facts.exists(name))))
      return;
    else if (args.at(-2) !== "--") {
      const plain = /^\w[\w./-]*$/.test(name) && !options.has("-t", "--track", "-d", "--detach");
      this.moveTo(cwd, plain ? name : undefined);
    }
  }

  private moveTo(cwd: string, branch: string | undefined): void {
    this.switched.clear();
    this.switched.set(cwd, branch);
    if (this.added !== 0) this.added = undefined;
  }

  private fromVariables(): Setting[] {
    const numbered = [...this.variables].flatMap(([name, key]): Setting[] =>
      name.startsWith("GIT_CONFIG_KEY_")
        ? [[key, this.variables.get(name.replace("KEY", "VALUE")) ?? ""]]
        : [],
    );
    const quoted =
      this.variables
        .get("GIT_CONFIG_PARAMETERS")
        ?.replaceAll("'='", "=")
        .match(/'[^']*'/g) ?? [];
    return [...numbered, ...quoted.map((it) => splitSetting(it.slice(1, -1)))];
  }
}
