import type { ContentBlock, StopReason } from "@agentclientprotocol/sdk";
import { InputError } from "../../input/input-error.js";
import type { Draft } from "../consent/draft.js";
import type { Answer, Question } from "../consent/user.js";
import { Journal } from "../journal/journal.js";
import { noteReversals } from "../metrics/measure.js";
import { journalRecorder } from "../metrics/recorder.js";
import type { SessionOptions } from "../options.js";
import { openSession, type Session, type TurnResult } from "../session.js";
import type { Wait } from "./additions.js";
import { commandIn } from "./command-list.js";
import { runCommand } from "./commands.js";
import { fenced, sentenceOf } from "./draft-content.js";
import type { Editor } from "./editor.js";
import { Narrator } from "./narrator.js";
import { type Prompt, readPrompt } from "./prompt.js";
import { review } from "./review.js";
import { WatchedModel } from "./watched-model.js";

const STOPS: Partial<Record<TurnResult["stop"], StopReason>> = {
  interrupted: "cancelled",
  "token-limit": "max_tokens",
  "call-limit": "max_turn_requests",
  refusal: "refusal",
};

interface Turn {
  controller: AbortController;
  ended: Promise<StopReason>;
  toldWaits: Set<string>;
  /** Ends the editor's prompt while the turn goes on. */
  handBack?(): void;
  /** Set while a tier 3 question waits for the user's next message. */
  answer?(typed: string): void;
}

/** The assistant's session, as an editor drives it. The editor draws drafts and passes on answers; the gate decides. */
export class Conversation {
  private turn: Turn | undefined;

  private constructor(
    readonly session: Session,
    private readonly editor: Editor,
    readonly narrator: Narrator,
    private readonly journal: Journal,
    readonly model: WatchedModel,
  ) {}

  static async open(options: SessionOptions, editor: Editor): Promise<Conversation> {
    let conversation: Conversation | undefined;
    let record: SessionOptions["onEvent"];
    const model = new WatchedModel(options.model, (wait) => conversation?.showWait(wait));
    const session = await openSession({
      ...options,
      model,
      buffers: editor.buffers,
      user: {
        channel: "acp",
        reviewsTurns: editor.additions.wholeTurn === true,
        ask: async (question, signal) => conversation?.ask(question, signal),
      },
      onEvent(event) {
        record?.(event);
        conversation?.narrator.tell(event);
      },
    });
    editor.sessionId = session.id;
    const narrator = new Narrator(session.root, (update) => editor.update(update), model);
    const journal = new Journal(session.root);
    record = journalRecorder(journal, (text) => narrator.say(text), session.events);
    conversation = new Conversation(session, editor, narrator, journal, model);
    return conversation;
  }

  async prompt(blocks: readonly ContentBlock[]): Promise<StopReason> {
    const prompt = readPrompt(blocks);
    const waiting = this.turn;
    if (waiting?.controller.signal.aborted) await waiting.ended.catch(() => {});
    if (this.turn && !this.turn.answer)
      throw new InputError("A turn is still running. Stop it, or wait for it to end.");
    const turn = this.turn ?? this.start(prompt);
    const handedBack = new Promise<StopReason>((resolve) => {
      turn.handBack = () => resolve("end_turn");
    });
    turn.answer?.(prompt.text);
    const stop = await Promise.race([turn.ended, handedBack]);
    await this.editor.flush();
    return stop;
  }

  /** An open question then counts as a no. */
  async cancel(): Promise<void> {
    this.turn?.controller.abort();
    await this.turn?.ended.catch(() => {});
  }

  filesChanged(): void {
    noteReversals(this.journal);
  }

  private start(prompt: Prompt): Turn {
    const controller = new AbortController();
    const ended = this.work(prompt, controller.signal).finally(() => {
      this.turn = undefined;
    });
    this.turn = { controller, ended, toldWaits: new Set() };
    return this.turn;
  }

  private async work({ text, attachments }: Prompt, signal: AbortSignal): Promise<StopReason> {
    const command = commandIn(text);
    if (command) {
      await runCommand(command, this.session, this.narrator, signal);
      return signal.aborted ? "cancelled" : "end_turn";
    }
    const { stop } = await this.session.send(text, { signal, attachments });
    return signal.aborted ? "cancelled" : (STOPS[stop] ?? "end_turn");
  }

  private ask(question: Question, signal: AbortSignal): Promise<Answer | undefined> {
    const [first] = question.drafts;
    if (question.tier === 3 && first) return this.confirm(first, question.again);
    const { editor, narrator, session } = this;
    const verdictOn = (draft: Draft) =>
      editor.verdictOn(draft, narrator.calls.idOf(draft.call), session.root);
    return review(question, { together: editor.additions.together === true, verdictOn }, signal);
  }

  /** An editor with no place for a wait gets a notice, once a turn. */
  private showWait(wait: Wait | undefined): void {
    const { editor, turn } = this;
    if (editor.additions.waiting) editor.showWait(wait);
    else if (wait && turn && !turn.toldWaits.has(wait.text)) {
      turn.toldWaits.add(wait.text);
      const seconds = wait.retryAt && Math.ceil((wait.retryAt - Date.now()) / 1000);
      this.narrator.say(fenced(seconds ? `${wait.text} Trying again in ${seconds} s.` : wait.text));
    }
  }

  /** A client may answer a permission request without asking anyone, so tier 3 never is one. */
  private async confirm(draft: Draft, again = false): Promise<Answer | undefined> {
    const sentence = sentenceOf(draft) + (again ? ' Type the whole word "yes".' : "");
    const { editor, narrator, turn } = this;
    if (editor.takesTypedAnswers) return editor.typedAnswer(sentence, narrator.calls.idOf(draft.call));
    if (turn === undefined) return undefined;
    narrator.say(`${fenced(sentence)}\nType **yes** to go ahead. Anything else is a no.`, { tier: 3 });
    return new Promise((resolve) => {
      turn.answer = (typed) => {
        turn.answer = undefined;
        resolve({ typed });
      };
      turn.handBack?.();
    });
  }
}
