import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { Range, type TextDocument, Uri, window, workspace } from "vscode";
import type { Place } from "./messages.js";

/** The server names files by their real paths, and the editor by the path that the folder was opened at. */
export function uriOf(path: string): Uri {
  for (const { uri } of workspace.workspaceFolders ?? []) {
    const inside = relative(realOrSame(uri.fsPath), path);
    if (inside.split(sep)[0] !== ".." && !isAbsolute(inside)) return Uri.file(join(uri.fsPath, inside));
  }
  return Uri.file(path);
}

export function shortPath(path: string): string {
  return workspace.asRelativePath(uriOf(path), false);
}

export function openDocument(path: string): TextDocument | undefined {
  const wanted = uriOf(path).toString();
  return workspace.textDocuments.find(({ uri }) => uri.toString() === wanted);
}

/** A place may come from a model's text, so it opens only in the project, and only as text. */
export async function openPlace(folder: string, { path, line }: Place): Promise<void> {
  const uri = Uri.file(resolve(folder, path));
  if (!workspace.getWorkspaceFolder(uri)) return;
  const selection = line ? new Range(line - 1, 0, line - 1, 0) : undefined;
  await window
    .showTextDocument(uri, { selection })
    .then(undefined, () =>
      window.showInformationMessage(`${shortPath(uri.fsPath)} can't be opened as text.`),
    );
}

export function realOrSame(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
