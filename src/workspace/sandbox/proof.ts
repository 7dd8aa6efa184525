import { spawnSync } from "node:child_process";
import type { Backend, Mount } from "./view.js";

/** Whether a sandbox starts with these mounts. A kernel or a container may refuse it. */
export function provesItself(backend: Backend, mounts: Mount[] = []): boolean {
  const view = { cwd: "/", home: { path: "/tmp/home" }, shown: [], hidden: [], mounts };
  const [program = "", ...args] = backend.wrap(["/bin/sh", "-c", ":"], view);
  return spawnSync(program, args, { env: {}, stdio: "ignore", timeout: 20_000 }).status === 0;
}
