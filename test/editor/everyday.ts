import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { call, edit } from "../support/assistant.js";
import { eventually, isInSight, press } from "./workbench.js";

const numbered = (count, word) => Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join("");

export const EVERYDAY_FILES = {
  "plan.md": numbered(20, "step"),
  "todo.md": "water the plants\n",
  "diary.md": "Monday\n",
  "old-log.md": numbered(200, "entry"),
};

const ANSWER = [
  "The steps are in `plan.md:2`.",
  "| Step | State |\n|---|---|\n| 2 | **open** |",
  '```python title="power.py"\ndef power(b, c):\n    return b ** 2 ** c  # right to left\n```',
].join("\n\n");

/** One conversation of a working day, which a reload must bring back as it was. */
export async function everyday(bench) {
  await press(bench.page.locator(".sidebar"), "New Conversation");
  await bench.panel.locator(".welcome p").waitFor();
  await selection(bench);
  await browsingDuringReview(bench);
  await tallCard(bench);
  await reload(bench);
}

async function selection({ page, panel, model, script, said, openFile, screenshot }) {
  await openFile("plan.md");
  for (const key of ["Control+Home", "ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown"])
    await page.keyboard.press(key);
  await panel.getByLabel("plan.md:2-3").waitFor();
  script({ text: ANSWER });
  await panel.getByLabel("Message to Forge").click();
  await page.keyboard.type("Compare with @tod");
  await panel.getByRole("option", { name: "todo.md" }).waitFor();
  await screenshot("mention");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await said("The steps are in");
  const told = model.requests.at(-1).user.join("\n");
  expect(told).toContain("plan.md:2-3\nstep 2\nstep 3\n");
  expect(told).not.toContain("step 4");
  expect(told).toContain("water the plants");
  await screenshot("markdown");
  await openFile("diary.md");
  await press(panel.locator(".answer"), "plan.md:2");
  await page.locator(".tab.active", { hasText: "plan.md" }).waitFor();
  await page.locator(".statusbar").getByText("Ln 2, Col 1").waitFor();
}

async function browsingDuringReview(bench) {
  const { repo, page, panel, card, model, icon, script, said, screenshot } = bench;
  const [first, second, third] = [
    edit("plan.md", "step 2\n", "step two\n"),
    edit("plan.md", "step 18", "step eighteen"),
    edit("todo.md", "water", "feed"),
  ];
  const draft = (text) => card.locator(".draft", { hasText: text });
  let letModelReply = () => {};
  const reply = new Promise((resolve) => {
    letModelReply = () => resolve({ calls: [first, second] });
  });
  const rest = [{ calls: [call("read_file", { path: "todo.md" })] }, { calls: [third] }];
  script(reply, ...rest, { text: "Three drafts." }, { text: "Two of three are in." });
  await bench.ask("Spell the numbers out.");

  // The drafts come while the user types in another file, with another side bar open.
  await icon("Explorer").click();
  await bench.openFile("diary.md");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("Tues");
  letModelReply();
  await page.locator(".statusbar").getByText("3 drafts wait").waitFor();
  await bench.screenshot("browsing");
  await page.keyboard.type("day");
  await page.keyboard.press("Control+s");
  await eventually(() => repo.read("diary.md")).toBe("Monday\nTuesday");
  expect(await page.locator(".explorer-folders-view").isVisible()).toBe(true);

  await icon("Forge").click();
  await press(card, "Open all");
  await page.locator(".multiDiffEditor .line-insert").first().waitFor();
  await screenshot("review");
  await press(draft("feed"), "Accept");
  await eventually(() => repo.read("todo.md")).toBe("feed the plants\n");
  await panel.locator(".card.completed").waitFor();
  expect(await card.evaluate(() => document.hasFocus())).toBe(true);
  await icon("Explorer").click();
  await page.locator(".explorer-item", { hasText: "sum.js" }).click();
  await page.locator(".statusbar").getByText("2 drafts wait").waitFor();
  await icon("Forge").click();
  await card.getByLabel("Reason to reject").fill("Small numbers stay digits");
  await press(draft("step two"), "Reject");
  await card.getByRole("heading", { name: "Edit plan.md" }).waitFor();
  await press(card, "Accept");
  await said("Two of three are in.");
  expect(repo.read("plan.md")).toBe(EVERYDAY_FILES["plan.md"].replace("18", "eighteen"));
  expect(model.requests.at(-1).user.join()).toContain("Small numbers stay digits");
  await page.locator(".multiDiffEditor").waitFor({ state: "hidden" });
  await panel.getByText("Rejected", { exact: true }).waitFor();
}

async function tallCard({ repo, card, script, ask, said, screenshot }) {
  repo.write("old-log.md", numbered(201, "entry"));
  script({ calls: [call("delete_file", { path: "old-log.md" })] }, { text: "The log stays." });
  await ask("Delete the old log.");
  await card.getByText("Scroll to see all").waitFor();
  await screenshot("tall");
  for (const part of [".sentence", ".warning", "input", ".actions"])
    expect(await isInSight(card.locator(part)), part).toBe(true);
  await press(card, "Decline");
  await said("The log stays.");
  expect(existsSync(join(repo.root, "old-log.md"))).toBe(true);
}

async function reload({ repo, page, panel, model, script, ask, said, screenshot, draftIsRipe }) {
  script({ fault: "hang" });
  await ask("Think aloud.");
  await panel.locator(".answer", { hasText: "This" }).waitFor();
  await press(panel, "Stop");
  await panel.getByText("Stopped.").waitFor();
  script({ text: "I am looking.", calls: [edit("diary.md", "Monday", "Sunday")] }, { text: "Sunday, then." });
  await ask("Start the week earlier.");
  await panel.getByLabel("Message to Forge").fill("not sent yet");
  await draftIsRipe();
  const entries = () => panel.locator(".log > :not(.call)").allInnerTexts();
  const before = await entries();

  await page.reload();
  await panel.getByText("Not answered", { exact: true }).waitFor();
  await panel.getByRole("button", { name: "Retry" }).waitFor();
  await panel.locator(".answer").getByRole("button", { name: "plan.md:2" }).waitFor();
  await screenshot("reloaded");
  expect((await entries()).slice(0, before.length)).toEqual(before);
  expect(before[0]).toContain("plan.md:2-3");
  expect(await panel.locator(".failed").count()).toBe(0);
  expect(await panel.getByLabel("Message to Forge").inputValue()).toBe("not sent yet");
  expect(repo.read("diary.md")).toBe("Monday\nTuesday");

  script({ text: "I remember." });
  await press(panel, "Retry");
  await said("I remember.");
  expect(model.requests.at(-1).user.join()).toContain("Spell the numbers out.");
}
