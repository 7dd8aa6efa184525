import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { plural } from "../../text/plural.js";
import type { RunOutcome } from "../../trace/effects.js";
import { runInProject } from "../../workspace/project-sandbox.js";
import { readText } from "../files/listing.js";
import { askPython } from "./ask-python.js";
import { unknownSymbols } from "./unknown-symbols.js";

const SCRIPT = /\.(?:[cm]?[jt]s|[jt]sx)$/;
const BUILDS = [
  { files: /\.rs$/, manifest: "Cargo.toml", command: "cargo check --workspace" },
  { files: /\.go$/, manifest: "go.mod", command: "go vet ./..." },
];
const BUILD_SECONDS = 300;
const MAX_OUTPUT_CHARS = 12_000;

interface Options {
  signal?: AbortSignal;
  unsandboxed?: boolean;
}

/** `unsure` says why a file is neither known to be sound nor known to be broken. */
interface FileCheck {
  problems: string[];
  unsure?: string;
}

export interface Fallback {
  command: string;
  outcome: RunOutcome;
  summary: string;
  output: string;
}

/** An import and type check of changed files, for a project without tests. `undefined` if none can be checked. */
export async function checkChanged(
  root: string,
  changed: readonly string[],
  options: Options,
): Promise<Fallback | undefined> {
  const files = changed
    .map((file) => relative(root, resolve(root, file)))
    .filter((file) => existsSync(join(root, file)));
  const own = files.filter((file) => file.endsWith(".py") || SCRIPT.test(file));
  const builds = BUILDS.filter(
    (it) => existsSync(join(root, it.manifest)) && files.some((file) => it.files.test(file)),
  );
  const count = own.length + files.filter((file) => builds.some((it) => it.files.test(file))).length;
  if (count === 0) return undefined;
  const checks: FileCheck[] = [];
  for (const file of own) checks.push(await checkFile(root, file, options.signal));
  for (const { command } of builds) checks.push(await build(root, command, options));
  const problems = checks.flatMap((check) => check.problems);
  const unsure = checks.flatMap((check) => check.unsure ?? []);
  const outcome = problems.length > 0 ? "failed" : unsure.length > 0 ? "unknown" : "passed";
  const verdict =
    outcome === "passed"
      ? "passed"
      : `${outcome === "failed" ? "failed" : "is unfinished"}: ${[...problems, ...unsure][0]?.split("\n")[0]}`;
  return {
    command: [
      ...(own.length > 0 ? [`import and type check of ${own.join(", ")}`] : []),
      ...builds.map((it) => it.command),
    ].join("; "),
    outcome,
    summary: `No tests; the import and type check of ${plural(count, "file")} ${verdict}`,
    output: [...problems, ...unsure].join("\n").slice(0, MAX_OUTPUT_CHARS),
  };
}

async function checkFile(root: string, file: string, signal?: AbortSignal): Promise<FileCheck> {
  const text = readText(root, file);
  if (text === undefined || signal?.aborted) return { problems: [], unsure: `${file}: not checked` };
  const { unknown, reason } = await unknownSymbols(root, file, "", text, { signal });
  const loaded = SCRIPT.test(file) ? await compile(root, file) : await importModule(root, file, signal);
  const problems = [...unknown.map(({ message }) => message), ...loaded.problems].map(
    (it) => `${file}: ${it}`,
  );
  const unsure = loaded.unsure ?? reason;
  return { problems, unsure: unsure && `${file}: ${unsure}` };
}

async function compile(root: string, file: string): Promise<FileCheck> {
  const { compilerErrors } = await import("./symbols/typescript.js");
  return {
    problems: compilerErrors(root, join(root, file)).map(({ line, message }) => `Line ${line}: ${message}`),
  };
}

async function importModule(root: string, file: string, signal?: AbortSignal): Promise<FileCheck> {
  const answer = await askPython<[FileCheck]>(root, "imports", { path: join(root, file) }, signal);
  return answer?.[0] ?? { problems: [], unsure: "importing it gave no result" };
}

async function build(root: string, command: string, options: Options): Promise<FileCheck> {
  const result = await runInProject(command, {
    ...options,
    root,
    seconds: BUILD_SECONDS,
    discardWrites: true,
  });
  if (result.exitCode >= 127) return { problems: [], unsure: `${command} didn't finish` };
  return { problems: result.exitCode === 0 ? [] : [`${command}\n${result.output}`] };
}
