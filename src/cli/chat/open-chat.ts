import type { Model } from "../../agent/model.js";
import type { AssistantEvent } from "../../assistant/events.js";
import { Journal } from "../../assistant/journal/journal.js";
import { journalRecorder } from "../../assistant/metrics/recorder.js";
import type { SessionOptions } from "../../assistant/options.js";
import { openSession, type Session } from "../../assistant/session.js";
import type { Screen } from "./screen.js";

/** A session that is shown on a screen and kept in the project's journal. */
export async function openChat(options: SessionOptions, screen: Screen): Promise<Session> {
  let record: ((event: AssistantEvent) => void) | undefined;
  const model: Model = {
    respond: (request) => options.model.respond({ ...request, onRestart: () => screen.withdrawReply() }),
  };
  const session = await openSession({
    ...options,
    model,
    onEvent(event) {
      record?.(event);
      screen.show(event);
    },
  });
  record = journalRecorder(new Journal(session.root), (text) => screen.notice(text), session.events);
  return session;
}
