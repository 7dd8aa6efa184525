import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { contentText, type Fields, fields, string } from "../fields.js";
import { findLines } from "../json/line-finder.js";
import { parseJson } from "../json/scan.js";

/** Such an id begins with the time at which it was made. */
const DATED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7/;
const DATE_CHARS = 13;
const DAY_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

/**
 * Before Codex kept a pointer to it, a forked session opened with a copy of its parent's records, dated anew. The
 * copy ends at the first turn that is younger than the fork or, where turns have no dates, that the parent lacks.
 */
export class ParentHistory {
  private dated = false;
  private parentItems: ReadonlySet<string> | undefined;

  constructor(
    private readonly fork: { id: string; parent: string },
    private readonly file: string | undefined,
  ) {}

  /** Asked of each record after the header, until it is false. */
  holds({ type, payload }: Fields): boolean {
    const item = fields(payload);
    const turn = string(item.turn_id) ?? "";
    if (item.type === "task_started" && DATED_ID.test(turn) && DATED_ID.test(this.fork.id)) {
      this.dated = true;
      return turn.slice(0, DATE_CHARS) < this.fork.id.slice(0, DATE_CHARS);
    }
    if (this.dated || type !== "response_item") return true;
    this.parentItems ??= this.readParent();
    return this.parentItems.has(keyOf(item));
  }

  private readParent(): Set<string> {
    const keys = new Set<string>();
    const parent = this.file && findRollout(dirname(this.file), this.fork.parent);
    if (!parent) return keys;
    findLines(parent, '"response_item"', (line) => {
      keys.add(keyOf(fields(fields(parseJson(line.toString())).payload)));
    });
    return keys;
  }
}

function keyOf({ type, call_id, content, summary }: Fields): string {
  return `${string(type)} ${string(call_id) ?? contentText(content ?? summary).slice(0, 500)}`;
}

function findRollout(folder: string, id: string): string | undefined {
  const root = folder.replace(DAY_FOLDER, "");
  const names = readdirSync(root, { recursive: root !== folder, encoding: "utf8" });
  const name = names.find((candidate) => candidate.endsWith(`${id}.jsonl`));
  return name && join(root, name);
}
