import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "./disk.js";
import type { Command } from "./process.js";
import { bubblewrap } from "./sandbox/bubblewrap.js";
import { provesItself, starts } from "./sandbox/proof.js";
import { seatbelt } from "./sandbox/seatbelt.js";
import { type Backend, discarding, type View } from "./sandbox/view.js";

export const SANDBOX_HOME = "/tmp/home";

const BACKENDS: Partial<Record<NodeJS.Platform, Backend>> = { linux: bubblewrap, darwin: seatbelt };

let proven: Backend | false | undefined;
const overlays = new Map<string, boolean>();

function workingBackend(): Backend | undefined {
  if (process.env.FORGE_SANDBOX === "off") return undefined;
  const backend = BACKENDS[process.platform];
  proven ??= backend !== undefined && provesItself(backend) && backend;
  return proven || undefined;
}

/** Whether commands are isolated here. */
export function sandboxAvailable(): boolean {
  return workingBackend() !== undefined;
}

/** Whether a file can be shown under another path, such as a workspace at `/workspace`. */
export function sandboxMovesPaths(): boolean {
  return workingBackend()?.hasNamespaces === true;
}

/** One sentence for a user who has no sandbox. */
export function howToGetSandbox(): string {
  if (process.env.FORGE_SANDBOX === "off") return "FORGE_SANDBOX=off has switched it off.";
  return process.platform === "darwin"
    ? "The macOS sandbox failed its self-test, as it does inside another sandbox."
    : "On Linux, install bubblewrap and allow it to make user namespaces.";
}

/** Needs bubblewrap 0.11, and a kernel and file system that allow it, so it is found by trying. */
export function canDiscardWrites(folder: string): boolean {
  const backend = workingBackend();
  if (!backend?.hasNamespaces) return false;
  if (!overlays.has(folder)) overlays.set(folder, starts(backend, [discarding(folder)]));
  return overlays.get(folder) === true;
}

/** The one way into the sandbox, for one command or one agent. Where there is none, it leaves commands as they are. */
export class Sandbox {
  readonly isolates: boolean;
  readonly movesPaths: boolean;
  private readonly backend: Backend | undefined;
  private folder: string | undefined;

  constructor({ unsandboxed }: { unsandboxed?: boolean } = {}) {
    this.backend = unsandboxed ? undefined : workingBackend();
    this.isolates = this.backend !== undefined;
    this.movesPaths = this.backend?.hasNamespaces === true;
  }

  /** A folder of Forge's that lasts until `dispose`. */
  get scratch(): string {
    this.folder ??= realpathSync(mkdtempSync(join(tmpdir(), "forge-run-")));
    return this.folder;
  }

  /** The command's own temp folder, as it sees it. */
  get temp(): string {
    if (this.movesPaths) return "/tmp";
    const folder = join(this.scratch, "tmp");
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** `view` is asked only where there is a sandbox. */
  command(command: Command, view: () => View): Command {
    if (this.backend === undefined) return command;
    return {
      ...command,
      argv: this.backend.wrap(command.argv, view(), this.temp),
      contained: this.backend.hasNamespaces,
    };
  }

  dispose(): void {
    if (this.folder !== undefined) removeFolder(this.folder);
  }
}
