import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { projectFolder } from "../../../test/support/project-folder.js";
import { unknownSymbols } from "./unknown-symbols.js";

const FILES = {
  "package.json": '{"dependencies": {"not-installed": "1"}}',
  "cart.js": "export class Cart { total() {} }\nexport const RATE = 1;\n",
  "old.cjs": "exports.sum = () => 1;\n",
  "loose.cjs": "exports.a = 1;\nfor (const name of ['b']) exports[name] = () => 1;\n",
  "polyfill.js": "Array.prototype.lastOne = function () {};\n",
  "style.css": "",
  "node_modules/typed/package.json": "{}",
  "node_modules/typed/index.d.ts": "export function brew(): string;\n",
  "node_modules/untyped/index.js": "module.exports = make();\n",
};

async function names(path, after, before = "", options = {}) {
  const report = await unknownSymbols(projectFolder(FILES), path, before, after, options);
  expect(report.checked).toBe(true);
  return report.unknown.map(({ name }) => name);
}

test.each([
  ["a.js", "import fs from 'node:fs'; fs.readJson('a');", "readJson"],
  ["a.cjs", "const fs = require('fs'); fs.readJson('a');", "readJson"],
  ["a.cjs", "const { total } = require('./old.cjs');", "total"],
  ["a.js", "'a'.reverse();", "reverse"],
  ["a.js", "const at = new Date(); at.toISO();", "toISO"],
  ["a.js", "Object.deepMerge({}, {});", "deepMerge"],
  ["a.js", "import { Cart } from './cart.js'; new Cart().checkout();", "checkout"],
  ["a.js", "import { Basket } from './cart.js';", "Basket"],
  ["a.js", "export const a = slugify('a');", "slugify"],
  ["a.ts", "import a from 'datewizard';", "datewizard"],
  ["a.ts", "import a from './basket.js';", "./basket.js"],
  ["tax.test.js", "import a from './tax.js';", "./tax.js"],
  ["a.ts", "import { steep } from 'typed';", "steep"],
  ["a.ts", "import { joined } from 'node:path';", "joined"],
  ["a.ts", "export const f = (user: { id: string }) => user.email;", "email"],
])("catches in %s: %s", async (path, draft, name) => expect(await names(path, draft)).toEqual([name]));

test.each([
  ["a.js", "import a from 'not-installed'; import b from 'untyped'; import './style.css'; a.x(); b.y();"],
  ["a.js", "import a from '@/alias'; import b from 'virtual:b'; try { require('optional'); } catch {}"],
  ["a.js", "const o = {a: 1}; o.later = () => 1; o.later(); new Error('').code; [1].lastOne();"],
  ["a.js", "export function f(value = '') { value.anything(); }"],
  ["a.js", "import fs from 'fs'; if (fs.future) fs.future(); describe('a', () => __DEV__);"],
  ["a.js", "fromAnotherScriptTag();"],
  ["a.cjs", "const { b } = require('./loose.cjs'); require('./loose.cjs').b(); process.binding('fs');"],
  ["a.ts", "export const f = (a: string | number[], b: unknown) => [a.push, b.c, [1].toSorted()];"],
])("accepts in %s: %s", async (path, draft) => expect(await names(path, draft)).toEqual([]));

test("gives the line and the nearest names, and writes nothing", async () => {
  const root = projectFolder();
  const { unknown } = await unknownSymbols(root, "a.ts", "", "\r\nnew Date().toISO();");
  expect(unknown).toMatchObject([{ line: 2, nearest: expect.arrayContaining(["toISOString"]) }]);
  expect(readdirSync(root)).toEqual([]);
});

test("reports only what is new, and sees other drafts", async () => {
  expect(await names("a.ts", "''.old(); ''.fresh();", "''.old();")).toEqual(["fresh"]);
  const overlay = new Map([["lib/tax.ts", "export const RATE = 1;"]]);
  expect(await names("a.ts", "import { RATE, VAT } from './lib/tax.js';", "", { overlay })).toEqual(["VAT"]);
});

test("honours the project's path aliases and global declarations", async () => {
  const root = projectFolder({
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
    "src/b.ts": "export const b = 1; declare global { function track(): void }",
  });
  const { unknown } = await unknownSymbols(root, "src/a.ts", "", "import { b, c } from '@/b'; track();");
  expect(unknown.map(({ name }) => name)).toEqual(["c"]);
});

test.each([
  ["a.go", "package a"],
  ["a.ts", "const = ("],
])("says that it didn't check %s: %s", async (path, draft) => {
  expect(await unknownSymbols(projectFolder(), path, "", draft)).toMatchObject({
    checked: false,
    unknown: [],
  });
});
