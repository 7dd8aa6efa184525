import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { shellWords } from "../../text/shell-word.js";
import { fields, string } from "../../transcripts/fields.js";
import { TOOLS_FOLDER } from "../../workspace/dependencies.js";
import type { Project } from "../../workspace/test-runners/runner.js";

/** How one language's dependencies get into a project's folder. */
export interface Installer {
  /** Prints the version of what they are built for. */
  version: string;
  /** All in the project that decides what is installed. */
  inputs: unknown[];
  /** Runs even where the task has an install command of its own. */
  prepare?: string;
  install: string;
  /** Files in the home folder that name its registry. */
  settings: string[];
}

const NODE_LOCKFILES = ["pnpm-lock.yaml", "yarn.lock", "package-lock.json", "npm-shrinkwrap.json"];
export const LOCKFILES = [...NODE_LOCKFILES, "uv.lock", "go.sum", "Cargo.lock"];

const NODE_FIELDS = [
  "dependencies",
  "devDependencies",
  "optionalDependencies",
  "peerDependencies",
  "workspaces",
];
const PNPM_BY_LOCKFILE: Readonly<Record<string, string>> = { "5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8" };
const TEST_GROUPS = ["test", "tests", "testing"];
const REQUIREMENTS = /^(?:requirements(?:[-_./](\w+))?|(\w+)[-_]requirements|(tests?)\/requirements)\.txt$/;

/** One for each language in which the project declares something to install. */
export function installersFor(project: Project): Installer[] {
  return [node, python, go, cargo].flatMap((installer) => installer(project) ?? []);
}

/** No package's install script is run. */
function node({ files, has, read }: Project): Installer | undefined {
  const manifest = fields(parseJson(read("package.json")));
  const declares = NODE_FIELDS.some((field) => Object.keys(manifest[field] ?? {}).length > 0);
  if (!declares && !has("pnpm-workspace.yaml")) return undefined;
  // A release changes a manifest, and nothing that is installed.
  const manifests = files
    .filter((path) => /(?:^|\/)package\.json$/.test(path))
    .map((path) => {
      const all = fields(parseJson(read(path)));
      return [path, ...[...NODE_FIELDS, "name", "overrides"].map((field) => all[field])];
    });
  const common = {
    version: "node --version",
    inputs: [manifests, ...NODE_LOCKFILES.map(read)],
    settings: [".npmrc", ".yarnrc", ".yarnrc.yml"],
  };
  const pinned = (name: string) =>
    new RegExp(`^${name}@(\\d[\\w.-]*)`).exec(String(manifest.packageManager))?.[1];
  const tool = (spec: string) => `npm install --global --prefix ${TOOLS_FOLDER} --ignore-scripts ${spec}`;
  const bin = `${TOOLS_FOLDER}/bin`;
  if (has("pnpm-lock.yaml")) {
    const [, format = ""] = /^lockfileVersion: '?([\d.]+)/.exec(read("pnpm-lock.yaml")) ?? [];
    const prepare = tool(`pnpm@${pinned("pnpm") ?? PNPM_BY_LOCKFILE[format] ?? "10"}`);
    const install = `${bin}/pnpm install --frozen-lockfile --ignore-scripts --store-dir ~/pnpm-store`;
    return { ...common, prepare, install };
  }
  if (read("yarn.lock").includes("__metadata:")) {
    const install = `YARN_NODE_LINKER=node-modules ${bin}/yarn install --mode=skip-build`;
    return { ...common, prepare: tool(`@yarnpkg/cli-dist@${pinned("yarn") ?? "4"}`), install };
  }
  if (has("yarn.lock"))
    return {
      ...common,
      prepare: tool("yarn@1"),
      install: `${bin}/yarn install --frozen-lockfile --ignore-scripts`,
    };
  const verb = NODE_LOCKFILES.some(has) ? "ci" : "install --legacy-peer-deps";
  return { ...common, install: `npm ${verb} --ignore-scripts --no-audit --no-fund` };
}

/** The project itself is installed as editable, so its tests import the workspace's code. */
function python({ files, has, read }: Project): Installer | undefined {
  const pyproject = tomlIn(read("pyproject.toml"));
  const isPackage = has("setup.py") || "build-system" in pyproject;
  const lists = new Map(files.filter((path) => REQUIREMENTS.test(path)).map((path) => [path, kindOf(path)]));
  if (!isPackage && lists.size === 0 && !("project" in pyproject)) return undefined;
  const groups = fields(pyproject["dependency-groups"]);
  const wanted = {
    lists: forTests([...lists.values()]),
    groups: forTests(Object.keys(groups)),
    extras: forTests(Object.keys(fields(fields(pyproject.project)["optional-dependencies"]))),
  };
  const pip = ".venv/bin/python -m pip install --quiet";
  const common = {
    version: "python3 --version",
    inputs: ["pyproject.toml", "setup.py", "setup.cfg", "uv.lock", ...lists.keys()].map(read),
    prepare: "python3 -m venv .venv",
    settings: [".config/pip/pip.conf", ".pip/pip.conf", "Library/Application Support/pip/pip.conf"],
  };
  const itself = (extras: string[]) => (isPackage ? ["-e", extras.length > 0 ? `.[${extras}]` : "."] : []);
  if (has("uv.lock")) {
    // uv only reads its lockfile, since that holds addresses which would pass by the user's mirror.
    const chosen = [
      ...wanted.groups.map((it) => `--group=${it}`),
      ...wanted.extras.map((it) => `--extra=${it}`),
    ];
    const options = shellWords(
      "--frozen",
      "--no-hashes",
      "--no-emit-project",
      "--no-default-groups",
      ...chosen,
    );
    const exported = `${pip} --target ~/uv uv && ~/uv/bin/uv export ${options} > ~/locked.txt`;
    return {
      ...common,
      install: `${exported} && ${pip} ${shellWords(...itself([]), "pytest")} -r ~/locked.txt`,
    };
  }
  const named = [...lists].filter(([, kind]) => kind === "" || wanted.lists.includes(kind));
  const listed = [fields(pyproject.project).dependencies, ...wanted.groups.map((name) => groups[name])];
  const words = [
    // What extras a setup.py has is known only by running it, and pip passes over unknown ones.
    ...itself("project" in pyproject ? wanted.extras : TEST_GROUPS),
    ...named.flatMap(([path]) => ["-r", path]),
    ...listed.flat().flatMap((requirement) => string(requirement) ?? []),
  ];
  return { ...common, install: `${pip} ${shellWords(...words, "pytest")}` };
}

function kindOf(path: string): string {
  return REQUIREMENTS.exec(path)?.slice(1).find(Boolean) ?? "";
}

/** `dev` often holds linters and documentation tools too, so it is taken only where nothing is meant for tests. */
function forTests(names: readonly string[]): string[] {
  const meant = names.filter((name) => TEST_GROUPS.includes(name));
  return meant.length > 0 ? meant : names.filter((name) => name === "dev");
}

function go({ read }: Project): Installer | undefined {
  if (!/^require\b/m.test(read("go.mod"))) return undefined;
  const folders = `GOMODCACHE="$PWD/${TOOLS_FOLDER}/go" GOCACHE="$PWD/${TOOLS_FOLDER}/go-build"`;
  return {
    version: "go version",
    inputs: ["go.mod", "go.sum"].map(read),
    // Listing also compiles, and fails where the task's fault keeps a package from building.
    install: `(export ${folders} GOFLAGS=-modcacherw GOTOOLCHAIN=local; go mod download && { go list -export -deps -test ./... >/dev/null; true; })`,
    settings: [".config/go/env", "Library/Application Support/go/env"],
  };
}

/** Vendored, so that no registry's settings are needed later. */
function cargo({ files, read }: Project): Installer | undefined {
  const manifests = files.filter((path) => /(?:^|\/)Cargo\.toml$/.test(path)).map(read);
  if (read("Cargo.toml") === "" || !manifests.some((text) => /dependencies[\].]/.test(text)))
    return undefined;
  const vendor =
    "cargo vendor --respect-source-config --manifest-path ../Cargo.toml crates > cargo/config.toml";
  return {
    version: "cargo --version",
    inputs: [read("Cargo.lock") || manifests],
    install: `mkdir -p ${TOOLS_FOLDER}/cargo && (cd ${TOOLS_FOLDER} && ${vendor})`,
    settings: [".cargo/config.toml"],
  };
}

function tomlIn(text: string): Record<string, unknown> {
  try {
    return parseToml(text);
  } catch {
    // The installer will say what is wrong with it.
    return {};
  }
}
