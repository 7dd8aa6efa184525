import { plural } from "../../text/plural.js";
import { replaceText } from "../replace-text.js";
import { type Tool, ToolError } from "../tool.js";
import { MAX_FILE_CHARS, type Workspace } from "../workspace.js";
import { existingFile, workspacePath } from "../workspace-path.js";

const PARAMETERS: Tool["parameters"] = {
  type: "object",
  properties: {
    file_path: { type: "string", description: "Path from the project's root." },
    old_string: { type: "string", description: "The exact text to replace. It must occur once." },
    new_string: { type: "string", description: "The text to put in its place." },
    replace_all: { type: "boolean", description: "Replace every occurrence." },
  },
  required: ["file_path", "old_string", "new_string"],
  additionalProperties: false,
};

type Input = { file_path: string; old_string: string; new_string: string; replace_all?: boolean };

export function editTool(workspace: Workspace): Tool {
  return {
    name: "Edit",
    description: "Replace text in an existing file.",
    parameters: PARAMETERS,
    run(input) {
      const { file_path, old_string, new_string, replace_all } = input as Input;
      const path = workspacePath(file_path, workspace);
      if (old_string === "" && workspace.kind(path) === undefined) {
        throw new ToolError(`${path} does not exist. Edit changes existing files; create one with Write.`);
      }
      const content = existingFile(workspace, path);
      if (old_string === "") throw new ToolError("old_string is empty. Quote the text to replace.");
      const edit = { old_string, new_string, replace_all: replace_all ?? false };
      const { text, count } = replaceText(path, content, edit, MAX_FILE_CHARS);
      workspace.write(path, text);
      return { output: `Edited ${path}: ${plural(count, "replacement")}.` };
    },
  };
}
