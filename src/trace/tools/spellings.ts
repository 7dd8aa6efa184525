/** The names that a tool may give each of its arguments. */
export type Spellings = Readonly<
  Record<"path" | "folder" | "command" | "pattern" | "old" | "new" | "content", readonly string[]>
>;

export const SPELLINGS: Spellings = {
  path: [
    "file_path",
    "path",
    "filePath",
    "absolute_path",
    "absolutePath",
    "notebook_path",
    "target_file",
    "filename",
    "file",
  ],
  folder: [
    "path",
    "dir_path",
    "dir",
    "directory",
    "directory_path",
    "target_directory",
    "folder",
    "paths",
    "file",
    "file_path",
  ],
  command: ["command", "cmd", "keystrokes"],
  pattern: ["pattern", "query", "regex", "search_term", "file_name", "glob", "glob_pattern"],
  old: ["old_string", "oldString", "oldText", "old_str", "old_text", "search"],
  new: [
    "new_string",
    "newString",
    "newText",
    "new_str",
    "new_text",
    "replace",
    "replacement_text",
    "new_source",
    "text",
  ],
  content: ["content", "file_text", "contents", "text"],
};
