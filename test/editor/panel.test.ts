import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/forge.js";
import { eventually, isInSight, launchBrowser, press } from "./workbench.js";

const EXTENSION = join(ROOT, "editors/vscode");
const IDLE = { busy: false, model: "scripted", offers: [] };
const lines = (count, text) => Array.from({ length: count }, (_, at) => `${text} ${at + 1}`).join("\n");

let browser: Awaited<ReturnType<typeof launchBrowser>>;
let script: string;
beforeAll(async () => {
  const entryPoints = [join(EXTENSION, "src/webview/main.ts")];
  script = (await build({ entryPoints, bundle: true, write: false })).outputFiles[0].text;
  browser = await launchBrowser({ PATH: process.env.PATH });
  return () => browser.close();
});

/** The panel alone in a page of a side bar's size, with the test as its extension. */
async function openPanel(height = 640) {
  const page = await browser.newPage({ viewport: { width: 300, height } });
  onTestFinished(() => page.close());
  await page.setContent("<!doctype html><body>");
  await page.addStyleTag({ content: ":root { --vscode-font-size: 13px; --vscode-font-family: sans-serif }" });
  await page.addStyleTag({ content: ":root { --vscode-editor-font-family: monospace }" });
  for (const name of ["panel", "dock", "prose"])
    await page.addStyleTag({ path: join(EXTENSION, `media/${name}.css`) });
  await page.evaluate(() => {
    window.posted = [];
    window.acquireVsCodeApi = () => ({ postMessage: (it) => posted.push(it) });
  });
  await page.addScriptTag({ content: script });
  const tell = (data) =>
    page.evaluate((data) => window.dispatchEvent(new MessageEvent("message", { data })), data);
  await tell({ type: "status", status: IDLE });
  return {
    page,
    tell,
    show: (...items) => tell({ type: "items", items }),
    posted: (type) => page.evaluate((type) => posted.filter((it) => it.type === type), type),
  };
}

const draft = (id, asked) => ({
  id,
  type: "call",
  question: { tier: 2, title: `Edit ${id}.js`, warnings: [], parts: [], state: "open", ...asked },
});

test.each([640, 440])(
  "at a height of %i, a tall card shows its message and warnings with Accept",
  async (height) => {
    const { page, show } = await openPanel(height);
    const parts = [
      { role: "message", text: `Round prices\n\n${lines(40, "Reason")}` },
      { role: "diff", text: `@@ -1 +1 @@\n${lines(500, "+line")}` },
    ];
    await show(
      { id: 1, type: "answer", text: lines(80, "Words") },
      draft(2, { warnings: ["A test is gone."], parts }),
    );
    for (const part of ["h2", ".warning", ".actions"])
      expect(await isInSight(page.locator(`.card ${part}`)), part).toBe(true);
    expect(await isInSight(page.locator(".card .message"))).toBe(true);
    expect(await page.locator(".card .message").evaluate((it) => it.scrollTop)).toBe(0);
    await page.getByText("Scroll to see all 42 lines").waitFor();
  },
);

test("a draft takes no keys from someone who is typing, or about to", async () => {
  const { page, show, posted } = await openPanel();
  await page.getByLabel("Message to Forge").click();
  await show(draft(1, { tier: 3, sentence: "This will push." }));
  await page.keyboard.type("yes");
  await page.keyboard.press("Shift+Enter");
  expect(await page.getByLabel("Message to Forge").inputValue()).toBe("yes\n");
  expect(await page.getByLabel("Type yes").inputValue()).toBe("");
  expect(await posted("reply")).toEqual([]);
});

test("a review's answers name their drafts, and a half-typed reason outlives a redraw", async () => {
  const { page, show, posted } = await openPanel();
  await show(draft(1), draft(2), draft(3));
  await page.getByLabel("Reason to reject").click();
  await page.keyboard.type("too ");
  await show(draft(1, { state: "accepted" }));
  await page.keyboard.type("long");
  await press(page.getByRole("region", { name: "Edit 3.js" }), "Reject");
  await press(page, "Accept all");
  expect((await posted("reply")).map(({ ids, reply }) => [ids, reply])).toEqual([
    [[3], { choice: "reject", reason: "too long" }],
    [[2, 3], { choice: "accept" }],
  ]);
});

test("code keeps every sign, in any fence and in prose", async () => {
  const { page, show, posted } = await openPanel();
  const code = "a = b ** 2 ** c < d && e";
  const fences = ["```python", "```py title=x.py", "~~~python", "``` python", "```unknown"];
  const blocks = fences.map((fence) => `${fence}\n${code}\n${fence.slice(0, 3)}`);
  const nested = `1. First:\n\n   \`\`\`js\n   ${code}\n   \`\`\``;
  const prose = "See __init__.py, 2**3**4, a*b*c, src/**/x/**/y, ~/a~b and <T> & co.";
  await show({ id: 1, type: "answer", text: [...blocks, nested, prose, `\`\`\`js\n${code}`].join("\n\n") });
  expect(await page.locator("pre").allTextContents()).toEqual(Array(7).fill(code));
  expect(await page.locator(".prose > p").textContent()).toBe(prose);
  expect(await page.locator("pre").first().locator(".hljs-number").textContent()).toBe("2");
  await press(page.locator("figure").first(), "Copy");
  expect(await posted("copy")).toEqual([{ type: "copy", text: code }]);
});

test("tables are drawn, and only the project's files are links", async () => {
  const { page, show, tell, posted } = await openPanel();
  const inert = [
    '<img src=x onerror="document.body.remove()">',
    "[run](command:forge.accept) [up](../outside.txt) ![pic](pic.png) [web](https://example.com/)",
    "<script>document.body.remove()</script>",
  ];
  const table = "| File | Note |\n|---|--:|\n| `a.ts:12` | **new** |\n| [it](./src/a.ts#L3) | `gone.ts` |";
  await show({ id: 1, type: "answer", text: [table, ...inert].join("\n\n") });
  await tell({ type: "files", paths: ["src/a.ts"] });
  expect(await page.locator("td").allTextContents()).toEqual(["a.ts:12", "new", "it", "gone.ts"]);
  expect(await page.locator(".prose > p").allTextContents()).toEqual(inert);
  expect(await page.locator(".log").locator("a, img, script").count()).toBe(0);
  for (const link of await page.locator(".log button").all()) await link.click();
  expect((await posted("open-file")).map(({ place }) => place)).toEqual([
    { path: "src/a.ts", line: 12 },
    { path: "src/a.ts", line: 3 },
  ]);
});

test("an answer that is nested too deeply is shown as it is", async () => {
  const { page, show } = await openPanel();
  const text = `${">".repeat(20_000)} deep`;
  await show({ id: 1, type: "answer", text });
  expect(await page.locator(".answer").textContent()).toBe(text);
});

test("@ picks a file, and the open file can be left out", async () => {
  const { page, tell, posted } = await openPanel();
  await tell({ type: "status", status: { ...IDLE, inFront: "a.ts:3-4" } });
  await page.getByLabel("a.ts:3-4").uncheck();
  await page.getByLabel("Message to Forge").click();
  await page.keyboard.type("Read @not");
  await tell({ type: "files", paths: ["notes/a.md", "my notes.md", "notes.md"] });
  for (const key of ["ArrowDown", "Enter", "Enter"]) await page.keyboard.press(key);
  expect(await posted("send")).toEqual([{ type: "send", text: 'Read @"my notes.md" ', withInFront: false }]);
});

test("/ offers the commands, and one that is typed out is sent at once", async () => {
  const { page, posted } = await openPanel();
  await page.getByLabel("Message to Forge").click();
  for (const typed of ["/d\n\n", "/undo\n"]) await page.keyboard.type(typed);
  expect((await posted("send")).map(({ text }) => text)).toEqual(["/diff ", "/undo"]);
});

test("a wait is explained, with Retry, until it is over", async () => {
  const { page, tell, posted } = await openPanel();
  const wait = { text: "The rate limit was hit.", retryAt: Date.now() + 3_600_000 };
  await tell({ type: "status", status: { ...IDLE, busy: true, wait } });
  await page.getByText(/The rate limit was hit. Trying again in \d+ s./).waitFor();
  await press(page, "Retry");
  await tell({ type: "status", status: { ...IDLE, busy: true } });
  await eventually(() => page.locator(".trouble").isVisible()).toBe(false);
  expect(await posted("retry")).toHaveLength(1);
});
