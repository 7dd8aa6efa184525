import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RULES } from "../src/policy/rules/all.js";
import { UNKNOWN_RULE } from "../src/policy/rules/everyday.js";
import { forgeProject, ROOT } from "./support/forge.js";

async function check(forge, command, options = {}) {
  const { stdout, stderr, code } = await forge.run(["policy", "check", "--json", "--", command], options);
  return { code, stderr, ...(stdout && JSON.parse(stdout)) };
}

test("check answers outside a repository, exits 0 in every tier, and runs nothing", async () => {
  const forge = forgeProject({ "keep.txt": "", Makefile: "X := $(shell touch made)\ntest:\n\tpytest\n" });
  const commands = ["npm test", "make test", "rm keep.txt; git push", "git push -f origin main"];
  const answers = await Promise.all(commands.map((command) => check(forge, command)));
  expect(answers.map(({ code, tier, rule }) => [code, tier, rule])).toEqual([
    [0, 1, "test"],
    [0, 2, "edit"],
    [0, 3, "delete"],
    [0, 4, "main-branch"],
  ]);
  expect(answers[2]).toMatchObject({ schema: expect.anything(), reason: "Deleting files may lose work." });
  expect(["keep.txt", "made"].map((name) => existsSync(join(forge.folder, name)))).toEqual([true, false]);
});

test("explain shows each part, and the script that holds it", async () => {
  const forge = forgeProject({ "package.json": '\uFEFF{"scripts": {"test": "jest", "posttest": "rm a"}}' });
  const { stdout } = await forge.run(["policy", "explain", "--", "npm", "test"]);
  expect(stdout).toMatch(/^Tier 3: .*This will delete a\..*3 {2}delete a \[delete\]\s+through `npm test`/s);
});

test("the user's settings can allow a command, and a project's can only tighten", async () => {
  const policy = { allow: ["./own"], rules: [{ command: "git log", tier: 3, reason: "Ask first." }] };
  const forge = forgeProject({
    ".forge/settings.json": JSON.stringify({ policy }),
    ".git/HEAD": "",
    "src/a": "",
  });
  mkdirSync(join(forge.home, ".config/forge"), { recursive: true });
  writeFileSync(join(forge.home, ".config/forge/settings.json"), '{"policy": {"allow": ["docker ps"]}}');
  const cwd = join(forge.folder, "src");
  expect(await check(forge, "docker ps")).toMatchObject({ tier: 1, rule: "allow-1" });
  expect(await check(forge, "./own")).toMatchObject({ tier: 2, stderr: expect.stringContaining("ignored") });
  expect(await check(forge, "git log", { cwd })).toMatchObject({ tier: 3, reason: "Ask first." });
  const { rules } = await forge.json(["policy", "list"]);
  expect(rules.map(({ id }) => id)).toEqual(expect.arrayContaining(["push", "project-1", "allow-1"]));
});

test.each([
  [{ command: "ls", tier: 1 }, '"allow"'],
  [{ tier: 3 }, 'either "command" or "path"'],
  [{ comand: "ls", tier: 3 }, 'did you mean "command"'],
])("the rule %j is refused with its file and the way out", async (rule, message) => {
  const forge = forgeProject({ ".forge/settings.json": JSON.stringify({ policy: { rules: [rule] } }) });
  const { code, stderr } = await check(forge, "ls");
  expect(code).toBe(2);
  expect(stderr).toContain("settings.json:1:");
  expect(stderr.replace(/\s+/g, " ")).toContain(message);
});

test("the manual's rule table is current (update it with vitest -u)", async () => {
  const page = join(ROOT, "docs/tool-use-policy.md");
  const code = (example) => `\`${example.replaceAll("|", "\\|")}\``;
  const rows = [...RULES, UNKNOWN_RULE]
    .sort((a, b) => b.tier - a.tier)
    .map(
      ({ tier, id, examples }) => `| ${tier} | \`${id}\` | ${examples.slice(0, 2).map(code).join("<br>")} |`,
    );
  const table = ["| Tier | Rule | Examples |", "|---|---|---|", ...rows].join("\n");
  const text = readFileSync(page, "utf8");
  const marked = /(?<=<!-- generated from src\/policy\/rules -->\n).*(?=\n<!-- end -->)/s;
  // The formatter pads the columns.
  const unpadded = (markdown) => markdown.replace(/[ -]+/g, " ").trim();
  const current = unpadded(marked.exec(text)[0]) === unpadded(table);
  await expect(current ? text : text.replace(marked, () => `\n${table}\n`)).toMatchFileSnapshot(page);
});
