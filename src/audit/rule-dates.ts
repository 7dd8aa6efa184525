import { relative } from "node:path";
import type { Rule } from "../behavior/rulebook/rule.js";
import { folderTree, textIn } from "../rules/instruction-files.js";
import { citedPlace, plainLine } from "../rules/sources.js";
import { escapePattern } from "../text/escape-pattern.js";
import { askGit } from "../workspace/git.js";

/** Instructions often move between these. */
const USUAL_SOURCES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

interface Commit {
  /** Absent where a shallow clone's history is cut off, so that what it holds may be of any age. */
  time?: string;
  added: string[];
}

/**
 * Gives each rule the time from which it was in force: when the line that it cites, or the rule itself, was first
 * committed. One that git knows nothing of holds for all time.
 */
export function dated(rules: readonly Rule[], root: string, file?: string): Rule[] {
  const cited = rules.flatMap(({ source }) => citedPlace(source)?.path ?? []);
  const paths = new Set([...(file ? [relative(root, file)] : []), ...cited, ...USUAL_SOURCES]);
  const commits = historyOf(root, [...paths]);
  const tree = folderTree(root);
  return rules.map((rule) => {
    if (rule.since !== undefined) return rule;
    const place = citedPlace(rule.source);
    const line = plainLine(
      rule.quote ?? (place && textIn(tree, place.path)?.split("\n")[place.line - 1]) ?? "",
    );
    const id = new RegExp(`\\bid["']?: *["']?${escapePattern(plainLine(rule.id))}(?![\\w.-])`);
    const first = commits.find(({ added }) =>
      added.some((it) => (line !== "" && it.includes(line)) || id.test(it)),
    );
    return { ...rule, since: first?.time };
  });
}

/** Oldest first. */
function historyOf(root: string, paths: readonly string[]): Commit[] {
  const format = [
    "--format=%x00%aI %P",
    "--reverse",
    "-p",
    "-U0",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
  ];
  const log =
    askGit(root, ["--literal-pathspecs", "log", "--no-show-signature", ...format, "--", ...paths]) ?? "";
  const isShallow = log !== "" && askGit(root, ["rev-parse", "--is-shallow-repository"])?.trim() === "true";
  return log
    .split("\0")
    .slice(1)
    .map((text) => {
      const [head = "", ...lines] = text.split("\n");
      const [time, parent] = head.split(" ");
      const added = lines.filter((line) => line.startsWith("+")).map((line) => plainLine(line.slice(1)));
      return { time: isShallow && !parent ? undefined : time, added };
    });
}
