import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { projectFolder } from "../../test/support/project-folder.js";
import { runProcess, startProcess } from "./process.js";

const shell = (line, more) => ({ argv: ["sh", "-c", line], cwd: projectFolder(), env: process.env, ...more });

test("gives a program its input, and keeps its streams apart", async () => {
  const { stdout, stderr, code, stopped } = await runProcess(shell("cat; echo no >&2; exit 3"), {
    input: "in",
  });
  expect([String(stdout), stderr, code, stopped]).toEqual(["in", "no\n", 3, false]);
});

test("a program that isn't there is named", async () => {
  const result = await runProcess(shell("", { argv: ["forge-no-such-program"] }));
  expect(result).toMatchObject({ code: 127, stderr: expect.stringContaining("program can't be started") });
});

test("a timeout is told from an abort", async () => {
  expect(await runProcess(shell("sleep 60"), { seconds: 0.05 })).toMatchObject({ timedOut: true, code: 137 });
  const aborted = await runProcess(shell("sleep 60"), { seconds: 60, signal: AbortSignal.abort() });
  expect(aborted).toMatchObject({ stopped: true, timedOut: false });
});

// The pipe reaches its end only when every process that holds it has gone; otherwise it is destroyed.
const ESCAPE = `require("child_process").spawn("sleep", ["20"], { detached: true, stdio: "inherit" }).unref();`;

test.runIf(process.platform === "linux")("what left the program's group ends with it", async () => {
  const { child, ended } = startProcess(shell("", { argv: [process.execPath, "-e", ESCAPE] }));
  child.stdout.resume();
  await ended;
  expect(child.stdout.readableEnded).toBe(true);
});

test("stopping ends a descendant that left the group and cleared its environment", async () => {
  const script = `process.env = { PATH: process.env.PATH }; ${ESCAPE} console.log(); setTimeout(() => {}, 20000)`;
  const { child, ended, stop } = startProcess(shell("", { argv: [process.execPath, "-e", script] }));
  await once(child.stdout, "data");
  stop();
  await ended;
  expect(child.stdout.readableEnded).toBe(true);
});

test("a gentle stop lets the program tidy up", async () => {
  const command = shell("trap 'touch tidied; exit' TERM; echo; while :; do sleep 0.05; done", {
    gentle: true,
  });
  const { child, ended, stop } = startProcess(command);
  await once(child.stdout, "data");
  stop();
  await ended;
  expect(existsSync(join(command.cwd, "tidied"))).toBe(true);
});

test("a gentle program's daemon may stay", async () => {
  const daemon = "for i in $(seq 400); do test -e go && break; sleep 0.05; done; touch alive";
  const command = shell(`(${daemon}) >/dev/null 2>&1 &`, { gentle: true });
  await runProcess(command);
  writeFileSync(join(command.cwd, "go"), "");
  await vi.waitUntil(() => existsSync(join(command.cwd, "alive")), { timeout: 20_000 });
});
