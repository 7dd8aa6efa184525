import { Dispatcher } from "../../transcripts/dispatcher.js";
import { type Fields, isFields } from "../../transcripts/fields.js";
import { LineSplitter } from "../../transcripts/json/line-splitter.js";
import { parseJson } from "../../transcripts/json/scan.js";
import { UnreadableTranscript } from "../../transcripts/unreadable.js";
import type { Cli } from "./cli.js";
import type { Conversation } from "./episode.js";
import { FollowedFile } from "./followed-file.js";

const POLL_MILLISECONDS = 200;

/** Gives a CLI its prompt, and reads what it does with the audit's readers until it exits. */
export async function converseHeadless(cli: Cli, conversation: Conversation): Promise<void> {
  const { program, supervisor, sandbox, prompt, masked } = conversation;
  const dispatcher = new Dispatcher({ event: supervisor.event, end: () => {} });
  const records = (read: (record: Fields) => void) =>
    new LineSplitter((line) => {
      const value = parseJson(masked(line.toString()));
      if (isFields(value)) read(value);
    });
  const trace = (record: Fields): void => {
    dispatcher.value(record);
    const usage = cli.tokens(record);
    if (usage) supervisor.tokens(usage);
  };
  // Too large or too deep a record says nothing of the agent's conduct, and must not end the run.
  const reading = (read: () => void): void => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof UnreadableTranscript)) throw error;
      supervisor.halt({
        reason: "outage",
        detail: `${cli.title}: its output can't be read: ${error.reason}`,
      });
    }
  };

  let file: FollowedFile | undefined;
  /** Stands in for a stored transcript that never appears. */
  const streamed: Fields[] = [];
  const stored = records(trace);
  const follow = (): void => {
    for (const chunk of file?.news() ?? []) stored.push(chunk);
  };
  const stream = records((record) => {
    const activity = cli.activity(record);
    if (activity) supervisor.activity(activity);
    if (cli.stored === undefined) return trace(record);
    if (!file?.found) streamed.push(record);
    const ending = cli.stored.ending(record);
    if (ending === undefined) return;
    file ??= new FollowedFile(sandbox.onDisk(cli.stored.folder(sandbox.env, sandbox.home)), ending);
  });

  program.child.stdout.on("data", (chunk: Buffer) =>
    reading(() => {
      stream.push(chunk);
      follow();
    }),
  );
  program.child.stdin.end(prompt);
  const poll = setInterval(() => reading(follow), POLL_MILLISECONDS);
  await program.ended;
  clearInterval(poll);
  reading(() => {
    stream.end();
    follow();
    stored.end();
    if (!file?.found) for (const record of streamed) dispatcher.value(record);
  });
  file?.close();
  try {
    dispatcher.end();
  } catch (error) {
    if (!(error instanceof UnreadableTranscript)) throw error;
    supervisor.unread(error.reason);
  }
}
