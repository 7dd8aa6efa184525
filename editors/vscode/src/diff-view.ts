import { basename } from "node:path";
import {
  commands,
  type Disposable,
  type Tab,
  TabInputTextDiff,
  Uri,
  type ViewColumn,
  window,
  workspace,
} from "vscode";
import type { Question, Questions } from "./questions.js";

const SCHEME = "forge-draft";
const REVIEW_TITLE = "Forge's drafts";

/** Both sides are the draft's own text, read-only, so the view shows just what an answer covers. */
export function serveDrafts(questions: Questions): Disposable {
  return workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent({ query, fragment }) {
      const edit = questions.find(Number(query))?.edit;
      return (fragment === "before" ? edit?.oldText : edit?.newText) ?? "";
    },
  });
}

/** Several drafts open in one tab, one under the other. */
export async function openDiffs(
  questions: readonly Question[],
  options: { preserveFocus?: boolean; viewColumn?: ViewColumn } = {},
): Promise<void> {
  const pairs = questions.flatMap(({ item, edit }) => {
    if (!edit) return [];
    const file = Uri.file(edit.path);
    const side = (fragment: string): Uri => file.with({ scheme: SCHEME, query: String(item.id), fragment });
    return [[file, side("before"), side("after")] as const];
  });
  if (pairs.length > 1) await commands.executeCommand("vscode.changes", REVIEW_TITLE, pairs);
  else if (pairs[0]) {
    const [file, before, after] = pairs[0];
    const title = `${basename(file.path)} (Forge's draft)`;
    await commands.executeCommand("vscode.diff", before, after, title, { ...options, preview: false });
  }
}

/** The id of the draft that a diff's side shows. */
export function draftIdOf(uri: unknown): number | undefined {
  return uri instanceof Uri && uri.scheme === SCHEME ? Number(uri.query) : undefined;
}

export function draftIdIn(tab: Tab | undefined): number | undefined {
  return tab?.input instanceof TabInputTextDiff ? draftIdOf(tab.input.modified) : undefined;
}

export async function closeAnsweredDiffs(questions: Questions): Promise<void> {
  const isAnswered = (tab: Tab): boolean => {
    const id = draftIdIn(tab);
    if (id !== undefined) return questions.find(id) === undefined;
    // The stable API has no type for a tab of several diffs.
    return tab.label.startsWith(REVIEW_TITLE) && !tab.isDirty && questions.all.length === 0;
  };
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs).filter(isAnswered);
  if (tabs.length > 0) await window.tabGroups.close(tabs, true);
}
