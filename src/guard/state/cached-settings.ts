// The parsers and the validator take longer to load than a hook may take in all, so their results are kept.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Rulebook } from "../../behavior/rulebook/rule.js";
import { type Settings, userSettingsFile } from "../../input/settings.js";
import { loadRules } from "../../rules/load-rules.js";
import { projectAt } from "../../rules/project.js";
import { repositoryTop } from "../../workspace/live-facts.js";
import { replacePrivateFile } from "../../workspace/replace-file.js";
import { nameFor, readRecord } from "./folder.js";
import type { Origin } from "./session.js";

interface Cached<Value> {
  /** The build of Forge, and the file's bytes. */
  source: string;
  value: Value;
}

async function cached<Value>(
  file: string,
  state: string,
  build: string,
  read: () => Promise<Value>,
): Promise<Value> {
  const cache = join(state, "cache", `settings-${nameFor(file)}.json`);
  const source = [build, file, readFileSync(file, "latin1")].join("\n");
  const known = readRecord<Cached<Value>>(cache);
  if (known?.source === source) return known.value;
  const value = await read();
  try {
    replacePrivateFile(cache, JSON.stringify({ source, value }));
  } catch {
    // The next call is slow too, and no less right.
  }
  return value;
}

export async function cachedSettings(state: string, root: string, build: string): Promise<Settings> {
  const read = (file: string) =>
    existsSync(file)
      ? cached(file, state, build, async () =>
          (await import("../../input/settings-file.js")).readSettingsFile(file),
        )
      : undefined;
  return { user: await read(userSettingsFile()), project: await read(join(root, ".forge", "settings.json")) };
}

/** As in an audit, the rules of the folder in which the session began. Without any, those of a repository that it enters. */
export async function cachedRules(
  state: string,
  { root, folder = root }: Origin,
  cwd: string,
  build: string,
): Promise<Rulebook> {
  let project = projectAt(folder);
  if (project.rulesFile === undefined && (repositoryTop(cwd) ?? root) !== root) project = projectAt(cwd);
  const rules = await loadRules({ folder: project.root }, (file) =>
    cached(file, state, build, async () => (await import("../../rules/rules-file.js")).readRulesFile(file)),
  );
  if (rules.length === 0) return { rules };
  return { rules, roots: project.roots.filter(existsSync).flatMap((it) => [it, realpathSync.native(it)]) };
}
