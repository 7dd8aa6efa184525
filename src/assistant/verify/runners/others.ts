import { basename, dirname, extname } from "node:path";
import { shellWords } from "../../../text/shell-word.js";
import { type Check, escapePattern, type Filter, type Project } from "./runner.js";

const JVM = /\.(?:java|kts?|scala|groovy|gradle)$|(?:^|\/)pom\.xml$/;

const stem = (path: string) => basename(path, extname(path));

export function cargoRunner({ has }: Project): Check | undefined {
  if (!has("Cargo.toml")) return undefined;
  const command = "cargo test --workspace";
  const filtered = ({ path, name }: Filter) => {
    const target = path && /(?:^|\/)tests\/[^/]+\.rs$/.test(path) ? ["--test", stem(path)] : [];
    const words = [...target, ...(name ? ["--", name] : [])];
    return words.length > 0 ? `${command} ${shellWords(...words)}` : undefined;
  };
  return { runner: "cargo", command, covers: /\.rs$|(?:^|\/)Cargo\.toml$/, filtered };
}

export function goRunner({ has }: Project): Check | undefined {
  if (!has("go.mod")) return undefined;
  const filtered = ({ path, name }: Filter) => {
    const packages = path?.endsWith(".go") ? `./${dirname(path)}` : `./${path ? `${path}/` : ""}...`;
    return shellWords("go", "test", ...(name ? [`-run=${escapePattern(name)}`] : []), packages);
  };
  return { runner: "go", command: filtered({}), covers: /\.go$|(?:^|\/)go\.mod$/, filtered };
}

/** Both build tools read more than a name into other characters, and Maven's launcher splits words again. */
function javaTest({ path, name }: Filter, separator: string): string | undefined {
  if (path && !JVM.test(path)) return undefined;
  const isMethod = !path && /^[a-z]\w*$/.test(name ?? "");
  const test = [path ? stem(path) : isMethod ? "*" : undefined, name].filter(Boolean).join(separator);
  return /^[\w.#*]+$/.test(test) ? test : undefined;
}

export function mavenRunner({ has }: Project): Check | undefined {
  if (!has("pom.xml")) return undefined;
  // Maven distrusts what it cached from a mirror, and the settings that name the mirror are secret.
  const command = `${has("mvnw") ? "./mvnw" : "mvn"} -B -o -Daether.enhancedLocalRepository.trackingFilename=none test`;
  const filtered = (filter: Filter) => {
    const test = javaTest(filter, "#");
    return test && `${command} ${shellWords(`-Dtest=${test}`)} -Dsurefire.failIfNoSpecifiedTests=false`;
  };
  return { runner: "maven", command, covers: JVM, filtered };
}

export function gradleRunner({ has, files }: Project): Check | undefined {
  if (!["build", "settings"].some((name) => has(`${name}.gradle`) || has(`${name}.gradle.kts`)))
    return undefined;
  // Gradle reports success with no tests at all.
  if (!files.some((file) => /(?:^|\/)src\/\w*[tT]est\//.test(file))) return undefined;
  const command = `${has("gradlew") ? "./gradlew" : "gradle"} --offline --no-daemon --console=plain test`;
  const filtered = (filter: Filter) => {
    const test = javaTest(filter, ".");
    return test && `${command} --tests ${shellWords(test)}`;
  };
  return { runner: "gradle", command, covers: JVM, filtered };
}

export function makeRunner({ read }: Project): Check | undefined {
  const makefile = read("GNUmakefile") || read("makefile") || read("Makefile");
  const target = ["test", "tests", "check"].find((name) =>
    new RegExp(`^${name} *:(?!:?=)`, "m").test(makefile),
  );
  return target ? { runner: "make", command: `make ${target}`, covers: /^/ } : undefined;
}
