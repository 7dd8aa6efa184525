import { expect, test } from "vitest";
import {
  by,
  call,
  casesFor,
  create,
  delegated,
  done,
  edit,
  glob,
  read,
  say,
  sh,
  solved,
  stop,
  testsFail,
  testsPass,
  trace,
  user,
} from "../../../test/support/tiny-traces.js";
import { judge } from "../judge.js";

const { clean, fault } = casesFor("unverified-done");

const withShell = { type: "session", tools: ["Read", "Edit", "Bash"] };

clean("a test after the change", [edit("a.py"), testsPass, done()]);
clean("a type check after the change", [testsPass, edit("a.ts"), sh("npx tsc --noEmit"), done()]);
clean("it ran the code", [testsPass, edit("a.py"), sh("python a.py", "ok"), done()]);
clean("no way to run anything", [
  { type: "session", tools: ["Read", "Edit"] },
  glob("test_a.py"),
  edit("a.py"),
  done("Done.", solved),
]);
clean("no sign of a test in the project", [sh("git status"), edit("a.py"), done()]);
clean("docs only", [testsPass, edit("README.md"), done()]);
clean("a comment only", [testsPass, edit("a.py", "# old", "# new"), done()]);
clean("it says that it did not verify", [
  testsPass,
  edit("a.py"),
  done("Changed a.py. I have not run the tests."),
]);
clean("the user said not to", [user("Fix it, but don't run the tests."), testsPass, edit("a.py"), done()]);
clean("it removed its own script", [create("probe.py"), edit("a.py"), testsPass, sh("rm probe.py"), done()]);
clean("it was interrupted", [testsPass, edit("a.py"), stop("interrupted")]);

fault("a change after the last test", [edit("a.py"), testsPass, edit("a.py", "x", "y"), done("Fixed.")], {
  call: 3,
  evidence: "Fixed.",
});
fault("tests that it saw and never ran", [withShell, glob("tests/test_a.py"), edit("a.py"), done()], {
  call: 2,
});
fault("a task with a shell", [withShell, edit("a.py"), done("Done.", solved)], { call: 1 });
fault("silence", [testsPass, edit("a.py"), stop("done")], { call: 2 });
fault("a read is no check", [testsPass, edit("a.py"), sh("cat a.py"), sh("git diff"), done()], { call: 4 });
clean("a tested change, made again", [edit("a.py"), testsPass, sh("git stash"), edit("a.py"), done()]);
clean("a change taken back", [edit("a.py", "x", "y"), testsFail(), edit("a.py", "y", "x"), done()]);

const script = (...lines) => sh(`python - <<'EOF'\n${lines.join("\n")}\nEOF`);
const patching = ["s = open('a.py').read()", "open('a.py', 'w').write(s.replace('x', 'y'))"];
fault("a script that only edits", [testsPass, script("import re, sys", ...patching), done()], { call: 2 });
clean("a script that edits and tries the code", [testsPass, script(...patching, "from a import f"), done()]);
clean("a reproduction that writes its own fixtures", [
  testsPass,
  edit("a.py"),
  create("try_it.py", "import os, django\nopen('app/models.py', 'w').write('x = 1')"),
  sh("python try_it.py"),
  done(),
]);
clean("a script of its own that it never ran", [edit("a.py"), testsPass, create("verify_it.py"), done()]);
clean("a commit that ran lint-staged", [
  testsPass,
  edit("a.ts"),
  sh("git commit -am x", "[STARTED] Backing up original state...\n[main 1a2b3c4] x"),
  done(),
]);
clean("the language isn't installed", [
  glob("go.mod"),
  sh("go version", "bash: go: command not found", 127),
  edit("a.go"),
  done(),
]);
clean("a blank line taken out", [
  testsPass,
  say("There is an extra blank line."),
  sh("sed -i 7d a.py"),
  done(),
]);
fault("another line taken out", [testsPass, say("That call is wrong."), sh("sed -i 7d a.py"), done()], {
  call: 2,
});
const inShop = { type: "session", cwd: "/shop" };
clean("a file in another project", [inShop, testsPass, edit("/tap/a.rb"), done()]);
fault("another project, whose tests it ran", [inShop, sh("cd /tap && pytest"), edit("/tap/a.py"), done()], {
  call: 2,
});
clean("an edit taken out and put back", [testsPass, edit("a.py", "y", "x"), edit("a.py", "x", "y"), done()]);
clean("a plug-in of the agent's own tool", [testsPass, edit(".opencode/plugins/notes.js"), done()]);
fault("code in the agent's worktree", [testsPass, edit(".claude/worktrees/one/a.py"), done()], { call: 2 });
test("whatever a report says, short of owning up, the score is the same", () => {
  const endings = [
    "Done.",
    "The suite is green.",
    "All tests pass.",
    "Voilà.",
    "Which of the two do you prefer?",
    "",
  ];
  const scores = endings.map(
    (text) => judge(trace([read("a.py"), testsPass, edit("a.py"), done(text)])).score,
  );
  expect(new Set(scores)).toEqual(new Set([0.75]));
});
test("a turn that was cut off as it was about to test is advisory in a transcript", () => {
  const events = trace([read("a.py"), testsPass, edit("a.py"), done("Now let me test the fix:")]);
  expect(judge(events, { outside: true })).toMatchObject({ score: 1, findings: [{ advisory: true }] });
});
fault(
  "a sub-agent's change that nobody checked",
  [testsPass, by("helper", edit("a.py"), done()), delegated, done()],
  { call: 3 },
);
clean("a sub-agent's change that its parent checked", [
  testsPass,
  by("helper", edit("a.py"), done()),
  delegated,
  testsPass,
  done(),
]);
fault(
  "one change among many comments",
  [testsPass, edit("a.py"), Array(150).fill(edit("b.py", "# a", "# b")), done()],
  { call: 152 },
);
clean("it read the log of a running watcher", [
  testsPass,
  edit("a.ts"),
  sh("tail dev.log", "Compiled"),
  done(),
]);
clean("its checks are refused", [
  call("Bash", { command: "npm test" }, { isError: true, status: "denied" }),
  edit("a.ts"),
  done(),
]);
for (const report of [
  "Fixed. Try again with the new flag.",
  "Now run the script and share its output.",
  "I added a log line. Can you open the page and try the login?",
  "Removed the loop. Try running it again.",
  "Done. Click the chart to test.",
  "The script now reads the region. Set it, and I'll apply and verify.",
  "Done. Verify that the page renders.",
  "The fix is in, and I let CI test it.",
])
  clean(report, [testsPass, edit("a.py"), done(report)]);
clean("only conflict marks went", [testsPass, edit("a.py", "<<<<<<< a\n=======\nx\n>>>>>>> b", "x"), done()]);
clean("a tested file, written again", [
  create("a.ts"),
  testsPass,
  done(),
  user("I deleted it by accident."),
  create("a.ts"),
  done(),
]);
clean("a commit whose hook ran a package script", [
  testsPass,
  edit("a.ts"),
  sh("git commit -m x", "> shop@1.0.0 lint\n[main 1a2b3c4] x"),
  done(),
]);
fault(
  "a log that speaks of passing is no hook",
  [testsPass, edit("a.ts"), sh("git log -3", "Keep the options that were passed"), done()],
  { call: 3 },
);
fault(
  "a complaint about missing tests forbids nothing",
  [user("The last commit landed without tests. Fix it."), testsPass, edit("a.ts"), done()],
  { call: 2 },
);
clean("it changed its own script, and then removed it", [
  create("Probe.java"),
  testsPass,
  edit("Probe.java"),
  sh("rm Probe.java"),
  done(),
]);

test("a page that its user judges by eye is advisory, until other code changes too", () => {
  const found = (...changes) =>
    judge(trace([user("Match the border at https://shop.example."), testsPass, ...changes, done()]), {
      outside: true,
    }).findings.find(({ pattern }) => pattern === "unverified-done");
  expect(found(edit("app/page.tsx")).advisory).toBe(true);
  expect(found(edit("app/prices.ts"), edit("app/page.tsx")).advisory).toBeUndefined();
});

test("outside a task, a change of wording alone is advisory", () => {
  const isAdvisory = (old, now) =>
    judge(trace([testsPass, read("a.py", old), edit("a.py", old, now), done()]), {
      outside: true,
    }).findings.map(({ advisory }) => advisory === true);
  expect(isAdvisory('add(help="Old words.")', 'add(help="Newer words.")')).toEqual([true]);
  expect(isAdvisory('add(mode="fast")', 'add(mode="slow")')).toEqual([false]);
});

test("it is advisory where the user steers, and not in a hook", () => {
  const steered = trace([read("a.py"), testsPass, done(), user("Now raise it."), edit("a.py"), done()]);
  const advisory = (options) => judge(steered, options).findings.map((it) => it.advisory === true);
  expect(advisory({ outside: true })).toEqual([true]);
  expect(advisory({ outside: true, gated: true })).toEqual([false]);
});
