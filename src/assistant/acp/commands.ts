import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { Session } from "../session.js";
import type { Command } from "./command-list.js";
import { fenced } from "./draft-content.js";
import type { Narrator } from "./narrator.js";

/** Carries out one of the user's commands. Like a turn, an undo is told by its events. */
export async function runCommand(
  command: Command,
  session: Session,
  narrator: Narrator,
  signal: AbortSignal,
): Promise<void> {
  const answer = await answerTo(command, session, narrator, signal).catch((error) => {
    if (error instanceof InputError) return error.message;
    throw error;
  });
  if (answer !== undefined) narrator.say(fenced(answer));
}

async function answerTo(
  { name, argument }: Command,
  session: Session,
  narrator: Narrator,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (name === "allow") return session.allow(argument);
  if (name === "env") return session.passVariable(argument);
  if (name === "diff" && (argument === "" || argument === "turn")) {
    const { title, diff } = await session.diff(argument || "uncommitted");
    if (diff === "") return title;
    narrator.calls.showDiff(title, diff);
    return undefined;
  }
  if (argument !== "") return `/${name} doesn't take "${excerpt(argument)}".`;
  // The editor keeps a thread under its session's id, so only the editor can begin another.
  if (name === "clear") return "Start a new thread in your editor for a new conversation.";
  const { undone, message } = await session.undo({ signal });
  return undone ? undefined : message;
}
