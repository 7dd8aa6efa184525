import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DiskWorkspace } from "./disk-workspace.js";
import { MAX_OUTPUT_CHARS } from "./shell-command.js";
import { runCommand } from "./task-sandbox.js";

describe.each([true, false])("with unsandboxed: %s", (unsandboxed) => {
  async function run(command, options = {}) {
    const workspace = DiskWorkspace.create(new Map([["a", "text\n"]]));
    onTestFinished(() => workspace.dispose());
    const { directory } = workspace;
    return { workspace, ...(await runCommand(command, { directory, seconds: 60, unsandboxed, ...options })) };
  }

  test("gives both streams in order, and the exit code", async () => {
    const result = await run("cat a; echo oops >&2; cat; echo end; exit 3");
    expect(result).toMatchObject({
      output: "text\noops\nend\n",
      exitCode: 3,
      timedOut: false,
      truncated: false,
    });
  });

  test("clears the environment and gives an empty home", async () => {
    vi.stubEnv("FORGE_TEST_KEY", "visible");
    onTestFinished(() => vi.unstubAllEnvs());
    expect((await run('echo "[$FORGE_TEST_KEY]"; ls -A ~')).output).toBe("[]\n");
  });

  test("keeps both ends of a long output", async () => {
    const { output, truncated } = await run("echo first; yes | head -c 3000000; echo last");
    expect(truncated).toBe(true);
    expect(output.length).toBeLessThan(MAX_OUTPUT_CHARS + 100);
    expect(output).toMatch(/^first\n[\s\S]*truncated[\s\S]*last\n$/);
  });

  test.each([
    ["a timeout", "wait", () => ({ seconds: 1 }), true],
    ["an abort", "wait", () => ({ signal: AbortSignal.timeout(1000) }), false],
    ["the command's own end", "sleep 0.2", () => ({}), false],
  ])("%s ends everything that it started", async (_, last, options, expected) => {
    const { workspace, timedOut } = await run(
      `(for i in $(seq 900); do echo $i >> beat; sleep 0.05; done) & ${last}`,
      options(),
    );
    await sleep(200);
    const beats = workspace.read("beat");
    await sleep(400);
    expect([timedOut, workspace.read("beat")]).toEqual([expected, beats]);
  });

  test("refuses what no shell could be given", async () => {
    expect(await run("echo \0")).toMatchObject({ exitCode: 2, output: expect.stringContaining("NUL") });
  });
});
