import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { adviceOf } from "../agent/playbook/playbook.js";
import { readPlaybook } from "../agent/playbook/playbook-file.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import { builtInFolder } from "../curriculum/load.js";
import { messageOf } from "../input/input-error.js";
import { readSmallText } from "../input/small-text.js";
import { isSecretPath } from "../policy/decide.js";
import { maskSecrets } from "../text/secrets.js";
import { type Project, realPath } from "./actions/project.js";

const MAX_LAYER_CHARS = 32_000;

/** The prompt's layers, the most stable first, so that a provider's cache serves as much as it can. */
export function systemPrompt(project: Project, instructions = "", rules: readonly Rule[] = []): string {
  const base = readFileSync(join(dirname(builtInFolder()), "prompts", "assistant.md"), "utf8");
  const conventions = projectText(project, "AGENTS.md", (file) => readSmallText(file, "Markdown"));
  const lessons = projectText(project, ".forge/playbook.json", (file) =>
    adviceOf(readPlaybook(file).lessons),
  );
  const layers: [heading: string, text: string][] = [
    ["Further instructions", instructions.trim()],
    ["The project's conventions (AGENTS.md)", conventions],
    [
      "The user's rules",
      rules
        .map(({ says }) => `- ${says}`)
        .join("\n")
        .slice(0, MAX_LAYER_CHARS),
    ],
    // `forge train --export` may have put the same lessons there.
    ["The playbook", conventions.includes(lessons) ? "" : lessons],
  ];
  const sections = layers
    .filter(([, text]) => text !== "")
    .map(([heading, text]) => `## ${heading}\n\n${text}`);
  return maskSecrets([base.trim(), ...sections].join("\n\n"));
}

/** A checkout can make such a file a link to anything. */
function projectText(project: Project, name: string, read: (file: string) => string): string {
  if (!existsSync(join(project.root, name))) return "";
  const notice = (text: string): void => project.log.emit({ type: "notice", text });
  try {
    const path = realPath(project, name);
    if (isSecretPath(path)) throw new Error("it leads to a secret file.");
    const text = maskSecrets(read(join(project.root, path))).trim();
    if (text.length > MAX_LAYER_CHARS) notice(`The model gets only the first 32,000 characters of ${name}.`);
    return text.slice(0, MAX_LAYER_CHARS);
  } catch (error) {
    notice(`${name} was left out: ${messageOf(error)}`);
    return "";
  }
}
