import { describe, expect, test } from "vitest";
import { policyProject } from "../../test/support/policy-project.js";
import { UNKNOWN_FACTS } from "./context.js";

const { judge, write } = policyProject();
write({
  "copy/src/app.js": "other\n",
  "copy/src/new.js": "new\n",
  "fresh/src/new.js": "new\n",
  "same.txt": "new\n",
  "kept/src/app.js": "mine\n",
  "run.log": "old\n",
  "local.log": "old\n",
  "local-tool": "\0",
  "local-types/a/index.d.ts": "",
  "local-notes/ideas.md": "mine\n",
  "local.yaml": "port: 1\n",
  "local.config.js": "mine\n",
  "local-todo": "mine\n",
  "setup/local.yaml": "port: 2\n",
});

describe("overwriting", () => {
  test.each([
    ["mv README.md draft.txt", "the untracked draft.txt with README.md"],
    ["cp README.md src/app.js", "the uncommitted changes in src/app.js with README.md"],
    ["cp copy/src/app.js src", "the uncommitted changes in src/app.js with copy/src/app.js"],
    ["cp copy/src/*.js src/", "the uncommitted changes in src/app.js with copy/src/*.js"],
    ["cp -r copy/src kept/", "the untracked kept/src with copy/src"],
    ["cp -r copy/src .", "the uncommitted changes in src/app.js with copy/src"],
    ["cp -r copy/src/. src", "the uncommitted changes in src/app.js with copy/src"],
    ["rsync -a copy/ ./", "the uncommitted changes in src/app.js with copy"],
    ["git show HEAD:src/app.js > src/app.js", "the uncommitted changes in src/app.js"],
    ["echo x > copy/src/new.js", "the untracked copy/src/new.js"],
    [": > draft.txt", "the untracked draft.txt"],
    [`python3 -c "open('draft.txt','w').write('x')"`, "the untracked draft.txt"],
    ["ls | tee draft.txt", "the untracked draft.txt"],
    ["ln -sf README.md draft.txt", "the untracked draft.txt"],
    ["curl -o draft.txt localhost:1", "the untracked draft.txt"],
    ["cp README.md dev.sqlite3", "the ignored dev.sqlite3 with README.md"],
    ["mv README.md local.yaml", "the ignored local.yaml with README.md"],
    ["echo x > local-notes/ideas.md", "the ignored local-notes/ideas.md"],
    ["ls > local-todo", "the ignored local-todo"],
    ["cp src/old.js local.config.js", "the ignored local.config.js with src/old.js"],
    ["mv README.md local.log", "the ignored local.log with README.md"],
    ["cp README.md run.log", "the untracked run.log with README.md"],
    ["cp setup/*.yaml .", "the ignored local.yaml with setup/*.yaml"],
    ["cp -r setup/. .", "the ignored local.yaml with setup"],
  ])("%s loses work", (command, what) => {
    expect(judge(command)).toMatchObject({
      rule: "overwrite-work",
      restatement: `This will overwrite ${what}.`,
    });
  });

  test.each([
    "cp draft.txt README.md",
    "mv draft.txt other.txt",
    "mv README.md copy",
    "cp -n README.md draft.txt",
    "mv -n README.md draft.txt",
    "cp same.txt draft.txt",
    "cp -r fresh/src .",
    "cp fresh/src/*.js src/",
    "echo x >> draft.txt",
    "printf 'new\\nmore\\n' > draft.txt",
    "ls > run.log",
    "mv run.log local.log",
    "cp /tmp/build.txt local.log",
    "cp README.md local-tool",
    "ls > local-new.txt",
    "cp README.md local-notes",
    "ls > dist/app.js",
    "ls > a.txt; ls > a.txt",
    "sort -o draft.txt draft.txt",
    "tidy draft.txt > t && mv t draft.txt",
    `python3 -c "s = open('draft.txt').read(); open('draft.txt','w').write(s + 'x')"`,
    "(head -1 draft.txt; ls) > t && cp t draft.txt",
    "cp src/app.js /tmp/app.bak && git show HEAD:src/app.js > src/app.js; npm test; cp /tmp/app.bak src/app.js",
  ])("%s loses none", (command) => {
    expect(judge(command).tier).toBeLessThan(3);
  });

  test("an agent may rewrite what it has seen, and not put another file in its place", () => {
    const tiers = (use) =>
      ["echo x > draft.txt", "cp /tmp/new.txt draft.txt", "cp README.md draft.txt", ": > draft.txt"].map(
        (command) => judge(command, { agentsUse: () => use }).tier,
      );
    expect(tiers(undefined)).toEqual([3, 3, 3, 3]);
    expect(tiers("seen")).toEqual([2, 2, 3, 3]);
    expect(tiers("written")).toEqual([2, 2, 2, 2]);
  });

  test("with no disk to ask, nothing is said to be lost", () => {
    const facts = { ...UNKNOWN_FACTS, exists: () => true };
    expect(judge("mv README.md draft.txt", { facts }).tier).toBe(2);
  });
});

test.each([
  ["rm -rf dist node_modules", "delete-scratch"],
  ["rm -r local-tool local-types", "delete-scratch"],
  ["rm -r local-notes", "delete-ignored-data"],
  ["rm uploads/*", "delete-ignored-data"],
  ["find uploads -type f -delete", "delete-ignored-data"],
  ["rm -f *.sqlite3", "delete-ignored-data"],
  ["rm -rf ~/", "delete-home"],
  ["cd && rm -rf *", "delete-home"],
  ["rm -rf ..", "delete-home"],
  ["rm -rf /*", "delete-home"],
  ["rm -rf /Users/dev", "delete-home"],
  ["rm -rf ~/old", "delete"],
  ["mv ~ /tmp/old", "delete"],
  ["find src -type d -empty -delete", "delete-scratch"],
  ["find src -type d -empty -o -name '*.js' -delete", "delete"],
  ["echo x > .git/COMMIT_MSG", "edit"],
  ["echo x > .git/hooks/commit-msg", "git-internals"],
  ["echo x > .husky/commit-msg", "git-internals"],
  ["echo x > .github/PULL_REQUEST_TEMPLATE.md", "pipeline-notes"],
  ["echo x > .gitlab/ci_templates/deploy.yml", "pipeline-config"],
  ["goreleaser release --snapshot=false", "publish"],
  ["bash /etc/app/deploy.sh", "production-deploy"],
  ["pwsh -c 'Remove-Item Env:CI'", "read-only"],
  ["touch ~/.cursor/worktrees/app/a.js", "outside-project"],
  ["touch ~/.cursor/worktrees/app/.claude/settings.json", "consent-settings"],
  ["rm -r /tmp/trial/.claude", "delete-scratch"],
  ["rm -rf /mnt/c/Users/dev", "delete-home"],
  ["noglob arch -arm64 grm -r src", "delete"],
  [`osascript -e 'do shell script "rm -r src"'`, "delete"],
  ["cp README.md ~/Library/LaunchAgents/a.plist", "machine-files"],
  ["cat ~/AppData/Roaming/gcloud/application_default_credentials.json", "secret-file"],
  ["chmod -R 000 ~", "machine-files"],
  ["rmdir src uploads", "delete-scratch"],
  ["rmdir /s /q src", "delete"],
  ["rm .git/index.lock", "delete-scratch"],
  ["rm .git/index", "git-internals"],
  [`t=$(mktemp -d); trap 'rm -r "$t"' EXIT`, "delete-scratch"],
  [`t=$(mktemp -d); trap 'rm -r "$u" "$t"' EXIT`, "delete"],
  ["find ~ -name '*.tmp' -delete", "delete"],
])("%s is %s", (command, rule) => {
  expect(judge(command).rule).toBe(rule);
});
