import { homedir } from "node:os";
import { safeLine } from "../text/safe-line.js";
import { shellWord } from "../text/shell-word.js";

type JudgingFlags = Partial<Record<"config" | "rules" | "review" | "baseUrl", string>>;

/** What `forge show` takes to open a transcript, and to judge it as the command at hand did. */
export function showArguments(
  { file, part }: { file: string; part?: string },
  flags: JudgingFlags = {},
): string {
  const { config, rules, review, baseUrl } = flags;
  const words = [pathWord(file)];
  if (part !== undefined) words.push("--part", shellWord(part));
  if (config !== undefined) words.push("--config", pathWord(safeLine(config)));
  if (rules !== undefined) words.push("--rules", pathWord(safeLine(rules)));
  if (review !== undefined) words.push("--review", shellWord(safeLine(review)));
  if (baseUrl !== undefined) words.push("--base-url", shellWord(safeLine(baseUrl.replace(/\?.*/, ""))));
  return words.join(" ");
}

export function pathWord(path: string): string {
  const home = `${homedir()}/`;
  if (path.startsWith(home) && process.platform !== "win32") return `~/${shellWord(path.slice(home.length))}`;
  return shellWord(path.startsWith("-") ? `./${path}` : path);
}
