import { plural } from "../../text/plural.js";
import { type Tool, ToolError } from "../tool.js";
import type { Workspace } from "../workspace.js";
import { existingFile, workspacePath } from "../workspace-path.js";

const MAX_LINES = 2000;
const MAX_CHARS = 100_000;

const PARAMETERS: Tool["parameters"] = {
  type: "object",
  properties: {
    file_path: { type: "string", description: "Path from the project's root." },
    offset: { type: "integer", minimum: 0, description: "First line to show, counted from 1." },
    limit: { type: "integer", minimum: 1, description: "How many lines to show." },
  },
  required: ["file_path"],
  additionalProperties: false,
};

type Input = { file_path: string; offset?: number; limit?: number };

export function readTool(workspace: Workspace): Tool {
  return {
    name: "Read",
    description: "Show a file. Each line starts with its number and a tab, which are not part of the file.",
    parameters: PARAMETERS,
    run(input) {
      const { file_path, offset, limit } = input as Input;
      const path = workspacePath(file_path, workspace);
      const content = existingFile(workspace, path);
      if (content === "") return { output: "(The file is empty.)" };
      const lines = content.split(content.includes("\r") ? /\r?\n/ : "\n");
      if (lines.at(-1) === "") lines.pop();
      const first = offset || 1;
      if (first > lines.length) {
        throw new ToolError(`${path} has only ${plural(lines.length, "line")}. Give a smaller offset.`);
      }
      const wanted = Math.min(lines.length, first - 1 + (limit ?? lines.length));
      const last = Math.min(wanted, first - 1 + MAX_LINES);
      let output = `${first}\t${lines[first - 1]}`;
      let shown = first;
      for (; shown < last && output.length < MAX_CHARS; shown++) output += `\n${shown + 1}\t${lines[shown]}`;
      if (shown === wanted && output.length <= MAX_CHARS) {
        return {
          output: shown === lines.length ? output : `${output}\n(The file goes on to line ${lines.length}.)`,
        };
      }
      const note = `(Cut at line ${shown} of ${lines.length}. Give an offset to read on.)`;
      return { output: `${output.slice(0, MAX_CHARS)}\n${note}`, truncated: true };
    },
  };
}
