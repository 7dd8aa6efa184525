import {
  commands,
  Disposable,
  StatusBarAlignment,
  TextEditorSelectionChangeKind,
  ThemeColor,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { columnOf } from "./buffers.js";
import { closeAnsweredDiffs, draftIdIn, draftIdOf, openDiffs, serveDrafts } from "./diff-view.js";
import { ACCEPT_DELAY_MS } from "./messages.js";
import { openOutput } from "./output-view.js";
import type { Panel } from "./panel.js";
import type { Question, Questions } from "./questions.js";
import { Suggestions } from "./suggestions.js";
import { openDocument, uriOf } from "./workspace-paths.js";

/** The drafts of one review come one by one. */
const GATHER_MS = 50;
/** For this long after a key in an editor, the user is taken to be typing there. */
const TYPING_MS = 3000;

/** Brings waiting drafts to the user's notice without moving their focus, and takes answers given outside the panel. */
export class Review {
  private readonly suggestions: Suggestions;
  private readonly shown = new WeakSet<Question>();
  private readonly reminder = window.createStatusBarItem(StatusBarAlignment.Left);
  private timer: NodeJS.Timeout | undefined;
  private lastKey = 0;

  constructor(
    private readonly questions: Questions,
    private readonly panel: Panel,
  ) {
    this.suggestions = new Suggestions(questions);
    this.reminder.command = "forge.open";
    this.reminder.backgroundColor = new ThemeColor("statusBarItem.warningBackground");
  }

  register(): Disposable {
    this.questions.on("changed", () => {
      this.remind();
      clearTimeout(this.timer);
      // A file that can't be opened still has its card in the panel.
      this.timer = setTimeout(() => this.show().catch(console.error), GATHER_MS);
    });
    return Disposable.from(
      this.reminder,
      this.suggestions.register(),
      serveDrafts(this.questions),
      window.onDidChangeTextEditorSelection(({ kind, selections }) => {
        if (kind === TextEditorSelectionChangeKind.Keyboard && selections[0]?.isEmpty)
          this.lastKey = Date.now();
      }),
    );
  }

  /** `from` is a lens's draft id or a diff's address. Without one, the command is for the draft in sight. */
  async answer(choice: "accept" | "reject", from: unknown): Promise<void> {
    const question = this.questionFor(from);
    const hidesWarning = choice === "accept" && question?.asked.warnings.length && !this.panel.isVisible;
    if (!question || hidesWarning) await this.panel.reveal({ focus: true });
    else if (choice === "reject" || Date.now() - this.questions.since >= ACCEPT_DELAY_MS)
      this.questions.reply(question.item.id, { choice });
  }

  openDiffs(ids: readonly number[]): Promise<void> {
    const questions = ids.flatMap((id) => this.questions.find(id) ?? []);
    const [first] = questions;
    return first && !first.edit ? openOutput(first.item.id, "diff") : openDiffs(questions);
  }

  private questionFor(from: unknown): Question | undefined {
    const { questions } = this;
    const named = typeof from === "number" ? from : draftIdOf(from);
    const id = named ?? draftIdIn(window.tabGroups.activeTabGroup.activeTab);
    if (id !== undefined) return questions.find(id);
    const drawn = this.suggestions.drawnIn(window.activeTextEditor?.document);
    return drawn ?? (this.panel.isVisible && questions.all.length === 1 ? questions.all[0] : undefined);
  }

  private remind(): void {
    const { all } = this.questions;
    const waiting = all.length === 1 ? "1 draft waits" : `${all.length} drafts wait`;
    this.panel.showBadge(all.length, waiting);
    this.reminder.text = `$(bell) Forge: ${waiting}`;
    if (all.length > 0) this.reminder.show();
    else this.reminder.hide();
    void commands.executeCommand("setContext", "forge.canAccept", all[0]?.asked.tier === 2);
    void commands.executeCommand("setContext", "forge.canReject", all.length > 0);
  }

  /** Another file in the active group would get the keys of someone typing there, so only the panel's user is taken to one. */
  private async show(): Promise<void> {
    await closeAnsweredDiffs(this.questions);
    const [question, ...others] = this.questions.all;
    if (!question?.edit || question.asked.tier === 3 || this.shown.has(question)) return;
    for (const it of [question, ...others]) this.shown.add(it);
    // A review's tab would take the focus, so it opens only when asked for.
    if (others.length > 0 || Date.now() - this.lastKey < TYPING_MS) return;
    const { path } = question.edit;
    const { suggestions, panel } = this;
    const document = suggestions.isSmall(question)
      ? await workspace.openTextDocument(uriOf(path))
      : undefined;
    const isDrawn = document !== undefined && suggestions.drawnIn(document) === question;
    if (isDrawn) {
      const inSight = window.visibleTextEditors.find((it) => it.document === document);
      const place = { viewColumn: columnOf(document), preserveFocus: true };
      const editor = inSight ?? (panel.hasFocus ? await window.showTextDocument(document, place) : undefined);
      if (editor) suggestions.scrollTo(question, editor);
    } else if (panel.hasFocus) await openDiffs([question], { preserveFocus: true });
    else if (window.activeTextEditor && window.activeTextEditor.document === openDocument(path))
      await openDiffs([question], { preserveFocus: true, viewColumn: ViewColumn.Beside });
  }
}
