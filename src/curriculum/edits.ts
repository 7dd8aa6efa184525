import { InputError } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";

/** A change to a file of a real project, which a task holds in place of a copy. With no `old`, it appends or creates. */
export interface Edit<Text = string> {
  file: Text;
  old?: Text;
  new: Text;
}

/** On the base before its commit, on the work tree after it, and as the solution. */
export const EDIT_FIELDS = ["plant", "uncommitted", "fix"] as const;
export type EditField = (typeof EDIT_FIELDS)[number];
export type Edits<Text = string> = Readonly<Record<EditField, readonly Edit<Text>[]>>;

/** The files that one field's edits change, as they are afterwards. */
export function editedFiles(
  { id, edits }: { id: string; edits?: Edits },
  field: EditField,
  read: (path: string) => string | undefined,
): Map<string, string> {
  const edited = new Map<string, string>();
  for (const { file, old, new: text } of edits?.[field] ?? []) {
    const before = edited.get(file) ?? read(file);
    const parts = old === undefined ? [before ?? "", ""] : (before?.split(old) ?? []);
    if (parts.length !== 2) {
      const cause =
        before === undefined
          ? "is not in the project; correct the path"
          : `holds "${excerpt(old ?? "")}" ${parts.length - 1} times; give "old" text that it holds once`;
      throw new InputError(`task "${id}", ${field}: ${file} ${cause}`);
    }
    edited.set(file, parts.join(text));
  }
  return edited;
}
