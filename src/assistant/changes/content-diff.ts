import { decodeFile } from "../../input/decode.js";
import type { TextChange } from "../consent/draft.js";
import type { FileVersions } from "../events.js";
import { unifiedDiff } from "../files/diff.js";
import { versionOf } from "../files/project-files.js";
import type { Content, ContentChange } from "./watcher.js";

const MAX_SHOWN_BYTES = 1_000_000;

/** `null` for no file, and `undefined` for one that can't be shown as text. */
function textOf(content: Content | null): string | null | undefined {
  if (content === null) return null;
  return content.bytes && content.bytes.length <= MAX_SHOWN_BYTES
    ? decodeFile(content.bytes)?.text
    : undefined;
}

export function textChange({ path, before, after }: ContentChange): TextChange | undefined {
  const [old, fresh] = [textOf(before), textOf(after)];
  return old === undefined || fresh === undefined ? undefined : { path, before: old, after: fresh };
}

/** `changes` has the text files. `diff` names the others too. */
export function diffOf(files: readonly ContentChange[]): { diff: string; changes: TextChange[] } {
  const changes: TextChange[] = [];
  const diffs = files.map((file) => {
    const { path, before, after } = file;
    const change = textChange(file);
    if (change && change.before !== change.after) {
      changes.push(change);
      return unifiedDiff(change);
    }
    const what = before === null ? "created" : after === null ? "deleted" : "changed";
    return `${path}: ${what} (${change ? "its mode or encoding" : "binary, secret or too large to show"})\n`;
  });
  return { diff: diffs.join(""), changes };
}

export function versionsOf(changes: readonly ContentChange[]): FileVersions[] {
  const version = (content: Content | null): string =>
    content && !content.bytes ? "unread" : versionOf(content?.bytes);
  return changes.map(({ path, before, after }) => ({ path, before: version(before), after: version(after) }));
}
