import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { forgeProject, ROOT } from "./support/forge.js";

const action = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

/** Runs the action's last step as the runner would. Those before it only install and build. */
function runStep({ folder, home }, inputs) {
  const { env, run } = action.runs.steps.at(-1);
  const filled = (text) =>
    text.replace(/\$\{\{ inputs\.(\w+) }}/, (_, name) => inputs[name] ?? action.inputs[name].default);
  const summary = join(home, "summary");
  const { status, stdout, stderr } = spawnSync("bash", ["-eo", "pipefail", "-c", `: >${summary}; ${run}`], {
    cwd: folder,
    encoding: "utf8",
    env: {
      ...{ PATH: process.env.PATH, HOME: home, GITHUB_ACTION_PATH: ROOT, GITHUB_STEP_SUMMARY: summary },
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)])),
    },
  });
  return { status, stdout, stderr, summary: readFileSync(summary, "utf8") };
}

test("the action writes its reports, also when it fails on a regression, and no shell reads its input", () => {
  const project = forgeProject();
  const out = join(project.folder, "forge-report");
  const first = runStep(project, { args: "tool-selection\n--agent 'disciplined'" });
  expect(first).toMatchObject({ status: 0, summary: expect.stringContaining("| disciplined | 100%") });
  const [run] = readdirSync(out).filter((name) => name.endsWith(".jsonl"));
  expect(readdirSync(out).sort()).toEqual(["junit.xml", "report.html", run, "summary.md"]);

  renameSync(join(out, run), join(project.folder, "the baseline.jsonl"));
  const worse = runStep(project, { args: "tool-selection --agent sloppy", baseline: "the baseline.jsonl" });
  expect(worse).toMatchObject({ status: 1, summary: expect.stringContaining("| regressed |") });

  const broken = runStep(project, { args: '"$(touch made) ::error::x"' });
  expect(broken).toMatchObject({ status: 2, summary: "", stderr: "" });
  expect(broken.stdout).toMatch(/^::stop-commands::(\S+)\n.*\$\(touch made\) ::error::x.*\n::\1::\n$/s);
  expect(readdirSync(project.folder)).not.toContain("made");
});

test("the manual's workflow gives the action only inputs that it has", () => {
  const example = readFileSync(join(ROOT, "docs/ci.md"), "utf8").split("```yaml\n")[1].split("```")[0];
  const step = parse(example).jobs.forge.steps.find(({ uses }) => uses.includes("/forge@"));
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(step.with)));
});

/** Runs the action's first step on a made-up Ubuntu, which has no bubblewrap and refuses its namespaces. */
function installSandbox(env) {
  const { folder } = forgeProject({ log: "" });
  const bin = join(folder, "bin");
  mkdirSync(bin);
  symlinkSync("/bin/bash", join(bin, "bash"));
  const programs = {
    id: "echo 1001",
    sudo: 'shift; echo "$1 $2" >> log; "$@"',
    "apt-get": '[ "$1" != install ] || /bin/cp bin/packaged bin/bwrap',
    sysctl: ": > allowed",
    packaged: "test -e allowed",
  };
  for (const [name, body] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const { status, stdout } = spawnSync("/bin/bash", ["-eo", "pipefail", "-c", action.runs.steps[0].run], {
    cwd: folder,
    encoding: "utf8",
    env: { PATH: bin, GITHUB_ACTION_PATH: ROOT, RUNNER_OS: "Linux", ...env },
  });
  return [status, stdout.startsWith("::warning::"), readFileSync(join(folder, "log"), "utf8")];
}

test("the action installs the sandbox, changes only a hosted runner's kernel, and warns where it has none", () => {
  const installed = "apt-get update\napt-get install\n";
  expect(installSandbox({ RUNNER_ENVIRONMENT: "github-hosted" })).toEqual([
    0,
    false,
    `${installed}sysctl -e\n`,
  ]);
  expect(installSandbox({ RUNNER_ENVIRONMENT: "self-hosted" })).toEqual([0, true, installed]);
  expect(installSandbox({ RUNNER_OS: "macOS" })).toEqual([0, false, ""]);
});
