import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openSession } from "../../src/assistant/session.js";

export const SUM_PROJECT = {
  "package.json": '{"type":"module","scripts":{"test":"node --test"}}\n',
  "sum.js": "export const sum = (a, b) => a - b;\n",
  "sum.test.js":
    'import assert from "node:assert";\nimport test from "node:test";\nimport { sum } from "./sum.js";\ntest("adds", () => {\n  assert.equal(sum(2, 3), 5);\n});\n',
};

/** A repository on `main`, pushed to a bare remote beside it. It is removed when the test ends. */
export function repository(files, { git: withGit = true } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "forge-assistant-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const [root, remote] = [join(home, "project"), join(home, "remote.git")];
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const gitIn =
    (cwd) =>
    (...args) =>
      execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  const git = gitIn(root);
  const write = (path, content, mode?) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode });
  };
  mkdirSync(root);
  for (const [path, content] of Object.entries(files)) write(path, content);
  const commit = (message, ...options) => {
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", message, ...options);
    return git("rev-parse", "HEAD");
  };
  if (withGit) {
    git("init", "-q", "-b", "main");
    git("init", "-q", "--bare", "-b", "main", remote);
    git("config", "user.name", "Dev");
    git("config", "user.email", "dev@example.com");
    git("remote", "add", "origin", remote);
    commit("Start");
    git("push", "-q", "-u", "origin", "main");
    git("remote", "set-head", "origin", "main");
  }
  const read = (path) => readFileSync(join(root, path), "utf8");
  return { root, home, env, git, onRemote: gitIn(remote), write, read, commit };
}

export const call = (tool, input = {}) => ({ tool, input });
export const edit = (path, old_string, new_string) => call("edit_file", { path, old_string, new_string });
export const write = (path, content) => call("write_file", { path, content });
export const shell = (command) => call("run_command", { command });

let calls = 0;

/** Each reply is text, a call, a list of calls, or a function of the request that gives a whole reply. */
export function scriptedModel(replies) {
  const requests = [];
  const respond = async (request) => {
    requests.push(request);
    const next = replies[requests.length - 1] ?? "Stopped.";
    if (typeof next === "function") return next(request);
    if (typeof next === "string") return { text: next, calls: [] };
    return { text: "", calls: [next].flat().map((it) => ({ id: `call-${++calls}`, ...it })) };
  };
  return { respond, requests };
}

export const approve = ({ drafts }) => ({ approved: drafts.map(({ hash }) => hash) });
export const agree = (question) => (question.tier === 3 ? { typed: "yes" } : approve(question));

/** A session with a scripted model. `answer: null` leaves nobody to ask. Where there is no sandbox, tests are allowed. */
export async function chat(repo, replies, { answer = agree, reviewsTurns = false, ...options } = {}) {
  const model = scriptedModel(replies);
  const questions = [];
  const events = [];
  const ask = async (question) => {
    if (question.drafts[0].tool === "run_tests" && options.sandbox !== false) return approve(question);
    questions.push(question);
    return answer(question);
  };
  const session = await openSession({
    root: repo.root,
    env: repo.env,
    model,
    user: answer ? { channel: "test", reviewsTurns, ask } : undefined,
    onEvent: (event) => events.push(event),
    ...options,
  });
  const of = (type) => events.filter((event) => event.type === type);
  /** Sends a message, to which the model gives these replies and then ends its turn. */
  const turn = (text, ...next) => {
    replies.length = model.requests.length;
    replies.push(...next);
    return session.send(text);
  };
  const results = () => of("result").filter(({ thread }) => thread === undefined);
  const drafts = () => questions.flatMap((question) => question.drafts);
  const toldModel = () => JSON.stringify(model.requests.at(-1).messages);
  return { ...session, turn, model, questions, of, results, drafts, toldModel };
}
