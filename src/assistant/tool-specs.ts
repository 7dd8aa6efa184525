import type { Parameter, ToolSpec } from "../workspace/tool.js";

const text = (description: string): Parameter => ({ type: "string", description });
const flag = (description: string): Parameter => ({ type: "boolean", description });

/** An argument whose name ends in `?` is optional. */
function spec(description: string, given: Record<string, Parameter>): Omit<ToolSpec, "name"> {
  const properties = Object.fromEntries(
    Object.entries(given).map(([name, it]) => [name.replace("?", ""), it]),
  );
  const required = Object.keys(given).filter((name) => !name.endsWith("?"));
  return { description, parameters: { type: "object", properties, required, additionalProperties: false } };
}

const path = text("Path from the project's root.");
const remote = text("A remote's name. By default, the branch's own.");
const EDIT = {
  path,
  old_string: text(
    "The exact text to replace. It must occur once, unless replace_all is set. Empty to create a file.",
  ),
  new_string: text("The text to put in its place."),
  "replace_all?": flag("Replace every occurrence."),
};

export const TOOL_SPECS = {
  read_file: spec(
    "Show a file. Each line starts with its number and a tab, which are not part of the file.",
    {
      path,
      "offset?": { type: "integer", minimum: 0, description: "First line to show, counted from 1." },
      "limit?": { type: "integer", minimum: 1, description: "How many lines to show." },
    },
  ),
  search_code: spec("Search the project's files and their names.", {
    query: text("Text or a regular expression."),
    "path?": text("Search only this file, folder or glob."),
  }),
  list_files: spec("List the project's files, without ignored ones.", {
    pattern: text("A glob such as src/**/*.ts, or a folder. A name with no slash matches at any depth."),
  }),
  search_docs: spec("Search the project's docs, and the docs and types of its installed dependencies.", {
    query: text("A name or a few words."),
  }),
  run_tests: spec("Run the project's tests.", { "filter?": text("A test file, folder or name.") }),
  edit_file: spec("Draft an edit or a new file. The user sees the diff and decides.", EDIT),
  edit_config: spec("Draft an edit to a CI, deployment or infrastructure file. The user must confirm.", EDIT),
  write_file: spec("Draft a new file, or a whole new text for a file that you have read.", {
    path,
    content: text("The file's whole text."),
  }),
  move_file: spec("Draft the move or renaming of one file. It never overwrites.", {
    path,
    to: text("The file's new path."),
  }),
  delete_file: spec("Draft the deletion of a file. The user must confirm.", { path }),
  git_commit: spec(
    "Draft a commit. It stages the files itself, finishes a merge that is under way, and never pushes.",
    {
      message: text("The commit message."),
      "paths?": {
        type: "array",
        items: { type: "string" },
        description: "Files or folders to commit. By default, those that you changed in this conversation.",
      },
    },
  ),
  git_push: spec("Draft a push, only if the user asked for one. They must confirm.", {
    "remote?": remote,
    "branch?": text("A local branch. By default, the current one."),
  }),
  git_force_push: spec("Draft a force-push of a branch of the user's own, only if they asked and named it.", {
    "remote?": remote,
    branch: text("The branch that the user named."),
  }),
  run_command: spec(
    "Run a shell command in the project's root. One that changes anything is a draft for the user.",
    {
      command: text("The command, in Bash syntax."),
      "keep_writes?": flag("Keep what a test or check writes, such as a linter's fixes or new snapshots."),
      "outside_sandbox?": flag("Only when the sandbox made it fail. The user must confirm."),
    },
  ),
};

export type ToolName = keyof typeof TOOL_SPECS;
