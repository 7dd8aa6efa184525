import { byName, words } from "../../../text/word-lists.js";
import { Options } from "../options.js";
import { inert, type Program, type ProgramTable, preceded } from "../program.js";
import { formatted, type Purpose, runs } from "./runs.js";

function always(purpose: Purpose): Program {
  return (call) => runs(call, purpose);
}

/** A tool whose first operand says what it does. */
function bySubcommand(purposes: Record<string, Purpose>, valued = ""): Program {
  const table = byName(purposes);
  const names = words(valued);
  return (call) => {
    const { operands } = new Options(
      call.args.filter((arg) => arg[0] !== "+"),
      names,
      true,
    );
    if (call.args.join() === "version" && call.name === "go") return { effects: [inert(call)] };
    return runs(call, table.get(operands[0] ?? ""));
  };
}

const cargoSubcommand = bySubcommand(
  { "test t nextest": "test", "build b doc": "build", "check c": "types", clippy: "lint", fmt: "format" },
  "-C -Z --config --color",
);

const cargo: Program = (call) => {
  if (call.args.includes("fmt") && call.args.includes("--check")) return runs(call, "lint");
  if (call.args.includes("--no-run")) return runs(call, "build");
  const fixes = call.args[0] === "fix" || call.args.includes("--fix");
  return preceded(fixes ? formatted(call, []) : [], cargoSubcommand(call));
};

const goSubcommand = bySubcommand({ test: "test", build: "build", vet: "lint", "fmt fix": "format" }, "-C");

/** Snapshot runners can rewrite what they compare with. */
const snapshotRunner: Program = (call) => {
  if (call.name === "vitest" && /^(?:list|init|bench)$/.test(call.args[0] ?? ""))
    return runs(call, undefined);
  return runs(call, call.args[0] === "typecheck" ? "types" : "test");
};

export const CHECKERS: ProgramTable = {
  "pytest py.test unittest doctest nose2 nosetests trial tox nox mocha _mocha ava tap jasmine uvu gotestsum rspec phpunit ctest bats pester":
    always("test"),
  "jest vitest": snapshotRunner,
  "tsc tsgo vue-tsc svelte-check mypy pyright basedpyright pyre": (call) =>
    runs(call, call.args.includes("-b") || call.args.includes("--build") ? "build" : "types"),
  "flake8 pylint pyflakes pycodestyle pydocstyle bandit staticcheck shellcheck yamllint actionlint hadolint":
    always("lint"),
  "py_compile compileall javac rustc gcc g++ cc clang clang++ webpack rollup esbuild tsup ninja":
    always("build"),
  cargo,
  go: goSubcommand,
  "playwright karma cypress": bySubcommand({ "test run start": "test" }),
  "vite next nuxt astro ng react-scripts dotnet swift zig mix flutter dart": bySubcommand({
    test: "test",
    "build compile": "build",
    "lint check analyze": "lint",
  }),
  "django-admin django": bySubcommand({ test: "test", check: "lint" }),
  ty: bySubcommand({ check: "types" }),
};
