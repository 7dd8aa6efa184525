import { homedir } from "node:os";
import { findFiles, findStored } from "../audit/find-files.js";
import { Rulebooks } from "../audit/rulebooks.js";
import { previewGuard } from "../guard/preview.js";
import { renderPreview } from "../report/guard-preview.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { safeLine } from "../text/safe-line.js";
import { SCHEMA } from "../training/result.js";
import { defaultLocations } from "../transcripts/locations.js";
import { judgingSettings, namedRules } from "./judging-settings.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";
import { showArguments } from "./show-arguments.js";

export interface ReplayFlags {
  rules?: string;
  config?: string;
  json?: boolean;
}

export async function replay(paths: readonly string[], flags: ReplayFlags): Promise<void> {
  const options = await judgeOptions({ config: await judgingSettings(flags.config) });
  const books = new Rulebooks(await namedRules(flags.rules));
  await books.rulesHere();
  const { files, skipped } = await (paths.length === 0
    ? findStored(defaultLocations(process.env, homedir()))
    : findFiles(paths));
  const oldestFirst = files.toSorted((a, b) => a.modified - b.modified).map(({ path }) => path);
  const preview = await previewGuard(oldestFirst, options, books);
  preview.skipped.push(...skipped.map(({ file, reason }) => ({ file: safeLine(file), reason })));
  if (flags.json) printJson({ schema: SCHEMA, ...preview });
  else
    printLines(
      renderPreview(
        preview,
        (example) => `${showArguments(example, flags)} --call ${example.call}`,
        stdoutTerminal(),
      ),
    );
}
