import { Journal } from "../../src/assistant/journal/journal.js";
import { journalRecorder } from "../../src/assistant/metrics/recorder.js";
import { openSession } from "../../src/assistant/session.js";

/** A process for a test to kill: it resumes the conversation in its folder, and edits one file back and forth. */
const [root, resume] = process.argv.slice(2);
let count = 0;
let record = (_event) => {};
const respond = () => {
  const [old_string, new_string] = ++count % 2 ? ["state A", "state B"] : ["state B", "state A"];
  const input = { path: "big.txt", old_string, new_string };
  return { text: "", calls: [{ id: `${process.pid}-${count}`, tool: "edit_file", input }] };
};
const ask = async ({ drafts }) => {
  console.log("asked");
  return { approved: drafts.map(({ hash }) => hash) };
};
const session = await openSession({
  root,
  resume,
  model: { respond },
  user: { channel: "test", ask },
  sandbox: false,
  onEvent: (event) => record(event),
});
record = journalRecorder(new Journal(root), console.error, session.events);
await session.send("Keep going");
