import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { searchDocs } from "../../src/assistant/search/search-docs.js";
import { unknownSymbols } from "../../src/assistant/verify/unknown-symbols.js";
import { projectFolder } from "../support/project-folder.js";

const FILES = {
  "shop/__init__.py": "",
  "shop/cart.py": "class Cart:\n  def __init__(self): self.hook = print\n  def total(self): pass\n",
  "shop/lazy.py": "def __getattr__(name): return 1\n",
  "requirements.txt": "Left-Out==1\n",
};

async function names(after, before = "", options = {}) {
  const report = await unknownSymbols(projectFolder(FILES), "shop/a.py", before, after, options);
  expect(report.checked).toBe(true);
  return report.unknown.map(({ name }) => name);
}

test.each(["import datetime", "from datetime import datetime"])(
  "offers isoformat after `%s`",
  async (line) => {
    const { unknown } = await unknownSymbols(
      projectFolder(),
      "a.py",
      "",
      `${line}\ndatetime.format_iso_ms()\n`,
    );
    expect(unknown).toMatchObject([
      { name: "format_iso_ms", line: 2, nearest: expect.arrayContaining(["isoformat"]) },
    ]);
  },
);

test.each([
  ["import datewizard", "datewizard"],
  ["import json.fast", "fast"],
  ["from os.path import joined", "joined"],
  ["from .cart import Basket", "Basket"],
  ["from shop.basket import Cart", "basket"],
  ["from datetime import datetime\ndatetime.now().to_iso()", "to_iso"],
  ["import datetime as d\ndef f(at: d.datetime): return at.to_iso()", "to_iso"],
  ["text = 'a'\ntext.strip().reverse()", "reverse"],
  ["from pathlib import Path\nPath('a').read_json()", "read_json"],
  ["from .cart import Cart\nCart().checkout()", "checkout"],
  ["def f(): return slugify('a')", "slugify"],
])("catches %j", async (draft, name) => expect(await names(draft)).toEqual([name]));

test.each([
  "import os.path, xml.dom.minidom, winreg, left_out\nos.startfile\nxml.dom.minidom.parse",
  "try:\n  import datewizard\nexcept ImportError:\n  pass",
  "import sys, json\nif sys.version_info > (4,): json.future()",
  "import json\nif hasattr(json, 'future'): json.future()",
  "import json\ndef f(json): json.anything()",
  "x = 'a'\nx = object()\nx.anything()",
  "from . import lazy, cart\nlazy.anything\ncart.Cart().hook()",
  "from os import *\ngetcwd()",
  "import argparse\nargparse.Namespace().anything()",
  "class A:\n  def f(self): self.g()\nclass B(A):\n  def g(self): super().f()",
  "def f():\n  global g\n  g = [y for x in '' if (y := x)]\ng",
])("accepts %j", async (draft) => expect(await names(draft)).toEqual([]));

test("reports only what is new, sees other drafts, and abstains on a syntax error", async () => {
  expect(await names("import json\njson.old()\njson.new()", "import json\njson.old()")).toEqual(["new"]);
  const overlay = new Map([["shop/tax.py", "RATE = 1"]]);
  expect(await names("from .tax import RATE, VAT", "", { overlay })).toEqual(["VAT"]);
  expect((await unknownSymbols(projectFolder(), "a.py", "", "def (")).checked).toBe(false);
});

function projectWithPackage(source) {
  const root = projectFolder({ "a.py": "" });
  execFileSync("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd: root });
  const library = join(root, ".venv/lib");
  writeFileSync(join(library, readdirSync(library)[0], "site-packages/brewer.py"), source);
  return root;
}

test("looks into installed packages, but imports none without a sandbox", async () => {
  const mark = join(projectFolder(), "imported");
  const root = projectWithPackage(`try: open("${mark}", "w")\nexcept OSError: pass\ndef brew(): pass\n`);
  const draft = "import brewer, json\nbrewer.brew_tea()\njson.parse()";
  const { unknown } = await unknownSymbols(root, "a.py", "", draft);
  expect(unknown).toMatchObject([{ name: "brew_tea", nearest: ["brew"] }, { name: "parse" }]);
  vi.resetModules();
  vi.doMock("../../src/workspace/sandbox/proof.js", () => ({ provesItself: () => false }));
  onTestFinished(() => vi.doUnmock("../../src/workspace/sandbox/proof.js"));
  const unconfined = await import("../../src/assistant/verify/unknown-symbols.js");
  expect((await unconfined.unknownSymbols(root, "a.py", "", draft)).unknown).toMatchObject([
    { name: "parse" },
  ]);
  expect(existsSync(mark)).toBe(false);
});

test("docs come from installed packages and from compiled parts of the standard library", async () => {
  const root = projectWithPackage('def steep(minutes):\n  """Leaves oolong in water."""\n');
  expect((await searchDocs(root, "oolong water")).output).toMatch(
    /^\.venv\/.*brewer\.py:1:brewer\.steep: def steep/,
  );
  expect((await searchDocs(root, "datetime.isoformat")).output).toContain("datetime.datetime.isoformat: ");
});
