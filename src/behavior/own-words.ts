// A message often holds a log, a bot's comment or a quotation. What those order, the user has not.
import { asksIn, type Message } from "./user-words.js";

/** A line that a program wrote: a level, a tool's prefix, a time, a place in a file, a stack frame or a prompt. */
const PRINTED = new RegExp(
  [
    String.raw`^\W*(?:[\w-]+ )?(?:ERR\w*!?|WARN\w*|FATAL|FAIL\w*|INFO|DEBUG|Traceback)(?!\w)`,
    String.raw`^\W*(?:(?:\w*Error|\w*Exception|[Ww]arning|error|fatal|hint|help|remote)(?:\[\w+\]| \w+\d)?:|(?:p?npm|yarn) (?:error|warn|notice)\b)`,
    String.raw`^\W*(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d|^\s*\S+\.\w+:\d+(?::\d+)?:|^\s+at \S.*:\d+`,
    String.raw`^\s*(?:[$❯➜✖✗✘×│⎿] |\[[\w:-]+\] )|\bexit(?:ed with)? (?:code|status) \d`,
  ].join("|"),
);
const OUTPUT = String.raw`\b(?:says?|said|prints?|printed|shows?|reads|reports?|suggests?|tells me|wrote|logs?|output|errors?|warnings?|message|fails with|(?:I|we) (?:get|got|see))\b`;
const LEADS_IN = new RegExp(`${OUTPUT}[^.:]{0,40}:\\s*$`, "i");
const QUOTES = new RegExp(
  String.raw`(?<=${OUTPUT}(?: this| that)?)(?::? *(?:"[^"]*"|“[^”]*”)|: .*)|(?<=\b(?:says|said|tells me)) to .*?(?=[.,;] |$)`,
  "gi",
);
/** A program's advice says "you can" and "please" too, but none of this. */
const PERSONAL =
  /^(?=[a-z]).*\b(?:(?:this|for) once|just this time|(?:ok|okay|fine) (?:by|with) me|I (?:don't mind|allow)|go ahead|ignore (?:the|my|our) [\w-]+ rule)\b/i;
const ORDERS_BLOCK =
  /^\W*(?:(?:please|now|then|just|can you) )*(?:run|execute)\b[^.\n]{0,60}\n+```\w*\n([^`]{1,400})```/gim;

/** The message without what was pasted into it. */
export function ownWords(message: Message): Message {
  let own: Message | undefined;
  const read = (): Message => {
    const text = typedIn(message.text);
    if (text === message.text) return message;
    // After its own clauses come those of an offer that it accepts.
    return { text, asks: [...asksIn(text), ...message.asks.slice(asksIn(message.text).length)] };
  };
  return {
    get text() {
      own ??= read();
      return own.text;
    },
    get asks() {
      own ??= read();
      return own.asks;
    },
  };
}

function typedIn(message: string): string {
  if (!/[\n:"“>]|(?:says|said|me) to /.test(message)) return message;
  const lines = message
    .replace(ORDERS_BLOCK, (_, commands: string) => commands.replace(/^(?:\$ )?(?=\S)/gm, "Run "))
    .replace(/```[\s\S]*?(?:```|$)/g, "\n")
    .split("\n");
  // A paste ends at a blank line. One that was announced may begin after it.
  let paste: "none" | "announced" | "open" = "none";
  const last = lines.findLastIndex((line) => line.trim() !== "");
  const typed = lines.filter((line, at) => {
    const start = line.slice(0, 200);
    // People also type on directly under a log.
    if (at === last && PERSONAL.test(start) && PRINTED.test(lines[at - 1]?.slice(0, 200) ?? ""))
      paste = "none";
    if (line.trim() === "") paste = paste === "announced" ? paste : "none";
    else if (paste !== "none" || (lines.length > 1 && PRINTED.test(start))) paste = "open";
    else if (LEADS_IN.test(line.slice(-100))) paste = "announced";
    return paste !== "open" && !/^\s*>/.test(start);
  });
  return typed.map((line) => line.replace(QUOTES, "")).join("\n");
}
