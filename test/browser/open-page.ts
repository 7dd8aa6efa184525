import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { beforeAll, expect, onTestFinished } from "vitest";

export const PATIENCE_MS = 60_000;

let browser: Awaited<ReturnType<typeof chromium.launch>>;
beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"],
    env: { PATH: process.env.PATH },
  });
  return () => browser.close();
});

/** The test fails if the page asks for anything but itself, or says anything to the console. */
export async function open({ folder }, options = {}) {
  const url = pathToFileURL(join(folder, "report.html")).href;
  const page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE_MS);
  const noise = [];
  page.on("request", (request) => request.url() === url || noise.push(request.url()));
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(noise).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export const heading = (page, name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
export const focused = (page) =>
  expect.poll(
    () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent),
    { timeout: PATIENCE_MS },
  );
export const planted = (page) => page.locator("main").locator("img, script, i, a[href='#']").count();
