import { contentText, type Fields } from "../fields.js";

const MAX_WAITING = 100;

/**
 * Messages that wait while the agent works. Many versions give one to the model in mid-turn and record only that it
 * left the queue, so the person's words and a command's exit code are nowhere else in the file.
 */
export class MessageQueue {
  private waiting: string[] = [];
  private drained = false;

  note({ operation, content }: Fields): void {
    const text = contentText(content);
    if (operation === "remove") this.drained = true;
    else if (operation === "popAll") this.delivered(text);
    // A command waits for the end of the turn, and a task's JSON is for the screen.
    else if (
      operation === "enqueue" &&
      /^[^/{]/.test(text) &&
      this.waiting.length < MAX_WAITING &&
      !this.waiting.includes(text)
    )
      this.waiting.push(text);
  }

  /** The file has this message in its own right. */
  delivered(text: string): void {
    this.waiting = this.waiting.filter((message) => !text.includes(message.trim()));
  }

  /** What the model was given since its last response, with no record of its own. */
  takeUnrecorded(): string[] {
    const messages = this.drained ? this.waiting.splice(0) : [];
    this.drained = false;
    return messages;
  }
}
