import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { call, edit, SUM_PROJECT, shell } from "../support/assistant.js";
import { THOROUGH } from "../support/thorough.js";
import { installExtension } from "./code-server.js";
import { EVERYDAY_FILES, everyday } from "./everyday.js";
import { eventually, openWorkbench, press } from "./workbench.js";

vi.setConfig({ testTimeout: 600_000 });

const BROKEN = SUM_PROJECT["sum.js"];
const FIXED = BROKEN.replace("a - b", "a + b");
const READ = { calls: [call("read_file", { path: "sum.js" })] };
const FIX = { calls: [edit("sum.js", "a - b", "a + b")] };
const DRAFTED = { text: "Here is a draft." };
const PUSH = { calls: [call("git_push")] };
const LIMITS = '\ufeff{\r\n  "low": 1\r\n  "high": 9  \r\n}\r\n';
const legacy = (word) => Buffer.from(`café\r\n${word}\n`, "latin1");

let extensions: string;
beforeAll(() => {
  const home = mkdtempSync(join(tmpdir(), "forge-editor-"));
  extensions = installExtension(home);
  return () => rmSync(home, { recursive: true, force: true });
});

// One test, as starting the editor takes as long as any part.
test("a fix goes to a confirmed push, suggestions are drawn inline, and a review and a reload lose nothing", async () => {
  const files = { ...SUM_PROJECT, "add.js": BROKEN, "limits.json": LIMITS, "legacy.txt": legacy("one") };
  const bench = await openWorkbench(extensions, { ...files, ...EVERYDAY_FILES });
  await fromRejectedDraftToPush(bench);
  await inlineSuggestions(bench);
  await everyday(bench);
});

async function fromRejectedDraftToPush(bench) {
  const { repo, page, panel, card, script, ask, said, report } = bench;
  const start = repo.git("rev-parse", "HEAD");
  const state = () => [
    repo.read("sum.js"),
    repo.git("rev-parse", "HEAD"),
    repo.onRemote("rev-parse", "main"),
  ];

  script(READ, FIX, { text: "`sum` subtracts where it should add." }, { text: "I left it alone." });
  await ask("The sum test fails. Fix it.");
  expect(await card.locator(".removed").textContent()).toBe(`-${BROKEN.trim()}`);
  expect(await card.locator(".added").textContent()).toBe(`+${FIXED.trim()}`);
  await press(card, "Open diff");
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  expect(state()).toEqual([BROKEN, start, start]);
  await press(card, "Reject");
  await said("I left it alone.");
  await page.locator(".monaco-diff-editor").waitFor({ state: "hidden" });
  expect(state()).toEqual([BROKEN, start, start]);

  script(FIX, { calls: [call("run_tests")] }, { text: "It adds now." });
  await ask("On second thought, go ahead.");
  await press(card, "Accept");
  await said("It adds now.");
  expect(await report()).toEqual([
    expect.stringContaining("sum.js"),
    expect.stringMatching(/^passed/i),
    expect.stringContaining("not committed"),
  ]);
  expect(state()).toEqual([FIXED, start, start]);

  script({ calls: [call("git_commit", { message: "Make sum add" })] }, PUSH, { text: "It stays local." });
  await ask("Commit it and push.");
  await card.getByText("Make sum add").first().waitFor();
  await bench.screenshot("commit");
  expect(state()).toEqual([FIXED, start, start]);
  await press(card, "Accept");
  expect(await card.locator(".sentence").innerText()).toContain("This will push 1 commit to origin/main.");
  expect(await card.getByRole("button", { name: "Accept" }).count()).toBe(0);
  const commit = repo.git("rev-parse", "HEAD");
  expect(repo.git("log", "--format=%s")).toBe("Make sum add\nStart");
  await bench.screenshot("push");
  await bench.acceptByKey();
  await press(card, "Decline");
  await said("It stays local.");
  expect(state()).toEqual([FIXED, commit, start]);

  script(PUSH, { text: "That was no yes." });
  await ask("Push it now.");
  await card.getByRole("textbox").fill("maybe");
  await page.keyboard.press("Enter");
  await said("That was no yes.");
  expect(state()).toEqual([FIXED, commit, start]);

  script(PUSH, { text: "It is on the remote." });
  await ask("Push it.");
  await card.getByRole("textbox").fill("yes");
  await page.keyboard.press("Enter");
  await said("It is on the remote.");
  expect(state()).toEqual([FIXED, commit, commit]);
  expect(repo.onRemote("show", "main:sum.js")).toBe(FIXED.trim());
  await bench.screenshot("pushed");

  await press(page.locator(".sidebar"), "New Conversation");
  await panel.locator(".welcome p").waitFor();
  await press(page.locator(".sidebar"), "Open Earlier Conversation");
  await page.locator(".quick-input-widget .monaco-list-row", { hasText: "The sum test fails" }).click();
  await said("It is on the remote.");
  expect(await panel.locator(".user").first().innerText()).toBe("The sum test fails. Fix it.");
  expect(await card.count()).toBe(0);
  await bench.screenshot("earlier");
}

async function inlineSuggestions(bench) {
  const { repo, page, model, card, script, said } = bench;
  const lens = (name) => page.locator(".codelens-decoration a", { hasText: name });
  const suggest = async (...steps) => {
    script(...steps);
    await page.keyboard.press("Control+a");
    await page.keyboard.press("Control+Alt+k");
    await bench.answer("What should change?", "Make this add");
  };
  const fix = { calls: [edit("add.js", "a - b", "a + b")] };
  const pushed = repo.onRemote("rev-parse", "main");
  await press(page.locator(".sidebar"), "New Conversation");
  await bench.panel.locator(".welcome p").waitFor();
  await bench.openFile("add.js");

  await suggest({ calls: [call("read_file", { path: "add.js" })] }, fix, DRAFTED, {
    text: "Left as it was.",
  });
  await lens("Accept").waitFor();
  expect(JSON.stringify(model.requests.at(-1).body)).toContain("The user selected this.\\nadd.js:1");
  await eventually(() => page.evaluate(drawnChange)).toEqual({ struck: "-", added: "+" });
  await bench.screenshot("inline");
  await page.keyboard.press("Escape");
  await said("Left as it was.");
  expect(await page.evaluate(drawnChange)).toEqual({ struck: "", added: "" });
  expect(repo.read("add.js")).toBe(BROKEN);

  await suggest(fix, { text: "Changed the sign." });
  await eventually(() => page.evaluate(drawnChange)).toEqual({ struck: "-", added: "+" });
  expect(repo.read("add.js")).toBe(BROKEN);
  await bench.acceptByKey();
  await said("Changed the sign.");
  expect(repo.read("add.js")).toBe(FIXED);

  await page.keyboard.press("Control+z");
  await eventually(() => repo.read("add.js")).toBe(BROKEN);
  // The panel has had one rejection and one acceptance too.
  await eventually(bench.metrics).toMatchObject({
    editAcceptance: { numerator: 2, denominator: 4 },
    reversal: { numerator: 1, denominator: 2 },
  });

  const long = `/**\n * Adds two numbers.\n * @param {number} a\n * @param {number} b\n */\n${FIXED}`;
  await suggest({ calls: [edit("add.js", BROKEN, long)] }, { text: "Documented it." });
  await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  await bench.screenshot("diff");
  await bench.draftIsRipe();
  await page.locator(".tab", { hasText: "Forge's draft" }).click();
  await press(page.locator(".editor-actions"), "Accept Draft");
  await said("Documented it.");
  expect(repo.read("add.js")).toBe(long);

  script({ calls: [edit("limits.json", '"low": 1', '"low": 1,')] }, { text: "Added the comma." });
  await bench.openFile("limits.json");
  await page.locator(".squiggly-error").first().waitFor({ state: "attached" });
  await page.keyboard.press("F8");
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget", { hasText: "Fix with Forge" }).waitFor();
  await page.keyboard.press("Enter");
  await bench.draftIsRipe();
  expect(JSON.stringify(model.requests.at(-1).body)).toContain("Expected comma");
  await lens("Accept").click();
  await said("Added the comma.");
  expect(repo.read("limits.json")).toBe(LIMITS.replace("1", "1,"));

  script(
    { calls: [call("read_file", { path: "legacy.txt" })] },
    { calls: [edit("legacy.txt", "one", "two")] },
    { text: "The bytes stay." },
  );
  await bench.ask("Change one to two.");
  await press(card, "Accept");
  await said("The bytes stay.");
  expect(readFileSync(join(repo.root, "legacy.txt"))).toEqual(legacy("two"));
  expect([repo.git("rev-parse", "HEAD"), repo.onRemote("rev-parse", "main")]).toEqual([pushed, pushed]);
}

/** Runs in the page. */
function drawnChange() {
  const spans = [...document.querySelectorAll(".view-line span")];
  const struck = spans.filter((span) => getComputedStyle(span).textDecorationLine === "line-through");
  const ghosts = spans.map((span) => /^"(.*)"$/.exec(getComputedStyle(span, "::after").content)?.[1] ?? "");
  return { struck: struck.map((span) => span.textContent).join(""), added: ghosts.join("") };
}

test.runIf(THOROUGH)(
  "a first run asks for trust and a model, and nothing but a yes runs a draft",
  async () => {
    const key = "key-4f9a1c77e2";
    const settings = JSON.stringify({ "forge.agent": "openai-compatible:from-the-checkout" });
    const files = { ...SUM_PROJECT, ".vscode/settings.json": settings };
    const bench = await openWorkbench(extensions, files, { firstRun: true, key });
    const { repo, page, panel, model, card, script, ask, said, answer } = bench;

    await press(panel, "Manage trust");
    await page
      .locator(".workspace-trust-editor")
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await panel.getByRole("button", { name: "Choose a model" }).waitFor();
    await press(page.locator(".monaco-modal-editor-block"), /^Close Modal/);
    await bench.screenshot("first-run");
    expect(bench.forgeServers()).toEqual([]);
    await press(panel, "Choose a model");
    await answer("Who serves the model?", "Your own server");
    await answer("The model's name", "scripted");
    await answer("The server's address", model.url);
    await answer("The API key", "a-wrong-key");
    await ask("Hello.");
    await panel.getByRole("button", { name: "Choose Model" }).and(panel.locator(".primary")).waitFor();
    await bench.screenshot("bad-key");
    await press(panel, "Choose Model");
    await answer("Who serves the model?", "Your own server");
    await answer("The model's name", "scripted");
    await answer("The server's address", model.url);
    await answer("The API key", key);
    await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
    script({ text: "Now it works." });
    await press(panel, "Retry");
    await said("Now it works.");

    const markup = '<img src=x onerror="document.body.remove()"> [run](command:forge.accept)';
    script({ text: `${markup}\n\n\`\`\`html\n<b>bold</b>\n\`\`\`\nThe end.`, pieceDelayMs: 20 });
    await ask("Say something.");
    await said("The end.");
    expect(await panel.locator(".answer").last().innerText()).toContain(markup);
    expect(await panel.locator(".log").locator("img, a, b").count()).toBe(0);
    expect(model.requests[0].body.model).toBe("scripted");
    expect(() => execFileSync("grep", ["-rq", key, repo.home])).toThrow(
      expect.objectContaining({ status: 1 }),
    );

    script({ fault: "hang" });
    await ask("Think aloud.");
    await panel.locator(".answer", { hasText: "This" }).waitFor();
    await panel.getByText("The reply has stalled").waitFor();
    await bench.screenshot("stalled");
    await panel.getByLabel("Message to Forge").press("Escape");
    await panel.getByText("Stopped.").waitFor();

    // Only the compiler and the types that are packed with the server can tell that this name is made up.
    const invented = edit("io.js", "", 'import { readWholeFile } from "node:fs";\nreadWholeFile("a");\n');
    script({ calls: [invented] }, { text: "There is no such function." });
    await ask("Read a file.");
    await said("There is no such function.");
    expect(await panel.locator(".card").count()).toBe(0);
    expect(await panel.locator(".call.failed").textContent()).toContain("readWholeFile");

    script(READ, FIX);
    await ask("Fix sum.");
    await card.waitFor();
    await press(panel, "Stop");
    await panel.getByText("Not answered", { exact: true }).waitFor();

    script({ calls: [edit("notes.md", "", "# Notes\n")] });
    await ask("Add notes.");
    await card.waitFor();
    const [server] = bench.forgeServers();
    process.kill(server, "SIGKILL");
    await panel.getByText("The server is running again.").waitFor();
    expect(await card.count()).toBe(0);
    expect(bench.forgeServers()).toEqual([expect.toSatisfy((pid) => pid !== server)]);
    expect([repo.read("sum.js"), existsSync(join(repo.root, "notes.md"))]).toEqual([BROKEN, false]);
    await bench.screenshot("restart");

    script(FIX, DRAFTED, READ, FIX, { calls: [edit("notes.md", "", "# Notes\n")] }, { text: "Both are in." });
    await ask("Try once more.");
    await page.locator(".codelens-decoration a", { hasText: "Accept" }).waitFor();
    expect(model.requests.at(-1).user.join()).toContain("Say something.");
    await page.locator('.monaco-editor[data-uri$="/sum.js"] .view-lines').click();
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("// mine");
    await press(card, "Redraft");
    await card.getByText("// mine").waitFor();
    expect(JSON.stringify(model.requests.at(-1).body)).toContain("redraft that edit");
    await bench.screenshot("redraft");
    expect(repo.read("sum.js")).toBe(BROKEN);
    await press(card, "Accept all");
    await said("Both are in.");
    expect([repo.read("sum.js"), repo.read("notes.md")]).toEqual([`${FIXED}// mine`, "# Notes\n"]);
    await commands(bench);
  },
);

async function commands({ repo, page, panel, card, script, ask, said, screenshot }) {
  const count = shell("node -e \"for (let n = 1; n <= 60; n++) console.log('row', n)\"");
  script({ calls: [count] }, { calls: [count] }, { text: "Counted twice." });
  await ask("Count.");
  await card.waitFor();
  await screenshot("command");
  await press(card, "Allow in this conversation");
  await said("Counted twice.");
  await panel.getByText("Show the output").last().click();
  await press(panel, "Open output");
  await page.locator('.monaco-editor[data-uri*=".log"] .view-line', { hasText: /^row\s1$/ }).waitFor();

  await ask("/diff");
  await panel.locator(".tall .added", { hasText: "# Notes" }).waitFor();
  await ask("/undo");
  await press(card, "Open diff");
  await page.locator('.monaco-editor[data-uri*=".diff"]').waitFor();
  await screenshot("undo");
  await press(card, "Accept");
  await eventually(() => existsSync(join(repo.root, "notes.md"))).toBe(false);
  await eventually(() => repo.read("sum.js")).toBe(`${BROKEN}// mine`);
  await ask("/clear");
  await panel.locator(".welcome p").waitFor();
}
