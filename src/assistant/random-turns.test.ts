import {
  appendFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agree, approve, call, chat, edit, repository, shell, write } from "../../test/support/assistant.js";
import { THOROUGH } from "../../test/support/thorough.js";

const PATHS = ["a.txt", "b.txt", "notes.txt", "dir/c.txt", "guide.md", "todo.local"];
const CHECK =
  'const assert = require("node:assert");\nconst fs = require("node:fs");\nrequire("node:test")("sound", () => assert.ok(!fs.existsSync("broken.txt")));\n';

const path = fc.constantFrom(...PATHS);
/** Of an ignored file that no command names, there is no copy. */
const followed = path.filter((it) => it !== "todo.local");
const hidden = (code) => shell(`node -e "eval(atob('${btoa(code)}'))"`);
const pair = fc.tuple(path, fc.oneof(path, fc.constant("new.txt"))).filter(([from, to]) => from !== to);
const moves = fc.oneof(
  pair.map(([from, to]) => ({ call: call("move_file", { path: from, to }), from })),
  fc
    .tuple(fc.constantFrom("mv", "git mv", "git mv -f"), pair)
    .map(([program, [from, to]]) => ({ call: shell(`${program} ${from} ${to}`), from })),
  path.map((from) => ({ call: shell(`mv -n ${from} moved.txt && echo more >> moved.txt`), from })),
  path.map((from) => ({
    call: hidden(`fs.existsSync('kept.txt') || fs.renameSync('${from}', 'kept.txt')`),
    from,
  })),
);
const actions = fc.oneof(
  { weight: 3, arbitrary: moves },
  pair.map((paths) => ({ call: shell(`cp ${paths.join(" ")}`) })),
  pair.map(([to, link]) => ({ call: shell(`ln -sr ${to} ${link}`) })),
  fc.tuple(fc.constantFrom("755", "600"), path).map((words) => ({ call: shell(`chmod ${words.join(" ")}`) })),
  fc.constantFrom("git stash", "git stash -u", "git stash pop").map((command) => ({ call: shell(command) })),
  path.map((it) => ({ call: edit(it, "start", "start again") })),
  path.map((it) => ({ call: write(it, "start anew\n") })),
  path.map((it) => ({ call: call("delete_file", { path: it }) })),
  path.map((it) => ({ call: shell(`echo more >> ${it}`) })),
  path.map((it) => ({ call: shell(`echo start > ${it}; false`) })),
  // Nothing can warn of this one, so undo is all that stands between it and the user's work.
  followed.map((it) => ({
    call: hidden(`fs.rmSync('${it}'); fs.writeFileSync('${it}', 'start over')`),
    unforeseen: true,
  })),
  fc
    .tuple(path, followed)
    .map(([from, to]) => ({ call: hidden(`fs.renameSync('${from}', '${to}')`), unforeseen: true })),
  fc.constantFrom("touch broken.txt", "git add -A").map((command) => ({ call: shell(command) })),
  { weight: 3, arbitrary: fc.constant({ call: call("git_commit", { message: "Work" }) }) },
  fc.constant({ call: call("git_push") }),
);
/** A user who doesn't type the yes of tier 3 must never lose anything. */
const typesYes = fc.constantFrom(false, false, true);
/** There, the edits of a turn wait for one review. */
const inEditor = fc.boolean();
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
  // The user starts a file under a name that a move has just freed, and thinks better of the move.
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("reuse"), move: moves, typesYes: fc.boolean() }) },
  fc.record({ kind: fc.constantFrom("user-commit", "user-stash") }),
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constant("restart"),
      resume: fc.constantFrom(true, true, false),
      inEditor,
    }),
  },
);

/** The disk and git, read without Forge. */
function stateOf({ root, git }) {
  const files = {};
  const walk = (folder) => {
    for (const name of readdirSync(join(root, folder)).filter((it) => it !== ".git" && it !== ".forge")) {
      const path = join(folder, name);
      const stats = lstatSync(join(root, path));
      const read = stats.isSymbolicLink() ? readlinkSync : readFileSync;
      if (stats.isDirectory()) walk(path);
      else files[path] = `${stats.mode} ${read(join(root, path), "latin1")}`;
    }
  };
  walk("");
  const stashes = git("stash", "list", "--format=%H").split("\n").filter(Boolean);
  return { files, stashes, index: git("ls-files", "--stage"), commits: git("rev-list", "HEAD").split("\n") };
}

const differing = (a, b) =>
  Object.keys({ ...a.files, ...b.files }).filter((it) => a.files[it] !== b.files[it]);

class Run {
  repo = repository({
    "a.txt": "start\n",
    "b.txt": "start\r\n",
    "dir/c.txt": "start\n",
    "sound.test.cjs": CHECK,
    ".gitignore": "*.local\n",
  });
  /** Lines that the user wrote, and has not knowingly given up. */
  lines = [];
  /** The state before each turn that undo must be able to return to. The user's own doings clear it. */
  earlier = [];
  /** Made in this conversation. */
  commits = [];
  stashes = [];
  written = 0;
  typesYes = false;
  confirmed = false;

  async open(resume, reviewsTurns) {
    const answer = (question) => {
      this.confirmed ||= this.typesYes && question.tier === 3;
      return (this.typesYes ? agree : approve)(question);
    };
    this.session = await chat(this.repo, [], { answer, resume, reviewsTurns });
  }

  userEdit(path) {
    const line = `the user's line ${++this.written}.`;
    if (!existsSync(join(this.repo.root, path))) {
      // It may be a link that leads nowhere.
      rmSync(join(this.repo.root, path), { force: true });
      this.repo.write(path, "start\n");
    }
    appendFileSync(join(this.repo.root, path), `${line}\n`);
    this.lines.push(line);
  }

  async take(step) {
    if (step.kind === "reuse") {
      this.userEdit(step.move.from);
      this.earlier = [];
      await this.take({ ...step, kind: "turn", request: "Go on", actions: [step.move] });
      await this.take({ kind: "user-edit", path: step.move.from });
      return this.take({ kind: "undo", typesYes: true });
    }
    const { repo, session } = this;
    [this.typesYes, this.confirmed] = [step.typesYes, false];
    const before = stateOf(repo);
    if (step.kind === "turn") await this.turn(step, before);
    else if (step.kind === "undo") await this.undo(before);
    else if (step.kind === "restart") {
      const resumes = step.resume && session.events.length > 0;
      await this.open(resumes ? session.id : undefined, step.inEditor);
      if (!resumes) [this.earlier, this.commits, this.stashes] = [[], [], []];
    } else {
      if (step.kind === "user-edit") this.userEdit(step.path);
      else if (step.kind === "user-commit") repo.commit("The user's");
      else if (!repo.git("ls-files", "--unmerged")) repo.git("stash", "-u");
      this.earlier = [];
    }
    // A yes to an undo gives up no line.
    const lost = this.confirmed && step.kind === "turn" ? this.lost() : [];
    this.lines = this.lines.filter((line) => !lost.includes(line));
    if (!this.confirmed) expect(stateOf(repo).commits).toEqual(expect.arrayContaining(before.commits));
    expect(this.lost()).toEqual([]);
  }

  lost() {
    const { files, stashes } = stateOf(this.repo);
    const kept = Object.values(files).join() + this.repo.git("log", "-p", "-m", "HEAD", ...stashes);
    return this.lines.filter((line) => !kept.includes(line));
  }

  async turn({ request, actions }, before) {
    const { repo, session } = this;
    const remote = repo.onRemote("rev-parse", "main");
    const { report } = await session.turn(request, ...actions.map(({ call }) => call));
    const after = stateOf(repo);
    const pushed = remote !== repo.onRemote("rev-parse", "main");
    this.commits.push(...after.commits.filter((it) => !before.commits.includes(it)));
    this.stashes.push(...after.stashes.filter((it) => !before.stashes.includes(it)));
    this.checkReport(report, before, after, pushed);
    const restashed = before.stashes.join() !== after.stashes.join();
    if (pushed || restashed) this.earlier = [];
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
    expect(left.includes("stashed")).toBe(after.stashes.some((it) => this.stashes.includes(it)));
    if (dirty.length === 0) expect(left).not.toContain("not committed");
    else if (changed.includes("committed")) for (const path of dirty) expect(left).toContain(path);
    else if (!changed.startsWith("undid") && paths.some((it) => dirty.includes(it)))
      expect(left).toContain("not committed");
  }
}

test("through random turns, restarts and undos, no work is lost and the report matches the disk and git", async () => {
  const property = fc.asyncProperty(
    fc.array(steps, { minLength: 8, maxLength: 12 }),
    inEditor,
    async (played, reviewsTurns) => {
      const run = new Run();
      for (const path of ["notes.txt", "b.txt", "todo.local"]) run.userEdit(path);
      await run.open(undefined, reviewsTurns);
      for (const step of played) await run.take(step);
    },
  );
  const { FORGE_SEED = 1, FORGE_RUNS = THOROUGH ? 40 : 4 } = process.env;
  await fc.assert(property, { seed: Number(FORGE_SEED), numRuns: Number(FORGE_RUNS), endOnFailure: true });
}, 900_000);
