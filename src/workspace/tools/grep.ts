import { withTimeLimit } from "../../text/time-limit.js";
import { type Tool, ToolError } from "../tool.js";
import type { Workspace } from "../workspace.js";
import { workspacePath } from "../workspace-path.js";
import { listing, matchingFiles } from "./glob.js";

const MAX_LINE_CHARS = 500;
/** A repeated group, or many repeats in a row, can backtrack for longer than any episode lasts. */
const MAY_BACKTRACK = /\)[*+{]|(?:[*+{][^*+{]*){4}/;

const NOTHING_SEARCHED =
  "No matches found: glob fits no file's name, so nothing was searched. Leave out glob.";

const PARAMETERS: Tool["parameters"] = {
  type: "object",
  properties: {
    pattern: { type: "string", description: "A regular expression." },
    path: { type: "string", description: "A file or folder to search. Default: the whole project." },
    glob: { type: "string", description: "Search only files that match, such as *.rs." },
  },
  required: ["pattern"],
  additionalProperties: false,
};

type Input = { pattern: string; path?: string; glob?: string };

function compile(pattern: string): RegExp {
  const ignoreCase = pattern.startsWith("(?i)");
  try {
    return new RegExp(ignoreCase ? pattern.slice(4) : pattern, ignoreCase ? "im" : "m");
  } catch {
    const hint = /^\*+[./]/.test(pattern)
      ? "To find files by name, use Glob."
      : "Put a backslash before ( ) [ ] { } * + ?.";
    throw new ToolError(`pattern is not a valid regular expression. ${hint}`);
  }
}

function filesUnder(workspace: Workspace, path: string): readonly string[] {
  if (path === ".") return workspace.files();
  const kind = workspace.kind(path);
  if (kind === undefined)
    throw new ToolError(`${path} does not exist. Leave out path to search the whole project.`);
  return kind === "file" ? [path] : workspace.files().filter((file) => file.startsWith(`${path}/`));
}

function hits(workspace: Workspace, files: readonly string[], regex: RegExp): string[] {
  const found: string[] = [];
  for (const file of files) {
    const content = workspace.read(file) ?? "";
    if (!regex.test(content) || content.includes("\0")) continue;
    content.split("\n").forEach((line, index) => {
      if (regex.test(line))
        found.push(`${file}:${index + 1}:${line.slice(0, MAX_LINE_CHARS).replace("\r", "")}`);
    });
  }
  return found;
}

const tooSlow = () =>
  new ToolError("The pattern took too long to match. Give a simpler one, without nested repeats.");

export function grepTool(workspace: Workspace): Tool {
  return {
    name: "Grep",
    description: "Search the text of files. Each hit is shown as path:line number:line.",
    parameters: PARAMETERS,
    run(input) {
      const { pattern, path, glob } = input as Input;
      const regex = compile(pattern);
      const inScope = filesUnder(workspace, workspacePath(path ?? ".", workspace));
      const files = glob
        ? matchingFiles(inScope, glob.includes("/") ? `**/${glob.replace(/^\.\//, "")}` : glob)
        : inScope;
      // A bare "No matches found" would pass for proof that the text isn't there.
      if (files.length === 0 && inScope.length > 0) return { output: NOTHING_SEARCHED };
      const search = (): string[] => hits(workspace, files, regex);
      return listing(
        MAY_BACKTRACK.test(pattern) ? withTimeLimit(search, tooSlow) : search(),
        "No matches found.",
      );
    },
  };
}
