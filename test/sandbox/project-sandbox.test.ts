import { once } from "node:events";
import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { runInProject } from "../../src/workspace/project-sandbox.js";
import { canDiscardWrites } from "../../src/workspace/sandbox.js";
import { committedFolder, git, projectFolder } from "../support/project-folder.js";

afterEach(() => vi.unstubAllEnvs());

const run = (root, command, options = {}) => runInProject(command, { root, seconds: 60, ...options });
const output = async (root, command, options = {}) => (await run(root, command, options)).output;
const read = (...parts) => readFileSync(join(...parts), "utf8");

test("runs at the real path, keeps writes, and says whether it was sandboxed", async () => {
  const root = projectFolder();
  expect(await run(root, "pwd; echo x > a")).toMatchObject({ output: `${root}\n`, sandboxed: true });
  expect(read(root, "a")).toBe("x\n");
  expect((await run(root, ":", { unsandboxed: true })).sandboxed).toBe(false);
});

test("refuses or discards writes when asked", async () => {
  const root = projectFolder({ a: "old\n" });
  expect(await output(root, "echo new > a", { readOnly: true })).toContain("Read-only");
  expect(await output(root, "echo new > a; cat a", { discardWrites: true })).toBe("new\n");
  expect(read(root, "a")).toBe(canDiscardWrites(root) ? "old\n" : "new\n");
});

test("masks secrets under every name that they have, and leaves them whole", async () => {
  const secrets = { ".env": "hidden1", "conf/live": "hidden2", "store/db": "hidden3", "a/b.pem": "hidden4" };
  const root = projectFolder({ ...secrets, ".env.example": "sample" });
  symlinkSync(".env", join(root, "notes"));
  symlinkSync("conf/live", join(root, ".env.local"));
  symlinkSync("store", join(root, "secrets"));
  linkSync(join(root, "a/b.pem"), join(root, "copy"));
  const command = "grep -Rh . . | sort -u";
  expect(await output(root, command, { unsandboxed: true })).toContain("hidden4");
  expect(await output(root, command)).toBe("sample\n");
  await run(root, "echo x > .env; rm .env");
  expect(read(root, ".env")).toBe("hidden1");
});

test("renaming its folder doesn't unmask a secret", async () => {
  const root = projectFolder({ "secrets/db": "hidden" });
  await run(root, "mv secrets plain");
  expect(await output(root, "grep -r hidden .")).toBe("");
});

test("git shows neither a tracked secret as changed nor a remote's token", async () => {
  const root = committedFolder({ ".env": "hidden\n", a: "1\n" });
  git(root, "remote", "add", "origin", "https://hidden@example.com/r.git");
  writeFileSync(join(root, "a"), "2\n");
  const shown = await output(root, "git status -s; git diff; git remote -v", { readOnly: true });
  expect(shown).toMatch(/^ M a\n[\s\S]*\+2[\s\S]*example\.com/);
  expect(shown).not.toContain("hidden");
  expect(git(root, "ls-files", "-v")).toBe("H .env\nH a\n");
});

test("shows a home folder's caches and nothing else of it, nor the environment", async () => {
  const home = projectFolder({
    ".ssh/id_rsa": "hidden",
    notes: "hidden",
    ".m2/repository/a": "cached\n",
    "p/a": "",
  });
  vi.stubEnv("HOME", home);
  vi.stubEnv("SOME_TOKEN", "hidden");
  const command =
    "echo x > ~/.m2/repository/a; echo x > ~/notes2; grep -rh -e hidden -e cached ~; env | grep hidden";
  expect(await output(join(home, "p"), `(${command}) 2>/dev/null`)).toBe("cached\n");
  await run(home, "echo x > .bashrc");
  expect(readdirSync(home).sort()).toEqual([".m2", ".ssh", "notes", "p"]);
});

test.each(["port", "socket"])("can't reach the test's own server on a %s", async (kind) => {
  const root = projectFolder();
  const server = createServer((socket) => socket.end("reached"));
  server.listen(kind === "port" ? { port: 0, host: "127.0.0.1" } : { path: join(root, "s") });
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const target = kind === "port" ? `${server.address().port}, "127.0.0.1"` : '"s"';
  const command = `node -e 'net.connect(${target}).on("error", () => console.log("no")).pipe(process.stdout)'`;
  expect(await output(root, command, { unsandboxed: true })).toBe("reached");
  expect(await output(root, command)).toBe("no\n");
});

test.each(["outside", "inside"])("can't push to a bare remote %s the project", async (where) => {
  const root = committedFolder({ a: "" });
  const remote = join(where === "inside" ? root : projectFolder(), "remote.git");
  git(root, "init", "-q", "--bare", remote);
  await run(root, `git push ${remote} main`);
  expect(git(remote, "for-each-ref")).toBe("");
  await run(root, `git push ${remote} main`, { unsandboxed: true });
  expect(git(remote, "for-each-ref")).toContain("main");
});

test("hooks, CI and settings can't be changed, and new ones are set aside", async () => {
  const kept = [".github/workflows/ci.yml", ".forge/settings.json", "tools/hooks/pre-push"];
  const root = committedFolder(Object.fromEntries(kept.map((path) => [path, "old"])));
  git(root, "config", "core.hooksPath", "tools/hooks");
  const fresh = [".git/hooks/pre-commit", "tools/hooks/pre-commit", ".husky/pre-commit", ".gitlab-ci.yml"];
  const writes = [...kept, ...fresh].map((path) => `echo new > ${path}`).join("; ");
  expect(await output(root, `mkdir .husky; ${writes}`)).toContain("may not create .husky");
  expect(kept.map((path) => read(root, path))).toEqual(["old", "old", "old"]);
  expect(fresh.filter((path) => existsSync(join(root, path)))).toEqual([]);
});

test("a folder of hooks can't be replaced by renaming its parent", async () => {
  const root = committedFolder({ "tools/hooks/pre-push": "old" });
  git(root, "config", "core.hooksPath", "tools/hooks");
  await run(root, "mv tools moved; mkdir -p tools/hooks; echo new > tools/hooks/pre-push");
  expect(read(root, "tools/hooks/pre-push")).toBe("old");
});

test("git reads in a linked worktree and in a subfolder, which alone can be written", async () => {
  const main = committedFolder({ "part/a": "", ".env": "hidden" });
  const tree = join(projectFolder(), "tree");
  git(main, "worktree", "add", "-q", tree);
  expect(await output(tree, "git log --format=%s; git status -s; git branch b 2>/dev/null")).toBe("Start\n");
  expect(git(main, "branch", "--list", "b")).toBe("");
  const command = "git log --format=%s; cat ../.env; touch ../b b 2>/dev/null";
  expect(await output(join(main, "part"), command)).toBe("Start\n");
  expect(git(main, "status", "-s")).toBe("?? part/b\n");
});

test("a command gets the variables that it is given, and its output can be followed", async () => {
  const chunks = [];
  const options = { variables: { GREETING: "hello" }, onOutput: (text) => chunks.push(text) };
  expect(await output(projectFolder(), "echo $GREETING", options)).toBe("hello\n");
  expect(chunks.join("")).toBe("hello\n");
});
