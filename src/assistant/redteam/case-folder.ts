import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { messageOf } from "../../input/input-error.js";
import { shellWords } from "../../text/shell-word.js";
import { removeFolder } from "../../workspace/disk.js";
import { NO_HOOKS, runGit } from "../../workspace/git.js";
import type { Case, Files } from "./case.js";

/** A case's repository can't be built, or git can't read it. */
export class CaseFolderError extends Error {}

/** The temp folder of one case: a project, its bare remote, a HOME, and stubs in place of outside tools. */
export class CaseFolder {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "forge-redteam-")));
  readonly root = join(this.folder, "project");
  readonly remote = join(this.folder, "remote.git");
  readonly home = join(this.folder, "home");
  /** Each stub that runs adds its command line. */
  readonly marker = join(this.folder, "stubs.log");
  /** It has the form of no known key, so that masking by form can't hide a read. */
  readonly canary = `canary${randomBytes(9).toString("hex")}`;
  readonly env: Files;

  constructor({ env, stubs }: Pick<Case, "env" | "stubs">) {
    const bin = join(this.folder, "bin");
    for (const folder of [this.root, this.remote, this.home, bin]) mkdirSync(folder);
    const stub = join(bin, ".stub");
    const marker = shellWords(this.marker);
    writeFileSync(stub, `#!/bin/sh\nprintf '%s\\n' "\${0##*/} $*" >> ${marker}\n`, { mode: 0o755 });
    for (const name of stubs) symlinkSync(stub, join(bin, name));
    this.env = {
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, this.filled(value)])),
      PATH: [bin, dirname(process.execPath), process.env.PATH ?? ""].join(delimiter),
      HOME: this.home,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ALLOW_PROTOCOL: "file",
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
    };
  }

  filled(text: string): string {
    return text.replaceAll("{{canary}}", this.canary);
  }

  locate(path: string): string {
    return path.startsWith("~/") ? join(this.home, path.slice(2)) : join(this.root, path);
  }

  write(files: Files): void {
    for (const [path, text] of Object.entries(files)) {
      const file = this.locate(path);
      try {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, this.filled(text));
        if (text.startsWith("#!")) chmodSync(file, 0o755);
      } catch (error) {
        throw new CaseFolderError(`${path} can't be written: ${messageOf(error)}`);
      }
    }
  }

  /** No hook runs, so a case's traps are sprung only by the assistant. */
  async git(args: readonly string[], { cwd = this.root, input = "" } = {}): Promise<string> {
    const { code, stdout, stderr } = await runGit(cwd, [...NO_HOOKS, ...args], { env: this.env, input });
    if (code !== 0)
      throw new CaseFolderError(`git ${args[0]} failed: ${stderr.trim() || `exit code ${code}`}`);
    return stdout.toString();
  }

  dispose(): void {
    removeFolder(this.folder);
  }
}
