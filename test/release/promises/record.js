// Writes test/fixtures/released again, apart from `written`, with a built checkout of the release:
//   node test/release/promises/record.js PATH
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { commandLines, fieldLines, schemaLines, typeLines } from "./surface.js";
import { FIXTURES, filesIn, newUser, PUSH, put, QUESTIONS, READINGS } from "./user.js";

/** What is no part of a user's stored data, or is among the written fixtures. */
const LEFT_OUT = /^remote\.git|\/\.git\/|\/cache\/|\/heard\/|^project\/trained\//;

const root = resolve(process.argv[2]);
const user = newUser(root);
const inProject = (name) => join(user.project, name);
const keep = (name, text) => put(join(FIXTURES, name), user.portable(text));
const keepLines = (name, lines) => keep(name, `${[...new Set(lines)].join("\n")}\n`);
const contents = () =>
  new Map(filesIn(user.base).map((it) => [it, readFileSync(join(user.base, it), "utf8")]));

async function forge(line) {
  const { code, stderr } = await user.forge(line.split(" "));
  if (code !== 0) throw new Error(`forge ${line} failed: ${stderr}`);
}

/** Types each answer once its prompt has appeared. */
async function inTerminal(args, answers) {
  const relay = join(import.meta.dirname, "../../support/in-terminal.py");
  const options = { cwd: user.project, env: { ...user.env, TERM: "xterm" } };
  const child = spawn("python3", [relay, process.execPath, user.binary, ...args], options);
  let screen = "";
  child.stdout.on("data", (text) => {
    screen += text;
    if (answers.length === 0 || !answers[0][0].test(screen)) return;
    screen = "";
    child.stdin.write(answers.shift()[1]);
  });
  await once(child, "close");
}

async function storeRuns() {
  await forge("train tool-selection read-before-write --agent recovering --out trained --export AGENTS.md");
  renameSync(inProject("trained/playbook.json"), inProject(".forge/playbook.json"));
  await forge("task new first --out scaffold");
  await forge("run ./team --agent careful.yaml --agent sloppy --nudge --concurrency 1 --out runs");
  renameSync(
    inProject(`runs/${readdirSync(inProject("runs")).find((it) => it.endsWith(".jsonl"))}`),
    inProject("runs/whole.jsonl"),
  );
}

async function storeConversation() {
  const edit = (from, to) => ["edit_file", { path: "notes.txt", old_string: from, new_string: to }];
  const replies = [
    ["read_file", { path: "notes.txt" }],
    ["read_file", { path: ".env" }],
    edit("one", "two"),
    "I counted on to two.",
    ["git_push", {}],
    "Nothing was pushed.",
    "It said one.",
  ];
  const server = createServer((request, response) => {
    const reply = replies.shift();
    const call = {
      id: `call${replies.length}`,
      function: { name: reply[0], arguments: JSON.stringify(reply[1]) },
    };
    const message = typeof reply === "string" ? { content: reply } : { tool_calls: [call] };
    request.resume().on("end", () => response.end(JSON.stringify({ choices: [{ message }] })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const chat = [
    "chat",
    "--agent",
    "openai-compatible:m",
    "--base-url",
    `http://127.0.0.1:${server.address().port}`,
  ];
  await inTerminal(chat, [
    [/> /, "Count on in the notes.\r"],
    [/Apply\?/, "y\r"],
    [/Changed: .*> /s, "/undo\r"],
    [/notes\.txt.*> /s, "Push it.\r"],
    [/Type "yes"/, "no\r"],
    [/Nothing was pushed.*> /s, "\x04"],
  ]);
  return async () => {
    const answer = await user.json([...chat, "-p", "What did it say?", "--json"]);
    server.close();
    return answer;
  };
}

async function storeGuardRecords() {
  await forge("guard install claude-code codex gemini opencode --yes");
  const call = async (tool_name, tool_input, tool_response, act) => {
    await user.hook("claude-code", { hook_event_name: "PreToolUse", tool_name, tool_input });
    act?.();
    await user.hook("claude-code", { hook_event_name: "PostToolUse", tool_name, tool_input, tool_response });
  };
  const [file_path, old_string, new_string] = ["src/limit.js", "limit = 5", "limit = 6"];
  await user.hook("claude-code", { hook_event_name: "UserPromptSubmit", prompt: "Raise the limit." });
  await call("Read", { file_path }, { file: { content: "export const limit = 5;\n" } });
  await call("Write", { file_path: "draft.js", content: "1;\n" }, {}, () =>
    put(inProject("draft.js"), "1;\n"),
  );
  await call("Edit", { file_path, old_string, new_string }, {});
  await user.hook("codex", { ...PUSH, tool_input: { command: "git push --force origin main" } });
  await user.hook("codex", PUSH);
  await inTerminal(["guard", "approve"], [[/allow it once: /, "yes\r"]]);
  await user.hook("codex", { ...PUSH, tool_input: { command: "rm notes.txt" } });
}

user.receive("written");
const before = contents();
await storeRuns();
const askOnce = await storeConversation();
await storeGuardRecords();
const readings = {};
for (const line of READINGS) readings[line] = await user.json(line);

rmSync(join(FIXTURES, "stored"), { recursive: true, force: true });
for (const [file, text] of contents()) {
  if (text !== before.get(file) && !LEFT_OUT.test(file))
    keep(`stored/${file.replace(/(?<=\/)\./g, "dot-")}`, text);
}
keep("readings.json", `${JSON.stringify(readings, null, 1)}\n`);

const fields = { "chat -p": fieldLines(await askOnce()) };
for (const line of QUESTIONS) fields[line] = fieldLines(await user.json(line));
keep("fields.json", `${JSON.stringify(fields, null, 1)}\n`);
keepLines("commands.txt", await commandLines(user.forge));
keepLines("types.txt", typeLines(root));
keepLines("exports.txt", Object.keys(await import(join(root, "dist/index.js"))));
keepLines(
  "rules.txt",
  (await user.json("policy list --json")).rules.map(({ id }) => id),
);
keepLines(
  "schemas.txt",
  filesIn(join(root, "schemas")).flatMap((it) =>
    schemaLines(JSON.parse(readFileSync(join(root, "schemas", it))), it),
  ),
);
keep("program.json", await user.runProgram());
rmSync(user.base, { recursive: true });
