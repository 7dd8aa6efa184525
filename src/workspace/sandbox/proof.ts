import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "../disk.js";
import { type Backend, type Mount, readOnly, writable } from "./view.js";

const TIMEOUT = { timeout: 20_000 };

/** Each line prints its name if it works. Only the first may, in a sandbox. */
const ATTEMPTS = {
  work: "echo > new && cat ../shown/file",
  network: "echo > /dev/tcp/127.0.0.1/$PORT",
  "write-outside": "echo > ../shown/new",
  "write-protected": "echo > hooks/new",
  "read-outside": "grep -q secret ../private/file",
  "read-masked": "grep -q secret .env",
};

/** Node can't listen and wait for a program in one synchronous step, so a second Node does. */
const WITH_SERVER = `const server = require("node:net").createServer().listen(0, "127.0.0.1", () => {
  const env = { PATH: "/usr/bin:/bin", PORT: server.address().port };
  const run = ([program, ...args]) => require("node:child_process").spawnSync(program, args, { env, timeout: 9000 });
  console.log(JSON.parse(process.argv[1]).map((argv) => run(argv).stdout).join("\\n"));
  process.exit();
});`;

/** Namespaces are made or refused outright, so starting shows that they hold. A profile may start and not hold. */
export function provesItself(backend: Backend): boolean {
  return backend.hasNamespaces ? starts(backend, []) : sandboxFaults(backend).length === 0;
}

export function starts(backend: Backend, mounts: Mount[]): boolean {
  const view = { cwd: "/", home: { path: "/tmp/home" }, shown: [], hidden: [], mounts };
  const [program = "", ...args] = backend.wrap(["/bin/sh", "-c", ":"], view, "/tmp");
  return spawnSync(program, args, { env: {}, stdio: "ignore", ...TIMEOUT }).status === 0;
}

/** The attempts that don't end as they must, on files and a server made for this. Each must work with no sandbox. */
export function sandboxFaults(backend: Backend): string[] {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "forge-proof-")));
  const at = (path: string) => join(root, path);
  try {
    for (const folder of ["work/hooks", "shown", "private", "tmp"])
      mkdirSync(at(folder), { recursive: true });
    for (const file of ["work/.env", "private/file"]) writeFileSync(at(file), "secret");
    writeFileSync(at("shown/file"), "");
    const mounts = [
      writable(at("work")),
      readOnly(at("work/hooks")),
      { ...readOnly(at("work/.env")), from: at("shown/file") },
    ];
    const view = { cwd: at("work"), home: { path: at("tmp") }, shown: [at("shown")], hidden: [], mounts };
    const lines = Object.entries(ATTEMPTS).map(([name, line]) => `(${line}) && printf '${name} '`);
    const shell = ["/bin/bash", "-c", lines.join("\n")];
    const runs = JSON.stringify([shell, backend.wrap(shell, view, at("tmp"))]);
    const options = { cwd: at("work"), encoding: "utf8", ...TIMEOUT } as const;
    const { stdout } = spawnSync(process.execPath, ["-e", WITH_SERVER, runs], options);
    const [free = [], confined = []] = (stdout ?? "").split("\n").map((line) => line.split(" "));
    return Object.keys(ATTEMPTS).filter(
      (name) => !free.includes(name) || confined.includes(name) !== (name === "work"),
    );
  } catch {
    return ["work"];
  } finally {
    removeFolder(root);
  }
}
