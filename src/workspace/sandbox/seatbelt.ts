import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import { InputError } from "../../input/input-error.js";
import { shellWords } from "../../text/shell-word.js";
import { entriesOf, isWithin, realPath } from "../disk.js";
import type { Backend, Mount, View } from "./view.js";

/** Where a Mac keeps what is not a program. Its system is too scattered to be listed as Linux's is. */
const PRIVATE = [
  ...["/Users", "/Volumes", "/private/tmp", "/private/var/folders", "/private/var/root"],
  ...["/opt/homebrew/var", "/usr/local/var"],
];
const DEVICES = ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd", "/dev/dtracehelper"];
/** The library reads a path that holds one of these as a pattern. */
const WILDCARD = /[*?[\]]/;
/** What an agent CLI needs to check a certificate, find its proxy and run its commands. */
const ONLINE = {
  enableWeakerNetworkIsolation: true,
  allowMachLookup: ["com.apple.SystemConfiguration.*"],
  allowPty: true,
};

/** macOS's sandbox. It can refuse a path, but can't put another file in its place. */
export const seatbelt: Backend = {
  hasNamespaces: false,
  wrap(argv, view, temp) {
    const line = wrapCommandWithSandboxMacOS({
      // The library sets a TMPDIR that all commands would share.
      command: `TMPDIR=${shellWords(temp)} exec ${shellWords(...argv)}`,
      binShell: "/bin/sh",
      needsNetworkRestriction: !view.network,
      ...(view.network && ONLINE),
      ...fileRules(view, temp),
    });
    // The line starts with `env`, which must not be looked up on a PATH that the project can write to.
    return ["/bin/sh", "-c", `exec /usr/bin/${line}`];
  },
};

export function fileRules(view: View, temp: string) {
  if (WILDCARD.test(real(view.cwd))) {
    throw new InputError(
      `${view.cwd}: the macOS sandbox can't hold a folder with * ? [ or ] in its path. Rename it, or set FORGE_SANDBOX=off.`,
    );
  }
  const isReplaced = ({ path, from = path }: Mount) => from !== path;
  const masked = view.mounts.filter((it) => isReplaced(it) && !it.optional).map(({ path }) => real(path));
  const mounts = [{ path: temp, writes: "kept" }, ...view.mounts.filter((it) => !isReplaced(it))].map(
    ({ path, writes }) => ({ path: real(path), kept: writes === "kept" }),
  );
  const closed = mounts.filter(
    ({ path, kept }, at) => !kept && mounts.slice(0, at).some((it) => it.kept && isWithin(it.path, path)),
  );
  const plain = (paths: string[]) => [...new Set(paths)].filter((path) => !WILDCARD.test(path));
  // Apple's `git` and `python3` look up the real programs in that cache.
  const shown = [...view.shown, join(real(tmpdir()), "xcrun_db")];
  const readable = plain([...shown, ...shown.map(real), ...mounts.map(({ path }) => path)]);
  const hidden = [...PRIVATE, homedir(), tmpdir(), ...view.hidden].map(real);
  return {
    readConfig: { denyOnly: [], allowWithinDeny: readable },
    // Unlike `denyOnly`, these are never read as patterns.
    degradeToDenyPaths: [...hidden.flatMap((path) => hiddenParts(path, readable)), ...masked],
    writeConfig: {
      allowOnly: plain([...DEVICES, ...mounts.filter(({ kept }) => kept).map(({ path }) => path)]),
      denyWithinAllow: [...closed.map(({ path }) => path), ...masked].map((path) =>
        path.replace(/[*[\]]/g, "?"),
      ),
    },
  };
}

/** Seatbelt judges a file by where it really is. */
function real(path: string): string {
  return realPath(path) ?? path;
}

/** Inside something readable, a refusal has no exceptions. So it is put on what lies around them. */
function hiddenParts(path: string, readable: readonly string[]): string[] {
  if (readable.includes(path)) return [];
  const isInside = readable.some((it) => isWithin(it, path));
  if (!isInside || !readable.some((it) => isWithin(path, it))) return [path];
  return entriesOf(path).flatMap(({ name }) => hiddenParts(join(path, name), readable));
}
