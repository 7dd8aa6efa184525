import { visible } from "../../../../src/text/visible.js";
import type { Asked, Attached, Call, Item } from "../messages.js";
import { drawPart, plainCode } from "./code.js";
import { button, type Child, element } from "./elements.js";
import type { Files } from "./files.js";
import { post } from "./host.js";
import { fileLink, markdown } from "./markdown.js";

const MARKS: Record<Call["status"], [sign: string, words: string]> = {
  pending: ["○", "waiting"],
  in_progress: ["◐", "running"],
  completed: ["✓", "done"],
  failed: ["✕", "failed"],
  skipped: ["–", "not run"],
};
const SHOWN_OUTPUT = { lines: 20, chars: 4000 };

/** An entry of the log. A draft that still waits is not one: it is in the dock. */
export function drawItem(item: Item, files: Files): HTMLElement {
  switch (item.type) {
    case "user":
      return element("div", "user", element("p", "", item.text), ...item.attached.map(drawAttached));
    case "answer":
      return element("div", "answer", markdown(item.text, files));
    case "thought":
      return folded("thought", ["Thinking"], markdown(item.text, files));
    case "notice":
    case "error":
      return element("p", item.type, item.text);
    case "report": {
      const rows = Object.entries({ Changed: item.changed, Tests: item.tests, Left: item.left });
      const cells = rows.flatMap(([name, text]) => [element("dt", "", name), element("dd", "", text)]);
      return element("dl", "report", ...cells);
    }
    case "call":
      return item.question ? drawAnswered(item, item.question) : drawCall(item);
  }
}

function folded(className: string, summary: Child[], ...content: Child[]): HTMLElement {
  return element("details", className, element("summary", "", ...summary), ...content);
}

function drawAttached({ path, line, label, text }: Attached): HTMLElement {
  const link = fileLink({ path, line }, label);
  if (text === undefined) return element("div", "about", link);
  return folded("about", [link], plainCode(text.trimEnd()));
}

function drawCall(call: Item & Call): HTMLElement {
  const { id, title, status, output, diff } = call;
  const [sign, words] = MARKS[status];
  const mark = element("span", "mark", sign);
  mark.role = "img";
  mark.ariaLabel = words;
  if (output && status !== "in_progress")
    return folded(`call ${status}`, [mark, title], drawOutput(id, output));
  return element(
    "div",
    `call ${status}`,
    mark,
    title,
    output && drawOutput(id, output),
    diff && drawDiff(id, diff),
  );
}

function drawOutput(id: number, output: string): HTMLElement {
  const lines = output.split("\n");
  const end = lines.slice(-SHOWN_OUTPUT.lines).join("\n").slice(-SHOWN_OUTPUT.chars);
  const about = end === output ? "" : `The end of ${lines.length} lines`;
  const open = button("Open output", "quiet", () => post({ type: "open-output", id, kind: "log" }));
  const caption = element("figcaption", "", element("span", "", about), open);
  return element("figure", "", caption, plainCode(end, "output"));
}

function drawDiff(id: number, diff: string): HTMLElement {
  const open = button("Open diff", "quiet", () => post({ type: "open-output", id, kind: "diff" }));
  return element("figure", "tall", element("figcaption", "", open), drawPart({ role: "diff", text: diff }));
}

function drawAnswered(call: Item & Call, asked: Asked): HTMLElement {
  const outcome = outcomeOf(call, asked);
  const output = call.output && drawOutput(call.id, call.output);
  const card = element(
    "section",
    `card tier-${asked.tier} ${asked.state} ${call.status}`,
    element("header", "", element("h2", "", asked.title), element("span", "badge", outcome)),
    asked.sentence && element("p", "sentence", asked.sentence),
    ...asked.warnings.map((warning) => element("p", "warning", visible(warning))),
    asked.words && element("p", "muted", `You typed: ${asked.words}`),
    asked.parts.length > 0 && folded("", ["Show the draft"], ...asked.parts.map(drawPart)),
    output && (call.status === "in_progress" ? output : folded("", ["Show the output"], output)),
  );
  card.ariaLabel = `${outcome}: ${asked.title}`;
  return card;
}

function outcomeOf({ status }: Call, { state, tier }: Asked): string {
  if (state === "rejected") return tier === 3 ? "Declined" : "Rejected";
  if (state === "outdated") return "Out of date";
  if (state === "void") return "Not answered";
  if (status === "completed") return "Done";
  if (status === "failed") return "Failed";
  if (status === "skipped") return "Not run";
  return state === "accepted" ? "Accepted" : "Answered";
}
