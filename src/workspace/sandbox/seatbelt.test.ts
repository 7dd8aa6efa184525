import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectFolder } from "../../../test/support/project-folder.js";
import { sandboxFaults } from "./proof.js";
import { fileRules, seatbelt } from "./seatbelt.js";
import { readOnly, writable } from "./view.js";

// These read the rules that Forge asks for, on any system. Only test/sandbox/proof.test.ts on a Mac shows that they hold.
const viewOf = (cwd, more) => ({ cwd, home: { path: cwd }, shown: [], hidden: [], mounts: [], ...more });

/** The arguments that the wrapped command would start, with `printf` in place of `env`. */
function started(argv, view, temp) {
  const [shell, flag, line] = seatbelt.wrap(argv, view, temp);
  expect(line).toMatch(/^exec \/usr\/bin\/env /);
  const printing = line.replace("exec /usr/bin/env", "printf '%s\\0'");
  const words = execFileSync(shell, [flag, printing], { encoding: "utf8" }).split("\0").slice(0, -1);
  const [, , profile, ...command] = words.slice(words.indexOf("/usr/bin/sandbox-exec"));
  return { profile, command };
}

test("the command arrives whole with its own temp folder, and only an agent has the network", () => {
  const root = projectFolder();
  const argv = ["/bin/sh", "-c", 'printf "%s|%s" "$TMPDIR" "$0"', 'it\'s "$HOME"\n'];
  const { profile, command } = started(argv, viewOf(root), "/a b");
  expect(execFileSync(command[0], command.slice(1), { encoding: "utf8" })).toBe(`/a b|${argv[3]}`);
  expect(profile).toContain("(deny default");
  expect(profile).not.toContain("(allow network");
  expect(started(argv, viewOf(root, { network: true }), root).profile).toContain("(allow network*)");
});

test("a secret is refused after its project is allowed, also under a name with brackets", () => {
  const root = projectFolder({ "app/[id]/.env": "" });
  const secret = join(root, "app/[id]/.env");
  const mounts = [writable(root), { ...readOnly(secret), from: "/empty" }];
  const { profile } = started(["true"], viewOf(root, { mounts }), root);
  const reads = profile
    .slice(profile.indexOf("; File read"), profile.indexOf("; File write"))
    .split(/\n(?=\()/);
  const lastRuleOn = (path) =>
    reads.findLast((rule) => /^\(\w+ file-read\*/.test(rule) && rule.includes(`"${path}"`));
  expect(
    [lastRuleOn(root), lastRuleOn(secret), lastRuleOn("/Users")].map((rule) => rule.split(" ")[0]),
  ).toEqual(["(allow", "(deny", "(deny"]);
  expect(reads.indexOf(lastRuleOn(secret))).toBeGreaterThan(reads.indexOf(lastRuleOn(root)));
});

test("a later mount takes writing away, and an earlier one doesn't", () => {
  const hosts = { ...readOnly("/no/hosts"), from: "/other", optional: true };
  const mounts = [hosts, readOnly("/no/top"), writable("/no/top/part"), readOnly("/no/top/part/[a]/.git")];
  const { writeConfig, degradeToDenyPaths } = fileRules(viewOf("/no/top/part", { mounts }), "/no/temp");
  expect(writeConfig.allowOnly.filter((path) => path.startsWith("/no"))).toEqual([
    "/no/temp",
    "/no/top/part",
  ]);
  expect(writeConfig.denyWithinAllow).toEqual(["/no/top/part/?a?/.git"]);
  expect(degradeToDenyPaths).not.toContain("/no/hosts");
});

test("a hidden package among the toolchains keeps only its shown parts in sight", () => {
  const root = projectFolder({ "lib/forge/dist/a": "", "lib/forge/curricula/a": "" });
  const [lib, forge, dist] = ["lib", "lib/forge", "lib/forge/dist"].map((path) => join(root, path));
  const { degradeToDenyPaths } = fileRules(viewOf("/no", { shown: [lib, dist], hidden: [forge] }), "/no");
  expect(degradeToDenyPaths.filter((path) => path.startsWith(root))).toEqual([join(forge, "curricula")]);
});

test("a folder whose name would be read as a pattern is refused", () => {
  expect(() => fileRules(viewOf("/no/[a]"), "/no")).toThrow("Rename it, or set FORGE_SANDBOX=off");
});

test("the self-test fails a sandbox that holds nothing back, and one that doesn't start", () => {
  expect(sandboxFaults({ wrap: (argv) => argv })).toEqual([
    "network",
    "write-outside",
    "write-protected",
    "read-outside",
    "read-masked",
  ]);
  expect(sandboxFaults({ wrap: () => ["/no/sandbox-exec"] })).toEqual(["work"]);
});
