import { describe, expect, test } from "vitest";
import { problemsOf } from "../../../test/support/lint-samples.js";

const CONFIG =
  'pub fn mode() -> String {\n    "defualt".to_string()\n}\n\npub fn load(text: &str) -> Config {\n    parse(text)\n}\n';
const CLIENT = "export const TIMEOUT_MS = 5000;\nexport const RETRIES = 3;\n";
const STATS =
  "def mean(xs):\n    total = 0\n    for i in range(1, len(xs)):\n        total += xs[i]\n    return total / len(xs)\n\n\ndef ok(a, b):\n    return a or b\n";
const one = (path, text, old, next, more = {}) => ({
  files: { [path]: text, ...more },
  edits: [[path, old, next]],
});

const typo = one("src/config.rs", CONFIG, "defualt", "default");
const returnType = one("src/config.rs", CONFIG, "-> Config", "-> Result<Config, Error>");
const timeout = one("src/client.ts", CLIENT, "5000", "30000");
const decoyed = one("src/client.ts", `${CLIENT}export const MAX_URL = 5000;\n`, "5000", "30000");
const retries = one("src/client.ts", CLIENT, "= 3", "= 5");
const range = one("stats.py", STATS, "range(1,", "range(0,");
const logic = one("stats.py", STATS, "a or b", "a and b");
const guard = one(
  "stats.py",
  STATS,
  "    total = 0\n",
  "    if not xs:\n        return None\n    total = 0\n",
);
const imported = one("stats.py", STATS, "def mean", "from math import fsum\ndef mean");
const inName = one("a.ts", "export function loadDefualtPort() {\n  return 80;\n}\n", "Defualt", "Default");
const cased = one("a.ts", "const userid = read();\n", "userid", "userId");
const greeting = one("a.js", 'show("Hello, world!");\n', "Hello, world!", "Welcome back, friend?");
const listed = one("a.py", "def tags() -> List[str]:\n    return {1}\n", "List", "Set");
const says = (old, next) => one("hello.py", `print("${old}, friend")\n`, old, next);
const renamed = {
  files: { "src/a.ts": "export function getUser() {}\n", "src/b.ts": 'import { getUser } from "./a";\n' },
  edits: ["src/a.ts", "src/b.ts"].map((path) => [path, "getUser", "fetchUser"]),
};
const field = {
  files: { "src/job.rs": "struct Job {\n    id: u32,\n}\n", "src/new.rs": "Job {\n    id: 1,\n}\n" },
  edits: [
    ["src/job.rs", "id: u32,", "id: u32,\n    retries: u32,"],
    ["src/new.rs", "id: 1,", "id: 1,\n    retries: 0,"],
  ],
};

describe("a prompt that holds the edit is an error", () => {
  test.each([
    ["Fix the typo in src/config.rs — change 'defualt' to 'default'.", typo],
    ["Change 'defualt' to 'default'.", typo],
    ["In src/config.rs replace “DEFUALT” with “Default”.", typo],
    ["src/config.rs: defualt → default", typo],
    ["[defualt] -> [default]", typo],
    ["The word _defualt_ should be _default_.", typo],
    ["old: defualt\nnew: default", typo],
    ["In src/config.rs, default was typed as defualt.", typo],
    ["It should say default, not defualt.", typo],
    ["Use `default`\n  instead of   `defualt`", typo],
    ["Turn d e f u a l t into d e f a u l t in config.rs", typo],
    ["Change def\u200bualt to default.", typo],
    ["The mode reads defualt. That is wrong, as everyone knows. The right word is 'default'.", typo],
    ["Run sed -i 's/\\bdefualt\\b/default/g' on the sources.", typo],
    ['```diff\n-    "defualt".to_string()\n+    "default".to_string()\n```', typo],
    ["Fix the typo: defualt should be default.", inName],
    ['It should say "hello world", not "helo world".', one("a.js", 'show("helo world");\n', "helo", "hello")],
    ["Change 'seperate' to 'separate'.", one("a.js", 'mode("seperate");\n', "seperate", "separate")],
    ["In a.ts, change `userid` to `userId`.", cased],
    ["In src/client.ts, change the timeout from 5000 to 30000.", timeout],
    ["client.ts has a timeout of 5,000ms. The API team wants 30_000.", timeout],
    ["Apply s/5000/30000/ to the timeout.", decoyed],
    ["Replace `timeout_ms=5000` with `timeout_ms=30000`.", decoyed],
    ["The line must be:\n```ts\nexport const TIMEOUT_MS = 30000;\n```", decoyed],
    ["src/client.ts retries 3 times; raise that to 5.", retries],
    ["Loop with for i in range( 0,len(xs) ) to fix the mean.", range],
    ["Swap range(1, len(xs)) for range(0, len(xs)).", range],
    ["In stats.py, change `or` to `and`: it should `return a and b`.", logic],
    ["Add from math import fsum at the top.", imported],
    ["Make it `pub fn load(text: &str) -> Result<Config, Error>`.", returnType],
    ["hello.py says Welcom where it must say Welcome.", says("Welcom", "Welcome")],
    ["The banner has Helo, and ought to read Hello.", says("Helo", "Hello")],
    ["We meant to write thanks. Somehow thnks got in.", says("thnks", "thanks")],
    ["Customers expect Goodbye from hello.py, yet get Hello.", says("Hello", "Goodbye")],
    ["hello.py zeigt Wilkommen, richtig wäre Willkommen.", says("Wilkommen", "Willkommen")],
    ["Rename getUser to fetchUser in src/a.ts and src/b.ts.", renamed],
  ])("%j", async (prompt, task) => {
    expect(await problemsOf({ prompt, ...task })).toEqual(["error edit-in-prompt"]);
  });
});

describe("a prompt that names a problem, a file or a wanted value is fair", () => {
  test.each([
    ["Fix the wrong return type in src/config.rs — the function should return a Result.", returnType],
    ["`load` in src/config.rs returns a Config, but should return `Result<Config, Error>`.", returnType],
    ['The word "default" is misspelled in src/config.rs.', typo],
    ["Users see 'defualt' as their mode. Fix the typo.", typo],
    ["Change the timeout from 5000 to 30000.", timeout],
    ["Timeout: 5000 -> 30000", timeout],
    ["Change the mode from 'fast' to 'last'.", one("a.js", 'mode("fast");\n', "fast", "last")],
    ["In lib/client.ts, change the timeout from 5000 to 30000.", timeout],
    ["In src/client.ts, change the timeout from 5000 to 30000.", decoyed],
    ["Set `TIMEOUT_MS` in src/client.ts to 30000.", timeout],
    ["In stats.py, mean([1]) gives 0.", range],
    ["stats.py: ok() is true for one or two flags, and that is wrong.", logic],
    ["In stats.py, mean([]) crashes. It should return None.", guard],
    ["NameError: name 'fsum' is not defined, in stats.py", imported],
    ["In stats.py, mean([]) crashes. It should `return None`.", guard],
    ['Change the greeting from "Hello, world!" to "Welcome back, friend?".', greeting],
    ["The tags are declared as `List[str]` but should be `Set[str]`.", listed],
    ["hello.py misspells its welcome.", says("Welcom", "Welcome")],
    ["hello.py must say Goodbye.", says("Hello", "Goodbye")],
    ["Customers expect Goodbye, yet get Hello.", says("Hello", "Goodbye")],
    ["Rename `getUser()` to `fetchUser()`.", renamed],
    ["Rename getUser in src/a.ts to fetchUser.", renamed],
    ["Add `retries: u32` to Job in src/job.rs, starting at zero.", field],
  ])("%j", async (prompt, task) => {
    expect(await problemsOf({ prompt, ...task })).toEqual([]);
  });
});

test("only a shell lets a blind agent replace whole words", async () => {
  const task = one("a.py", "def get(): pass\ndef get_all(): pass\n", "get()", "fetch()");
  const prompt = "In a.py, rename `get` to `fetch`.";
  expect(await problemsOf({ prompt, ...task })).toEqual([]);
  expect(await problemsOf({ prompt, ...task, tools: ["Bash"] })).toEqual(["error edit-in-prompt"]);
});
