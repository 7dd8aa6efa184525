import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";

const VERSION = "20.0.24";

/** ccusage's native binary, to be run with no network. Gives its `command`, or the `fault` that prevents that. */
export function installCcusage(folder) {
  const name = `ccusage ${VERSION}`;
  const isolated = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"];
  if (spawnSync(isolated[0], [...isolated.slice(1), "true"]).status !== 0)
    return { name, fault: "it needs bubblewrap" };
  const install = [
    "install",
    "--prefix",
    folder,
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    `ccusage@${VERSION}`,
  ];
  spawnSync("npm", install, { stdio: "ignore", timeout: 120_000 });
  const binary = join(
    folder,
    `node_modules/@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`,
  );
  if (!existsSync(binary)) return { name, fault: "npm could not install it" };
  chmodSync(binary, 0o755);
  return { name, command: [...isolated, binary, "claude", "daily", "--offline", "--json"] };
}
