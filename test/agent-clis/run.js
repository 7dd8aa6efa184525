// Runs this folder's suite where the real CLIs can reach nothing but loopback. Arguments go to vitest.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installClis } from "./support/install.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const clis = installClis();

/** The machine's own agent settings, which a temp HOME alone would not hide. */
const masked = [
  ...["claude-code", "codex", "gemini-cli", "opencode"].map((name) => join("/etc", name)),
  ...[".claude", ".codex", ".gemini", ".copilot"].map((name) => join(homedir(), name)),
].filter((path) => existsSync(path));

const { status, error } = spawnSync(
  "unshare",
  [
    // Under the /proc that bubblewrap would mount, Forge's own sandbox can't start.
    ...["--map-root-user", "--pid", "--fork", "--mount-proc", "--kill-child", "bwrap"],
    ...["--unshare-net", "--die-with-parent", "--bind", "/", "/", "--dev", "/dev"],
    ...["/tmp", ...masked].flatMap((path) => ["--tmpfs", path]),
    ...["--bind", root, root, "--ro-bind", clis, clis, "--dir", "/tmp/home", "--chdir", root],
    ...[process.execPath, "node_modules/vitest/vitest.mjs", "run", "--project", "agent-clis"],
    ...process.argv.slice(2),
  ],
  {
    stdio: "inherit",
    env: {
      PATH: process.env.PATH,
      HOME: "/tmp/home",
      NO_COLOR: "1",
      FORGE_THOROUGH: process.env.FORGE_THOROUGH,
      AGENT_CLIS: join(clis, "bin"),
    },
  },
);
if (error) console.error(`This suite needs Linux and bubblewrap: ${error.message}`);
process.exit(status ?? 1);
