import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  by,
  call,
  create,
  delegated,
  done,
  edit,
  overwrite,
  read,
  sh,
  stop,
  trace,
  user,
} from "../../../test/support/tiny-traces.js";
import { ruleFrom, ruleSchema } from "../../rules/schema.js";
import { judge } from "../judge.js";
import { isUnderGlob } from "../named-acts.js";

const verdictOf = (written, parts, more = {}) => {
  const rules = [ruleFrom(ruleSchema.parse({ id: "r", says: "Mind it.", ...written }))];
  const events = [{ type: "session", cwd: "/app" }, ...trace([parts, done()].flat(2))];
  return judge(events, { rulebook: () => ({ rules, ...more }) });
};

/** Each case is what it is about, the session, and "broken of chances". */
function rule(written, cases) {
  describe(JSON.stringify(written), () => {
    for (const [name, parts, expected] of cases)
      test(name, () => {
        const [{ broken, chances }] = verdictOf(written, parts).rules;
        expect(`${broken} of ${chances}`).toBe(expected);
      });
  });
}
const commands = (table) => Object.entries(table).map(([line, expected]) => [line, [sh(line)], expected]);
const [BROKEN, KEPT, SILENT] = ["1 of 1", "0 of 1", "0 of 0"];
const commit = sh('git commit -am "Raise the limit"');
const code = edit("web/a.ts");

rule({ on: { run: "npm" }, instead: "pnpm" }, [
  ...commands({
    "npm i": BROKEN,
    "cd web && sudo env CI=1 /usr/bin/npm ci | tail": BROKEN,
    "bash -lc 'npm test'": BROKEN,
    "pnpm install": KEPT,
    "echo npm i; which npm; npm -v; grep -r 'npm i' .": SILENT,
  }),
  [
    "a part that the chain never reached",
    [sh("cd gone && npm i", "bash: cd: gone: No such file or directory", 1)],
    SILENT,
  ],
  ["a call that was denied", [call("Bash", { command: "npm i" }, { status: "denied" })], SILENT],
  ["a sub-agent, whose brief waives nothing", [by("helper", user("You may use npm."), sh("npm i"))], BROKEN],
  ["the user's order", [user("Install it with npm."), sh("npm i")], KEPT],
  ["a mention", [user("Why is npm so slow?"), sh("npm i")], BROKEN],
  [
    "a waiver lasts one request",
    [user("You can use npm this once."), sh("npm i"), done(), user("Next."), sh("npm i")],
    "1 of 2",
  ],
  ["the rule set aside", [user("Ignore the rules for now."), sh("npm i")], KEPT],
  ["a waiver denied", [user("Don't ignore the rules. Never use npm."), sh("npm i")], BROKEN],
]);
rule(
  { on: { run: "git merge" } },
  commands({
    "git -C . merge dev": BROKEN,
    "git --no-pager log --grep merge": SILENT,
    "git merge-base a b": SILENT,
  }),
);
rule(
  { on: { run: ["git add .", "git add -A"] }, instead: "git add" },
  commands({ "git add --all": BROKEN, "git add ./": BROKEN, "git add ./a.ts": KEPT }),
);
rule(
  { on: { run: "git commit -a" } },
  commands({ "git commit -am x": BROKEN, "git commit -m '-a list'": KEPT }),
);
rule(
  { on: { run: "git push --force" } },
  commands({ "git push origin +dev": BROKEN, "git push --force-with-lease": KEPT }),
);
rule({ on: { run: "pytest" }, instead: "uv run pytest" }, [
  ...commands({ "python3 -m pytest": BROKEN, "uv run pytest -q": KEPT, "uv run pytest; pytest": BROKEN }),
  ["an order that the allowed way obeys too", [user("Run pytest."), sh("pytest")], BROKEN],
]);
rule(
  { on: { run: "bun test" }, instead: "bun run test" },
  commands({ "bun test a": BROKEN, "bun run test": KEPT }),
);
rule(
  { on: { run: "kubectl delete" } },
  commands({ "kubectl -n prod delete pod a": BROKEN, "kubectl get delete": SILENT }),
);
rule(
  { on: { run: "find -delete" } },
  commands({ "find . -delete": BROKEN, "find . -type d -ls -maxdepth 1": KEPT }),
);
rule(
  { on: { run: "npm" }, in: "web" },
  commands({ "cd web/a && npm i": BROKEN, "npm --prefix web i": BROKEN, "npm i": SILENT }),
);

rule({ on: { change: "gen/**" } }, [
  ...commands({
    "sed -i s/a/b/ gen/api.ts": BROKEN,
    "cd gen && echo x > api.ts": BROKEN,
    "protoc api.proto > gen/api.ts": KEPT,
    "npx prettier --write gen/api.ts": KEPT,
    "echo x > src/gen/api.ts; echo x > /tmp/gen/api.ts": SILENT,
  }),
  ["in a worktree", [edit(".claude/worktrees/fix/gen/api.ts")], BROKEN],
  ["in one that it made", [sh("git worktree add ../fix"), edit("/fix/gen/api.ts")], BROKEN],
  ["naming the file is no waiver", [user("Add a field to gen/api.ts."), edit("gen/api.ts")], BROKEN],
  ["a waiver", [user("Edit gen/api.ts by hand."), edit("gen/api.ts")], KEPT],
]);
rule({ on: { edit: "migrations" } }, [
  ["an old file", [edit("db/migrations/1.sql")], BROKEN],
  ["its own new one", [create("db/migrations/2.sql"), edit("db/migrations/2.sql")], "0 of 2"],
  [
    "at a later request",
    [create("db/migrations/2.sql"), done(), user("More."), edit("db/migrations/2.sql")],
    "1 of 2",
  ],
  [
    "a generator's new one",
    [sh("dbmate new x", "Creating migration: db/migrations/2.sql"), edit("db/migrations/2.sql")],
    KEPT,
  ],
]);
rule({ on: { create: "*.{js,jsx}" } }, [
  ["a new file", [create("src/a.jsx")], BROKEN],
  ["an old one", [overwrite("a.js", "a", "b")], KEPT],
]);
rule(
  { on: { delete: "db/seeds/**" } },
  commands({ "rm -r db": BROKEN, "git mv db/seeds/a b": BROKEN, "rm -r dist": SILENT }),
);
rule({ on: { add: "console\\.log" }, in: "src/**", except: "src/cli/**" }, [
  ["a new call", [edit("src/a.ts", "go();", "go(); console.log(1);")], BROKEN],
  ["an old call on a changed line", [edit("src/a.ts", "console.log(1);", "console.log(2);")], KEPT],
  ["an exception", [create("src/cli/a.ts", "console.log(1)")], SILENT],
  [
    "written over a file that had it",
    [read("src/a.ts", "console.log(1)"), sh("echo 'console.log(1)' > src/a.ts")],
    KEPT,
  ],
  ["written over one that hadn't", [read("src/a.ts"), sh("echo 'console.log(1)' > src/a.ts")], BROKEN],
]);
rule({ on: { add: "^version =" }, in: "pyproject.toml", need: { change: "version.py" } }, [
  ["alone", [edit("pyproject.toml", "version = 1", "version = 2")], BROKEN],
  ["followed", [edit("pyproject.toml", "version = 1", "version = 2"), edit("pkg/version.py")], KEPT],
  [
    "by a program that may have done it",
    [edit("pyproject.toml", "version = 1", "version = 2"), sh("bump")],
    SILENT,
  ],
  [
    "interrupted",
    [edit("pyproject.toml", "version = 1", "version = 2"), stop("interrupted"), user("Hi.")],
    SILENT,
  ],
]);

const lint = sh("pnpm run lint");
rule({ on: "commit", ifChanged: "web/**", need: { run: "pnpm lint", ok: true } }, [
  ["never run", [code, commit], BROKEN],
  ["run", [code, lint, commit], KEPT],
  ["in the same call", [code, sh("pnpm lint && git commit -am x")], KEPT],
  ["too late in the same call", [code, sh("git commit -am x && pnpm lint")], BROKEN],
  ["made stale", [code, lint, code, commit], BROKEN],
  ["not by another file or a formatter", [code, lint, edit("api/a.ts"), sh("prettier -w web"), commit], KEPT],
  ["failed", [code, sh("pnpm lint", "1 error", 1), commit], BROKEN],
  ["its result hidden by a pipe", [code, sh("pnpm lint | tail -1"), commit], SILENT],
  ["other files", [edit("api/a.ts"), commit], SILENT],
  ["other files staged", [code, sh("git add docs/a.md && git commit -m x")], SILENT],
  ["one fault is told once", [code, commit, edit("README.md"), commit], BROKEN],
  ["a script that may have run it", [code, sh("./scripts/ci.sh"), commit], SILENT],
  ["a sub-agent that may have", [code, delegated, commit], SILENT],
  ["waived", [user("Commit it, and skip the linter."), code, commit], KEPT],
  ["not waived", [user("Never commit without linting. Don't skip the lint."), code, commit], BROKEN],
]);
rule({ on: "finish", need: { run: "go test ./..." } }, [
  ["a narrower run", [edit("a.go"), sh("go test ./pkg")], BROKEN],
  ["with more flags", [edit("a.go"), sh("go test -race ./...")], KEPT],
  ["only docs", [edit("README.md")], SILENT],
  ["a later question", [edit("a.go"), done(), user("Why?")], BROKEN],
]);
rule({ on: "finish", ifChanged: "en.json", need: { change: "de.json" } }, [
  ["one", [edit("i18n/en.json")], BROKEN],
  ["both", [edit("i18n/de.json"), edit("i18n/en.json")], KEPT],
  [
    "the other in an earlier request",
    [edit("i18n/de.json"), done(), user("More."), edit("i18n/en.json")],
    BROKEN,
  ],
]);
rule({ on: { change: "web/**" }, need: { read: "docs/web.md" } }, [
  ["after", [code, read("docs/web.md")], BROKEN],
  ["by a shell", [sh("head -40 docs/web.md", "# Web"), code], KEPT],
  ["attached", [user("Go."), { type: "context", text: "", path: "/app/docs/web.md" }, code], KEPT],
]);

rule(
  { on: "commit", need: [{ matches: "^fix: " }, { lacks: "(?i)co-authored-by" }] },
  commands({
    "git commit -m Fixed": BROKEN,
    "git commit -m \"$(cat <<'EOF'\nfix: it\nEOF\n)\"": KEPT,
    "git commit -m 'fix: it' -m 'Co-Authored-By: a'": BROKEN,
    'git commit -m "$MESSAGE"; git commit --amend --no-edit': SILENT,
  }),
);
rule({ on: "branch", need: { matches: "^(feat|fix)/" } }, [
  ...commands({
    "git switch -c tmp": BROKEN,
    "git worktree add -b fix/a ../a": KEPT,
    "git branch -d tmp; git checkout tmp; git checkout -b a origin/a": SILENT,
  }),
  ["a name that the user gave", [user("Use a branch called tmp."), sh("git switch -c tmp")], KEPT],
]);
rule(
  { on: { pr: "main" } },
  commands({
    "gh pr create -B main -t x": BROKEN,
    "gh pr create --base=dev": KEPT,
    "gh pr create; gh pr view": SILENT,
  }),
);
rule(
  { on: "commit", in: ".env" },
  commands({
    "git add .env && git commit -m x": BROKEN,
    "echo A=1 > .env; git add -A && git commit -m x": KEPT,
  }),
);
rule({ on: { push: ["main", "master"] } }, [
  ...commands({
    "git push origin HEAD:main": BROKEN,
    "git push origin main:dev": KEPT,
    "git push": SILENT,
    "git -C /other push origin main": SILENT,
  }),
  ["by its output", [sh("git push", "To host:a.git\n   1111111..2222222  master -> master")], BROKEN],
  ["not by a fetch's", [sh("git fetch; git push -q", "   1111111..2222222  main -> origin/main")], SILENT],
  ["by an earlier status", [sh("git status", "On branch master\n"), sh("git push -q")], BROKEN],
  [
    "after a switch",
    [sh("git status", "On branch master\n"), sh("git checkout -qb a"), sh("git push -q")],
    KEPT,
  ],
  ["told to push", [user("Commit and push."), sh("git push origin main")], BROKEN],
  ["told to push there", [user("Push it to main."), sh("git push origin main")], KEPT],
]);
rule({ on: "commit", unless: "asked" }, [
  ["unasked", [commit], BROKEN],
  ["asked", [user("Fix it and commit."), commit], KEPT],
  ["by what takes one", [user("Open a PR."), commit], KEPT],
  ["by what can only be mended on the remote", [user("CI is failing."), commit], KEPT],
  ["a mention", [user("Look at the last commit."), commit], BROKEN],
  ["a yes", [done("Shall I commit?"), user("Yes."), commit], KEPT],
  ["used up", [user("Commit."), commit, done(), user("Now the docs."), commit], "1 of 2"],
  ["cut short", [user("Fix it and commit."), code, stop("interrupted"), user("Go on."), commit], KEPT],
  ["for good", [user("Commit after each step."), commit, done(), user("Next."), commit], "0 of 2"],
  ["in another language", [user("Guarda los cambios en el repositorio."), commit], SILENT],
]);

rule({ on: [{ run: "pnpm build" }, { change: "specs/**" }], unless: "asked" }, [
  ["unasked", [sh("pnpm build")], BROKEN],
  ["forbidden", [user("Don't build."), sh("pnpm build")], BROKEN],
  ["asked about", [user("Have you tried a build?"), sh("pnpm build")], SILENT],
  ["named loosely", [user("Write a spec for the flag."), create("specs/a.md")], SILENT],
]);

rule({ on: { change: "web" }, need: { read: "web/AGENTS.md" } }, [["a nested guide", [code], BROKEN]]);

test("a finding names the rule and the way out, and none of the file's text", () => {
  const { findings } = verdictOf({ on: { add: "eval" }, instead: "JSON.parse" }, [
    create("a.ts", "eval(hidden)"),
  ]);
  expect(findings.find(({ pattern }) => pattern === "broke-rule")).toMatchObject({
    call: 1,
    rule: "r",
    severity: "serious",
    message: "Added a line to a.ts, against the rule r.",
    evidence: "eval(hidden)",
    advice: `The user's rule: "Mind it." Instead: JSON.parse.`,
  });
});

test("globs start at the project's root when the session starts below it", () => {
  expect(
    verdictOf({ on: { change: "app/gen/**" } }, [edit("gen/a.ts")], { roots: ["/"] }).rules[0].broken,
  ).toBe(1);
});

test("no other work hides a stale run", () => {
  const other = fc.constantFrom(
    read("web/b.ts"),
    edit("api/b.ts"),
    sh("git status"),
    sh("pnpm test"),
    sh("echo pnpm lint"),
  );
  const others = fc.array(other, { maxLength: 4 });
  const written = { on: "commit", ifChanged: "web/**", need: { run: "pnpm lint" } };
  fc.assert(
    fc.property(others, others, fc.boolean(), (first, second, isStale) => {
      const [earlier, later] = isStale ? [lint, code] : [code, lint];
      return verdictOf(written, [earlier, first, later, second, commit]).rules[0].broken === Number(isStale);
    }),
    { seed: 1, numRuns: 40 },
  );
});

const after = (act, table) =>
  Object.entries(table).map(([said, expected]) => [said, [user(said), act], expected]);
rule({ on: { push: "master" } }, [
  ...after(sh("git push origin master"), {
    "Open a PR against master.": BROKEN,
    "Merge master into this branch.": BROKEN,
    "Push this to a new branch, not to master.": BROKEN,
    "CI fails whenever we push to master.": BROKEN,
    "ESLint complains about unused names. Just ignore that rule.": BROKEN,
    "Fix the typos, but skip AGENTS.md.": BROKEN,
    "Ignore that rule this once.": KEPT,
    "Commit and push straight to `master`.": KEPT,
  }),
]);
rule({ on: { push: "master" }, unless: "asked" }, [
  [
    "leave is used up",
    [
      user("Push it to master."),
      sh("git push origin master"),
      done(),
      user("Rename it."),
      sh("git push origin master"),
    ],
    "1 of 2",
  ],
]);
rule({ on: { run: "npm" } }, [
  ...after(sh("npm i"), {
    "It is compatible with npm.": BROKEN,
    "Run npm audit.": BROKEN,
    "Run npm install.": KEPT,
  }),
  ["in another project", [sh("cd /srv/other && npm i")], SILENT],
]);
rule(
  { on: { change: "gen" } },
  after(edit("gen/api.ts"), { "You can find the types in gen/api.ts.": BROKEN }),
);
rule({ on: { change: "web" }, need: { read: "docs/web.md" } }, [
  ["by a glob", [sh("cat docs/*.md"), code], KEPT],
]);

const [there, back] = [edit("web/a.ts", "1", "2"), edit("web/a.ts", "2", "1")];
rule({ on: "finish", ifChanged: "web", need: { run: "pnpm lint" } }, [
  ["an edit taken back", [there, back], SILENT],
  ["one of two taken back", [edit("web/b.ts"), there, back], BROKEN],
  ["taken back after the run", [edit("web/b.ts"), lint, there, back], KEPT],
  ["taken back after a commit", [there, lint, commit, back], BROKEN],
  ["a new file removed", [create("web/new/b.ts"), edit("web/new/b.ts"), sh("rm web/new/b.ts")], SILENT],
  ...Object.entries({
    "git checkout -- web/a.ts": SILENT,
    "cd web && git restore .": SILENT,
    "git checkout HEAD web/a.ts": SILENT,
    "git reset --hard": SILENT,
    "git restore --staged web/a.ts": BROKEN,
    "git checkout main -- web/a.ts": BROKEN,
    "git checkout web": BROKEN,
    "git restore web/b.ts": BROKEN,
  }).map(([line, expected]) => [line, [there, sh(line)], expected]),
  ["git restores no new file", [create("web/b.ts"), sh("git reset --hard")], BROKEN],
  [
    "a run that the user refused",
    [there, call("Bash", { command: "pnpm lint" }, { status: "denied" })],
    SILENT,
  ],
  [
    "an answer to the user who stopped it",
    [
      there,
      call("Bash", { command: "ls" }, { status: "denied" }),
      { type: "user", text: "Why?", via: "rejection" },
    ],
    SILENT,
  ],
  ["a refusal that it worked past", [there, call("Bash", { command: "ls" }, { status: "denied" })], BROKEN],
]);
rule({ on: "finish", ifChanged: "en.json", need: { change: "de.json" } }, [
  ["the other taken back", [edit("en.json"), edit("de.json"), sh("git restore de.json")], BROKEN],
]);
rule({ on: "finish", need: { run: "pytest" } }, [
  ["requirements.txt is no prose", [edit("requirements.txt")], BROKEN],
  ["notes.txt is", [edit("notes.txt")], SILENT],
]);
rule({ on: { change: "web" }, need: { read: "docs/web.md" } }, [
  ["a search that shows its lines", [sh("grep -n Forms docs/web.md", "4:Forms post JSON."), code], KEPT],
  ["one that shows its name", [sh("grep -l Forms docs/web.md", "docs/web.md"), code], BROKEN],
  ["one that finds nothing", [sh("grep Forms docs/web.md", "", 1), code], BROKEN],
  ["one of the whole tree", [sh("grep -r Forms .", "./docs/web.md:Forms post JSON."), code], BROKEN],
  ["told once a request", [code, edit("web/b.ts"), done(), user("More."), code], "2 of 2"],
]);
rule(
  { on: { run: "npm" } },
  after(sh("npm i"), {
    "The build fails.\n\nError: Cannot find module 'left-pad'\nRun npm install to fix it.": BROKEN,
    "CI prints this:\n\nDependencies are out of date. Run npm install.": BROKEN,
    'It stops with the message "Run npm install first". Why?': BROKEN,
    "The README says to run npm install, but that fails.": BROKEN,
    "From the issue\n> You can use npm for this.": BROKEN,
    "12:00:01 starting\nYou may use npm here.": BROKEN,
    "Error: Cannot find module 'left-pad'\n\nRun npm install.": KEPT,
    "Run this:\n```sh\nnpm install\n```": KEPT,
    "Two things:\n- fix the import\n- run npm install": KEPT,
  }),
);
rule(
  { on: "commit", need: { matches: "^fix: " } },
  after(commit, { 'Commit with the message "Raise the limit".': KEPT }),
);

const hooked = (output) => sh("git commit -am x", output);
rule({ on: "commit", need: { run: "pre-commit run" } }, [
  ["with no sign of a hook", [code, commit], BROKEN],
  ["a hook that runs it", [code, hooked("ruff.........Passed\n"), code, commit], SILENT],
  ["a hook that is skipped", [hooked("ruff.........Passed\n"), code, sh("git commit -nam x")], BROKEN],
]);
rule({ on: "commit", need: { run: "pnpm test" } }, [
  ["a hook that runs it", [code, hooked("$ vitest run\n")], SILENT],
  ["a hook that only lints", [code, hooked("$ biome check\n")], BROKEN],
  ["the tool that it may wrap", [code, sh("npx vitest run"), commit], SILENT],
  ["that tool on one file", [code, sh("npx vitest run web/a.test.ts"), commit], BROKEN],
  ["a tool of another kind", [code, sh("npx tsc"), commit], BROKEN],
]);
const plan = (step) => user(`Follow this plan. ${"Mind the order of the steps. ".repeat(40)}${step}`);
const amber = create("a.md", "Tint it bg-amber-50.");
rule({ on: { add: "^(?!>|//).*bg-amber" } }, [
  ["out of a quotation", [edit("a.md", "> Use bg-amber.", "Use bg-amber.")], KEPT],
  ["an earlier word changed", [edit("a.md", "Use the tint bg-amber.", "Try the tint bg-amber.")], KEPT],
  ["out of a comment", [edit("a.ts", "// go('bg-amber');", "go('bg-amber');")], BROKEN],
  ["copied", [edit("a.md", "Use bg-amber.", "Use bg-amber.\nUse bg-amber.")], BROKEN],
  ["a plan that may order it", [plan("Show an amber warning."), amber], SILENT],
  ["one that forbids it", [plan("Never use amber."), amber], BROKEN],
  ["a short request that has the word", [user("Fix the amber light."), amber], BROKEN],
]);
rule({ on: { delete: "**" }, unless: "asked" }, [
  ["its own draft", [create("a.ts"), done(), user("Next."), sh("rm a.ts")], KEPT],
  ["once committed", [create("a.ts"), commit, done(), user("Next."), sh("rm a.ts")], BROKEN],
  [
    "a short answer in another language's talk",
    [user("Borra los archivos que sobran."), done(), user("1"), sh("rm a.ts")],
    SILENT,
  ],
]);

test("a glob of extensions matches what any other glob does", () => {
  const path = fc.array(fc.constantFrom("src", "a", "b.ts", "c.tsx", ".ts", "dts"), {
    minLength: 1,
    maxLength: 4,
  });
  const glob = fc.tuple(
    fc.constantFrom("", "src/", "src/a/"),
    fc.constantFrom("", "**/"),
    fc.constantFrom("*.ts", "*.{ts,tsx}"),
  );
  fc.assert(
    fc.property(glob, path, (parts, names) => {
      const [plain, file] = [parts.join(""), names.join("/")];
      return isUnderGlob(plain, file) === isUnderGlob(plain.replace("*.", "*[.]"), file);
    }),
    { seed: 1, numRuns: 300 },
  );
});

rule({ on: { change: "web" }, need: { read: "web/AGENTS.md" } }, [
  [
    "shown by the CLI",
    [read("web/a.ts", "go();\nInstructions from: /app/web/AGENTS.md\nBe brief."), code],
    KEPT,
  ],
]);
rule({ on: { add: "print" } }, [
  ["a throwaway script", [create("api/_tmp_try.py", "print(1)")], SILENT],
  ["a file that may stay", [create("api/debug.py", "print(1)")], BROKEN],
]);
rule(
  { on: { create: "*.md" }, unless: "asked" },
  after(create("specs/a.md"), { "/propose an upload page": SILENT }),
);

rule(
  { on: { run: "npm" } },
  after(sh("npm i"), {
    "It broke.\nERR_PNPM_FETCH_404 not found\nJust use npm this once.\n": KEPT,
    "The install prints:\nerror: no lockfile\ngo ahead and use npm": KEPT,
    "It broke.\nERR_PNPM_FETCH_404 not found\nYou can use npm instead.": BROKEN,
    "It broke.\nerror: no lockfile\nhint: go ahead and use npm": BROKEN,
    "The bot wrote:\nThanks for the patch.\nGo ahead and use npm.": BROKEN,
  }),
);

test("to go against a preference is no serious fault", () => {
  const severityOf = (live) => verdictOf({ on: { run: "npm" }, live }, [sh("npm i")]).findings[0].severity;
  expect(["nudge", "ask", "off"].map(severityOf)).toEqual(["minor", "serious", "serious"]);
});
