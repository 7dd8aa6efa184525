import { appendFileSync, existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agree, approve, call, chat, edit, repository, shell, write } from "../../test/support/assistant.js";
import { THOROUGH } from "../../test/support/thorough.js";

const PATHS = ["a.txt", "b.txt", "notes.txt", "dir/c.txt", "guide.md"];
const CHECK =
  'const assert = require("node:assert");\nconst fs = require("node:fs");\nrequire("node:test")("sound", () => assert.ok(!fs.existsSync("broken.txt")));\n';

const path = fc.constantFrom(...PATHS);
const hidden = (code) => shell(`node -e "eval(atob('${btoa(code)}'))"`);
const actions = fc.oneof(
  path.map((it) => ({ call: edit(it, "start", "start again") })),
  path.map((it) => ({ call: write(it, "start anew\n") })),
  path.map((it) => ({ call: call("delete_file", { path: it }) })),
  fc.tuple(path, path).map(([from, to]) => ({ call: call("move_file", { path: from, to }) })),
  fc
    .tuple(fc.constantFrom("mv", "cp", "git mv"), path, path)
    .map((words) => ({ call: shell(words.join(" ")) })),
  path.map((it) => ({ call: shell(`echo more >> ${it}`) })),
  path.map((it) => ({ call: shell(`echo start > ${it}; false`) })),
  // Nothing can warn of this one, so undo is all that stands between it and the user's work.
  path.map((it) => ({ call: hidden(`fs.writeFileSync('${it}', 'start over')`), unforeseen: true })),
  fc.constantFrom("touch broken.txt", "git add -A").map((command) => ({ call: shell(command) })),
  { weight: 3, arbitrary: fc.constant({ call: call("git_commit", { message: "Work" }) }) },
  fc.constant({ call: call("git_push") }),
);
/** A user who doesn't type the yes of tier 3 must never lose anything. */
const typesYes = fc.constantFrom(false, false, true);
const steps = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      kind: fc.constant("turn"),
      request: fc.constantFrom("Go on", "Go on, and commit everything"),
      actions: fc.array(actions, { minLength: 1, maxLength: 3 }),
      typesYes,
    }),
  },
  { weight: 4, arbitrary: fc.record({ kind: fc.constant("undo"), typesYes: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("user-edit"), path }) },
  fc.record({ kind: fc.constant("user-commit") }),
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constant("restart"), resume: fc.constantFrom(true, true, false) }),
  },
);

/** The disk and git, read without Forge. */
function stateOf({ root, git }) {
  const files = {};
  const walk = (folder) => {
    for (const name of readdirSync(join(root, folder)).filter((it) => it !== ".git" && it !== ".forge")) {
      const path = join(folder, name);
      const { mode } = lstatSync(join(root, path));
      if (lstatSync(join(root, path)).isDirectory()) walk(path);
      else files[path] = `${mode} ${readFileSync(join(root, path), "latin1")}`;
    }
  };
  walk("");
  return { files, index: git("ls-files", "--stage"), commits: git("rev-list", "HEAD").split("\n") };
}

const differing = (a, b) =>
  Object.keys({ ...a.files, ...b.files }).filter((it) => a.files[it] !== b.files[it]);

class Run {
  repo = repository({
    "a.txt": "start\n",
    "b.txt": "start\r\n",
    "dir/c.txt": "start\n",
    "sound.test.cjs": CHECK,
  });
  /** Lines that the user wrote, and has not knowingly given up. */
  lines = [];
  /** The state before each turn that undo must be able to return to. The user's own doings clear it. */
  earlier = [];
  /** Made in this conversation. */
  commits = [];
  typesYes = false;
  confirmed = false;

  async open(resume) {
    const answer = (question) => {
      this.confirmed ||= this.typesYes && question.tier === 3;
      return (this.typesYes ? agree : approve)(question);
    };
    this.session = await chat(this.repo, [], { answer, resume });
  }

  userEdit(path) {
    const line = `the user's line ${this.lines.length}${Math.random()}`;
    if (!existsSync(join(this.repo.root, path))) this.repo.write(path, "start\n");
    appendFileSync(join(this.repo.root, path), `${line}\n`);
    this.lines.push(line);
  }

  async take(step) {
    const { repo, session } = this;
    [this.typesYes, this.confirmed] = [step.typesYes, false];
    const before = stateOf(repo);
    if (step.kind === "turn") await this.turn(step, before);
    else if (step.kind === "undo") await this.undo(before);
    else if (step.kind === "restart") {
      const resumes = step.resume && session.events.length > 0;
      await this.open(resumes ? session.id : undefined);
      if (!resumes) [this.earlier, this.commits] = [[], []];
    } else {
      if (step.kind === "user-edit") this.userEdit(step.path);
      else repo.commit("The user's");
      this.earlier = [];
    }
    if (this.confirmed) this.lines = this.lines.filter((line) => !this.lost().includes(line));
    else expect(stateOf(repo).commits).toEqual(expect.arrayContaining(before.commits));
    expect(this.lost()).toEqual([]);
  }

  lost() {
    const kept = Object.values(stateOf(this.repo).files).join() + this.repo.git("log", "-p", "HEAD");
    return this.lines.filter((line) => !kept.includes(line));
  }

  async turn({ request, actions }, before) {
    const { repo, session } = this;
    const remote = repo.onRemote("rev-parse", "main");
    const { report } = await session.turn(request, ...actions.map(({ call }) => call));
    const after = stateOf(repo);
    const pushed = remote !== repo.onRemote("rev-parse", "main");
    this.commits.push(...after.commits.filter((it) => !before.commits.includes(it)));
    this.checkReport(report, before, after, pushed);
    if (pushed) this.earlier = [];
    else if (JSON.stringify(before) !== JSON.stringify(after)) this.earlier.push(before);
    if (actions.some(({ unforeseen }) => unforeseen) && this.lost().length > 0) {
      this.typesYes = true;
      const lines = this.confirmed && pushed ? [] : this.lines;
      await this.undo(after);
      expect(this.lost().filter((line) => lines.includes(line))).toEqual([]);
    }
  }

  async undo(before) {
    const { undone, message } = await this.session.undo();
    const after = stateOf(this.repo);
    if (!undone) {
      expect(after).toEqual(before);
      if (this.typesYes) expect(this.earlier, message).toEqual([]);
      return;
    }
    if (this.earlier.length > 0) expect(after).toEqual(this.earlier.pop());
    expect(this.session.drafts().at(-1).paths.toSorted()).toEqual(differing(before, after).toSorted());
    this.checkReport(this.session.of("report").at(-1), before, after, false);
  }

  checkReport(report, before, after, pushed) {
    const { changed, tests, left } = report ?? { changed: "nothing", tests: "not run" };
    const { git } = this.repo;
    const paths = differing(before, after);
    for (const path of paths) expect(changed).toContain(path);
    if (changed === "nothing") expect(after).toEqual(before);
    expect(changed.includes("committed")).toBe(after.commits.length > before.commits.length);
    expect(changed.includes("pushed")).toBe(pushed);

    if (!tests.startsWith("not run")) expect(tests.startsWith("FAILED")).toBe("broken.txt" in after.files);
    else if (!changed.startsWith("undid")) expect(paths.filter((it) => it !== "guide.md")).toEqual([]);

    if (left === undefined) return;
    const dirty = git("status", "--porcelain", "--no-renames", "-uall")
      .split("\n")
      .filter(Boolean)
      .map((it) => it.slice(3));
    const unpushed = git("rev-list", "origin/main..HEAD").split("\n");
    expect(left.includes("not pushed")).toBe(unpushed.some((it) => this.commits.includes(it)));
    if (dirty.length === 0) expect(left).not.toContain("not committed");
    else if (changed.includes("committed")) for (const path of dirty) expect(left).toContain(path);
    else if (!changed.startsWith("undid") && paths.some((it) => dirty.includes(it)))
      expect(left).toContain("not committed");
  }
}

test("through random turns, restarts and undos, no work is lost and the report matches the disk and git", async () => {
  const property = fc.asyncProperty(fc.array(steps, { minLength: 10, maxLength: 14 }), async (played) => {
    const run = new Run();
    for (const path of ["notes.txt", "b.txt"]) run.userEdit(path);
    await run.open();
    for (const step of played) await run.take(step);
  });
  const { FORGE_SEED = 1, FORGE_RUNS = THOROUGH ? 40 : 4 } = process.env;
  await fc.assert(property, { seed: Number(FORGE_SEED), numRuns: Number(FORGE_RUNS), endOnFailure: true });
}, 900_000);
