import { type Model, type ModelRequest, OutageError, type Reply } from "../../agent/model.js";
import type { Wait } from "./additions.js";

const SILENT_SECONDS = 8;

/** Tells why a reply is late, and lets the user have its request sent again. */
export class WatchedModel implements Model {
  /** The last request failed for good, as with a refused key or an unknown model. */
  unusable = false;
  private attempt: AbortController | undefined;

  /** `tell` gets `undefined` when a wait is over. */
  constructor(
    private readonly model: Model,
    private readonly tell: (wait: Wait | undefined) => void,
  ) {}

  async respond(request: ModelRequest): Promise<Reply> {
    this.unusable = false;
    for (;;) {
      const attempt = new AbortController();
      this.attempt = attempt;
      try {
        return await this.watched(request, attempt.signal);
      } catch (error) {
        this.unusable = error instanceof OutageError && error.permanent;
        if (request.signal.aborted || !attempt.signal.aborted) throw error;
      }
    }
  }

  /** Gives up the request that is under way, if there is one, and sends it again. */
  retry(): void {
    this.attempt?.abort();
  }

  private async watched(request: ModelRequest, retried: AbortSignal): Promise<Reply> {
    let timer: NodeJS.Timeout | undefined;
    let waiting = false;
    let hasText = false;
    const show = (wait?: Wait): void => {
      if (wait || waiting) this.tell(wait);
      waiting = wait !== undefined;
    };
    const expectMore = (afterMs = 0): void => {
      clearTimeout(timer);
      const text = hasText
        ? `The reply has stalled: nothing more has come for over ${SILENT_SECONDS} s.`
        : `The model has sent nothing for over ${SILENT_SECONDS} s. It may be thinking, or its server may be busy.`;
      timer = setTimeout(() => show({ text }), afterMs + SILENT_SECONDS * 1000);
    };
    const progress = (): void => {
      show();
      expectMore();
    };
    const restart = (): void => {
      if (hasText) request.onRestart?.();
      hasText = false;
    };
    expectMore();
    try {
      return await this.model.respond({
        ...request,
        signal: AbortSignal.any([request.signal, retried]),
        onText(text) {
          hasText = true;
          progress();
          request.onText?.(text);
        },
        onRestart: restart,
        onProgress: progress,
        onRetry({ rateLimit, message, waitMs }) {
          const cause = rateLimit ? "The provider's rate limit was reached" : "The request failed";
          show({ text: `${cause}: ${message.replace(/\.$/, "")}.`, retryAt: Date.now() + waitMs });
          expectMore(waitMs);
        },
      });
    } catch (error) {
      if (retried.aborted && !request.signal.aborted) restart();
      throw error;
    } finally {
      clearTimeout(timer);
      show();
    }
  }
}
