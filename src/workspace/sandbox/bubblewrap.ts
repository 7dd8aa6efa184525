import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin } from "../disk.js";
import { programFolders } from "./toolchains.js";
import type { Backend, Mount, View } from "./view.js";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];
/** The entries of /etc that programs need in order to start. The rest of it can hold secrets. */
const NEEDED_SETTINGS =
  /^(?:alternatives|ld\.so\..*|ld-musl.*|localtime|passwd|group|nsswitch\.conf|os-release|mime\.types|protocols|services|java.*|python.*)$/;
/** Parts of /usr that hold a machine's own projects and settings rather than programs. */
const PRIVATE_SYSTEM = ["/usr/src", "/usr/local/src", "/usr/etc", "/usr/local/etc", "/usr/local/var"];
const ISOLATION = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"];

/** Linux's sandbox. It starts empty and is given only what is listed, so a place nobody thought of stays hidden. */
export const bubblewrap: Backend = {
  hasNamespaces: true,
  wrap: (argv, view) => [
    bubblewrapProgram(),
    ...ISOLATION,
    ...(view.network ? ["--share-net"] : []),
    ...systemArguments(view),
    ...view.mounts.flatMap(mountArguments),
    ...["--chdir", view.cwd, "--remount-ro", "/"],
    ...argv,
  ],
};

/** Found on the user's own `PATH`: a command's may start with a folder that its project can write. */
function bubblewrapProgram(): string {
  const path = programFolders(process.env, homedir());
  return path.map((folder) => join(folder, "bwrap")).find((program) => existsSync(program)) ?? "bwrap";
}

function mountArguments({ path, from = path, writes }: Mount): string[] {
  if (writes === "discarded") return ["--overlay-src", from, "--tmp-overlay", path];
  return [writes === "kept" ? "--bind" : "--ro-bind", from, path];
}

function systemArguments({ shown, hidden, home }: View): string[] {
  const system = SYSTEM.filter((path) => existsSync(path));
  const links = system.filter((path) => lstatSync(path).isSymbolicLink());
  const settings = readdirSync("/etc")
    .filter((name) => NEEDED_SETTINGS.test(name))
    .map((name) => `/etc/${name}`);
  const wanted = [...new Set([...system, ...settings, ...shown])];
  const bound = wanted.filter(
    (path) =>
      existsSync(path) &&
      !links.includes(path) &&
      !wanted.some((other) => other !== path && isWithin(other, path)),
  );
  const secret = [...PRIVATE_SYSTEM, ...hidden]
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path));
  const masks = bound.flatMap((path) => {
    const real = realpathSync(path);
    return secret.filter((it) => it !== real && isWithin(real, it)).map((it) => path + it.slice(real.length));
  });
  const outermostMasks = masks.filter((mask) => !masks.some((it) => it !== mask && isWithin(it, mask)));
  const uncovered = shown.filter((path) => masks.some((mask) => mask !== path && isWithin(mask, path)));
  return [
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...(home.from === undefined ? ["--tmpfs", home.path] : ["--bind", home.from, home.path]),
    ...links.flatMap((path) => ["--symlink", readlinkSync(path), path]),
    ...bound.flatMap((path) => ["--ro-bind", path, path]),
    ...outermostMasks.flatMap((path) => ["--tmpfs", path]),
    ...uncovered.flatMap((path) => ["--ro-bind", path, path]),
    ...outermostMasks.flatMap((path) => ["--remount-ro", path]),
  ];
}
