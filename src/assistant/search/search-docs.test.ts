import { expect, test } from "vitest";
import { projectFolder } from "../../../test/support/project-folder.js";
import { searchDocs } from "./search-docs.js";

const FILES = {
  "package.json": '{"dependencies": {"brewer": "1"}}',
  "docs/guide.md": "# Guide\n\nSee the oolong policy.\n\n## Oolong policy\n\nThree minutes.\n",
  "node_modules/typescript/package.json": "{}",
  "node_modules/typescript/lib/lib.es5.d.ts": "interface Date {\n  toISOString(): string;\n}\n",
  "node_modules/brewer/package.json": "{}",
  "node_modules/brewer/README.md": "# brewer\n\n## Descaling\n\nUse vinegar.\n",
  "node_modules/brewer/index.d.ts":
    "export class Pot {\n  /** Warms the leaves. */\n  steepLeaves(n: number): void;\n}\n",
};

test.each([
  ["what is the oolong policy", /^docs\/guide\.md:5:.*Three minutes/],
  ["brewer descaling", /^node_modules\/brewer\/README\.md:3:.*vinegar/],
  ["steep leaves", /^node_modules\/brewer\/index\.d\.ts:3:Pot\.steepLeaves: .*Warms/],
  ["Date.toISOString", /^node_modules\/typescript\/lib\/lib\.es5\.d\.ts:\d+:Date\.toISOString/],
  // Forge has these types, and the project doesn't.
  ["fs.readFileSync", /^No matches found$/],
  ["zzyzx", /^No matches found$/],
])("%j puts the best passage first", async (query, expected) => {
  const { output, hits } = await searchDocs(projectFolder(FILES), query);
  expect(output).toMatch(expected);
  expect(hits.length).toBeLessThanOrEqual(8);
});
