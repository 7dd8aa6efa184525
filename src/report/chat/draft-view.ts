import type { Draft } from "../../assistant/consent/draft.js";
import { visible } from "../../text/visible.js";
import type { Paint, Terminal } from "../terminal.js";
import { hanging, rowsOf } from "./rows.js";

/** Past this many rows, the titles and warnings may have left the screen, and are said again above the question. */
const SCREEN_ROWS = 20;
const VERBS: Partial<Record<Draft["kind"], string>> = {
  commit: "Commit",
  command: "Run",
  move: "Move",
  undo: "Undo",
};

/** All that a person needs to answer. No part of a diff, message or command is cut or masked. */
export function renderDrafts(drafts: readonly Draft[], terminal: Terminal): string[] {
  const { colors, width } = terminal;
  const headOf = (draft: Draft, index: number, withMessage = false): string[] => [
    ...hanging(drafts.length > 1 ? `── ${index + 1}. ` : "── ", draft.title, width).map(colors.bold),
    ...(withMessage && draft.kind === "commit"
      ? quoted(draft.message.split("\n", 1)[0] ?? "", String, terminal)
      : []),
    ...newWarnings(draft, drafts.slice(0, index))
      .flatMap((warning) => hanging("Warning: ", warning, width))
      .map(colors.yellow),
  ];
  const lines = drafts.flatMap((draft, index) => ["", ...headOf(draft, index), ...bodyOf(draft, terminal)]);
  if (lines.length > SCREEN_ROWS)
    lines.push("", ...drafts.flatMap((draft, index) => headOf(draft, index, true)));
  const restated = drafts
    .filter(({ tier }) => tier === 3)
    .flatMap(({ restatement, title }) => [
      colors.inverse(" TIER 3 "),
      ...hanging("!! ", restatement ?? title, width),
    ]);
  return [...lines, ...restated.map((line) => colors.bold(colors.red(line)))];
}

/** Several edits of one file can have the same warning. */
function newWarnings({ warnings, paths }: Draft, earlier: readonly Draft[]): string[] {
  const told = earlier.filter((it) => it.paths.join() === paths.join()).flatMap((it) => it.warnings);
  return warnings.filter((warning) => !told.includes(warning));
}

export function questionPrompt(drafts: readonly Draft[], { colors }: Terminal): string {
  const [first] = drafts;
  if (first?.tier === 3) return colors.bold(colors.red('Type "yes" to go ahead: '));
  if (drafts.length > 1) return colors.bold(`Apply all ${drafts.length}? [y/N, or numbers] `);
  const verb = VERBS[first?.kind ?? "edit"] ?? "Apply";
  const always = first?.kind === "command" && first.allowable ? "(a: always, in this conversation) " : "";
  return colors.bold(`${verb}? [y/N] `) + colors.dim(always);
}

function bodyOf(draft: Draft, terminal: Terminal): string[] {
  const plain = (text: string) => text.split("\n").flatMap((line) => quoted(line, String, terminal));
  switch (draft.kind) {
    case "command":
      return [
        ...plain(`$ ${draft.command}`),
        ...hanging("Why ask: ", draft.reason, terminal.width).map(terminal.colors.dim),
      ];
    case "move":
      return [];
    case "push":
      return draft.commits.flatMap(plain);
    case "commit":
      return [...plain(`${draft.message.trimEnd()}\n`), ...diffLines(draft.diff, terminal)];
    default:
      return diffLines(draft.diff, terminal);
  }
}

export function diffLines(diff: string, terminal: Terminal): string[] {
  if (diff.trim() === "") return [];
  const { green, red, cyan } = terminal.colors;
  const paints: Record<string, Paint> = { "+": green, "-": red, "@": cyan };
  const lines = diff.replace(/\n$/, "").split("\n");
  const content = lines.filter((line) => /^(?!--- |\+\+\+ )[-+ ]/.test(line));
  // Where every line has one, a carriage return is the file's line ending and no news.
  const crlf = content.every((line) => line.endsWith("\r"));
  return lines.flatMap((line) =>
    quoted(crlf ? line.replace(/\r$/, "") : line, paints[line.charAt(0)] ?? String, terminal),
  );
}

/** A row that goes on from the one above has a gutter of its own, so it can't pass for another line. */
function quoted(line: string, paint: Paint, { colors, width }: Terminal): string[] {
  return rowsOf(visible(line), width - 3).map(
    (row, index) => colors.dim(index === 0 ? "┆ " : "↪ ") + paint(row),
  );
}
