import { once } from "node:events";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { DiskWorkspace } from "../../src/workspace/disk-workspace.js";
import { sandboxAvailable } from "../../src/workspace/sandbox.js";
import { runCommand } from "../../src/workspace/task-sandbox.js";

afterEach(() => vi.unstubAllEnvs());

function folder(files = {}) {
  const workspace = DiskWorkspace.create(new Map(Object.entries(files)));
  onTestFinished(() => workspace.dispose());
  return workspace;
}

function run(command, options = {}) {
  return runCommand(command, { directory: folder().directory, seconds: 60, ...options });
}

test("the sandbox works here, with the workspace at a fixed path", async () => {
  const workspace = folder();
  expect(sandboxAvailable()).toBe(true);
  expect((await run("pwd; echo x > /workspace/a", { directory: workspace.directory })).output).toBe(
    "/workspace\n",
  );
  expect(workspace.read("a")).toBe("x\n");
});

test("says so when bubblewrap is there and doesn't work", async () => {
  const broken = folder({ "bin/bwrap": "#!/bin/sh\nexit 1\n" });
  vi.stubEnv("PATH", join(broken.directory, "bin"));
  vi.resetModules();
  expect((await import("../../src/workspace/sandbox.js")).sandboxAvailable()).toBe(false);
});

test("another workspace, and Forge's own files, are out of sight", async () => {
  const other = folder({ solution: "answer" });
  const command = `cat ${other.directory}/solution; test -e ${join(process.cwd(), "package.json")} && echo forge`;
  expect((await run(command, { unsandboxed: true })).output).toBe("answerforge\n");
  expect((await run(command)).output).toMatch(/^cat: .*No such file or directory\n$/);
});

test("a toolchain in the home folder runs, read-only, and its neighbours stay hidden", async () => {
  const home = folder({
    ".tool/bin/greet": '#!/bin/sh\ncat "$(dirname "$0")/../lib/greeting"\n',
    ".tool/lib/greeting": "hello\n",
    ".tool/lib/tasks/solution": "private",
    ".tool/credentials.toml": "private",
    notes: "private",
  });
  const tool = join(home.directory, ".tool");
  vi.stubEnv("HOME", home.directory);
  vi.stubEnv("PATH", [join(tool, "bin"), home.directory, process.env.PATH].join(delimiter));
  const command = `greet; touch ${tool}/lib/new 2>/dev/null; grep -rl private ${home.directory}`;
  expect((await run(command, { hidden: [join(tool, "lib/tasks")] })).output).toBe("hello\n");
  expect(home.kind(".tool/lib/new")).toBeUndefined();
});

test("/tmp doesn't last from one command to the next", async () => {
  expect((await run("touch /tmp/mark")).exitCode).toBe(0);
  expect((await run("test -e /tmp/mark")).exitCode).toBe(1);
});

test("a server on this machine can't be reached", async () => {
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const command = `echo > /dev/tcp/127.0.0.1/${server.address().port}`;
  expect((await run(command, { unsandboxed: true })).exitCode).toBe(0);
  expect((await run(command)).output).toContain("Connection refused");
});

test("the caller's process is out of sight", async () => {
  const command = `test -e /proc/${process.pid}`;
  expect((await run(command, { unsandboxed: true })).exitCode).toBe(0);
  expect((await run(command)).exitCode).toBe(1);
});

test("a timeout also ends a process that left its group", async () => {
  const workspace = folder();
  const command = "setsid sh -c 'for i in $(seq 200); do echo $i >> beat; sleep 0.05; done' & sleep 60";
  expect((await run(command, { directory: workspace.directory, seconds: 2 })).timedOut).toBe(true);
  await sleep(200);
  const beats = workspace.read("beat");
  await sleep(400);
  expect(beats).toContain("1\n");
  expect(workspace.read("beat")).toBe(beats);
});
