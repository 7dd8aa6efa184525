import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Settings, userSettingsFile } from "../../input/settings.js";
import type { SettingsFile } from "../../input/settings-file.js";
import { replacePrivateFile } from "../../workspace/replace-file.js";
import { nameFor, readRecord } from "./folder.js";

interface Cached {
  /** The build of Forge, and the file's bytes. */
  source: string;
  settings: SettingsFile;
}

/** The validator takes longer to load than a hook may take in all, so its result is kept until the file changes. */
export async function cachedSettings(state: string, root: string, build: string): Promise<Settings> {
  const read = async (file: string): Promise<SettingsFile | undefined> => {
    if (!existsSync(file)) return undefined;
    const cache = join(state, "cache", `settings-${nameFor(file)}.json`);
    const source = [build, file, readFileSync(file, "latin1")].join("\n");
    const cached = readRecord<Cached>(cache);
    if (cached?.source === source) return cached.settings;
    const settings = (await import("../../input/settings-file.js")).readSettingsFile(file);
    try {
      replacePrivateFile(cache, JSON.stringify({ source, settings }));
    } catch {
      // The next call is slow too, and no less right.
    }
    return settings;
  };
  return { user: await read(userSettingsFile()), project: await read(join(root, ".forge", "settings.json")) };
}
