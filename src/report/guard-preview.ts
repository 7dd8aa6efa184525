import { GUARD_ACTIONS, type Preview, type PreviewedRule } from "../guard/preview.js";
import { plural } from "../text/plural.js";
import { figure } from "./numbers.js";
import { renderCaption, renderSection } from "./section-view.js";
import { listSections } from "./summary/figures.js";
import type { Figure } from "./summary/model.js";
import { type Terminal, wrap } from "./terminal.js";

const TITLES = {
  deny: "Denied",
  ask: "Put to you first",
  "push-back": "Pushed back at a stop",
  nudge: "Nudged",
};

/** `show` gives what `forge show` takes to open an example. */
export function renderPreview(
  { transcripts, toolCalls, actions, rules, skipped }: Preview,
  show: (example: PreviewedRule["example"]) => string,
  terminal: Terminal,
): string[] {
  const item = ({ rule, action, says, count, unsure, transcripts, example }: PreviewedRule): Figure => ({
    text: `${rule}: ${plural(count, "time")}${unsure > 0 ? `, and perhaps ${figure(unsure)} more,` : ""} in ${plural(transcripts, "session")}`,
    tone: action === "deny" ? "bad" : "fair",
    quote: says,
    detail: `For example: ${example.what}`,
    command: `forge show ${show(example)}`,
  });
  const sections = [
    ...GUARD_ACTIONS.flatMap((action) =>
      listSections(TITLES[action], rules.filter((rule) => rule.action === action).map(item)),
    ),
    ...listSections(
      "Skipped",
      skipped.slice(0, 10).map(({ file, reason }) => ({ text: `${file}: ${reason}` })),
    ),
  ];
  const verdict =
    transcripts === 0
      ? "No session to replay."
      : `In ${plural(transcripts, "session")} of ${plural(toolCalls, "call")}, the guard would have denied ${figure(actions.deny)}, asked you about ${figure(actions.ask)}, pushed back ${plural(actions["push-back"], "time")} and nudged ${plural(actions.nudge, "time")}.`;
  const caveat = rules.some(({ unsure }) => unsure > 0)
    ? '"Perhaps" turns on the state of your files or branches, which a transcript doesn\'t show.'
    : undefined;
  return [
    ...wrap(verdict, terminal.width).map((line) => terminal.colors.bold(line)),
    ...sections.flatMap((section) => renderSection(section, terminal)),
    ...renderCaption(caveat, terminal),
  ];
}
