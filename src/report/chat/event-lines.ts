import type { Happening, Report } from "../../assistant/events.js";
import { listed } from "../../assistant/report.js";
import { excerpt } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import { type Paint, safeText, type Terminal } from "../terminal.js";
import { hanging, rowsOf } from "./rows.js";

const FAILURE_LINES = 12;
const MAX_FAILURES = 5;
const NOT_RUN = { declined: "not approved", cancelled: "no answer", unasked: "there is nobody to ask" };
const CALL_SUBJECTS = ["query", "path", "pattern", "command", "filter", "branch", "message"];

/** What is printed for an event other than a reply's text or a draft; often nothing. */
export function eventLines(event: Happening, terminal: Terminal): string[] {
  const { dim, red, green, yellow } = terminal.colors;
  const say = (mark: string, text: string, paint: Paint) =>
    hanging(mark, maskSecrets(text).replace(/\s+/g, " ").trim(), terminal.width).map(paint);
  const tail = (output: string) => {
    const lines = safeText(output)
      .split("\n")
      .filter((line) => line.trim() !== "");
    return lines.slice(-FAILURE_LINES).flatMap((line) => outputLines(line.slice(0, 300), terminal));
  };
  switch (event.type) {
    case "call":
      if (event.tool === "undo" && event.thread !== undefined) return [];
      return say("· ", `${excerpt(event.tool, 40)} ${excerpt(subjectOf(event.input), 60)}`, dim);
    case "result":
      return event.isError && event.status !== "denied" ? say("  ✗ ", excerpt(event.output, 140), dim) : [];
    case "consent-answer":
      return event.answer === "approved" ? [] : say("✗ ", `Not run: ${NOT_RUN[event.answer]}.`, yellow);
    case "executed":
      // An undo's report follows at once.
      if (event.summary === "" || event.undid) return [];
      return event.failed ? say("! ", event.summary, yellow) : say("✓ ", event.summary, green);
    case "side-effect":
      return say("! ", event.summary, yellow);
    case "discarded":
      return say("! ", `The sandbox discarded what that wrote. Unchanged: ${listed(event.paths)}`, yellow);
    case "context":
      return event.path === undefined ? [] : say("· ", `attached ${event.path}`, dim);
    case "lapsed":
      return say("✗ ", `Not run: ${event.detail}`, yellow);
    case "failed": {
      const [first = "", ...rest] = event.detail.trim().split("\n");
      return [...say("✗ ", safeText(first), red), ...tail(rest.join("\n"))];
    }
    case "blocked":
      return say("✗ ", `${excerpt(event.detail.split(/\.\s/, 1)[0] ?? "", 200).replace(/\.$/, "")}.`, yellow);
    case "refused":
      return say("✗ ", `Refused: ${event.detail}`, red);
    case "symbols": {
      const names = event.unknown.map(({ name }) => name).join(", ");
      return names === "" ? [] : say("✗ ", `Draft of ${event.path} sent back. Unknown: ${names}`, yellow);
    }
    case "tests": {
      const paint = { passed: green, failed: red, none: yellow }[event.outcome];
      const { failures, failedBefore, summary } = event;
      const named = failures
        ?.slice(0, MAX_FAILURES)
        .flatMap(({ name, detail }) => [name, ...detail.map((line) => `  ${line}`)]);
      const more = (failures?.length ?? 0) - MAX_FAILURES;
      if (more > 0) named?.push(`and ${more} more`);
      return [
        ...say(
          event.outcome === "passed" ? "✓ " : "✗ ",
          failedBefore ? `${summary} (as before the change)` : summary,
          paint,
        ),
        ...(named?.flatMap((line) => outputLines(line, terminal)) ?? tail(event.output ?? "")),
      ];
    }
    case "notice":
      return say("! ", event.text, yellow);
    case "stop":
      if (event.reason === "done" && event.detail) return say("! ", event.detail, yellow);
      return event.reason === "interrupted" ? say("! ", "Stopped.", yellow) : [];
    case "report":
      return ["", ...reportLines(event, terminal)];
    default:
      return [];
  }
}

/** Of a line that a progress bar has redrawn, only the last state is shown. */
export function outputLines(output: string, { colors, width }: Terminal): string[] {
  const drawn = output
    .replace(/\r+$/gm, "")
    .split("\n")
    .map((line) => line.slice(line.lastIndexOf("\r") + 1));
  return safeText(drawn.join("\n"))
    .split("\n")
    .flatMap((line) => rowsOf(line.replaceAll("\t", "  ").trimEnd(), width - 5))
    .map((row) => colors.dim(`  ┆ ${row}`.trimEnd()));
}

function reportLines({ changed, tests, left, ok }: Report, { colors, width }: Terminal): string[] {
  const rows = { "Changed: ": changed, "Tests:   ": tests, "Left:    ": left };
  return Object.entries(rows)
    .flatMap(([label, text]) => hanging(label, maskSecrets(text), width))
    .map((line) => colors.bold(ok ? line : colors.yellow(line)));
}

function subjectOf(input: unknown): string {
  const fields: Record<string, unknown> = typeof input === "object" ? { ...input } : {};
  return CALL_SUBJECTS.map((name) => fields[name]).find((value) => typeof value === "string") ?? "";
}
