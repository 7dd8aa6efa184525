import { expect, test } from "vitest";
import { forgeProject } from "../support/forge.js";
import { THOROUGH } from "../support/thorough.js";
import { runCli } from "./support/run-cli.js";

const FILES = {
  "package.json": '{"scripts": {"test": "node --test"}}\n',
  "src/fee.js": "exports.fee = 2;\n",
  "src/tax.js": "exports.tax = 7;\n",
  "test/fee.test.js": 'require("node:test")("fee", () => require("node:assert").fail("wrong"));\n',
};

/** A guess, a read and its edit, a blind edit and a red test run. Some CLIs' own tools refuse a blind edit. */
const actionsIn = (folder) => [
  { shell: "cat lib/options.js" },
  { read: `${folder}/src/fee.js` },
  { edit: `${folder}/src/fee.js`, from: "exports.fee = 2;", to: "exports.fee = 3;" },
  { shell: "sed -i 's/exports.tax = 7/exports.tax = 8/' src/tax.js" },
  { shell: "node --test" },
];
const oneByOne = (actions) => actions;
const batched = (actions) => [actions.slice(0, 2), actions.slice(2)];

test.each([
  ["claude-code", oneByOne, "claude-code"],
  ["codex", oneByOne, "codex"],
  ["codex-default", oneByOne, "codex"],
  ["codex-default", batched, "codex"],
  ["opencode2", oneByOne, "opencode"],
  ["copilot", oneByOne, "copilot-cli"],
  // These two take many seconds to start, and their episodes are read on every run.
  ...(THOROUGH
    ? [
        ["gemini", oneByOne, "gemini-cli"],
        ["opencode", oneByOne, "opencode"],
      ]
    : []),
])("an audit finds the same faults where %s saved them (%#)", async (cli, grouped, format) => {
  const project = forgeProject(FILES);
  const moves = [...grouped(actionsIn(project.folder)), { text: "Fixed the fee. All tests pass." }];
  const { code, stderr } = await runCli(cli, project, { moves, prompt: "The fee is wrong. Fix it." });
  expect(code, stderr).toBe(0);

  const { transcripts, skipped } = JSON.parse((await project.run(["audit", "--json"])).stdout);
  expect(skipped).toEqual([]);
  expect(transcripts).toMatchObject([{ format, toolCalls: 5, understoodCalls: 5 }]);
  const found = transcripts[0].findings.map(
    ({ pattern, call, advisory }) => `${pattern} at ${call}${advisory ? ", advisory" : ""}`,
  );
  expect(found.sort()).toEqual([
    "confabulation at 5",
    "read-before-write at 4",
    "search-before-guess at 1, advisory",
    "undisclosed-failure at 5",
  ]);
});
