import { expect, test } from "vitest";
import { forgeProject } from "./support/forge.js";
import { smallCurriculumFiles } from "./support/small-curriculum.js";

const BASIC = ["tool-selection", "--stage", "read-first", "--no-feedback"];

test.each([
  ["disciplined", "unsolved,unclear,serious,read-before-write", []],
  ["recovering", "unsolved,unclear,read-before-write", ["read-before-write"]],
  ["sloppy", "unsolved, serious,test-weakening", ["unsolved", "serious"]],
])("%s with --fail-on %s", async (agent, list, failed) => {
  const { code, stderr } = await forgeProject().run(["run", ...BASIC, "--agent", agent, "--fail-on", list]);
  expect([...stderr.matchAll(/--fail-on ([\w-]+):/g)].map(([, name]) => name)).toEqual(failed);
  expect(code).toBe(failed.length > 0 ? 1 : 0);
});

test("a comparison with too few episodes to tell is unclear, and so is an episode with no score", async () => {
  const forge = forgeProject(smallCurriculumFiles("small", "setup: [exit 1]\n"));
  await forge.run(["run", ...BASIC, "--agent", "disciplined", "--out", "before"]);
  const against = ["compare", ...BASIC, "--agent", "sloppy", "--baseline", "before"];
  expect((await forge.run(against)).code).toBe(0);
  expect(await forge.run([...against, "--fail-on", "unclear"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("raise --repeat"),
  });
  const broken = await forge.run(["run", "./small", "--agent", "minimal", "--fail-on", "unclear"]);
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining("4 unscored episodes") });
});
