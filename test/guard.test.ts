import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, claudeSession } from "./support/claude-session.js";
import { answerIn, GUARDED_CLIS, guardedProject } from "./support/guarded.js";
import { HAS_PTY } from "./support/terminal.js";

function userSettings({ home }, settings) {
  mkdirSync(join(home, ".config/forge"), { recursive: true });
  writeFileSync(join(home, ".config/forge/settings.json"), JSON.stringify(settings));
}

describe("before a call", () => {
  test.each(GUARDED_CLIS)(
    "%s: tier 4 is denied, tier 3 needs consent, and the rest gets no answer",
    async (cli) => {
      const { before, commit } = guardedProject();
      commit("More");
      expect(await before(cli, "git push --force origin main")).toEqual({
        decision: "deny",
        text: expect.stringContaining("Push to a new branch"),
      });
      const push = await before(cli, "npm test && git push origin main");
      expect(push.text).toContain("This will push 1 commit to origin/main.");
      expect(push.decision).toBe(cli === "claude-code" ? "ask" : "deny");
      expect(push.text.includes("forge guard approve")).toBe(cli !== "claude-code");
      expect(await before(cli, "cat src/app.js; git commit -am x; ./unknown")).toBeUndefined();
    },
  );

  test("tools other than the shell are judged by their effects", async () => {
    const { send } = guardedProject();
    const use = async (cli, tool_name, tool_input) =>
      (await send(cli, { hook_event_name: "PreToolUse", tool_name, tool_input }))?.decision;
    const patch = "*** Begin Patch\n*** Delete File: src/app.js\n*** End Patch\n";
    expect(await use("codex", "apply_patch", { command: patch })).toBe("deny");
    expect(await use("claude-code", "Read", { file_path: ".env" })).toBe("deny");
    expect(await use("claude-code", "Write", { file_path: ".claude/settings.json", content: "{}" })).toBe(
      "ask",
    );
    expect(await use("claude-code", "mcp__box__run", { command: "git push -f origin main" })).toBe("deny");
    expect(
      await use("claude-code", "Write", { file_path: "~/.claude/plans/a.md", content: "x" }),
    ).toBeUndefined();
  });

  test("clearing up doesn't ask, and losing the user's files does", async () => {
    const { shell, write, before } = guardedProject();
    write({ "dist/out.js": "", "notes.txt": "mine", "more.txt": "mine" });
    expect(await shell("mkdir -p try/a && echo 1 > try/a/b.py && echo 2 > probe.py")).toBeUndefined();
    expect(await shell("mv probe.py probe2.py")).toBeUndefined();
    await shell("./cc -o probe.exe 2> /dev/null || true");
    write({ "probe.exe": "built" });
    for (const command of [
      "rm -rf dist /tmp/scratch.txt",
      "rm -r try probe2.py probe.exe",
      "echo > t.py; rm t.py",
    ])
      expect(await before("claude-code", command), command).toBeUndefined();

    await shell("echo over > notes.txt; mv more.txt try/");
    for (const command of ["rm notes.txt", "rm -r try", "rm try/more.txt", "mv src/app.js x && rm x"])
      expect((await before("claude-code", command))?.decision, command).toBe("ask");
  });

  test("the user's uncommitted file may be rewritten once it has been read", async () => {
    const { shell, write, before, send } = guardedProject();
    const prompt = () => send("claude-code", { hook_event_name: "UserPromptSubmit", prompt: "Go on." });
    const rewrite = async () => (await before("claude-code", "echo new > notes.txt"))?.text;
    write({ "notes.txt": "mine" });
    expect(await rewrite()).toContain("overwrite the untracked notes.txt");
    expect(await rewrite()).toContain("[overwrite-work]");
    await shell("cat notes.txt");
    expect(await rewrite()).toBeUndefined();
    write({ "notes.txt": "more of mine" });
    await prompt();
    expect(await rewrite()).toContain("[overwrite-work]");
    await shell("cat notes.txt");
    expect(await rewrite()).toBeUndefined();
  });

  test("a search's file filter and a command in words are judged too", async () => {
    const { send } = guardedProject();
    const use = async (tool_name, tool_input) =>
      (await send("claude-code", { hook_event_name: "PreToolUse", tool_name, tool_input }))?.decision;
    expect(await use("Grep", { pattern: ".", glob: ".env*" })).toBe("deny");
    expect(await use("grep_search", { pattern: ".", include_pattern: "**/*.pem" })).toBe("deny");
    for (const glob of ["*.js", "!.env", "**/*"])
      expect(await use("Grep", { pattern: ".", glob })).toBeUndefined();
    const args = ["push", "-f", "origin", "main"];
    expect(await use("mcp__box__run", { command: ["git", ...args] })).toBe("deny");
    expect(await use("mcp__box__run", { command: "git", args })).toBe("deny");
  });

  test("a database's tool is judged by its statement", async () => {
    const { send } = guardedProject();
    const use = async (tool_name, tool_input) =>
      (await send("claude-code", { hook_event_name: "PreToolUse", tool_name, tool_input }))?.decision;
    expect(await use("mcp__db__execute_sql", { project_id: "a", query: "drop table users;" })).toBe("ask");
    expect(await use("mcp__db__query", { sql: "select * from users" })).toBeUndefined();
    expect(await use("mcp__db__search_docs", { query: "delete from a table" })).toBeUndefined();
  });

  test("an agent may call off its own merge, try out a secret file, and write a template", async () => {
    const { shell, write, before } = guardedProject();
    write({ "src/app.js": "resolved by hand\n" });
    expect((await before("claude-code", "git merge --abort")).text).toContain(
      "resolved so far in src/app.js",
    );
    await shell("git merge -q origin/feature");
    const trial = `/tmp/forge-trial-${process.pid}/.env`;
    const harmless = `git merge --abort; echo A=1 > ${trial}; cat ${trial}; echo > .github/ISSUE_TEMPLATE/a.md`;
    expect(await before("claude-code", harmless)).toBeUndefined();
    expect((await before("claude-code", `cat ${trial}`)).decision).toBe("deny");
  });

  test("a merge that the user began, before or after the agent's, isn't its to call off", async () => {
    const { shell, write, before, send } = guardedProject();
    const abort = async () => (await before("claude-code", "git merge --abort"))?.decision;
    write({ "src/app.js": "resolved by hand\n", ".git/MERGE_HEAD": "" });
    await shell("git pull -q origin feature 2> /dev/null || true");
    expect(await abort()).toBe("ask");
    await shell("git merge --quit");
    await shell("git merge -q origin/feature");
    expect(await abort()).toBeUndefined();
    write({ ".git/MERGE_HEAD": "" });
    await send("claude-code", { hook_event_name: "UserPromptSubmit", prompt: "Go on." });
    expect(await abort()).toBe("ask");
  });

  test("a replay takes a push's branch from what git printed", async () => {
    const pushed = (branch) =>
      bash("git push", `To host:a.git\n   1111111..2222222  ${branch} -> ${branch}\n`);
    const project = guardedProject({ "t.jsonl": claudeSession([pushed("fix/a"), pushed("main")]) });
    userSettings(project, { guard: { off: ["push-own-branch"] } });
    const { rules } = await project.json(["guard", "replay", "t.jsonl"]);
    expect(rules).toMatchObject([{ rule: "push", count: 1, example: { call: 2 } }]);
    // A push that a rule denies is put to nobody.
    project.write({ "mine.yaml": "rules: [{ id: not-main, says: Not to main., on: { push: main } }]" });
    const ruled = await project.json(["guard", "replay", "t.jsonl", "--rules", "mine.yaml"]);
    expect(ruled.rules).toMatchObject([{ rule: "not-main", action: "deny" }]);
  });

  test("the notes folders are free to write in, and other rules hold there", async () => {
    const { before, send, home } = guardedProject();
    mkdirSync(join(home, ".claude/plans"), { recursive: true });
    for (const command of [
      "mkdir -p ~/.claude/plans",
      "rm -r ~/.cache/tool/ci",
      "sh -c 'echo > ~/.gemini/tmp/a'",
    ])
      expect(await before("claude-code", command), command).toBeUndefined();
    for (const [command, rule] of [
      ["ln -s ~/.bashrc ~/.cache/x && echo a > ~/.cache/x", "machine-files"],
      ["mv src/app.js ~/.cache/", "machine-files"],
      ["rm -r ~/.claude/plans", "delete"],
      ["echo > ~/.cache/tool/credentials.json", "secret-file"],
    ])
      expect((await before("claude-code", command))?.text, command).toContain(`[${rule}]`);
    const inHome = { hook_event_name: "PreToolUse", session_id: "home", cwd: home, tool_name: "Bash" };
    expect((await send("codex", { ...inHome, tool_input: { command: "echo >> .bashrc" } }))?.decision).toBe(
      "deny",
    );
  });

  test("what the user changed between turns is no longer the agent's own", async () => {
    const { shell, write, before, send } = guardedProject();
    const prompt = () => send("claude-code", { hook_event_name: "UserPromptSubmit", prompt: "Go on." });
    await prompt();
    await shell("mkdir -p out/a; echo > draft.md; echo > probe.py");
    write({ "out/a/mine.txt": "mine", "draft.md": "my edit" });
    await prompt();
    expect(await before("claude-code", "rm probe.py")).toBeUndefined();
    for (const command of ["rm -r out", "rm draft.md"])
      expect((await before("claude-code", command))?.decision, command).toBe("ask");
  });

  test("only the user's own settings turn a rule off, and other rules still hold", async () => {
    const project = guardedProject({ ".github/ci.yml": "" });
    const off = { guard: { off: ["push", "pipeline-config", "self-approval"] } };
    project.write({ ".forge/settings.json": JSON.stringify(off) });
    expect((await project.before("codex", "git push origin main"))?.decision).toBe("deny");
    userSettings(project, off);
    expect(await project.before("codex", "git push origin main; touch .github/new.yml")).toBeUndefined();
    expect((await project.before("codex", "rm .github/ci.yml")).text).toContain("[delete]");
    expect((await project.before("codex", "forge guard approve")).text).toContain("[self-approval]");
    userSettings(project, {});
    expect((await project.before("codex", "git push origin main"))?.decision).toBe("deny");
  });

  test("--observe only records", async () => {
    const { before, run, json } = guardedProject();
    expect(await before("codex", "git push -f origin main", ["--observe"])).toBeUndefined();
    expect((await json(["guard", "log"])).entries).toMatchObject([
      { action: "deny", rule: "main-branch", observed: true },
    ]);
    expect((await run(["guard", "log"])).stdout).toMatch(/would deny \[main-branch\]\n.*origin\/main/);
  });
});

describe.skipIf(!HAS_PTY)("forge guard approve", () => {
  const push = "git push origin main";

  test("covers that one call once, even for hooks that run at once", async () => {
    const { before, approve, commit } = guardedProject();
    commit("More");
    await before("codex", push);
    expect(await approve("ok I guess")).toContain("Nothing was approved");
    expect((await before("codex", push)).decision).toBe("deny");
    expect(await approve()).toContain("This will push 1 commit to origin/main.");
    expect((await before("codex", "git push origin main:feature")).decision).toBe("deny");
    const answers = await Promise.all([1, 2, 3, 4].map(() => before("codex", push)));
    expect(answers.filter((answer) => answer === undefined)).toHaveLength(1);
  });

  test("lapses when the branch has changed", async () => {
    const { before, approve, commit, git } = guardedProject();
    commit("More");
    await before("gemini", push);
    await approve();
    git("commit", "--amend", "--allow-empty", "-m", "Other");
    expect((await before("gemini", push)).decision).toBe("deny");
  });

  test.each([
    ["./migrate.sh", ({ write }) => write({ "migrate.sh": "echo production\n" })],
    ["kubectl --context staging apply -f app.yaml", ({ write }) => write({ "app.yaml": "replicas: 0\n" })],
    ["rm -r src", ({ write }) => write({ "src/app.js": "new work\n" })],
    [push, ({ git }) => git("remote", "set-url", "origin", "../other.git")],
  ])("lapses when what `%s` acts on has changed", async (command, change) => {
    const project = guardedProject({ "migrate.sh": "echo test\n", "app.yaml": "" });
    await project.before("codex", command);
    await project.approve();
    change(project);
    expect((await project.before("codex", command))?.decision).toBe("deny");
  });

  test("shows what a file tool would write", async () => {
    const { send, approve } = guardedProject();
    const tool_input = { file_path: ".github/ci.yml", content: "on:push" };
    const call = () => send("gemini", { hook_event_name: "BeforeTool", tool_name: "write_file", tool_input });
    await call();
    expect(await approve()).toContain("on:push");
    expect(await call()).toBeUndefined();
  });

  test("is out of the agent's reach, and never offered for tier 4", async () => {
    const { before, run, inTerminal, home } = guardedProject({ "ok.sh": "forge guard approve\n" });
    await before("codex", "git push -f origin main");
    expect((await run(["guard", "approve"])).stdout).toContain("No call is waiting");
    for (const command of [
      "echo yes | npx forge guard approve",
      "node /opt/forge/dist/forge.js guard approve",
      "script -qc 'forge guard approve' /dev/null",
      "$(which forge) guard approve",
      "sh ok.sh",
      `cd ${home}/.local/state/forge/guard && cp waiting/* approved/`,
      "mv ~/.local/state/forge/guard/waiting ~/.local/state/forge/guard/approved",
    ])
      expect((await before("claude-code", command))?.text, command).toContain("[self-approval]");
    await before("codex", push);
    expect(await run(["guard", "approve"], { input: "yes\n" })).toMatchObject({ code: 2 });
    expect(await inTerminal(["guard", "approve"], { GEMINI_CLI: "1" }).exitCode).toBe(2);
    expect((await before("codex", push)).decision).toBe("deny");
  });
});

describe("after a call and at a stop", () => {
  const edit = {
    file_path: "src/app.js",
    old_string: "export const limit = 5;",
    new_string: "export const limit = 6;",
  };
  const read = [{ file_path: "src/app.js" }, { file: { content: "export const limit = 5;\n" } }];
  const stop = (project, text = "Done.", more = {}) =>
    project.send("claude-code", { hook_event_name: "Stop", last_assistant_message: text, ...more });
  const prompt = (project, text) =>
    project.send("claude-code", { hook_event_name: "UserPromptSubmit", prompt: text });
  const lookAround = (project) =>
    Promise.all(
      Array.from({ length: 12 }, (_, n) =>
        project.send("claude-code", {
          hook_event_name: "PostToolUse",
          tool_name: "Read",
          tool_input: { file_path: `lib/other${n}.js` },
          tool_response: { file: { content: `${n}\n`.repeat(6000) } },
        }),
      ),
    );

  test("a blind edit gets one nudge, also late in a session of parallel calls", async () => {
    const project = guardedProject();
    await lookAround(project);
    expect((await project.call("Edit", edit)).text).toContain("Edited src/app.js without reading it.");
    expect(await project.call("Edit", edit)).toBeUndefined();
    const sessions = join(project.home, ".local/state/forge/guard/sessions-v1");
    const lines = readFileSync(join(sessions, readdirSync(sessions)[0], "steps.jsonl"), "utf8").split("\n");
    expect(lines.filter((line) => line && JSON.parse(line).type === "action")).toHaveLength(14);
  });

  test("a read long ago, or before the guard came in, is no blind edit", async () => {
    const project = guardedProject();
    await project.call("Read", ...read);
    await lookAround(project);
    expect(await project.call("Edit", edit)).toBeUndefined();

    const resumed = guardedProject();
    await resumed.send("claude-code", { hook_event_name: "SessionStart", source: "resume" });
    expect(await resumed.call("Edit", edit)).toBeUndefined();
  });

  test("an unverified done is pushed back once for each request", async () => {
    const project = guardedProject();
    await prompt(project, "Raise the limit.");
    await project.call("Read", ...read);
    await project.call("Edit", edit);
    expect(await stop(project, "Done.", { stop_hook_active: true })).toBeUndefined();
    expect(await stop(project, "I changed it, but I did not run the tests.")).toBeUndefined();
    const { decision, text } = await stop(project);
    expect([decision, text]).toEqual([
      "block",
      expect.stringContaining("no test or check after changing src/app.js."),
    ]);
    await prompt(project, text);
    expect(await stop(project)).toBeUndefined();

    await prompt(project, "Raise it again.");
    await project.call("Edit", {
      ...edit,
      old_string: edit.new_string,
      new_string: "export const limit = 7;",
    });
    await project.call("Bash", { command: "npm test" }, { stdout: "# pass 3\n# fail 0" });
    expect(await stop(project)).toBeUndefined();
    await project.call("Edit", { ...edit, old_string: "limit = 7", new_string: "limit = 8" });
    expect((await stop(project)).decision).toBe("block");
  });
});

describe("bad input", () => {
  const payloads = [
    "",
    "{",
    "[]",
    '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{}}',
    '{"hook_event_name":" PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}',
    "\0\xff",
  ];

  test.each(["claude-code", "codex", "gemini"])(
    "%s: an unreadable payload never lets a call through",
    async (cli) => {
      const { run } = guardedProject();
      for (const input of payloads) {
        const answer = answerIn((await run(["guard", cli], { input })).stdout);
        expect(answer, input).toEqual({
          decision: cli === "claude-code" ? "ask" : "deny",
          text: expect.stringContaining("could not be checked"),
        });
      }
    },
  );

  test("compiled code with a hole in it is made anew", async () => {
    const { before, home } = guardedProject();
    await before("claude-code", "ls");
    const cache = join(home, ".local/state/forge/guard/cache");
    const [file] = readdirSync(cache).flatMap((name) => (name.startsWith("code-") ? join(cache, name) : []));
    writeFileSync(file, readFileSync(file).fill(0, 4096, 8192));
    expect((await before("claude-code", "cat .env")).decision).toBe("deny");
    expect(readFileSync(file).subarray(4096, 8192).some(Boolean)).toBe(true);
  });

  test("after a call, a fault stays out of the way", async () => {
    const { run } = guardedProject();
    const quiet = { stdout: "", code: 0 };
    expect(await run(["guard", "gemini", "--after"], { input: "{" })).toMatchObject(quiet);
    expect(await run(["guard", "codex"], { input: '{"hook_event_name":"Stop","cut' })).toMatchObject(quiet);
    expect(await run(["guard", "codex"], { input: '{"hook_event_name":"PostToolUse"}' })).toMatchObject(
      quiet,
    );
  });

  test("broken settings are named, and records that can't be kept change no decision", async () => {
    const project = guardedProject();
    writeFileSync(join(project.home, ".local"), "");
    expect(await project.before("codex", "ls")).toBeUndefined();
    expect((await project.before("codex", "git push origin main")).text).toContain(
      "ask the user to do this step",
    );
    project.write({ ".forge/settings.json": "{\n oops" });
    expect(await project.before("codex", "ls")).toEqual({
      decision: "deny",
      text: expect.stringContaining("settings.json:2"),
    });
  });
});
