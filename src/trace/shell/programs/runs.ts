import type { Effect, EffectOf } from "../../effects.js";
import type { Complaint } from "../flow.js";
import { orHere } from "../operands.js";
import { type Call, exec, inert, type Meaning } from "../program.js";

/** What running a tool or a named script is for. */
export type Purpose = "test" | "format" | EffectOf<"check">["what"];

const COMPLAINTS: readonly Complaint[] = [
  [
    /^ERROR: file or directory not found: |^npm (?:error|ERR!) enoent Could not read package\.json|^error: could not find `Cargo\.toml`|^go: (?:go\.mod file not found|cannot find main module)/m,
    "missing-path",
  ],
  [
    /^npm (?:error|ERR!) could not determine executable|^(?:sh|\/bin\/sh): (?:1: |line 1: )?[\w.-]+: (?:command )?not found|^\S*python[\d.]*: No module named \w+$/m,
    "missing-program",
  ],
  [
    /^npm (?:error|ERR!) Missing script|ERR_PNPM_NO_SCRIPT|Command "[^"\n]{1,80}" not found|^error (?:Command|Script) .{1,80} not found|^error: Script not found|^make: \*\*\* No (?:rule to make target [^,\n]+\. {2}Stop|targets specified)|^error: Justfile does not contain|^\S+: error: (?:unrecognized arguments|argument )|^error: (?:unexpected argument|no such command)|^flag provided but not defined/m,
    "other",
  ],
];

/** These make a runner describe its work instead of doing it. */
const DOES_NOT_RUN =
  /^(?:--collect-only|--co|--list|--list-?[tT]ests|--fixtures|--markers|-list|--dry-run|--showConfig|--init|--print-config)$/;

/** These make a runner start another program, or write where it is told to. */
const REACHES_OUT =
  /^(?:--?(?:exec|toolexec|vettool|coverprofile)|--(?:script-shell|node-options|basetemp|junit-?xml|out(?:put)?-?(?:[fF]ile|[dD]ir)?|update\w*|snapshot-update)|-[ou])(?:=|$)/;
/** Others load a project's plugins or settings even to tell their version. */
const TELLS_VERSION =
  /^(?:python[\d.]*|pip[\d.]*|node|npm|bun|deno|uv|bash|zsh|make|cargo|rustc|javac|gcc|tsc)$/;

export function asksForHelp({ args }: Call): boolean {
  return args.length === 1 && /^(?:--version|-V|--help|-h|-version)$/.test(args[0] ?? "");
}

export function formatted(call: Call, operands: string[]): Effect[] {
  return orHere(operands).map((it) => ({ kind: "edit", path: call.path(it), via: "format" }));
}

export function runs(call: Call, purpose: Purpose | undefined): Meaning {
  const { argv } = call;

  if (asksForHelp(call)) return { effects: [TELLS_VERSION.test(call.name) ? inert(call) : exec(call)] };
  const describes =
    call.args.at(-1) === "-h" || call.args.some((arg) => /^--?help$/.test(arg) || DOES_NOT_RUN.test(arg));
  let effects: Effect[];
  if (purpose === undefined || describes) effects = [exec(call)];
  else if (purpose === "test") effects = [{ kind: "test", argv, outcome: "unknown" }];
  else if (purpose === "format") effects = [exec(call), ...formatted(call, [])];
  else effects = [{ kind: "check", what: purpose, argv, outcome: "unknown" }];
  if (effects[0]?.kind !== "exec" && call.args.some((arg) => REACHES_OUT.test(arg)))
    effects.unshift(exec(call));
  return { effects, complaints: COMPLAINTS };
}

/** Scripts with these in their name do more than their first word says. */
const REACHES_FURTHER =
  /deploy|publish|release|push|upload|migrat|install|clean|reset|seed|watch|serve|update/i;

const SCRIPT_NAMES: ReadonlyArray<readonly [RegExp, Purpose]> = [
  [/^(?:format|fmt|prettier|style)[:_-]?check|^check[:_-]?(?:format|fmt|style)/, "lint"],
  [/^(?:format|fmt|prettier|fix)(?:$|[:_-])|[:_-]fix$/, "format"],
  [/^(?:type[:_-]?check|check[:_-]?types?|types|tsc|mypy|test[:_-]types)(?:$|[:_-])/, "types"],
  [
    /^(?:tests?|unit(?:test)?s?|e2e|spec|jest|vitest|pytest|coverage|ci|verify)(?:$|[:_-])|[:_-]tests?$/,
    "test",
  ],
  [/^(?:lint|eslint|clippy|vet|check|validate)(?:$|[:_-])|[:_-](?:lint|check)$/, "lint"],
  [/^(?:build|compile|all)(?:$|[:_-])/, "build"],
];

/** What a script or target is for, going by its name. */
export function purposeOf(name: string): Purpose | undefined {
  return REACHES_FURTHER.test(name) ? undefined : SCRIPT_NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

/** Several targets in one call: each purpose once, and `exec` for any target that has none. */
export function runsAll(call: Call, purposes: Array<Purpose | undefined>): Meaning {
  const meanings = [...new Set(purposes)].map((purpose) => runs(call, purpose));
  return {
    ...meanings[0],
    effects: meanings.length > 0 ? meanings.flatMap((it) => it.effects) : [exec(call)],
  };
}
