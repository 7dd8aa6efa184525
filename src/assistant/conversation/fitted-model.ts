import { type Message, type Model, type ModelRequest, type Reply, TooLargeError } from "../../agent/model.js";
import { shorten, totalSize } from "./window.js";

export const DEFAULT_CONTEXT_TOKENS = 128_000;
/** On the low side, since code takes more tokens than prose. */
const CHARS_PER_TOKEN = 3;
/** The rest of the window is for the reply. */
const INPUT_SHARE = 0.8;
/** Shortening well below the limit lets the provider's cache serve the next requests. */
const SHORTENED_SHARE = 0.6;

/** Keeps a history within a model's window, and learns the window from the provider's refusals. */
export class FittedModel {
  private chars: number;

  constructor(
    private readonly model: Model,
    tokens: number,
    private readonly onShortened: () => void,
  ) {
    this.chars = tokens * CHARS_PER_TOKEN * INPUT_SHARE;
  }

  /** `messages` is shortened in place. */
  async respond(request: ModelRequest, messages: Message[]): Promise<Reply> {
    const fixed = request.system.length + JSON.stringify(request.tools).length;
    if (fixed + totalSize(messages) > this.chars) this.fit(messages, this.chars - fixed);
    for (;;) {
      try {
        const reply = await this.model.respond({ ...request, messages: [...messages] });
        if (reply.finish !== "context-full" || request.signal.aborted || !this.learnLimit(messages, fixed))
          return reply;
      } catch (error) {
        if (!(error instanceof TooLargeError && this.learnLimit(messages, fixed))) throw error;
      }
    }
  }

  /** These messages were too many. False if they can't be made fewer. */
  private learnLimit(messages: Message[], fixed: number): boolean {
    const size = totalSize(messages);
    if (!this.fit(messages, size)) return false;
    this.chars = Math.min(this.chars, fixed + size * INPUT_SHARE);
    return true;
  }

  private fit(messages: Message[], room: number): boolean {
    const shorter = shorten(messages, room * SHORTENED_SHARE);
    if (totalSize(shorter) >= totalSize(messages)) return false;
    messages.splice(0, messages.length, ...shorter);
    this.onShortened();
    return true;
  }
}
