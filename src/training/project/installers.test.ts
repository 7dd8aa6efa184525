import { expect, test } from "vitest";
import { installersFor } from "./installers.js";

const installers = (files) =>
  installersFor({
    files: Object.keys(files),
    has: (path) => path in files,
    read: (path) => files[path] ?? "",
  });
const commands = (files) =>
  installers(files)
    .flatMap(({ prepare, install }) => [prepare ?? [], install].flat())
    .join(" && ");
const node = (more) => ({ "package.json": JSON.stringify({ devDependencies: { mocha: "10" }, ...more }) });
const BUILT = '[build-system]\nrequires = []\n[project]\nname = "a"\n';

test.each([
  [{ "package.json": '{"dependencies": {}}', "go.mod": "module a", "Cargo.toml": "[package]" }, /^$/],
  [{ "pyproject.toml": "[tool.ruff]", "docs/requirements.txt": "" }, /^$/],
  [node(), /^npm install .*--ignore-scripts/],
  [{ ...node(), "package-lock.json": "" }, /^npm ci --ignore-scripts/],
  [
    { ...node(), "pnpm-lock.yaml": "lockfileVersion: '6.0'" },
    /pnpm@8 && .*--frozen-lockfile --ignore-scripts/,
  ],
  [{ ...node({ packageManager: "pnpm@9.1.0+sha512.ab; id" }), "pnpm-lock.yaml": "" }, /pnpm@9\.1\.0 && /],
  [{ ...node(), "yarn.lock": "# v1" }, /yarn@1 && .*--ignore-scripts/],
  [{ ...node(), "yarn.lock": "__metadata:" }, /cli-dist@4 && .*skip-build/],
  [
    { "requirements.txt": "", "requirements-dev.txt": "" },
    /-r requirements.txt -r requirements-dev.txt pytest$/,
  ],
  [{ "requirements/dev.txt": "", "requirements/tests.txt": "" }, /quiet -r requirements\/tests.txt pytest$/],
  [{ "setup.py": "" }, /-e '\.\[test,tests,testing\]' pytest$/],
  [
    { "pyproject.toml": `${BUILT}[dependency-groups]\ndev = ["ruff"]\ntests = ["trio>1"]` },
    /-e \. 'trio>1' pytest$/,
  ],
  [
    { "pyproject.toml": `${BUILT}[dependency-groups]\ndev = []`, "uv.lock": "" },
    /uv export --frozen .*--group=dev /,
  ],
  [{ ...node(), "go.mod": "require a v1" }, /^npm .* go mod download/],
  [{ "Cargo.toml": "[workspace]", "a/Cargo.toml": "[dev-dependencies]" }, /cargo vendor/],
])("%j is installed by %s", (files, command) => {
  expect(commands(files)).toMatch(command);
});

test("a release installs nothing anew, and another lockfile does", () => {
  const inputs = (files) => installers(files)[0].inputs;
  expect(inputs(node({ version: "2.0.0", scripts: { a: "b" } }))).toEqual(inputs(node()));
  expect(inputs({ ...node(), "yarn.lock": "a" })).not.toEqual(inputs({ ...node(), "yarn.lock": "b" }));
});
