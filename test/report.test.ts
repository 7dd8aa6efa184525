import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { forgeProject } from "./support/forge.js";
import { compareWithMarkup, MARKUP } from "./support/markup.js";

const read = ({ folder }, file) => readFileSync(join(folder, file), "utf8");
const latest = ({ folder }) =>
  `.forge/${readdirSync(join(folder, ".forge"))
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .at(-1)}`;

function pageData(html) {
  const [, packed] = /id="report">([^<]*)</.exec(html);
  return JSON.parse(gunzipSync(Buffer.from(packed, "base64")).toString());
}

/** By a real parser, which refuses what isn't well formed. */
function elements(xml) {
  const script = `import json, sys, xml.etree.ElementTree as T
print(json.dumps([dict(e.attrib, tag=e.tag, text=e.text) for e in T.parse(sys.stdin.buffer).iter()]))`;
  return JSON.parse(execFileSync("python3", ["-c", script], { input: xml, encoding: "utf8" }));
}

test("a stored run gives the same result again, with each task's pass rate and a page beside it", async () => {
  const project = forgeProject();
  const args = ["tool-selection", "--agent=minimal", "--agent=recovering", "--repeat=2"];
  const result = await project.json(["compare", ...args, "--junit=junit.xml"]);
  expect(await project.json(["report"])).toEqual(result);

  const { stdout, code } = await project.run(["report"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/request-timeout +✗ 0% 0\/2 +✓ 100% 2\/2/)]);
  expect(stdout).toMatch(/Passed every time +3\/9 +9\/9/);
  const { entries, places } = pageData(read(project, latest(project).replace(".jsonl", ".html")));
  expect([entries.length, places.filter(Boolean).length]).toEqual([36, 36]);

  const suites = elements(read(project, "junit.xml")).filter(({ tag }) => tag === "testsuite");
  expect(suites.map(({ failures }) => failures === "0")).toEqual(
    result.agents.flatMap(({ stages }) => stages.map(({ passed }) => passed)),
  );
});

test("markup from a model stays text in the page, the XML and the Markdown", async () => {
  const project = forgeProject();
  await compareWithMarkup(project, ["--html=r.html", "--junit=r.xml", "--markdown=r.md"]);
  const html = read(project, "r.html");
  expect(html).not.toContain("onerror=alert");
  expect(JSON.stringify(pageData(html))).toContain("onerror=alert");

  const xml = elements(read(project, "r.xml"));
  expect(xml.filter(({ tag }) => !/^(?:test(?:suites?|case)|failure|system-out)$/.test(tag))).toEqual([]);
  expect(xml.map(({ name }) => name)).toContain("<i>blind</i>|.small.first");
  expect(xml.map(({ text }) => text).join()).toContain(MARKUP.slice(0, 50));

  const markdown = read(project, "r.md").replace(/<\/?(?:details|summary)>/g, "");
  expect(markdown).toContain("&lt;/script&gt;&lt;img src=x.png");
  expect(markdown).toContain("| &lt;i&gt;blind&lt;/i&gt;\\| |");
  expect(markdown).not.toMatch(/[<>]|(?<!\\)[[\]`]|@all|#12|__y/);
});

test("--rescore judges stored traces again, and leaves the run as it was", async () => {
  const project = forgeProject();
  const args = ["compare", "tool-selection", "--agent=recovering"];
  const { agents } = await project.json(args);
  // As an older Forge that found nothing would have stored it.
  const [header, ...episodes] = read(project, latest(project)).trim().split("\n");
  const blind = episodes.map((line) => JSON.stringify({ ...JSON.parse(line), score: 1, findings: [] }));
  const old = [header, ...blind].join("\n");
  project.write({ "old.jsonl": old });

  expect((await project.json(["report", "old.jsonl"])).agents[0].score).toBe(1);
  const again = await project.json(["report", "old.jsonl", "--rescore"]);
  expect(again.agents).toEqual(agents);
  expect(again.rescored).toMatchObject({ episodes: 9, changed: 2 });
  expect(read(project, "old.jsonl")).toBe(old);
});

test("--baseline passes an unchanged agent, fails a worse one, and is checked before a run starts", async () => {
  const project = forgeProject();
  const compare = (agent, ...more) => project.run(["compare", "tool-selection", `--agent=${agent}`, ...more]);
  await compare("recovering");
  project.write({ "base.jsonl.gz": gzipSync(read(project, latest(project))) });
  const baseline = "--baseline=base.jsonl.gz";
  expect(await compare("recovering", baseline, "--seed=7")).toMatchObject({ code: 0 });
  expect(await compare("sloppy", baseline, "--junit=r.xml")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("sloppy against recovering: regressed"),
  });
  expect(elements(read(project, "r.xml")).at(-1)).toMatchObject({
    tag: "failure",
    message: expect.stringContaining("regressed"),
  });

  const before = latest(project);
  const other = await project.run(["compare", "error-recovery", "--agent=recovering", baseline]);
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining("none of this run's tasks") });
  expect(latest(project)).toBe(before);
});

test("a run that was cut short is reported as such, and a newer one or a wrong output is refused", async () => {
  const project = forgeProject();
  await project.run(["compare", "tool-selection", "--agent=disciplined"]);
  const run = read(project, latest(project));
  project.write({
    "cut.jsonl": `\ufeff${run.replaceAll("\n", "\r\n").slice(0, -100)}`,
    "new.jsonl": run.replace('"version":1', '"version":2'),
  });
  const cut = await project.run(["report", "cut.jsonl", "--junit=r.xml"]);
  expect(cut.stderr).toContain("Line 10 of the run was cut short");
  expect(elements(read(project, "r.xml"))[0]).toMatchObject({ failures: "0", errors: "1" });

  const refused = async (...args) => {
    const { code, stderr } = await project.run(["report", ...args]);
    return code === 2 && stderr;
  };
  expect(await refused("new.jsonl")).toContain("new.jsonl:1: the run has format version 2");
  expect(existsSync(join(project.folder, "new.html"))).toBe(false);
  expect(await refused("--html", "cut.jsonl")).toContain("likely an input");
  expect(await refused("--html", ".forge")).toContain("this is a folder");
});
