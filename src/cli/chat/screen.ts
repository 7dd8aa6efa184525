import type { Draft } from "../../assistant/consent/draft.js";
import type { AssistantEvent } from "../../assistant/events.js";
import { renderDrafts } from "../../report/chat/draft-view.js";
import { eventLines, outputLines } from "../../report/chat/event-lines.js";
import { ReplyText } from "../../report/chat/reply-text.js";
import { rowsOf } from "../../report/chat/rows.js";
import { safeText, type Terminal, terminalOf } from "../../report/terminal.js";

const ERASE_LINE = "\r\x1b[K";
/** Of one call's output, the rest only passes through the last line. */
const MAX_LIVE_LINES = 200;
/** After these, the call's own result would only say the same again. */
const TELLS_RESULT = ["tests", "blocked", "failed", "refused", "lapsed"];

interface OpenCall {
  /** A test run's output is summed up at its end. */
  quiet: boolean;
  printed: number;
  told: boolean;
}

/** Prints a session as it happens. */
export class Screen {
  private readonly reply = new ReplyText(() => this.terminal);
  private readonly drafts = new Map<string, Draft>();
  private readonly drafted = new Set<string>();
  private call: OpenCall = { quiet: false, printed: 0, told: false };
  private lastFailure: string | undefined;
  private latestOutput = "";
  private streamed = false;
  private midLine = false;
  private clock: NodeJS.Timeout | undefined;
  private clockShown = false;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  /** Asked for each time, as the window may be resized. */
  get terminal(): Terminal {
    return terminalOf(this.stream, process.env);
  }

  show(event: AssistantEvent): void {
    if (event.type === "text-delta") {
      this.streamed = true;
      this.write(this.reply.push(event.text));
    } else if (event.type === "text") {
      if (!this.streamed) this.write(this.reply.push(event.text));
      this.endReply();
    } else if (event.type === "output") {
      this.showOutput(event.text);
    } else if (event.type === "call" || event.type === "user-command") {
      // The user's own command is printed whole.
      const printed = event.type === "call" ? 0 : Number.NEGATIVE_INFINITY;
      this.call = { quiet: event.type === "call" && event.tool === "run_tests", printed, told: false };
    } else if (event.type === "draft") {
      this.drafts.set(event.draft.hash, event.draft);
    } else if (event.type === "consent-answer" && event.answer === "unasked") {
      const draft = this.drafts.get(event.draft);
      this.print(renderDrafts(draft ? [draft] : [], this.terminal));
    } else if (event.type === "stop") {
      this.endReply();
      this.drafts.clear();
      this.lastFailure = undefined;
    }
    const news = this.withoutRepeats(event);
    if (news) this.print(eventLines(news, this.terminal));
  }

  /** A failure reaches the screen by several events, and is printed once. */
  private withoutRepeats(event: AssistantEvent): AssistantEvent | undefined {
    const { call } = this;
    const streamedWhole = call.printed > 0 && call.printed <= MAX_LIVE_LINES;
    if (TELLS_RESULT.includes(event.type) || (event.type === "symbols" && event.unknown.length > 0))
      call.told = true;
    // The edits of one response are all shown before the later ones' calls are made.
    if (event.type === "draft") this.drafted.add(event.draft.call);
    if (event.type === "call" && this.drafted.has(event.id)) return undefined;
    if (event.type === "result") {
      this.drafted.delete(event.id);
      this.latestOutput = "";
      if (call.told) return undefined;
      return streamedWhole && event.exitCode ? { ...event, output: `exit code ${event.exitCode}` } : event;
    }
    if (event.type === "failed" && streamedWhole)
      return { ...event, detail: `${this.drafts.get(event.hash)?.title ?? "The command"} failed.` };
    if (event.type !== "tests" || event.outcome !== "failed") return event;
    const failure = JSON.stringify(event.failures ?? event.summary);
    const repeated = failure === this.lastFailure;
    this.lastFailure = failure;
    if (streamedWhole) return { ...event, failures: [], output: "" };
    return repeated ? { ...event, summary: `${event.summary}, as above`, failures: [], output: "" } : event;
  }

  private showOutput(text: string): void {
    const { call } = this;
    const lines = text.replace(/\n$/, "").split("\n");
    const room = call.quiet ? 0 : Math.max(MAX_LIVE_LINES - call.printed, 0);
    if (!call.quiet) call.printed += lines.length;
    if (room > 0) this.print(outputLines(lines.slice(0, room).join("\n"), this.terminal));
    if (room > 0 && call.printed > MAX_LIVE_LINES) this.notice("The rest of the output is not printed.");
    if (room < lines.length)
      this.latestOutput = lines.findLast((line) => line.trim() !== "") ?? this.latestOutput;
  }

  notice(text: string): void {
    this.print(eventLines({ type: "notice", text }, this.terminal));
  }

  withdrawReply(): void {
    this.print([this.terminal.colors.dim("· That text was withdrawn, and the reply starts again.")]);
  }

  print(lines: readonly string[]): void {
    if (lines.length === 0) return;
    this.endReply();
    this.write(`${lines.join("\n")}\n`);
  }

  /** While it is on, the seconds are counted on the last line, where that is free. */
  working(on: boolean): void {
    clearInterval(this.clock);
    this.eraseClock();
    if (!on || !this.stream.isTTY || process.env.TERM === "dumb") return;
    const start = Date.now();
    this.clock = setInterval(() => {
      if (this.midLine) return;
      const seconds = Math.round((Date.now() - start) / 1000);
      const { colors, width } = this.terminal;
      const latest = safeText(this.latestOutput).replace(/\s+/g, " ");
      const [status = ""] = rowsOf(`· ${seconds} s (Ctrl-C stops) ${latest}`.trimEnd(), width - 1);
      this.stream.write(ERASE_LINE + colors.dim(status));
      this.clockShown = true;
    }, 1000).unref();
  }

  private endReply(): void {
    this.streamed = false;
    this.write(this.reply.end());
  }

  private write(text: string): void {
    if (text === "") return;
    this.eraseClock();
    this.stream.write(text);
    this.midLine = !text.endsWith("\n");
  }

  private eraseClock(): void {
    if (this.clockShown) this.stream.write(ERASE_LINE);
    this.clockShown = false;
  }
}
