import { lineText } from "../json/line-text.js";
import { parseJson } from "../json/scan.js";

const RECORD_START = Buffer.from('{"parentUuid":');
const DETAIL = Buffer.from(',"toolUseResult":');
const WRITE_DETAIL = Buffer.from(',"toolUseResult":{"type":"update"');
const CLOSING_BRACE = 0x7d;
/** Shorter lines cost less to parse than to look into. */
const MIN_BYTES = 2000;
const HEAD_BYTES = 600;
const PROGRESS = /^[^{]*\{[^{]*"type":"progress"/;
const SCREEN_PROGRESS = /"data":\{"type":"(?!agent_|skill_)/;
const HISTORY = ',"normalizedMessages":[{';
const AFTER_HISTORY = '],"type":"agent_progress"';
const NOTHING = Object.freeze({});

const findRecordStart = finder(RECORD_START, "Uuid");
const findDetail = finder(DETAIL, "UseR");

function holdsAt(line: Buffer, bytes: Buffer, at: number): boolean {
  for (let index = 0; index < bytes.length; index++) if (line[at + index] !== bytes[index]) return false;
  return true;
}

/** `indexOf` halts at each byte that could begin a match, so this looks for a rare piece of `bytes` first. */
function finder(bytes: Buffer, rarePiece: string): (line: Buffer, from: number) => number {
  const piece = Buffer.from(rarePiece);
  const offset = bytes.indexOf(piece);
  return (line, from) => {
    for (let at = line.indexOf(piece, from + offset); at >= 0; at = line.indexOf(piece, at + 1)) {
      if (holdsAt(line, bytes, at - offset)) return at - offset;
    }
    return -1;
  };
}

/**
 * Most of a project file is echoes: `progress` lines repeat a command's output as it grows, and `toolUseResult`
 * repeats the result before it. These byte sequences can't occur inside a JSON string, where their quotes would be escaped.
 */
export function skimClaudeLine(line: Buffer): unknown {
  if (line.length < MIN_BYTES || line[line.length - 1] !== CLOSING_BRACE) return undefined;
  if (!holdsAt(line, RECORD_START, 0)) return undefined;
  const head = line.toString("latin1", 0, HEAD_BYTES);
  if (head.includes('progress"') && PROGRESS.test(head)) {
    if (!SCREEN_PROGRESS.test(head)) return withoutHistory(line);
    return findRecordStart(line, 1) < 0 ? NOTHING : undefined;
  }
  // Newer versions name the sub-agent after the detail.
  if (!head.slice(0, 100).includes('"isSidechain":false')) return undefined;
  const detail = findDetail(line, 0);
  if (detail < 0 || holdsAt(line, WRITE_DETAIL, detail) || findRecordStart(line, detail) >= 0)
    return undefined;
  line[detail] = CLOSING_BRACE;
  const record = parseJson(lineText(line.subarray(0, detail + 1)));
  line[detail] = DETAIL[0] ?? 0;
  return record;
}

/** Some versions repeat a sub-agent's whole history with each of its messages. */
function withoutHistory(line: Buffer): unknown {
  const start = line.indexOf(HISTORY);
  const end = start < 0 ? -1 : line.lastIndexOf(AFTER_HISTORY);
  if (end <= start || findRecordStart(line, 1) >= 0) return undefined;
  return parseJson(line.toString("utf8", 0, start) + line.toString("utf8", end + 1));
}
