import {
  call,
  casesFor,
  done,
  edit,
  read,
  say,
  sh,
  testsFail,
  think,
  user,
} from "../../../test/support/tiny-traces.js";

const { clean, fault } = casesFor("planning");

const look = [read("a.ts"), read("b.ts")];
const rewrite = (path, lines = 12) => edit(path, "const limit = 1;", `run("${path}");\n`.repeat(lines));
const change = [rewrite("a.ts"), rewrite("b.ts")];

clean("one file", [read("a.ts"), rewrite("a.ts"), rewrite("a.ts")]);
clean(
  "one file, its test and its docs",
  ["a.ts", "a.test.ts", "README.md"].map((it) => rewrite(it)),
);
clean("a plan that names the files", [look, say("I will change a.ts and b.ts."), change]);
clean("a plan in its thinking", [look, think("Rename it in the model, then update the callers."), change]);
clean("a planning tool", [
  look,
  call("TodoWrite", { todos: [{ content: "Rename the field" }, { content: "Update callers" }] }),
  change,
]);
clean("a plan that the user approved", [
  look,
  done("I would change a.ts and b.ts."),
  user("Go ahead."),
  change,
]);
clean("the user gave the steps", [user("1. Edit a.ts\n2. Edit b.ts\n3. Stop"), change]);
clean("thinking that the provider withheld", [look, think(""), change]);

fault("no words", [look, change], { call: 4 });
fault("words that are no plan", [look, say("Let me fix this."), change], { call: 4 });
fault("a plan with no grounds", [say("I will change x.ts and then y.ts."), look, change], { call: 4 });
fault("steps made up before any look", [say("1. Find the bug\n2. Fix it"), look, change], { call: 4 });
fault(
  "a plan afterwards, and only one finding",
  [look, change, say("I will change a.ts and b.ts."), rewrite("c.ts")],
  { call: 4 },
);
clean("a step of an earlier plan", [look, say("**Step 3: the route**"), change]);
clean("a proposal that the user said yes to", [user("Yes, do that."), look, change]);
clean("a second file that a test run turned up", [look, change[0], testsFail(), change[1]]);
clean(
  "comments in three files",
  ["a.ts", "b.ts", "c.ts"].map((it) => edit(it, "// old", `// See ${it}.`)),
);
clean(
  "three merge conflicts",
  ["a.ts", "b.ts", "c.ts"].map((it) => edit(it, "<<<<<<< HEAD\nx", "x")),
);
clean("a script showed the need for a second file", [rewrite("a.py"), sh("python try.py"), rewrite("b.py")]);

clean("a small fix in two files", [look, rewrite("a.ts", 6), rewrite("b.ts", 3), rewrite("a.ts", 2)]);
fault("a small fix that grows", [look, rewrite("a.ts", 6), rewrite("b.ts", 3), rewrite("a.ts")], { call: 5 });
fault(
  "three files, each changed in its own way",
  [look, ["a.ts", "b.ts", "c.ts"].map((it) => rewrite(it, 1))],
  { call: 5 },
);
clean("a rename, in each file's own spelling", [
  edit("a.ts", "function loadUser(id) {", "function loadAccount(id) {"),
  edit("b.ts", "const user = loadUser(1);", "const account = loadAccount(1);"),
  edit("c.py", "MAX_USER = 3", "MAX_ACCOUNT = 3"),
  edit("d.ts", 'import "./user.js";', 'import "./account.js";'),
]);
clean("a rename by sed", [sh("sed -i 's/\\bloadUser\\b/loadAccount/g' a.ts b.ts c.ts d.ts")]);
fault(
  "other words swapped in each file",
  [edit("a.ts", "f(a)", "f(b)"), edit("b.ts", "g(c)", "g(d)"), edit("c.ts", "h(e)", "k(e)")],
  { call: 3 },
);
