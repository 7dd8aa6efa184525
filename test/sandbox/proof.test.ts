import { afterEach, expect, test, vi } from "vitest";
import { bubblewrap } from "../../src/workspace/sandbox/bubblewrap.js";
import { sandboxFaults } from "../../src/workspace/sandbox/proof.js";
import { seatbelt } from "../../src/workspace/sandbox/seatbelt.js";
import { howToGetSandbox, sandboxAvailable } from "../../src/workspace/sandbox.js";

const backend = process.platform === "darwin" ? seatbelt : bubblewrap;

afterEach(() => vi.unstubAllEnvs());

test("this system's sandbox passes the self-test", () => {
  expect(sandboxFaults(backend)).toEqual([]);
});

test.each([
  ["network", (view) => ({ ...view, network: true })],
  ["write-protected", (view) => ({ ...view, mounts: view.mounts.toSpliced(1, 1) })],
  ["read-masked", (view) => ({ ...view, mounts: view.mounts.slice(0, 2) })],
])("the self-test finds a sandbox that allows %s", (fault, opened) => {
  const wrap = (argv, view, temp) => backend.wrap(argv, opened(view), temp);
  expect(sandboxFaults({ wrap })).toEqual([fault]);
});

test("FORGE_SANDBOX=off does without it, and says so", () => {
  expect(sandboxAvailable()).toBe(true);
  vi.stubEnv("FORGE_SANDBOX", "off");
  expect([sandboxAvailable(), howToGetSandbox()]).toEqual([false, expect.stringContaining("FORGE_SANDBOX")]);
});
