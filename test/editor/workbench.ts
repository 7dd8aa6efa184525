import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { ACCEPT_DELAY_MS } from "../../editors/vscode/src/messages.js";
import { repository } from "../support/assistant.js";
import { BINARY } from "../support/forge.js";
import { startScriptedServer } from "../support/scripted-server.js";
import { startCodeServer } from "./code-server.js";

const PATIENCE_MS = 60_000;
const BROWSER_FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS, interval: 250 });

export const press = (scope, name) => scope.getByRole("button", { name }).click();

export const launchBrowser = (env) =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: BROWSER_FLAGS, env });

/** Whether all of an element is on screen, and under nothing. */
export const isInSight = (locator) =>
  locator.evaluate((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) =>
      node.contains(document.elementFromPoint((left + right) / 2, y)),
    );
  });

/** A repository, open in code-server with the extension, and a model that plays what `script` is handed. */
export async function openWorkbench(extensions, files, { firstRun = false, key = undefined } = {}) {
  const repo = repository(files);
  const steps = [];
  const model = await startScriptedServer(() => steps.shift() ?? { text: "Nothing more." }, { key });
  onTestFinished(() => model.close());
  const chosen = { "forge.agent": "openai-compatible:scripted", "forge.baseUrl": model.url };
  const { url, forgeServers } = await startCodeServer({
    home: repo.home,
    extensions,
    machineSettings: firstRun ? {} : chosen,
    trusted: !firstRun,
  });
  const browser = await launchBrowser(repo.env);
  const page = await browser.newPage({
    viewport: { width: 1180, height: 760 },
    colorScheme: "dark",
    // The server would compress the whole editor for each test.
    extraHTTPHeaders: { "accept-encoding": "identity" },
  });
  page.setDefaultTimeout(PATIENCE_MS);

  /** With SCREENSHOTS set to a folder, in a dark and a light theme. */
  const screenshot = async (name) => {
    for (const colorScheme of process.env.SCREENSHOTS ? ["light", "dark"] : []) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`).waitFor();
      await page.waitForTimeout(1500);
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
    }
  };
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await screenshot(`failure-${task.id}`).catch(() => {});
    await browser.close();
  });

  await page.goto(`${url}/?folder=${repo.root}`);
  const icon = (name) => page.locator(`.activitybar li:has(a[aria-label^="${name}"])`);
  const panel = page.frameLocator('iframe.webview[src*="forge-assistant"]').frameLocator("#active-frame");
  await icon("Forge").click();
  await panel.locator(".welcome p").waitFor();
  const quickInput = page.locator(".quick-input-widget");
  const card = panel.locator(".card.open");

  /** Types into the editor's own input box, once it shows `prompt`. */
  const answer = async (prompt, text) => {
    await quickInput.getByText(prompt).or(quickInput.getByPlaceholder(prompt)).first().waitFor();
    await quickInput.locator("input[type=text], input[type=password]").fill(text);
    await page.keyboard.press("Enter");
  };
  const idle = () => panel.getByRole("button", { name: "Send", exact: true }).waitFor();
  return {
    ...{ repo, model, page, panel, card, icon, answer, screenshot, forgeServers },
    script: (...more) => steps.splice(0, steps.length, ...more),
    async ask(text) {
      await idle();
      await panel.getByLabel("Message to Forge").fill(text);
      await panel.getByLabel("Message to Forge").press("Enter");
    },
    /** Waits for the turn whose last words these are to end. */
    async said(text) {
      await panel.locator(".answer", { hasText: text }).waitFor();
      await idle();
    },
    async openFile(name) {
      await page.locator(".command-center-center").click();
      await quickInput.locator("input[type=text]").fill(name);
      await quickInput.locator(".monaco-list-row", { hasText: name }).first().click();
      await page.locator(`.monaco-editor[data-uri$="/${name}"] .view-lines`).click();
    },
    /** Keys and lenses do nothing in a draft's first moments. */
    async draftIsRipe() {
      await card.waitFor();
      await page.waitForTimeout(ACCEPT_DELAY_MS);
    },
    async acceptByKey() {
      await card.waitFor();
      await page.waitForTimeout(ACCEPT_DELAY_MS);
      await page.keyboard.press("Control+Alt+Enter");
    },
    report: () => panel.locator(".report").last().locator("dd").allInnerTexts(),
    metrics: () =>
      JSON.parse(
        execFileSync(process.execPath, [BINARY, "metrics", "--json"], { cwd: repo.root, env: repo.env }),
      ).metrics,
  };
}
