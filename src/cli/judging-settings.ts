import { resolve } from "node:path";
import { loadSettings, type Settings } from "../input/settings.js";
import { safeLine } from "../text/safe-line.js";
import { printNote, shellWord } from "./output.js";

/** The settings that a command judges by. A project's detectors came with its checkout, so they take `--config`. */
export async function judgingSettings(config: string | undefined): Promise<Settings> {
  const settings = await loadSettings({ file: config });
  const { user, project } = settings;
  if (project?.detectors?.length && resolve(project.file) !== resolve(user?.file ?? "")) {
    const file = shellWord(safeLine(project.file));
    printNote(
      `Ignored the detectors in ${file}, as loading them runs their code. If you trust it, add --config ${file}`,
    );
  }
  return settings;
}
