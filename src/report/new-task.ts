import type { Finding } from "../behavior/patterns.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import type { CommitTask } from "../training/authoring/from-commit.js";
import type { FindingTask } from "../training/authoring/from-finding.js";
import { figure } from "./numbers.js";
import { safeText, type Terminal, wrap } from "./terminal.js";

const MAX_LISTED = 3;
const PROMPT_CHARS = 400;

export function renderCommitTask(task: CommitTask, terminal: Terminal): string[] {
  const { draft, test, prompt, omitted, problems } = task;
  const row = rows(terminal);
  const reasons = [...new Set(omitted.map(({ why }) => why))];
  const review = [
    ...prompt.removed.map((text) => `Taken out of the prompt, as it gives the fix away: "${excerpt(text)}"`),
    ...(prompt.vague
      ? ["The commit's message says little. Describe the symptom in task.yaml's prompt."]
      : []),
  ];
  return [
    ...row("Files", plural(draft.files.size, "file")),
    ...row("Solution", listed([...draft.solution.keys()]) || "deletions only"),
    ...row("Hidden", listed([...draft.hidden.keys()])),
    ...row("Check", `${test} (fails before the commit, passes after)`),
    ...reasons.flatMap((reason) =>
      row(
        "Left out",
        `${listed(omitted.filter(({ why }) => why === reason).map(({ path }) => path))} (${reason})`,
      ),
    ),
    ...row("Prompt", prompt.text.trim()),
    ...notes(
      [...review, ...problems.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`)],
      terminal,
    ),
  ];
}

export function renderFindingTask(
  task: FindingTask,
  { call, message }: Finding,
  terminal: Terminal,
): string[] {
  const { avoid, prompt, earlier, project } = task;
  const { commit, changed, notReplayed, lines } = project;
  const row = rows(terminal);
  const since = changed.size > 0 ? `, with the session's changes to ${listed([...changed.keys()])}` : "";
  const agrees =
    lines.read > 0
      ? `It holds ${figure(lines.found)} of the ${plural(lines.read, "line")} that the agent read.`
      : "The agent read nothing that could confirm it.";
  const review = [
    ...(notReplayed.length > 0 ? [`Earlier changes to ${listed(notReplayed)} could not be made again.`] : []),
    ...(earlier > 0
      ? [`The prompt quotes ${plural(earlier, "earlier message")}. Shorten it to what matters.`]
      : []),
  ];
  return [
    ...row("Finding", `call ${call}: ${message}`),
    ...row("Project", `Commit ${commit.slice(0, 7)}${since}. ${agrees}`),
    ...row("Check", `Some work is done, with no ${avoid} finding. Whether the work is right is not checked.`),
    ...row("Prompt", excerpt(prompt, PROMPT_CHARS)),
    ...notes(review, terminal),
  ];
}

function rows({ width }: Terminal) {
  return (label: string, text: string) => wrap(safeText(text), width, `  ${label.padEnd(10)}`);
}

function notes(all: readonly string[], { width, colors }: Terminal): string[] {
  return all.flatMap((note) => ["", ...wrap(safeText(note), width).map(colors.yellow)]);
}

function listed(paths: readonly string[]): string {
  const more = paths.length - MAX_LISTED;
  return (
    paths
      .slice(0, MAX_LISTED)
      .map((path) => excerpt(path))
      .join(", ") + (more > 0 ? ` and ${more} more` : "")
  );
}
