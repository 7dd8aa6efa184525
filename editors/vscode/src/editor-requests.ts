import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import {
  CodeAction,
  CodeActionKind,
  type CodeActionProvider,
  type Diagnostic,
  DiagnosticSeverity,
  Range,
  type TextDocument,
  type TextEditor,
  window,
  workspace,
} from "vscode";
import { isSecretPath } from "../../../src/policy/secret-paths.js";
import type { Request } from "./assistant.js";
import { linesLabel } from "./timeline.js";
import { realOrSame } from "./workspace-paths.js";

const LINES_AROUND_PROBLEM = 3;
const MAX_QUICK_FIXES = 3;
const MAX_ATTACHED_CHARS = 40_000;

type Lines = readonly [first: number, last: number];

export const quickFixes: CodeActionProvider = {
  provideCodeActions(document, _range, { diagnostics }) {
    if (!workspace.isTrusted || !folderOf(document)) return [];
    const problems = diagnostics.filter(({ severity }) => severity <= DiagnosticSeverity.Warning);
    return problems.slice(0, MAX_QUICK_FIXES).map((problem) => {
      const which = problems.length > 1 ? `: ${problem.message.split("\n", 1)[0]?.slice(0, 60)}` : "";
      const action = new CodeAction(`Fix with Forge${which}`, CodeActionKind.QuickFix);
      action.diagnostics = [problem];
      action.command = { command: "forge.fixProblem", title: action.title, arguments: [document, problem] };
      return action;
    });
  },
};

/** What goes with a message from the panel: the selection, or else the open file's name. Never a secret file. */
export function inFront(folder: string): { label: string; block(): ContentBlock } | undefined {
  const editor = window.activeTextEditor;
  if (!editor || folderOf(editor.document) !== folder) return undefined;
  const { document, selection } = editor;
  const path = realOrSame(document.uri.fsPath);
  if (isSecretPath(path) || isSecretPath(document.uri.fsPath)) return undefined;
  if (!selection.isEmpty) {
    const lines = selectedLines(editor);
    return {
      label: labelOf(document, lines),
      block: () => linesBlock(document, lines, "The user selected this."),
    };
  }
  const description = `It is open in their editor, with the cursor on line ${selection.active.line + 1}.`;
  return {
    label: workspace.asRelativePath(document.uri, false),
    block: () => ({
      type: "resource_link",
      uri: pathToFileURL(path).href,
      name: basename(path),
      description,
    }),
  };
}

/** With nothing selected, the request is about the cursor's line. */
export async function selectionRequest(editor: TextEditor): Promise<Request | undefined> {
  const lines = selectedLines(editor);
  const request = requestAbout(editor.document, lines, "The user selected this.");
  const text =
    request &&
    (await window.showInputBox({
      title: `Edit ${labelOf(editor.document, lines)} with Forge`,
      placeHolder: "What should change?",
      ignoreFocusOut: true,
    }));
  return request && text?.trim() ? { ...request, text } : undefined;
}

/** The message is a tool's or a file's text, so it travels as data and never as the user's words. */
export function problemRequest(document: TextDocument, { range, message }: Diagnostic): Request | undefined {
  const first = Math.max(0, range.start.line - LINES_AROUND_PROBLEM);
  const last = Math.min(document.lineCount - 1, range.end.line + LINES_AROUND_PROBLEM);
  const request = requestAbout(
    document,
    [first, last],
    `Problem on line ${range.start.line + 1}: ${message}`,
  );
  return request && { ...request, text: "Fix the attached problem." };
}

function requestAbout(document: TextDocument, lines: Lines, note: string): Omit<Request, "text"> | undefined {
  const folder = folderOf(document);
  if (folder) return { folder, attached: [linesBlock(document, lines, note)] };
  void window.showInformationMessage("Forge edits files in the open folder. Save this file there first.");
  return undefined;
}

function folderOf({ uri }: TextDocument): string | undefined {
  return uri.scheme === "file" ? workspace.getWorkspaceFolder(uri)?.uri.fsPath : undefined;
}

function selectedLines({ selection: { start, end } }: TextEditor): Lines {
  return [start.line, end.character === 0 && end.line > start.line ? end.line - 1 : end.line];
}

function labelOf(document: TextDocument, [first, last]: Lines): string {
  return linesLabel(workspace.asRelativePath(document.uri, false), first + 1, last + 1);
}

function linesBlock(document: TextDocument, lines: Lines, note: string): ContentBlock {
  const [first, last] = lines;
  const code = document.getText(new Range(first, 0, last + 1, 0));
  const rest = code.length > MAX_ATTACHED_CHARS ? "\n(It is cut here. Read the file for the rest.)" : "";
  const resource = {
    uri: `${pathToFileURL(realOrSame(document.uri.fsPath))}#L${first + 1}:${last + 1}`,
    text: `${note}\n${labelOf(document, lines)}\n${code.slice(0, MAX_ATTACHED_CHARS)}${rest}`,
  };
  return { type: "resource", resource };
}
