import { listConversations } from "../../assistant/conversation/store.js";
import type { Session } from "../../assistant/session.js";
import { InputError } from "../../input/input-error.js";
import { diffLines } from "../../report/chat/draft-view.js";
import { hanging } from "../../report/chat/rows.js";
import { excerpt } from "../../text/excerpt.js";
import { nearest } from "../../text/nearest.js";
import type { Screen } from "./screen.js";

export const RECENT_CONVERSATIONS = 10;

const HELP = {
  "/undo": "Take back the last turn, after showing what that does",
  "/diff [turn]": "Show what is uncommitted, or what the last turn changed",
  "/allow COMMAND": "Let that command run unasked in this conversation",
  "/env NAME[=VALUE]": "Pass a variable to tests and commands in the sandbox",
  "/clear": "Start a new conversation",
  "/conversations": "List the stored conversations, for --resume",
  "/help": "Show this list",
  "/exit": "Leave; Ctrl-D does too",
  "@file": "Send a file with your message",
  "!command": "Run a command yourself; the model sees its output",
  "Ctrl-C": "Stop the turn, which is a no to an open draft; at an empty prompt, leave",
  "Up, Down": "Earlier messages",
  "At a draft":
    "y applies it, and tier 3 takes the whole word yes. Anything else is a no, and the model gets your words",
};
const NAMES = Object.keys(HELP).flatMap((usage) => /^\/\w+/.exec(usage) ?? []);

/** Takes one line from the prompt: a command of Forge's, one for the shell, or a message. */
export async function runLine(
  line: string,
  session: Session,
  screen: Screen,
  signal: AbortSignal,
): Promise<void> {
  const [, name = "", rest = ""] = /^(\/[a-z]+)(?: +(.*))?$/i.exec(line) ?? [];
  try {
    // A pasted log may start with `!!!`, and Markdown with `![`.
    if (/^!(?![![]).*$/.test(line)) {
      const { isError, output } = await session.shell(line.slice(1), { signal });
      if (isError) screen.notice(output.slice(output.lastIndexOf("[") + 1, -1));
    } else if (name !== "" && (rest === "" || NAMES.includes(name)))
      await runCommand(name, rest, session, screen, signal);
    else await session.send(line, { signal });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    screen.notice(error.message);
  }
}

async function runCommand(name: string, rest: string, session: Session, screen: Screen, signal: AbortSignal) {
  const table = (pairs: [string, string][], indent: number): void =>
    screen.print(
      pairs.flatMap(([label, text]) => hanging(label.padEnd(indent), text, screen.terminal.width)),
    );
  if (name === "/allow") return screen.notice(await session.allow(rest));
  if (name === "/env") return screen.notice(session.passVariable(rest));
  if (name === "/diff" && (rest === "" || rest === "turn")) {
    const { title, diff } = await session.diff(rest || "uncommitted");
    if (diff === "") return screen.notice(title);
    return screen.print([
      ...hanging("── ", title, screen.terminal.width),
      ...diffLines(diff, screen.terminal),
    ]);
  }
  if (rest !== "") return screen.notice(`${name} doesn't take "${excerpt(rest)}". /help lists the commands.`);
  if (name === "/undo") {
    const { undone, message } = await session.undo({ signal });
    if (!undone) screen.notice(message);
  } else if (name === "/help") {
    table(Object.entries(HELP), 19);
  } else if (name === "/conversations") {
    const stored = listConversations(session.root).slice(0, RECENT_CONVERSATIONS);
    if (stored.length === 0) screen.notice("No conversation is stored in this folder.");
    table(
      stored.map(({ id, title }) => [`${excerpt(id)} `, title]),
      24,
    );
  } else {
    const near = nearest(name, NAMES);
    screen.notice(
      `Unknown command ${excerpt(name)}${near ? `; did you mean ${near}?` : "."} /help lists them.`,
    );
  }
}
