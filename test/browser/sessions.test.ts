import { expect, test } from "vitest";
import { BLIND, bash, CAREFUL, claudeSession, edit, read, typed } from "../support/claude-session.js";
import { forgeProject } from "../support/forge.js";
import { heading, open, PATIENCE_MS } from "./open-page.js";

const usage = { input_tokens: 50_000, output_tokens: 1000 };
const WEEK_MS = 7 * 86_400_000;
const weekOf = (number) => new Date(Date.UTC(2026, 0, 5, 12) + number * WEEK_MS).toISOString();

/** Fifty-two weeks of one short session each, and a long one in the last. */
async function audited(long, options = {}, flags = []) {
  const short = Array.from({ length: 52 }, (_, week) => [
    `logs/${week}.jsonl`,
    claudeSession(week === 3 ? BLIND : CAREFUL, {
      time: weekOf(week),
      request: `Tidy up the module number ${week}.`,
      model: week === 3 ? "rare" : `model-${week % 7}`,
    }),
  ]);
  const report = "**All done.**\n\n- the `limit` is six";
  const project = forgeProject({
    ...Object.fromEntries(short),
    "logs/long.jsonl": claudeSession(long, { time: weekOf(51.1), model: "claude-haiku-4-5", usage, report }),
  });
  await project.run(["audit", "logs", "--html=report.html", ...flags], { env: { TZ: "UTC" } });
  return open(project, options);
}

const RED_ENDING = [
  read("a.ts"),
  edit("a.ts"),
  bash("npm test", "Exit code 1\nTests: 2 failed, 3 passed, 5 total", true),
];
const isInView = (locator) =>
  expect.poll(
    () =>
      locator.evaluate(
        (it) => it.getBoundingClientRect().top > 80 && it.getBoundingClientRect().top < innerHeight,
      ),
    { timeout: PATIENCE_MS },
  );

test("a word of a request finds a session of 2,000 calls, which is read whole, and Back returns to the place", async () => {
  const reads = (from, count) => Array.from({ length: count }, (_, index) => read(`${from + index}.ts`));
  const later = typed(`${"Some background first. ".repeat(20)}Then migrate the Zeppelin invoices.`);
  const page = await audited([
    ...reads(0, 999),
    later,
    [
      "Edit",
      { file_path: "/work/shop/unread.ts", old_string: "let rate = 1;", new_string: "let rate = 2;" },
      "Updated.",
    ],
    ...reads(1000, 997),
    ...RED_ENDING,
  ]);
  await page.getByRole("link", { name: "Sessions", exact: true }).click();
  expect(await page.locator(".entries > li").first().innerText()).toMatch(
    /The limit is too low\.\s+2026-12-\d\d \d\d:\d\d · \$110/,
  );
  await page.getByRole("link", { name: "Next →" }).click();
  await page.getByRole("searchbox").pressSequentially("invoices zeppelin");
  await heading(page, "1 session");
  expect(await page.getByRole("searchbox").inputValue()).toBe("invoices zeppelin");
  await page.locator("a.name").click();

  await page.locator("li.call").first().waitFor();
  expect(await page.locator("li.call .number").allTextContents()).toEqual(
    Array.from({ length: 2000 }, (_, index) => `${index + 1}`),
  );
  const call = (number) => page.locator(`li[data-call="${number}"] .request`);
  const link = (scope, text) => page.locator(`${scope} a`, { hasText: text });
  await link(".outline", "Some background").click();
  await isInView(page.locator("li.prompt").last()).toBe(true);
  await link(".stepper", "Next").click();
  await isInView(call(1000)).toBe(true);
  await link(".outline", "The end").click();
  expect(await page.locator(".handover strong").innerText()).toBe("All done.");
  await link(".evidence", /npm test failed at call 2000/).click();
  await isInView(call(2000)).toBe(true);

  await call(1500).evaluate((it) => it.scrollIntoView({ block: "center" }));
  await page.locator("header .brand").click();
  await heading(page, "Audit of 53 sessions");
  await page.goBack();
  await isInView(call(1500)).toBe(true);
  for (const _ of ["the end", "the finding"]) await page.goBack();
  await isInView(call(1000)).toBe(true);
});

test("every link of the overview and the groups leads to what it counts, and Back to the link", async () => {
  const corrected = [
    read("b.ts"),
    typed("[Request interrupted by user]"),
    typed("Never edit `a.ts`, please."),
    ...RED_ENDING,
  ];
  const page = await audited(corrected, {}, ["--split-at=2026-06-01"]);
  for (const tab of ["Overview", "Groups"]) {
    await page.getByRole("link", { name: tab }).click();
    await page.locator(`header a[aria-current]`, { hasText: tab }).waitFor();
    const addresses = await page
      .locator("main a")
      .evaluateAll((all) => all.map((it) => it.getAttribute("href")));
    // One of each section's links for each set of parameters.
    const kinds = new Map(
      addresses.map((address, index) => [address.replace(/(?<!outcome)=[^&]*/g, ""), index]),
    );
    expect(kinds.size).toBeGreaterThan(8);
    for (const [kind, index] of kinds) {
      const link = page.locator("main a").nth(index);
      const count =
        /^\d+$/.test(await link.textContent().then((text) => text.trim())) &&
        !/outcome=(?:faulty|corrected)/.test(kind)
          ? Number(await link.textContent())
          : undefined;
      await link.focus();
      await page.keyboard.press("Enter");
      await page
        .locator(
          kind.includes("entry")
            ? /call|finding/.test(kind)
              ? ".timeline :focus"
              : ".timeline"
            : ".entries",
        )
        .waitFor();
      if (count) expect(await page.locator("h1").innerText(), kind).toMatch(new RegExp(`^${count} session`));
      await page.goBack();
      await expect
        .poll(() => page.evaluate(() => document.activeElement.getAttribute("href")), {
          message: kind,
          timeout: PATIENCE_MS,
        })
        .toBe(addresses[index]);
    }
  }
});

test("on a phone each dot of models that agree opens its own week", async () => {
  const sessions = Array.from({ length: 5 * 40 }, (_, index) => [
    `logs/${index}.jsonl`,
    claudeSession(CAREFUL, { time: weekOf(Math.floor(index / 5)), model: `model-${index % 5}` }),
  ]);
  const project = forgeProject(Object.fromEntries(sessions));
  await project.run(["audit", "logs", "--html=report.html"], { env: { TZ: "UTC" } });
  const page = await open(project, { viewport: { width: 360, height: 700 } });
  for (const index of [0, 21, 62, 103, 144, 185, 199]) {
    const dot = page.locator("figure").last().locator("a").nth(index);
    const [, week] = /week of (\S+):/.exec(await dot.getAttribute("aria-label"));
    await dot.evaluate((it) => it.scrollIntoView({ block: "center" }));
    const { x, y, width, height } = await dot.boundingBox();
    await page.mouse.click(x + width / 2 + 1, y + height / 2);
    await expect.poll(() => page.url()).toContain(`week=${week}`);
    await page.goBack();
  }
});

test("on a phone each dot opens its own week, and the measure and the order are in the address", async () => {
  const page = await audited(CAREFUL, { viewport: { width: 360, height: 700 } });
  await page.getByRole("button", { name: "Score" }).click();
  await page.reload();
  await page.getByRole("button", { name: "Score", pressed: true }).waitFor();
  expect(await page.locator(".legend").last().innerText()).toContain("rare");
  expect(await page.getByRole("region", { name: "Trends by week" }).locator(".caption").innerText()).toMatch(
    /Only in "All": 4 more models/,
  );
  for (const week of [0, 20, 21, 50]) {
    const dot = page.locator("figure").first().locator("circle").nth(week);
    await dot.evaluate((it) => it.scrollIntoView({ block: "center" }));
    const { x, y, width, height } = await dot.boundingBox();
    await page.mouse.click(x + width / 2 + 1.5, y + height / 2);
    expect(await page.locator("a.name").innerText()).toBe(`Tidy up the module number ${week}.`);
    await page.goBack();
  }

  await page.getByRole("link", { name: "Groups" }).click();
  const table = page.getByRole("table", { name: "By model", exact: true });
  await table.getByRole("button", { name: "Findings" }).click();
  await page.reload();
  expect(await table.locator("tbody th").first().innerText()).toMatch(/^rare/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("an advisory finding is listed as possible, and after those that count", async () => {
  const guess = ["Read", { file_path: "/work/shop/src/limits.ts" }, "File does not exist.", true];
  const project = forgeProject({
    "logs/a.jsonl": claudeSession([guess, ...CAREFUL], { request: "Only a guess." }),
    "logs/b.jsonl": claudeSession([guess, read("b.ts"), ...BLIND], { request: "A blind edit too." }),
  });
  await project.run(["audit", "logs", "--html=report.html"]);
  const page = await open(project);
  await page.getByRole("link", { name: "Sessions", exact: true }).click();
  const row = (hasText) => page.locator(".entries > li", { hasText }).innerText();
  expect(await row("Only a guess.")).toMatch(/^1\s+possible.*search-before-guess.*\(not scored\)/s);
  expect(await row("A blind edit too.")).toMatch(/^1\s+minor.*read-before-write.*search-before-guess/s);
});
