import { isProse } from "../../behavior/file-kinds.js";
import { printable } from "../../text/printable.js";
import { maskSecrets } from "../../text/secrets.js";
import type { Change, Files } from "../lint/changes.js";
import { leaksIn } from "../lint/edit-in-prompt.js";
import { promptOf } from "../lint/lint-variant.js";
import { namedFiles } from "../lint/named-files.js";
import { statedEdits } from "../lint/stated-edits.js";

export interface CommitPrompt {
  text: string;
  /** Sentences of the message that gave the fix away. */
  removed: string[];
  /** So little is left that an agent may not know what to do. */
  vague: boolean;
}

const MAX_MESSAGE_CHARS = 4000;
const MAX_NAMES = 10;
const SUBJECT_WORDS = 12;
const TRAILER =
  /^(?:-{3,}|[\w-]+-(?:by|id|to|on):.*|cc:.*|\(cherry picked from.*|(?:fix(?:es)?|closes?|resolves?|refs?):? (?:#\d+|https?:\S+)\.?)$/gim;
/** A code block, or a sentence with the space after it. */
const PIECE = /```[\s\S]*?(?:```|$)\s*|[\s\S]+?(?:[.!?](?=\s)|\n(?=\n|[-*] |```)|$)\s*/g;
const DEFINED =
  /\b(?:def|fn|func|function|class|struct|enum|type|const|interface)\s+(?:\([^)]{0,80}\)\s*)?([A-Za-z_]\w{2,})/g;
const STRING = /(["'])(.{0,200}?)\1/g;
const TEST_NAME = /\b(?:def|fn|func) ((?:test|Test)\w+)|\b(?:it|test)\(\s*["'`]([^"'`\n]{3,120})/g;

export function commitPrompt(
  message: string,
  files: Files,
  changes: readonly Change[],
  hidden: Files,
): CommitPrompt {
  const code = changes.filter(({ path }) => !isProse(path));
  const leaks = (text: string) => {
    const prompt = promptOf(text, code, [...files.keys()]);
    const named = namedFiles(text, [...files.keys()]);
    return (
      leaksIn(prompt, code).length > 0 || statedEdits(prompt, code).some(({ path }) => named.includes(path))
    );
  };
  const plain = maskSecrets(printable(message)).replace(TRAILER, "").slice(0, MAX_MESSAGE_CHARS).trim();
  const removed: string[] = [];
  let kept = "";
  for (const piece of plain.match(PIECE) ?? []) {
    if (leaks(kept + piece)) removed.push(piece.trim());
    else kept += piece;
  }
  const words = (kept.match(/\p{L}{2,}/gu) ?? []).length;
  const vague = words < 4;
  // A subject alone, such as "security patch for" and a number, seldom says what the behaviour should be.
  const tests = words < SUBJECT_WORDS ? newTestNames(files, hidden).filter((name) => !leaks(name)) : [];
  const names = namesThatTestsNeed(files, code, hidden).filter((name) => !kept.includes(name));
  const paragraphs = [
    kept.trim() === ""
      ? "This project has a bug. Please find it and fix it."
      : `Please make this change:\n\n${kept.trim()}`,
    ...(tests.length > 0 ? [`It will be checked by tests named: ${tests.join("; ")}.`] : []),
    ...(names.length > 0
      ? [`The tests expect these names and messages: ${names.map((name) => `\`${name}\``).join(", ")}.`]
      : []),
  ];
  return { text: `${paragraphs.join("\n\n")}\n`, removed, vague };
}

function newTestNames(files: Files, hidden: Files): string[] {
  return [...hidden]
    .flatMap(([path, text]) =>
      Array.from(text.matchAll(TEST_NAME), (match) => match[1] ?? match[2] ?? "").filter(
        (name) => !files.get(path)?.includes(name),
      ),
    )
    .slice(0, MAX_NAMES);
}

/** No agent could guess a name, a file or a message that the fix brings in and the hidden tests use. */
function namesThatTestsNeed(files: Files, changes: readonly Change[], hidden: Files): string[] {
  const wordsOf = (texts: Files) => new Set([...texts.values()].flatMap((text) => text.match(/\w+/g) ?? []));
  const [known, used] = [wordsOf(files), wordsOf(hidden)];
  const isNeeded = (name = "") => used.has(name) && !known.has(name);
  const holds = (texts: Files, message: string) => [...texts.values()].some((text) => text.includes(message));
  const isExpected = (message: string) =>
    message.includes(" ") && holds(hidden, message) && !holds(files, message);
  const names = changes.flatMap(({ path, before, newLines }) => [
    ...(before === undefined && isNeeded(/(\w+)\.\w+$/.exec(path)?.[1]) ? [path] : []),
    ...Array.from(newLines.join("\n").matchAll(DEFINED), ([, name = ""]) => name).filter(isNeeded),
    ...Array.from(newLines.join("\n").matchAll(STRING), ([, , message = ""]) => message).filter(isExpected),
  ]);
  return [...new Set(names)].slice(0, MAX_NAMES);
}
