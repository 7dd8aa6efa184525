import { type AssistantEvent, type Happening, isFleeting } from "../events.js";

/** A conversation's events so far. The report, the commit's files and a resumed history are all read from it. */
export class Log {
  constructor(
    readonly events: AssistantEvent[],
    private readonly listener: (event: AssistantEvent) => void,
  ) {}

  emit(happening: Happening): void {
    const event = { ...happening, time: new Date().toISOString() };
    if (!isFleeting(event)) this.events.push(event);
    this.listener(event);
  }

  /** The events from the user's latest message or command on. */
  get request(): AssistantEvent[] {
    const start = this.events.findLastIndex(({ type }) => type === "user" || type === "user-command");
    return this.events.slice(Math.max(start, 0));
  }

  /** What the user has typed in this request: their message, then their answers. */
  get words(): string[] {
    return this.request.flatMap((event) => {
      if (event.type === "user") return [event.text];
      return event.type === "consent-answer" && event.words ? [event.words] : [];
    });
  }
}
