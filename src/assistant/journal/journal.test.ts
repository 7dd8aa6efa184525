import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { chat, edit, repository } from "../../../test/support/assistant.js";
import { journalRecorder } from "../metrics/recorder.js";
import { journalPaths } from "./entries.js";
import { Journal } from "./journal.js";
import { readJournal, storedText } from "./read-journal.js";

function started(options = { git: false }) {
  const repo = repository({ "a.txt": "one\n" }, options);
  const journal = new Journal(repo.root);
  const add = (path) => journal.record({ type: "undo", id: "x", path });
  const paths = () => readJournal(repo.root).entries.map((entry) => "path" in entry && entry.path);
  return { repo, journal, add, paths, ...journalPaths(repo.root) };
}

test("a line cut at any byte costs only that line, and the next is whole", () => {
  const { repo, add, paths, file } = started();
  add("first");
  const start = statSync(file).size;
  add("zweite ü");
  const whole = readFileSync(file);
  for (let end = start + 1; end < whole.length - 1; end++) {
    writeFileSync(file, whole.subarray(0, end));
    add("third");
    expect([paths(), readJournal(repo.root).damaged]).toEqual([["first", "third"], [2]]);
  }
});

test("an entry that landed straight after a cut one is recovered", () => {
  const { add, paths, file } = started();
  add("whole");
  writeFileSync(file, `{"v":1,"time":"20${readFileSync(file)}`);
  expect(paths()).toEqual(["whole"]);
});

test.each([
  ["a byte order mark and CRLF", (text) => `\ufeff${text.replace("\n", "\r\n\r\n")}`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text.trim()}`, "utf16le").swap16()],
])("a journal saved with %s is read and added to", (_, save) => {
  const { add, paths, file } = started();
  add("ü");
  writeFileSync(file, save(readFileSync(file, "utf8")));
  add("é");
  expect(paths()).toEqual(["ü", "é"]);
});

test("a newer version is refused by name, and an edit outside the project is damage", () => {
  const { repo, journal, file } = started();
  journal.recordEdit("x", { path: "../elsewhere", before: "a", after: "b" });
  expect(readJournal(repo.root)).toEqual({ entries: [], damaged: [1] });
  writeFileSync(file, '{"v":2}\n', { flag: "a" });
  expect(() => readJournal(repo.root)).toThrow(/journal\.jsonl:2: .*version 2.*Update Forge/);
});

test("it holds no credential, and git doesn't see it", () => {
  const { repo, journal, file, texts } = started({ git: true });
  const key = `sk-${"a1".repeat(12)}`;
  journal.record({ type: "suggestion", id: "x", kind: "command", title: `Run tool ${key}`, paths: [] });
  journal.recordEdit("x", { path: "a.txt", before: null, after: `key ${key}` });
  const stored = [file, ...readdirSync(texts).map((name) => join(texts, name))];
  expect(stored.map((path) => readFileSync(path, "utf8")).join()).toMatch(/tool \[masked\].*key \[masked\]/s);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a journal that can't be written is reported once, and the edit goes ahead", async () => {
  const { repo, journal } = started();
  repo.write(".forge/journal", "a file in the way");
  const warnings = [];
  const onEvent = journalRecorder(journal, (warning) => warnings.push(warning));
  await (await chat(repo, [edit("a.txt", "one", "two")], { onEvent })).send("Change it");
  expect(repo.read("a.txt")).toBe("two\n");
  expect(warnings).toEqual([expect.stringContaining("The journal is incomplete")]);
});

test("processes that write at once and are killed lose no finished entry", { timeout: 60_000 }, async () => {
  const { repo } = started();
  const script = join(repo.home, "writer.mjs");
  const contents = `import { writeSync } from "node:fs";
    import { Journal } from "./journal.js";
    const journal = new Journal(process.argv[2], { session: process.argv[3] });
    for (let n = 0; ; n++) {
      if (n % 20 === 0) journal.recordEdit("" + n, { path: "a.txt", before: null, after: (n + " ").repeat(9000) + "end" });
      else journal.record({ type: "undo", id: "" + n, path: "long ".repeat(2000) });
      writeSync(1, ".");
    }`;
  const resolveDir = fileURLToPath(new URL(".", import.meta.url));
  await build({
    stdin: { contents, resolveDir },
    bundle: true,
    platform: "node",
    format: "esm",
    outfile: script,
  });
  const writers = [0, 1, 2, 3].map((name) => {
    const child = spawn(process.execPath, [script, repo.root, String(name)], { env: repo.env });
    onTestFinished(() => void child.kill("SIGKILL"));
    const writer = { child, finished: 0, closed: once(child, "close") };
    child.stdout.on("data", (dots) => {
      writer.finished += dots.length;
    });
    return writer;
  });
  while (writers.some(({ finished }) => finished < 50)) await sleep(5);
  for (const { child, closed } of writers) {
    child.kill("SIGKILL");
    await closed;
  }

  const { entries } = readJournal(repo.root);
  for (const [name, { finished }] of writers.entries()) {
    const ids = entries.flatMap((entry) =>
      entry.session === String(name) && "id" in entry ? Number(entry.id) : [],
    );
    expect(ids.slice(0, finished)).toEqual([...Array(finished).keys()]);
  }
  for (const entry of entries)
    if (entry.type === "edit") expect(storedText(repo.root, entry.after)).toMatch(/end$/);
});
