import { pathMatcher } from "../../text/glob.js";
import type { Tool, ToolResult } from "../tool.js";
import { ToolError } from "../tool.js";
import type { Workspace } from "../workspace.js";
import { workspacePath } from "../workspace-path.js";

const MAX_LINES = 200;

const PARAMETERS: Tool["parameters"] = {
  type: "object",
  properties: { pattern: { type: "string", description: "A glob, such as **/*.py." } },
  required: ["pattern"],
  additionalProperties: false,
};

export function globTool(workspace: Workspace): Tool {
  return {
    name: "Glob",
    description: "List the files whose paths match a pattern.",
    parameters: PARAMETERS,
    run(input) {
      const pattern = workspacePath(input.pattern as string, workspace);
      const isFolder = !pattern.includes("*") && workspace.kind(pattern) === "folder";
      const glob = isFolder ? `${pattern}/**` : pattern;
      return listing(matchingFiles(workspace.files(), glob), "No files found. **/* lists every file.");
    },
  };
}

/** A search's answer, bounded so that one call can't fill the context window. */
export function listing(lines: readonly string[], whenEmpty: string): ToolResult {
  if (lines.length === 0) return { output: whenEmpty };
  if (lines.length <= MAX_LINES) return { output: lines.join("\n") };
  const note = `(${lines.length - MAX_LINES} more not shown. Narrow the pattern.)`;
  return { output: [...lines.slice(0, MAX_LINES), note].join("\n"), truncated: true };
}

/** As in ripgrep and .gitignore, a glob with no slash matches a name at any depth. */
export function matchingFiles(files: readonly string[], glob: string): string[] {
  const matches = pathMatcher(glob === "" || glob.includes("/") ? glob : `**/${glob}`);
  if (matches === undefined)
    throw new ToolError("That glob is empty or too complex. Give a simple one, such as **/*.ts.");
  return files.filter((file) => matches(file));
}
