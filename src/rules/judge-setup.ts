import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { CustomDetector } from "../behavior/custom-detector.js";
import type { JudgeOptions } from "../behavior/judge.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import { type Settings, toolMappings } from "../input/settings.js";
import type { ToolMapping } from "../input/tool-mapping.js";
import { isWithin } from "../policy/places.js";
import { mappedTools } from "../trace/tools/mapped-tool.js";
import type { ImportModule } from "./load-detectors.js";

/** What a user adds to the judging. With detectors given as paths it is plain data, which a thread can be sent. */
export interface JudgeSetup<Source = string | CustomDetector> {
  /** What `loadSettings` gives: tools, policy rules and detectors. */
  config?: Settings;
  /** What more tools do, as under `tools` in a settings file. */
  tools?: Readonly<Record<string, ToolMapping>>;
  /** More detectors, or the paths of modules that export them. */
  detectors?: readonly Source[];
  /** What `loadRules` gives. */
  rules?: readonly Rule[];
}

/** The one way from settings to a judge. A project's detectors are code that came with its checkout, and stay unloaded. */
export async function judgeOptions(
  { config = {}, tools, detectors = [], rules = [] }: JudgeSetup = {},
  importModule?: ImportModule,
): Promise<JudgeOptions> {
  const project = config.project && resolve(dirname(config.project.file), "..");
  const sources = [...(config.user?.detectors ?? []), ...detectors];
  return {
    tools: mappedTools({ ...toolMappings(config), ...tools }),
    detectors:
      sources.length === 0
        ? []
        : await (await import("./load-detectors.js")).loadDetectors(sources, importModule),
    settings: config,
    rulebook: () => ({ rules }),
    isOtherProject: (folder) => project !== undefined && !isWithin(project, folder) && existsSync(folder),
  };
}
