import { expect, test } from "vitest";
import { policyProject } from "../../../test/support/policy-project.js";

const { judge, write } = policyProject();
const manifest = (name, scripts, more = {}) => JSON.stringify({ name, scripts, ...more });

const ROOT_SCRIPTS = {
  pnpm: "pnpm -r test",
  filtered: "pnpm --filter './packages/*' --parallel run test",
  others: "pnpm --filter '!root' test",
  npm: "npm test --workspaces --if-present",
  yarn: "yarn workspaces foreach -A run test",
  bun: "bun run --filter '*' test",
  turbo: "turbo run test",
};
for (const [folder, test] of Object.entries(ROOT_SCRIPTS)) {
  write({
    [`${folder}/package.json`]: manifest(
      "root",
      { test },
      folder === "pnpm" ? {} : { workspaces: ["packages/*"] },
    ),
    [`${folder}/packages/deploy/package.json`]: manifest("deploy", { test: "vitest run" }),
  });
}
write({
  "pnpm/pnpm-workspace.yaml":
    "packages:\n  # All of them.\n  - 'packages/*'\nonlyBuiltDependencies:\n  - a\n",
});

test.each(Object.keys(ROOT_SCRIPTS))("a monorepo's test script is a test: %s", (folder) => {
  expect(judge(`cd ${folder} && npm test`).tier).toBe(1);
});

test.each([
  "cd pnpm && pnpm -r test",
  "cd pnpm && pnpm --filter deploy test",
  "cd pnpm/packages/deploy && pnpm -w test",
  "cd npm && npm test --workspaces --include-workspace-root",
  "cd yarn && yarn workspace deploy test",
])("so is %s", (command) => {
  expect(judge(command).tier).toBe(1);
});

test("hundreds of packages are followed, and a push in one is found", () => {
  const scripts = { pretest: "npm run lint", lint: "eslint .", test: "vitest run" };
  write({ "big/package.json": manifest("root", { test: "npm test -ws" }, { workspaces: ["p/*"] }) });
  for (let n = 0; n < 250; n++) write({ [`big/p/${n}/package.json`]: manifest(`p${n}`, scripts) });
  expect(judge("cd big && npm test").tier).toBe(1);
  write({ "big/p/7/package.json": manifest("p7", { test: "git push" }) });
  expect(judge("cd big && npm test").rule).toBe("push");
  expect(judge("cd big/p/1 && pnpm -r test").rule).toBe("push");
});
