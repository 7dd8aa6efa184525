import {
  CodeLens,
  type CodeLensProvider,
  commands,
  type DecorationOptions,
  Disposable,
  EventEmitter,
  languages,
  OverviewRulerLane,
  Range,
  Selection,
  type TextDocument,
  type TextEditor,
  TextEditorRevealType,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import { visible } from "../../../src/text/visible.js";
import { rangeIn } from "./buffers.js";
import type { Question, Questions } from "./questions.js";
import { changedLines, inlinePieces, plain } from "./text-change.js";
import { openDocument } from "./workspace-paths.js";

interface Drawing {
  before: string;
  line: number;
  /** Absent for a change that is too large to read between the code's own words. */
  pieces?: { range: Range; text: string }[];
  /** The document has been seen to hold `before`. One that never did may lag behind the disk, or be misread. */
  matched?: boolean;
}

const KEYS = process.platform === "darwin" ? "⌥⌘↩" : "Ctrl+Alt+Enter";

/** Draws waiting edits over their files, wherever those are open. A file stays untouched until its edit is accepted. */
export class Suggestions implements CodeLensProvider {
  private readonly drawings = new WeakMap<Question, Drawing>();
  /** These share their file with another draft, whose acceptance changes it without outdating them. */
  private readonly siblings = new WeakSet<Question>();
  private readonly lensesChanged = new EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  private readonly removed = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("diffEditor.removedTextBackground"),
    textDecoration: "line-through",
  });
  private readonly added = window.createTextEditorDecorationType({
    overviewRulerColor: new ThemeColor("editorOverviewRuler.modifiedForeground"),
    overviewRulerLane: OverviewRulerLane.Full,
    after: {
      backgroundColor: new ThemeColor("diffEditor.insertedTextBackground"),
      color: new ThemeColor("editor.foreground"),
      border: "1px solid",
      borderColor: new ThemeColor("editorGutter.addedBackground"),
      margin: "0 1px",
    },
  });

  constructor(private readonly questions: Questions) {}

  register(): Disposable {
    this.questions.on("changed", () => this.paint());
    const repaint = (): unknown => this.questions.all.length > 0 && this.paint();
    return Disposable.from(
      this.removed,
      this.added,
      languages.registerCodeLensProvider({ scheme: "file" }, this),
      window.onDidChangeVisibleTextEditors(repaint),
      window.onDidChangeActiveTextEditor(repaint),
      workspace.onDidChangeTextDocument(repaint),
    );
  }

  /** The draft that is drawn over this document's code. */
  drawnIn(document: TextDocument | undefined): Question | undefined {
    return document && this.questionsIn(document).find((it) => this.piecesOf(it, document));
  }

  isSmall(question: Question): boolean {
    return this.drawingOf(question).pieces !== undefined;
  }

  scrollTo(question: Question, editor: TextEditor): void {
    const pieces = this.piecesOf(question, editor.document) ?? [];
    // A selection's colour would hide the change's.
    const { active } = editor.selection;
    if (pieces.some(({ range }) => range.intersection(editor.selection)))
      editor.selection = new Selection(active, active);
    if (pieces[0]) editor.revealRange(pieces[0].range, TextEditorRevealType.InCenterIfOutsideViewport);
  }

  provideCodeLenses(document: TextDocument): CodeLens[] {
    return this.questionsIn(document).flatMap((question) => {
      const line = Math.min(this.drawingOf(question).line, document.lineCount - 1);
      const lens = (title: string, command: string): CodeLens =>
        new CodeLens(new Range(line, 0, line, 0), {
          title: title.replace(") ", ")\u00a0"),
          command,
          arguments: [question.item.id],
        });
      const { stale, warnings } = question.asked;
      // Only what is drawn here can be accepted here.
      if (!stale && !this.piecesOf(question, document))
        return [lens("$(diff) Forge has a draft here: open its diff", "forge.openDiff")];
      return [
        lens(
          stale ? "$(refresh) The file has changed: redraft" : `$(check) Accept (${KEYS})`,
          "forge.accept",
        ),
        lens("$(discard) Reject (Esc)", "forge.reject"),
        lens("$(diff) Open diff", "forge.openDiff"),
        ...(warnings.length > 0 ? [lens("$(warning) See the warning in the panel", "forge.open")] : []),
      ];
    });
  }

  private questionsIn(document: TextDocument): Question[] {
    return this.questions.all.filter(
      ({ edit, asked }) => edit && asked.tier === 2 && openDocument(edit.path) === document,
    );
  }

  private drawingOf(question: Question): Drawing {
    const known = this.drawings.get(question);
    if (known) return known;
    const [before, after] = [plain(question.edit?.oldText ?? ""), plain(question.edit?.newText ?? "")];
    const pieces = (before === "" ? undefined : inlinePieces(before, after))?.map(({ start, end, text }) => ({
      range: rangeIn(before, start, end),
      text,
    }));
    const { start } = changedLines(before, after);
    const drawing = { before, pieces, line: rangeIn(before, start, start).start.line };
    this.drawings.set(question, drawing);
    return drawing;
  }

  private piecesOf(question: Question, document: TextDocument): Drawing["pieces"] {
    const { before, pieces } = this.drawingOf(question);
    return !this.siblings.has(question) && plain(document.getText()) === before ? pieces : undefined;
  }

  private noteChanges(): void {
    const { all } = this.questions;
    for (const question of all) {
      const path = question.edit?.path;
      if (path === undefined || question.asked.tier === 3) continue;
      if (all.some((other) => other !== question && other.edit?.path === path)) this.siblings.add(question);
      const document = openDocument(path);
      if (!document || this.siblings.has(question)) continue;
      const drawing = this.drawingOf(question);
      const matches = plain(document.getText()) === drawing.before;
      drawing.matched ||= matches;
      this.questions.markStale(question, drawing.matched && !matches);
    }
  }

  private paint(): void {
    this.noteChanges();
    for (const editor of window.visibleTextEditors) {
      const question = this.drawnIn(editor.document);
      const pieces = (question && this.drawingOf(question).pieces) ?? [];
      editor.setDecorations(
        this.removed,
        pieces.map(({ range }) => range).filter((range) => !range.isEmpty),
      );
      editor.setDecorations(this.added, pieces.filter(({ text }) => text !== "").map(ghostOf));
    }
    const inEditor = this.drawnIn(window.activeTextEditor?.document) !== undefined;
    void commands.executeCommand("setContext", "forge.suggestionInEditor", inEditor);
    this.lensesChanged.fire();
  }
}

/** A decoration holds one line, and drops ordinary spaces. */
function ghostOf({ range, text }: { range: Range; text: string }): DecorationOptions {
  const contentText = visible(text.replaceAll("\n", "↵").replaceAll("\t", "⇥")).replaceAll(" ", "\u00a0");
  return { range: new Range(range.end, range.end), renderOptions: { after: { contentText } } };
}
