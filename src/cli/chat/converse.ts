import { listConversations, loadConversation } from "../../assistant/conversation/store.js";
import type { AssistantEvent } from "../../assistant/events.js";
import type { SessionOptions } from "../../assistant/options.js";
import { excerpt } from "../../text/excerpt.js";
import { watchInterrupts } from "../interrupt.js";
import { RECENT_CONVERSATIONS, runLine } from "./commands.js";
import { HISTORY_SIZE, Keyboard } from "./keyboard.js";
import { openChat } from "./open-chat.js";
import { Screen } from "./screen.js";
import { terminalUser } from "./terminal-user.js";

/** A turn that hasn't stopped this long after Ctrl-C is stuck, and another Ctrl-C ends the process. */
const STUCK_MS = 2000;
const EXIT_INTERRUPTED = 130;

export async function converse(options: SessionOptions): Promise<void> {
  const screen = new Screen(process.stdout);
  const user = terminalUser(screen, () => keyboard);
  let session = await openChat({ ...options, user }, screen);
  const keyboard: Keyboard = new Keyboard(earlierMessages(session.root));
  const interrupt = watchInterrupts();
  const { dim, bold } = screen.terminal.colors;
  screen.print([dim(`Forge with ${excerpt(options.modelName ?? "", 60)}. /help lists the commands.`)]);
  replayLastRequest(session.events, screen);
  const leave = (): void => {
    if (session.events.length > 0) screen.print([dim(`To go on later, add --resume ${session.id}`)]);
  };

  while (!interrupt.signal.aborted) {
    screen.print([""]);
    const message = (await keyboard.message(bold("> "), interrupt.signal))?.trim();
    if (message === undefined || message === "/exit" || message === "/quit") break;
    if (message === "/clear") {
      leave();
      session = await openChat({ ...options, user, resume: undefined }, screen);
      screen.print([dim("This is a new conversation. Your files are as they were.")]);
    } else if (message !== "") {
      const work = (signal: AbortSignal) => runLine(message, session, screen, signal);
      await stoppably(work, screen, keyboard, interrupt.signal);
    }
  }
  leave();
  process.exitCode = interrupt.exitCode;
}

async function stoppably(
  work: (signal: AbortSignal) => Promise<void>,
  screen: Screen,
  keyboard: Keyboard,
  leaving: AbortSignal,
): Promise<void> {
  const turn = new AbortController();
  let stoppedAt: number | undefined;
  keyboard.onInterrupt = () => {
    stoppedAt ??= Date.now();
    if (Date.now() - stoppedAt > STUCK_MS) process.exit(EXIT_INTERRUPTED);
    turn.abort();
  };
  screen.working(true);
  try {
    await work(AbortSignal.any([turn.signal, leaving]));
  } finally {
    screen.working(false);
    keyboard.onInterrupt = () => {};
  }
}

/** The input history, oldest first. Stored conversations already hold it, with credentials masked. */
function earlierMessages(root: string): string[] {
  return listConversations(root)
    .slice(0, RECENT_CONVERSATIONS)
    .reverse()
    .flatMap(({ id }) => loadConversation(root, id).events)
    .flatMap((event) => (event.type === "user" ? event.text : []))
    .slice(-HISTORY_SIZE);
}

function replayLastRequest(events: readonly AssistantEvent[], screen: Screen): void {
  const request = events.slice(events.findLastIndex(({ type }) => type === "user"));
  const [asked] = request;
  if (asked?.type !== "user") return;
  screen.print([screen.terminal.colors.dim(`Resumed after: ${excerpt(asked.text, 60)}`)]);
  for (const type of ["text", "report"]) {
    const last = request.findLast((event) => event.type === type);
    if (last) screen.show(last);
  }
}
