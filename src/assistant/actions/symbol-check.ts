import { isTest } from "../../behavior/file-kinds.js";
import { excerpt } from "../../text/excerpt.js";
import type { TextChange } from "../consent/draft.js";
import { listed } from "../report.js";
import { type SymbolReport, unknownSymbols } from "../verify/unknown-symbols.js";
import type { Project } from "./project.js";

export interface SymbolCheck {
  /** By path: what the model is told in place of a result. */
  rejections: Map<string, string>;
  /** By path: for an unknown symbol in a test, or one that the user insists on. */
  warnings: Map<string, string>;
  /** By path: the unknown symbols. */
  names: Map<string, string[]>;
}

/** Each file is judged as all of a response's changes would leave it, so one may use what another adds. */
export async function checkSymbols(
  project: Project,
  changes: readonly (TextChange & { call: string })[],
  signal: AbortSignal,
  drafted: ReadonlyMap<string, string> = new Map(),
): Promise<SymbolCheck> {
  const files = byFile(changes);
  const reports = new Map<string, SymbolReport>();
  const rejected = new Set<string>();
  const told = toldOf(project);
  // What a rejected file would have added is then missing for the others.
  for (let count = -1; count < rejected.size; ) {
    count = rejected.size;
    const left = [...files.values()].filter(({ path, after }) => after !== null && !rejected.has(path));
    const overlay = new Map([...drafted, ...left.map(({ path, after }) => [path, after ?? ""] as const)]);
    for (const { path, before, after } of left) {
      const report = await unknownSymbols(project.root, path, before ?? "", after ?? "", { overlay, signal });
      reports.set(path, report);
      // A test may come before the code that it tests.
      if (!isTest(path) && report.unknown.some(({ name }) => !told.has(name))) rejected.add(path);
    }
  }

  const check: SymbolCheck = { rejections: new Map(), warnings: new Map(), names: new Map() };
  for (const [path, { checked, unknown }] of reports) {
    const names = listed(unknown.map(({ name }) => excerpt(name, 60)));
    const caught = rejected.has(path) ? unknown.map(({ name, nearest }) => ({ name, nearest })) : [];
    project.log.emit({
      type: "symbols",
      call: files.get(path)?.call ?? "",
      path,
      checked: Number(checked),
      unknown: caught,
    });
    if (rejected.has(path)) {
      const advice =
        "Use what exists (search_docs shows it), add the definition in the same response, or tell the user that it doesn't exist.";
      const faults = unknown.map(({ message }) => message);
      check.rejections.set(
        path,
        [`No change to ${path} was shown or applied.`, ...faults, advice].join("\n"),
      );
    } else if (unknown.length > 0) {
      const near = unknown.flatMap(({ nearest }) => nearest.slice(0, 1));
      const hint = near.length > 0 ? ` The nearest that is: ${listed(near)}.` : "";
      check.names.set(
        path,
        unknown.map(({ name }) => name),
      );
      check.warnings.set(path, `It uses ${names}, which isn't there yet.${hint}`);
    }
  }
  return check;
}

/** By path, a note for each accepted change that uses what only a declined one would have added. */
export async function missingAfterDeclines(
  { root }: Project,
  accepted: readonly TextChange[],
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const files = [...byFile(accepted).values()];
  const overlay = new Map(files.map(({ path, after }) => [path, after ?? ""]));
  const notes = new Map<string, string>();
  for (const { path, before, after } of files) {
    const { unknown } = await unknownSymbols(root, path, before ?? "", after ?? "", { overlay, signal });
    const names = listed(unknown.map(({ name }) => excerpt(name, 60)));
    if (names !== "")
      notes.set(path, `${path} uses ${names}, which isn't there without the declined change.`);
  }
  return notes;
}

function byFile<Change extends TextChange>(changes: readonly Change[]): Map<string, Change> {
  const files = new Map<string, Change>();
  for (const change of changes)
    files.set(change.path, { ...(files.get(change.path) ?? change), after: change.after });
  return files;
}

/** The checker can be wrong. Once the user has heard that a name is unknown, and gone on, the draft is theirs to judge. */
function toldOf({ log }: Project): Set<string> {
  const earlier = log.events.slice(0, log.events.length - log.request.length);
  return new Set(
    earlier.flatMap((event) => (event.type === "symbols" ? event.unknown.map(({ name }) => name) : [])),
  );
}
