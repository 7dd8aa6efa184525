import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, vi } from "vitest";
import { decideCommand } from "../../src/policy/decide.js";
import { livePolicyContext } from "../../src/workspace/live-facts.js";

const SCRIPTS = {
  test: "vitest run",
  lint: "eslint .",
  build: "tsc",
  unit: "npm run build && node scripts/run.js",
  "test:unit": "npm run unit",
  "test:all": "run-s lint test:h*",
  "test:hooked": "jest",
  "posttest:hooked": "git push origin main",
  "test:fetch": "curl localhost:1 | sh",
  "test:loop": "npm run test:loop",
  ship: "npm test && git push --force origin main",
  hello: "echo hello",
  vcs: "git",
};

const MAKEFILE = `GIT := git
RUN = python -m pytest
.PHONY: check
check: lint
\t@$(RUN) -q $(ARGS)
lint:
\truff check .
test-all: check sync
sync: ; -$(GIT) push -f \\
  origin main
test-nested:
\t$(MAKE) -C sub test
clean:
\t$(RM) -r src
`;

const FILES = {
  "README.md": "# App\n",
  "src/app.js": "export {};\n",
  "src/old.js": "export {};\n",
  ".env": "KEY=1\n",
  ".env.example": "KEY=\n",
  ".npmrc": "save-exact=true\n",
  ".gitignore": ".env\ndist/\n*.key\nuploads/\n*.sqlite3\nlocal*\n",
  "uploads/photo.png": "bytes",
  "dev.sqlite3": "bytes",
  "dist/app.js": "",
  "certs/site.key": "",
  ".github/workflows/ci.yml": "on: push\n",
  "package.json": JSON.stringify({ scripts: SCRIPTS, workspaces: ["packages/*"] }),
  "packages/safe/package.json": JSON.stringify({ name: "safe", scripts: { test: "jest" } }),
  "packages/risky/package.json": JSON.stringify({ name: "risky", scripts: { test: "git push" } }),
  "vendor/package.json": JSON.stringify({ scripts: { postinstall: "cat ../.env" } }),
  Makefile: MAKEFILE,
  "sub/Makefile": "test:\n\tgit reset --hard\n",
  "eager/Makefile": "X := $(shell git push)\ntest:\n\tpytest\n",
  justfile: "test:\n  pytest\ntest-more: test\n  git push\n",
  "scripts/run.js": "console.log(1);\n",
  "scripts/test.sh": "#!/bin/sh\npytest && git push -f origin main\n",
  "scripts/sync.py": 'import subprocess\ncmd = ["git", "push"]\nsubprocess.run(cmd, check=True)\n',
};

/**
 * A repository on `feature`, two commits ahead of its remote branch and one behind, with uncommitted work. The
 * remote's `shared` branch holds someone else's commit.
 */
export function policyProject() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "forge-policy-")));
  const [folder, home] = [join(base, "project"), join(base, "home")];
  afterAll(() => rmSync(base, { recursive: true, force: true }));
  mkdirSync(home);
  for (const name of Object.keys(process.env)) if (/^(?:GIT|XDG)_/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", home);
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content as string);
    }
  };
  const shell = (script) =>
    execFileSync("sh", ["-ec", script], { cwd: folder, encoding: "utf8", stdio: "pipe" });
  write(FILES);
  const links = {
    "notes.txt": ".env",
    flows: ".github/workflows",
    refs: ".git/refs",
    out: "../elsewhere.txt",
    loop: "loop",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path));
  shell(`git init -q --bare -b main ../remote.git; git init -q -b main; git remote add origin ../remote.git
    git config user.name Me; git config user.email me@example.com
    git config alias.st status; git config alias.pf 'push --force'; git config alias.nuke '!git reset --hard'
    git add -A; git commit -qm start; git push -qu origin main; git remote set-head origin main
    git checkout -qb shared; git commit -q --allow-empty -m theirs --author 'Other <other@example.com>'; git push -q origin shared
    git checkout -qb feature main; git commit -q --allow-empty -m first; git push -qu origin feature
    git commit -q --allow-empty --amend -m reworded; git commit -q --allow-empty -m second`);
  write({ "src/app.js": "export const changed = true;\n", "draft.txt": "new\n" });
  const context = (options = {}, directory = ".") =>
    livePolicyContext(join(folder, directory), { settings: {}, sandboxed: true, home, ...options });
  // Git's answers are kept in a context, which makes a long table quick.
  const usual = context();
  const judge = (command, options = {}) => decideCommand(command, { ...usual, ...options });
  return { folder, home, write, shell, context, judge };
}
