import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { SettingsFile } from "./settings-file.js";

/** The two are never merged here: a project's file comes with its checkout, and deserves less trust. */
export interface Settings {
  user?: SettingsFile;
  project?: SettingsFile;
}

export interface SettingsSources {
  /** Read alone, with the standing of the user's own file. */
  file?: string;
  /** The project's folder; by default, the working folder. */
  folder?: string;
  env?: Readonly<Record<string, string | undefined>>;
}

export function userSettingsFile(env: SettingsSources["env"] = process.env): string {
  // The XDG specification says to ignore a relative path.
  const { XDG_CONFIG_HOME: config = "", HOME: home } = env;
  return join(isAbsolute(config) ? config : join(home || homedir(), ".config"), "forge", "settings.json");
}

export async function loadSettings({ file, folder = ".", env }: SettingsSources = {}): Promise<Settings> {
  if (file !== undefined) return { user: await read(file) };
  const [user, project] = [userSettingsFile(env), join(folder, ".forge", "settings.json")];
  return {
    user: existsSync(user) ? await read(user) : undefined,
    project: existsSync(project) ? await read(project) : undefined,
  };
}

/** For judging behaviour, where the project knows its own tools best. Consent must not rest on this. */
export function toolMappings({ user, project }: Settings): SettingsFile["tools"] {
  return { ...user?.tools, ...project?.tools };
}

/** Most people have no settings, and the validator takes longer to load than Node does to start. */
async function read(file: string): Promise<SettingsFile> {
  const { readSettingsFile } = await import("./settings-file.js");
  return readSettingsFile(file);
}
