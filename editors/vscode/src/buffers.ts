import { existsSync, readFileSync } from "node:fs";
import type { Diff } from "@agentclientprotocol/sdk";
import {
  commands,
  type Disposable,
  Range,
  type TextDocument,
  TextDocumentChangeReason,
  type ViewColumn,
  WorkspaceEdit,
  window,
  workspace,
} from "vscode";
import { decodeFile } from "../../../src/input/decode.js";
import { changedLines, plain } from "./text-change.js";
import { openDocument, realOrSame, shortPath, uriOf } from "./workspace-paths.js";

/** The server's way to the editor's documents. */
export class Buffers {
  private agreed: Diff[] = [];
  /** For each edited document, its text before each edit. */
  private readonly earlier = new WeakMap<TextDocument, Set<string>>();

  /** `mayOpen` tells that bringing a file to the front would disturb nobody. */
  constructor(private readonly mayOpen: () => boolean) {}

  /** The real paths of files with unsaved changes. */
  unsaved(): string[] {
    const dirty = workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
    return dirty.map(({ uri }) => realOrSame(uri.fsPath));
  }

  /** Only unsaved text: a clean document can lag behind the disk. */
  read(path: string): string | undefined {
    const document = openDocument(path);
    return document?.isDirty ? document.getText() : undefined;
  }

  /** The user has agreed to this edit, so a write of it must find the text that they were shown. */
  expect(edit: Diff): void {
    this.agreed.push(edit);
  }

  forgetAgreed(): void {
    this.agreed = [];
  }

  /** One edit is one step of undo. It is saved, since tests and git read the disk. `false` leaves it to the server. */
  async write(path: string, text: string): Promise<boolean> {
    const uri = uriOf(path);
    const open = openDocument(path);
    const isInFront = open !== undefined && open === window.activeTextEditor?.document;
    const isInOtherGroup = open !== undefined && !isInFront && columnOf(open) !== undefined;
    // Saving needs the file in front. Where that would move the focus, the server writes it.
    // An open document follows the disk, and that too is a step of undo.
    if (!open?.isDirty && !isInFront && (isInOtherGroup || !this.mayOpen())) return false;
    if (!existsSync(path) && !open?.isDirty) {
      const creation = new WorkspaceEdit();
      creation.createFile(uri, { contents: Buffer.from(text) });
      if (!(await workspace.applyEdit(creation))) throw new Error(`${shortPath(path)} couldn't be created.`);
      await window.showTextDocument(uri, { preserveFocus: true, preview: false });
      return true;
    }
    const document = await workspace.openTextDocument(uri);
    const editor = await window.showTextDocument(document, {
      viewColumn: columnOf(document),
      preserveFocus: true,
      preview: false,
    });
    if (!document.isDirty && !mirrorsDisk(document, path)) return false;
    const [before, after] = [plain(document.getText()), plain(text)];
    const draft = this.agreed.findLast((it) => it.path === path && plain(it.newText) === after);
    const change = changedLines(before, after);
    const range = rangeIn(before, change.start, change.end);
    // The editor refuses an edit if the document has changed since this tick.
    const applied =
      (draft === undefined || plain(draft.oldText ?? "") === before) &&
      (await editor.edit((builder) => builder.replace(range, change.text)));
    if (!applied) {
      throw new Error(`${shortPath(path)} isn't what it was when this was drafted. Read it and draft again.`);
    }
    this.earlier.set(document, (this.earlier.get(document) ?? new Set<string>()).add(before));
    if (!(await saveAsItIs(document))) {
      throw new Error(`The edit is in the editor, but ${shortPath(path)} couldn't be saved.`);
    }
    return true;
  }

  /** An edit was saved for the user, so its undo is too. */
  watch(changed: (path: string) => void): Disposable[] {
    return [
      workspace.onDidChangeTextDocument(({ document, reason }) => {
        if (reason !== TextDocumentChangeReason.Undo) return;
        if (this.earlier.get(document)?.has(plain(document.getText()))) void saveAsItIs(document);
      }),
      workspace.onDidSaveTextDocument(({ uri }) => changed(realOrSame(uri.fsPath))),
      workspace.onDidDeleteFiles(({ files }) => {
        for (const { fsPath } of files) changed(fsPath);
      }),
    ];
  }
}

export function columnOf(document: TextDocument): ViewColumn | undefined {
  return window.visibleTextEditors.find((it) => it.document === document)?.viewColumn;
}

/** Offsets are into text with plain line endings, which the document's own `positionAt` doesn't count by. */
export function rangeIn(text: string, start: number, end: number): Range {
  const place = (offset: number): [number, number] => {
    const lines = text.slice(0, offset).split("\n");
    return [lines.length - 1, lines.at(-1)?.length ?? 0];
  };
  return new Range(...place(start), ...place(end));
}

/** Not when it lags behind, misreads the encoding or has evened out mixed line endings: a save would then change more. */
function mirrorsDisk(document: TextDocument, path: string): boolean {
  return decodeFile(readFileSync(path))?.text === document.getText();
}

/** Format on save would add changes that nobody was shown, and a second step of undo. */
async function saveAsItIs(document: TextDocument): Promise<boolean> {
  // The only way to save without it acts on the active editor.
  if (window.activeTextEditor?.document !== document) {
    await window.showTextDocument(document, { viewColumn: columnOf(document) });
  }
  await commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  return !document.isDirty || document.save();
}
