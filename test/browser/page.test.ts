import { expect, test } from "vitest";
import { bash, CAREFUL, claudeSession, edit } from "../support/claude-session.js";
import { forgeProject } from "../support/forge.js";
import { compareWithMarkup, MARKUP } from "../support/markup.js";
import { focused, heading, open, planted } from "./open-page.js";

async function comparison(options) {
  const project = forgeProject();
  await compareWithMarkup(project, ["--html=report.html"]);
  return open(project, options);
}

test("the matrix leads to a finding at its call, and a trace full of markup stays text", async () => {
  const page = await comparison();
  await page.getByRole("link", { name: /^first, <i>blind<\/i>\|: ✗/ }).click();
  await heading(page, "2 episodes");
  await page.getByRole("link", { name: "read-before-write" }).first().click();
  const call = page.locator("li.call", { has: page.locator(".finding:focus") });
  expect(await call.locator(".finding:focus").innerText()).toMatch(/read-before-write call 3/);
  expect(await call.locator("ins").innerText()).toBe(`+ retries = 5 /* ${MARKUP} */`);
  const said = `${MARKUP.split("[a]")[0]}a (b.md) ![i](c.png) x y @all #12`;
  expect(await page.locator(".says .words").allInnerTexts()).toEqual([said, said]);
  expect(await page.locator(".request > b").allInnerTexts()).toEqual(["Read", "<b>Tool</b>", "Edit"]);
  expect(await page.locator(".verdict").last().innerText()).toContain("[read-before-write]");
  expect(await planted(page)).toBe(0);

  await page.getByRole("link", { name: "Beside disciplined" }).click();
  await page.getByRole("region", { name: "disciplined" }).locator(".timeline").waitFor();
  await page.getByRole("region", { name: "<i>blind</i>|" }).locator(".finding").first().waitFor();
  expect(await planted(page)).toBe(0);
});

test("the keyboard alone goes there and back, and switches the theme", async () => {
  const page = await comparison({ colorScheme: "dark" });
  const tabTo = async (name) => {
    const target = page.getByRole("link", { name }).or(page.getByRole("button", { name })).first();
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((it) => it === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(30);
      await page.keyboard.press("Tab");
    }
  };
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await tabTo("Dark theme");
  expect(await ground()).toBe("rgb(19, 21, 25)");
  await page.keyboard.press("Enter");
  expect(await ground()).toBe("rgb(246, 246, 244)");

  await tabTo(/^first, disciplined/);
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await heading(page, "2 episodes");
  await tabTo(/^read-before-write/);
  await page.keyboard.press("Enter");
  await focused(page).toContain("▲ read-before-write");
  await page.goBack();
  await focused(page).toMatch(/^read-before-write/);
  await page.goBack();
  await focused(page).toMatch(/^second, <i>blind/);
});

test("no view is wider than a phone", async () => {
  const page = await comparison({ viewport: { width: 360, height: 700 } });
  const views = {
    "": "table",
    tasks: "table",
    list: ".entries",
    "entry?id=5": ".diff",
    "side-by-side?task=a": ".sides .diff",
  };
  for (const [view, part] of Object.entries(views)) {
    await page.evaluate((hash) => location.assign(hash), `#/${view}`);
    await page.reload();
    await page.locator(part).first().waitFor();
    const overflows = await page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll(".scrolls")].some(
        (box) => box.scrollWidth > box.clientWidth,
      ),
    );
    expect(overflows, view).toBe(false);
    if (view === "tasks")
      expect(await page.locator(".figures").last().innerText()).toMatch(/disciplined.*blind/s);
  }
});

test("an audit's trend leads to that week's transcript, whose markup stays text", async () => {
  const calls = [bash(`echo '${MARKUP.replaceAll("'", "")}'`, MARKUP), edit("<img src=y.png>.ts")];
  const project = forgeProject({
    "logs/<i>a.jsonl": claudeSession(calls, { model: "<i>model</i>", cwd: "/work/shop" }),
    "logs/b.jsonl": claudeSession(CAREFUL, { time: "2026-03-18T12:00:00.000Z" }),
  });
  await project.run(["audit", "logs", "--html=report.html"]);
  const page = await open(project);
  const point = page.getByRole("link", { name: "<i>model</i>, week of 2026-03-02" });
  await point.waitFor();
  expect(await planted(page)).toBe(0);
  await point.click();
  await heading(page, "1 session");
  await page.getByRole("link", { name: "read-before-write" }).click();
  expect(await page.locator(".finding:focus").innerText()).toContain("<img src=y.png>.ts");
  expect(await page.locator(".output").first().innerText()).toBe(MARKUP);
  expect(await planted(page)).toBe(0);
});

test("a training's lesson leads to the practice that taught it", async () => {
  const project = forgeProject();
  await project.run(["train", "read-before-write", "--agent=recovering", "--html=report.html"]);
  const page = await open(project);
  await page.getByRole("region", { name: "Learning curve" }).locator("circle").first().waitFor();
  await page.getByRole("link", { name: /read-before-write\. Kept.* Seen .* call \d/ }).click();
  await page.locator(".finding-links a").first().click();
  await focused(page).toContain("▲ read-before-write");
});
