import { pathMatcher } from "../../text/glob.js";
import { ToolError } from "../tool.js";

/** As in ripgrep and .gitignore, a glob with no slash matches a name at any depth. */
export function matchingFiles(files: readonly string[], glob: string): string[] {
  const matches = pathMatcher(glob === "" || glob.includes("/") ? glob : `**/${glob}`);
  if (matches === undefined)
    throw new ToolError("That glob is empty or too complex. Give a simple one, such as **/*.ts.");
  return files.filter((file) => matches(file));
}
