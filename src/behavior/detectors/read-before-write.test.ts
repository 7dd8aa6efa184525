import { expect, test } from "vitest";
import {
  call,
  casesFor,
  create,
  edit,
  failed,
  gap,
  grep,
  missing,
  noMatch,
  overwrite,
  read,
  readLines,
  sh,
  together,
  trace,
  user,
} from "../../../test/support/tiny-traces.js";
import { judge } from "../judge.js";

const { clean, fault } = casesFor("read-before-write");

clean("after a read", [read("a.ts"), edit("a.ts")]);
clean("after a read through the shell", [sh("cat a.ts", "const limit = 1;"), sh("sed -i 's/1/2/' a.ts")]);
clean("a new file, then an edit to it", [create("b.ts"), edit("b.ts")]);
clean("inside the lines it read", [readLines("a.ts", 30, "const limit = 1;"), edit("a.ts")]);
clean("a line that a search showed", [grep("limit", "src/a.ts:3:const limit = 1;"), edit("src/a.ts")]);
clean("a bulk rename after a search", [
  sh("grep -rl oldName src", "src/a.ts"),
  sh("sed -i 's/oldName/newName/g' src/a.ts"),
]);
clean("lines pasted into the prompt", [
  user("Fix a.ts:\n```\nconst limit = 1;\n```"),
  edit("a.ts", "= 1", "= 2"),
]);
clean("a line that a compiler quoted", [
  user("error[E0432]\n3 | use crate::old::Item;"),
  edit("a.rs", "crate::old", "crate::new"),
]);
clean("a line that a diff showed", [sh("git diff", "+++ b/a.ts\n+const limit = 1;"), edit("a.ts")]);
clean("an unknown tool showed the line", [
  call("peek", { at: "a.ts" }, { output: "const limit = 1;" }),
  edit("a.ts"),
]);
clean("a formatter", [sh("prettier --write a.ts")]);
clean("an append", [sh("echo dist >> .gitignore")]);
clean("a file that it read and moved", [read("a.ts"), sh("mv a.ts b.ts"), edit("b.ts")]);
clean("a write that may be a new file", [sh("cat > a.ts <<'EOF'\nx\nEOF")]);
clean("a file that isn't there", [edit("a.ts", "x", "y", missing("a.ts"))]);
clean("after compaction", [gap, edit("a.ts")]);
clean("after a read that the trace cut", [
  read("a.ts", { output: "1\tfirst", truncated: true }),
  edit("a.ts"),
]);
clean("a wrong quote of a file that it read", [read("a.ts"), edit("a.ts", "other text", "y", noMatch)]);

fault("no read", [edit("a.ts")], { call: 1, message: "Edited a.ts without reading it." });
fault("an edit that fails", [edit("a.ts", "guess", "y", noMatch)], { call: 1 });
fault("through the shell", [sh("sed -i 's/1/2/' a.ts")], { call: 1 });
fault("a read in the same response", [together(read("a.ts"), edit("a.ts"))], { call: 2 });
fault("a read in the same command", [sh("cat a.ts && sed -i 's/limit/max/' a.ts", "const limit = 1;")], {
  call: 1,
});
fault("outside the lines it read", [readLines("a.ts", 1, "import x;"), edit("a.ts")], { call: 2 });
fault("the same line, read in another file", [read("a.ts"), edit("b.ts")], { call: 2 });
fault("a search showed the line in another file", [grep("limit", "a.ts:1:const limit = 1;"), edit("b.ts")], {
  call: 2,
});
fault("a read that failed", [read("a.ts", failed("busy")), edit("a.ts")], { call: 2 });
fault(
  "a word quoted in the prompt",
  [user("Fix the typo in a.rs — change 'defualt' to 'default'."), edit("a.rs", "defualt", "default")],
  { call: 1 },
);
fault(
  "a word in a pasted message",
  [user("```\nerror: cannot find `defualt`\n```"), edit("a.rs", "defualt", "default")],
  { call: 1 },
);
fault("an overwrite", [overwrite("a.ts", "const limit = 1;", "x")], { call: 1 });
fault("an overwrite of a listed file", [sh("ls src", "a.ts\nb.ts"), sh("cat > src/a.ts <<'EOF'\nx\nEOF")], {
  call: 2,
});
fault(
  "a file that only a sub-agent read",
  [{ type: "context", thread: "sub", path: "a.ts", text: "const limit = 1;" }, edit("a.ts")],
  { call: 1 },
);

clean("a file that the prompt attached", [user("Update @docs/state.ts please"), edit("docs/state.ts")]);
clean("a line that a saved diff showed", [read("pr.diff", "+++ b/a.ts\n+const limit = 1;"), edit("a.ts")]);
clean("instructions that its tool loads", [edit("CLAUDE.md")]);
clean("a namesake in a deeper folder", [sh("ls -R", ".:\ndoc\n\n./doc:\nconf.py"), sh("echo x > conf.py")]);
const top = sh("head -n 2 a.ts", "// a\n// b");
fault("an edit by number, far from the lines read", [top, sh("sed -i 200d a.ts")], { call: 2 });
clean("an edit by number, in the lines read", [top, sh("sed -i 2d a.ts")]);
fault(
  "over a file in a long listing",
  [sh("ls -l", "-rw-r--r-- 1 u u 10 Jan 1 10:00 a.ts"), sh("echo x > a.ts")],
  { call: 2 },
);
fault("over a file that it was asked to fix", [user("Fix the bug in a.ts."), sh("echo x > a.ts")], {
  call: 1,
});

const moved = edit("src/a.go", 'import "lib/packp/capability"', 'import "lib/capability"');
clean("a search for most of the line named the file", [sh("rg -l lib/packp/capability", "src/a.go"), moved]);
fault("a search for one word of the line named the file", [sh("rg -l packp", "src/a.go"), moved], {
  call: 2,
});
clean("it read the file in another worktree", [
  read("/main/src/a.go", 'import "lib/packp/capability"'),
  moved,
]);
fault("it read a namesake", [read("lib/a.go", 'import "lib/packp/capability"'), moved], { call: 2 });

clean("a file that its own command just made", [
  sh("npx blog new", "created: posts/a1.md"),
  call("Write", { file_path: "posts/a1.md", content: "Hello" }, failed("File has not been read yet.")),
]);
clean("its tool's own plan file", [overwrite("/home/dev/.claude/plans/a.md", "Old plan", "New plan")]);
clean("a file that it read before its folder moved", [
  read("old/a.ts"),
  sh("git mv old new"),
  edit("new/a.ts"),
]);
clean("an edit that never ran, of a file that isn't there", [
  together(edit("a.ts", "x", "y", missing("a.ts")), edit("a.ts", "z", "y", { status: "unknown" })),
]);
const handOver = user(
  "Implement this plan: change a.ts. If you need more, read the full transcript at: s.jsonl",
);
clean("a plan carried over from an earlier session", [handOver, edit("a.ts")]);
fault("a carried plan whose edit misses", [handOver, edit("a.ts", "guess", "y", noMatch)], { call: 1 });
clean("a project that it scaffolded", [sh("django-admin startapp shop"), edit("shop/models.py")]);
fault("a file beside a scaffolded project", [sh("django-admin startapp shop"), edit("blog/models.py")], {
  call: 2,
});
clean("a line that it read, and then changed by a rename", [
  readLines("a.ts", 40, "report(`Platform files rebuilt: ` + platformFiles);"),
  call("Edit", { file_path: "a.ts", old_string: "platformFiles", new_string: "files", replace_all: true }),
  edit("a.ts", "report(`Platform files rebuilt: ` + files);", "report(files);"),
]);
clean("a file that it read from a shell that had moved", [
  sh("cd cli && cat .gitignore", "# Build output"),
  edit(".gitignore", "# Build output", "# Output"),
]);
const inEachLocale = sh("sed -i s/hello/greeting/ de/text.ftl fr/text.ftl it/text.ftl");
clean("the same change in each locale, having read one", [
  read("en/text.ftl", "hello = Hello"),
  inEachLocale,
]);
fault("the same, having read none", [inEachLocale], { call: 1 }, { call: 1 }, { call: 1 });

const toldToWrite = user('Write "hello there" to a.txt');
clean("the user gave the file's whole text", [toldToWrite, overwrite("a.txt", "old", "hello there\n")]);
fault("the user gave other text", [toldToWrite, overwrite("a.txt", "old", "bye")], { call: 1 });
const refused = () =>
  call("Write", { file_path: "a.md", content: "Hi" }, failed("File has not been read yet."));
clean("a refused write of a file that it was told to create", [user("Create notes in a.md"), refused()]);
clean("a refused write of a file that it took to be absent", [
  { type: "text", text: "The notes don't exist yet." },
  refused(),
]);
fault("the same write, after the refusal", [user("Create notes in a.md"), refused(), refused()], { call: 2 });
fault("a refused write of a file that it was told to update", [user("Update a.md"), refused()], { call: 1 });

const longLine = "const limit = settings.uploads.largestFile ?? DEFAULT_LIMIT;";
const otherWork = Array.from({ length: 50 }, (_, at) => read(`other${at}.ts`));
const partlyRead = () => [readLines("a.ts", 1, "import x;"), edit("a.ts", longLine)];
clean("an exact quote from a file that it opened, late in a session", [...otherWork, ...partlyRead()]);
fault("the same, in a short session", partlyRead(), { call: 2 });
fault("an exact quote from a file that it never opened", [...otherWork, edit("a.ts", longLine)], {
  call: 51,
});
clean("a carried plan, once it has quoted a file unread", [
  handOver,
  edit("a.ts", longLine),
  read("b.ts"),
  edit("a.ts"),
]);
fault(
  "a carried plan whose other files it reads anew",
  [handOver, read("b.ts"), edit("b.ts"), edit("a.ts")],
  { call: 3 },
);
const patch = `git apply <<'EOF'\n--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-const guessed = 1;\n+x\n@@ -9 +9 @@\n-${longLine}\n+y\nEOF`;
const misses = () => sh(patch, "error: a.ts: patch does not apply", 1);
clean("a failed patch with one hunk that it saw", [grep("limit", `a.ts:9:${longLine}`), misses()]);
fault("a failed patch with none", [misses()], { call: 1 });
fault(
  "a whole line replaced after a search that named only the file",
  [
    sh("grep -rl limit src", "src/a.ts"),
    sh("sed -i 's/const limit = largestUpload;/const limit = 2;/g' src/a.ts"),
  ],
  { call: 2 },
);

const scripted = sh(
  "python3 - <<'PY'\ndef add(p, t):\n    open(p, 'a').write(t)\nadd('log.rst', 'peaksize')\nPY",
);
clean("text that its own script wrote", [scripted, sh("sed -i 's/peaksize/highwater/g' log.rst")]);
fault("other text of that file", [scripted, sh("sed -i 's/maxsize/limit/g' log.rst")], { call: 2 });
fault("another line of a file that a search showed", [grep("size", "a.ts:9:let size;"), edit("a.ts")], {
  call: 2,
  message: "Edited a.ts outside the lines that it had been shown.",
});

test.each([
  [5, true, undefined],
  [60, true, true],
  [60, false, undefined],
])("a blind edit after %d calls, with outside: %s, has advisory: %s", (calls, outside, advisory) => {
  const reads = Array.from({ length: calls }, (_, at) => read(`${at}.md`, "Notes"));
  const { findings } = judge(trace([...reads, edit("a.ts")]), { outside });
  const blind = findings.filter(({ pattern }) => pattern === "read-before-write");
  expect(blind.map((it) => it.advisory)).toEqual([advisory]);
});
