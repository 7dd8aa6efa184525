import { basename, dirname, extname } from "node:path/posix";
import { escapePattern } from "../../text/escape-pattern.js";
import { shellWords } from "../../text/shell-word.js";
import type { Filter, Project, TestRunner } from "./runner.js";

const JVM = /\.(?:java|kts?|scala|groovy|gradle)$|(?:^|\/)pom\.xml$/;

const stem = (path: string) => basename(path, extname(path));

export function* cargoRunners({ has, bareCheckout }: Project): Generator<TestRunner> {
  if (!has("Cargo.toml")) return;
  const command = `cargo test ${bareCheckout ? "--offline" : "--workspace"}`;
  const filtered = ({ paths, name }: Filter) => {
    const areTargets = paths.every((path) => /(?:^|\/)tests\/[^/]+\.rs$/.test(path));
    const targets = areTargets ? paths.flatMap((path) => ["--test", stem(path)]) : [];
    const words = [...targets, ...(name ? ["--", name] : [])];
    return words.length > 0 ? `${command} ${shellWords(...words)}` : undefined;
  };
  const covers = /\.rs$|(?:^|\/)Cargo\.toml$/;
  yield { runner: "cargo", command, covers, testFile: /\.rs$/, prints: "test result: ok\\. [1-9]", filtered };
}

export function* goRunners({ has, bareCheckout }: Project): Generator<TestRunner> {
  if (!has("go.mod")) return;
  // Vet's rules grow with each release, and would fail older code that its own tests pass.
  const start = ["go", "test", ...(bareCheckout ? ["-vet=off"] : [])];
  const packageOf = (path: string) =>
    path.endsWith(".go") ? `./${dirname(path)}`.replace(/^\.\/\.$/, ".") : `./${path}/...`;
  const filtered = ({ paths, name }: Filter) => {
    const packages = paths.length > 0 ? new Set(paths.map(packageOf)) : ["./..."];
    return shellWords(...start, ...(name ? [`-run=${escapePattern(name)}`] : []), ...packages);
  };
  const language = { covers: /\.go$|(?:^|\/)go\.mod$/, testFile: /_test\.go$/ };
  yield { ...language, runner: "go", command: filtered({ paths: [] }), prints: "^ok\\s", filtered };
}

/** Both build tools read more than a name into other characters, and Maven's launcher splits words again. */
function javaTest({ paths: [path, ...more], name }: Filter, separator: string): string | undefined {
  if (more.length > 0 || (path && !JVM.test(path))) return undefined;
  const isMethod = !path && /^[a-z]\w*$/.test(name ?? "");
  const test = [path ? stem(path) : isMethod ? "*" : undefined, name].filter(Boolean).join(separator);
  return /^[\w.#*]+$/.test(test) ? test : undefined;
}

export function* mavenRunners({ has }: Project): Generator<TestRunner> {
  if (!has("pom.xml")) return;
  // Maven distrusts what it cached from a mirror, and the settings that name the mirror are secret.
  const command = `${has("mvnw") ? "./mvnw" : "mvn"} -B -o -Daether.enhancedLocalRepository.trackingFilename=none test`;
  const filtered = (filter: Filter) => {
    const test = javaTest(filter, "#");
    return test && `${command} ${shellWords(`-Dtest=${test}`)} -Dsurefire.failIfNoSpecifiedTests=false`;
  };
  yield { runner: "maven", command, covers: JVM, filtered };
}

export function* gradleRunners({ has, files }: Project): Generator<TestRunner> {
  if (!["build", "settings"].some((name) => has(`${name}.gradle`) || has(`${name}.gradle.kts`))) return;
  // Gradle reports success with no tests at all.
  if (!files.some((file) => /(?:^|\/)src\/\w*[tT]est\//.test(file))) return;
  const command = `${has("gradlew") ? "./gradlew" : "gradle"} --offline --no-daemon --console=plain test`;
  const filtered = (filter: Filter) => {
    const test = javaTest(filter, ".");
    return test && `${command} --tests ${shellWords(test)}`;
  };
  yield { runner: "gradle", command, covers: JVM, filtered };
}

export function* makeRunners({ read }: Project): Generator<TestRunner> {
  const makefile = read("GNUmakefile") || read("makefile") || read("Makefile");
  const target = ["test", "tests", "check"].find((name) =>
    new RegExp(`^${name} *:(?!:?=)`, "m").test(makefile),
  );
  if (target) yield { runner: "make", command: `make ${target}`, covers: /^/, scripted: true };
}
