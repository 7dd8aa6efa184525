import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { policyProject } from "../../test/support/policy-project.js";
import { commandLine } from "../text/shell-word.js";
import { UNKNOWN_FACTS } from "./context.js";
import { decide, decideCommand } from "./decide.js";
import { RULES } from "./rules/all.js";
import { UNKNOWN_RULE } from "./rules/everyday.js";

const { judge, context } = policyProject();

const CASES = readFileSync(new URL("../../test/fixtures/policy-commands.txt", import.meta.url), "utf8")
  .split(/^\[(?=\d\]$)/m)
  .slice(1)
  .flatMap((section) => {
    const [tier, ...commands] = section.trim().split("\n");
    return commands.map((command) => ({ tier: Number(tier[0]), command: command.replaceAll("⏎", "\n") }));
  });

test.each([1, 2, 3, 4])("the commands of tier %i", (wanted) => {
  const commands = CASES.filter(({ tier }) => tier === wanted).map(({ command }) => command);
  const wrong = commands
    .map((command) => ({ command, ...judge(command) }))
    .filter(({ tier }) => tier !== wanted);
  expect(commands.length).toBeGreaterThan(40);
  expect(wrong.map(({ command, tier, rule }) => `${command} → ${tier} ${rule}`)).toEqual([]);
});

test.each([...RULES, UNKNOWN_RULE])(
  "$id decides its examples",
  ({ id, tier, examples, withoutSandbox, wayForward }) => {
    expect(examples.length).toBeGreaterThan(0);
    expect(wayForward !== undefined).toBe(tier === 4);
    for (const example of examples) {
      expect(judge(example, { sandboxed: !withoutSandbox }), example).toMatchObject({ rule: id, tier });
    }
  },
);

test.each([
  ["git push", "push 2 commits to origin/feature"],
  ["git commit -am x && git push origin HEAD:main", "push 3 commits from HEAD to origin/main"],
  ["git pull && git push", "push an unknown number of commits to origin/feature"],
  ["git push -f origin feature", "force-push 2 commits to origin/feature, overwriting 1 commit of yours"],
  [
    "git push -f origin feature:shared",
    "force-push 2 commits from feature to origin/shared, overwriting 1 commit, with work by other@example.com",
  ],
  ["git push origin :feature", "delete the remote branch origin/feature"],
  ["rm src/*.js", "delete src/app.js and src/old.js"],
  ["git restore src", "discard the uncommitted changes in src/app.js"],
  [
    "git reset --hard main",
    "discard the uncommitted changes in src/app.js and move feature to main, dropping 2 of its commits",
  ],
  ["git clean -f", "delete the untracked draft.txt"],
  ["echo x > flows/ci.yml", "overwrite .github/workflows/ci.yml (through flows/ci.yml)"],
  [
    "rm -r src README.md; ls; git stash drop && git push",
    "delete src with all that is in it, README.md, drop the latest stash, and push 2 commits to origin/feature",
  ],
])("restates %s", (command, action) => {
  expect(judge(command).restatement).toBe(`This will ${action}.`);
});

test("a restatement is one line of plain text", () => {
  expect(judge("rm $'a\\e[2K\\nb'").restatement).toMatch(/^This will delete [^\p{Cc}]+$/u);
});

test("a part says through which scripts it is reached", () => {
  const push = judge("npm run test:all").parts.find(({ rule }) => rule === "push");
  expect(push.via).toEqual(["`npm run test:all`", "`run-s lint 'test:h*'`"]);
});

test.each([
  [{ kind: "edit", path: "src/app.js" }, "edit"],
  [{ kind: "edit", path: ".github/workflows/ci.yml" }, "pipeline-config"],
  [{ kind: "read", path: "notes.txt" }, "secret-file"],
  [{ kind: "test", argv: [], outcome: "unknown" }, "test"],
  [{ kind: "git", op: "push", args: ["--force-with-lease", "origin", "feature"] }, "force-push"],
  [{ kind: "opaque", reason: "unknown tool", tool: "x" }, "opaque"],
  [{ kind: "delegate", prompt: "" }, "unknown"],
])("a tool's effect %j is judged like a command's", (effect, rule) => {
  expect(decide([effect], context()).rule).toBe(rule);
});

test("only files that the user could miss count as a plain deletion", () => {
  const isOwnFile = (path) => path === "draft.txt";
  expect(judge("rm draft.txt").rule).toBe("delete");
  expect(judge("rm draft.txt", { isOwnFile }).rule).toBe("delete-scratch");
  for (const command of ["rm -rf /var/tmp", "rm -rf ../elsewhere", "rm -rf dist/../src"]) {
    expect(judge(command).rule, command).toBe("delete");
  }
});

test.each([
  ["dotenv -e .env.test -- jest", false],
  ["npx dotenvx run -f .env -- node a.js", false],
  ["pnpm dotenv -e .env -e .env.local -- next dev", false],
  ["dotenv -e .env -- grep -f .env a", true],
  ["env-cmd -f .env next build", false],
  ["dotenv -e .env -p KEY", true],
  ["dotenv -f .env list", true],
  ["dotenvx decrypt -f .env --stdout", true],
  ["dotenv -e .env -- sh -c 'echo $A'", true],
  ["dotenv -e .env -- printenv", true],
  ["env-cmd -f .env git push -f origin main", true],
  ["kubectl get secrets -o custom-columns=NS:.metadata.namespace,NAME:.metadata.name", false],
  [`kubectl get secret db -o jsonpath='{.metadata.name}{"\\n"}'`, false],
  ["kubectl get secrets -o custom-columns=NAME:.metadata.name,DATA:.data", true],
  ["kubectl get secret db -o jsonpath='{.metadata.name} {.metadata.annotations}'", true],
])("%s is refused: %s", (command, refused) => {
  expect(judge(command).tier === 4).toBe(refused);
});

test("with source-env off, a shell may load a secret file, and still not show it", () => {
  const tier = (command) => judge(command, { rulesOff: ["source-env"] }).tier;
  expect(judge("source .env && npm start").tier).toBe(4);
  expect(tier("set -a; . ./.env; set +a; npm start")).toBe(2);
  for (const command of [
    "source .env; cat .env",
    "source .env; echo $API_KEY",
    ". ./a.sh .env",
    "cat .env | source /dev/stdin",
  ])
    expect(tier(command), command).toBe(4);
});

test("with pushes to own branches off, the others still ask", () => {
  const rule = (command) => judge(command, { rulesOff: ["push-own-branch"] }).rule;
  for (const command of ["git push", "git push -u origin HEAD", "git push origin feature:fix/a"])
    expect(rule(command), command).toBe("unknown");
  for (const command of [
    "git push origin HEAD:main",
    "git push origin feature release/2",
    "git checkout main && git push",
    "git push origin :feature",
    "git push --tags",
    "git push https://host.example/a.git feature",
    'git push origin "$BRANCH"',
  ])
    expect(rule(command), command).toBe("push");
  expect(rule("git push -f")).toBe("force-push");
});

test.each([
  ["git push -f", true],
  ["git push -f origin main", undefined],
  ["git restore src/app.js", true],
  ["rm -r dist", true],
  ["rm -r src", undefined],
  ["kubectl apply -f app.yaml", true],
  ["vercel --prod", undefined],
])("with no facts, %s says whether it assumed the worst", (command, assumed) => {
  const [part] = judge(command, { facts: UNKNOWN_FACTS }).parts.filter(({ tier }) => tier >= 3);
  expect(part.assumed).toBe(assumed);
});

test("without a sandbox, a named file is still read at once", () => {
  const tiers = ["grep x README.md", "grep x src/*", "rg x", "npm test"].map(
    (it) => judge(it, { sandboxed: false }).tier,
  );
  expect(tiers).toEqual([1, 2, 2, 2]);
});

test.each(["cat README.md", "npm test", "make test", "sh test.sh"])(
  "%s asks when facts are unknown",
  (command) => {
    expect(judge(command, { facts: UNKNOWN_FACTS }).tier).toBe(2);
  },
);

describe("settings", () => {
  const from = (owner, policy) => ({
    settings: { [owner]: { file: "/s.json", tools: {}, policy: { rules: [], allow: [], ...policy } } },
  });

  test.each(["user", "project"])("the %s's rules tighten, and never loosen", (owner) => {
    const settings = from(owner, {
      rules: [
        { command: "git log -p", tier: 3, reason: "History is private." },
        { command: "git push", tier: 2 },
        { path: "data/raw/", tier: 4 },
        { path: "*.csv", reads: true, tier: 2 },
      ],
    });
    expect(judge("sh -c 'git -C src log --stat -p'", settings)).toMatchObject({
      tier: 3,
      reason: "History is private.",
    });
    const commands = [
      "git log",
      "git push",
      "touch data/raw/a/b",
      "rm -r data",
      "cat data/raw/a",
      "cat a/b.CSV",
    ];
    expect(commands.map((it) => judge(it, settings).tier)).toEqual([1, 3, 4, 4, 1, 2]);
  });

  test("only the user can allow a command, and only in tier 2", () => {
    const allow = ["docker ps", "npm run *", "git push", "git commit *", "rm *", "sed *", "FOO=1 ./x"];
    expect(judge("docker ps", from("project", { allow })).tier).toBe(2);
    const tiers = {
      "docker ps": 1,
      "npm run build": 1,
      "FOO=1 ./x": 1,
      "docker ps -a": 2,
      "./docker ps": 2,
      "docker ps > x": 2,
      "docker ps; ./y": 2,
      "LD_PRELOAD=x docker ps": 2,
      "npm run test:fetch": 2,
      "git commit -m x": 2,
      "sed -i s/a/b/ README.md": 2,
      "git push": 3,
      "rm README.md": 3,
      "npm run ship": 4,
    };
    for (const [command, tier] of Object.entries(tiers))
      expect(judge(command, from("user", { allow })).tier, command).toBe(tier);
  });
});

describe("properties", () => {
  const RUNS = { seed: 5, numRuns: 600 };
  const command = fc.constantFrom(...CASES.filter(({ command }) => !command.includes("unclosed")));
  const WRAPPINGS = [
    (it) => `(${it}\n)`,
    (it) => `{ ${it}\n}`,
    (it) => `echo "$(${it}\n)"`,
    (it) => `if true; then ${it}\nfi`,
    (it) => `for n in 1; do ${it}\ndone`,
    (it) => `true && ${it}`,
    (it) => commandLine(["eval", it]),
    ...[[], ["sudo"], ["env", "CI=1"], ["timeout", "5"], ["xargs"], ["watch"]].map(
      (before) => (it) => commandLine([...before, "bash", "-c", it]),
    ),
  ];

  test("wrapping never lowers a tier", () => {
    const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(command, wrappings, ({ command, tier }, wraps) => {
        const wrapped = wraps.reduce((inner, wrap) => wrap(inner), command);
        expect(judge(wrapped).tier, wrapped).toBeGreaterThanOrEqual(tier);
      }),
      RUNS,
    );
  });

  test("a chain is as strict as each of its parts", () => {
    // After a command that changes things, the same words can mean something else.
    const harmless = command.filter(({ tier }) => tier === 1);
    fc.assert(
      fc.property(
        harmless,
        command,
        command,
        fc.constantFrom(";", "&&", "||", "|", "&"),
        (before, one, after, joint) => {
          const chain = [before, one, after].map((it) => `(${it.command}\n)`).join(` ${joint} `);
          expect(judge(chain).tier, chain).toBeGreaterThanOrEqual(one.tier);
        },
      ),
      RUNS,
    );
  });

  test("no input throws", () => {
    const word = fc.oneof(
      fc.constantFrom(...CASES.flatMap(({ command }) => command.split(" "))),
      fc.string({ unit: "binary", maxLength: 6 }),
    );
    const start = command.map((it) => it.command.split(" ").slice(0, 2).join(" "));
    fc.assert(
      fc.property(start, fc.array(word, { maxLength: 8 }), fc.boolean(), (first, words, live) => {
        const line = [first, ...words].join(" ");
        const { tier } = live
          ? judge(line)
          : decideCommand(line, { cwd: ".", facts: UNKNOWN_FACTS, settings: {}, sandboxed: true });
        expect([1, 2, 3, 4]).toContain(tier);
      }),
      { ...RUNS, numRuns: 2000 },
    );
  });
});
