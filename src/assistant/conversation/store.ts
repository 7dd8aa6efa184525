import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { decodeText, type Encoding, encodeFile, encodingOf, UTF8 } from "../../input/decode.js";
import { InputError } from "../../input/input-error.js";
import { FORGE_IGNORE } from "../../rules/project.js";
import { excerpt } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import { replacePrivateFile } from "../../workspace/replace-file.js";
import type { AssistantEvent } from "../events.js";
import { conversationEvent } from "./stored-events.js";

const FORMAT = "forge-conversation";
const VERSION = 1;
const MAX_BYTES = 256 * 1024 * 1024;
const ID = /^\w[\w-]{0,80}$/;
/** A project's settings are the one thing here that belongs in its history. */

export interface StoredConversation {
  id: string;
  /** The start of the first message. */
  title: string;
  /** ISO 8601. */
  updated: string;
}

function folderOf(root: string): string {
  return join(root, ".forge", "conversations");
}

export function newConversationId(): string {
  const time = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, "")
    .replace("T", "-");
  return `${time}-${randomBytes(3).toString("hex")}`;
}

/** Makes the project's `.forge` folder, which git ignores, and gives its path. */
export function forgeFolder(root: string): string {
  const folder = join(root, ".forge");
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, ".gitignore")))
    writeFileSync(join(folder, ".gitignore"), FORGE_IGNORE, { flag: "wx" });
  return folder;
}

/** Each event is one line, added in one write: a crash can cut only the last. */
export function conversationWriter(root: string, id: string): (event: AssistantEvent) => void {
  const file = join(folderOf(root), `${id}.jsonl`);
  let encoding: Encoding | undefined;
  return (event) => {
    const line = JSON.stringify(event, (_, value) =>
      typeof value === "string" ? maskSecrets(value) : value,
    );
    let lead = "";
    if (!existsSync(file)) {
      forgeFolder(root);
      replacePrivateFile(file, `${JSON.stringify({ format: FORMAT, version: VERSION })}\n`);
      encoding = UTF8;
    } else if (encoding === undefined) {
      // The last line may be cut, and an editor may have saved the file in its own way.
      lead = "\n";
      encoding = { name: encodingOf(readFileSync(file)), mark: false };
    }
    appendFileSync(file, encodeFile(`${lead}${line}\n`, encoding));
  };
}

/** Newest first. */
export function listConversations(root: string): StoredConversation[] {
  return storedIds(root).flatMap(({ id, updated }) => {
    try {
      const first = loadConversation(root, id).events.find((event) => event.type === "user");
      return first ? [{ id, title: excerpt(first.text, 80), updated }] : [];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
}

function storedIds(root: string): Omit<StoredConversation, "title">[] {
  const folder = folderOf(root);
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(".jsonl"))
    .map(({ name }) => ({
      id: name.slice(0, -".jsonl".length),
      updated: statSync(join(folder, name)).mtime.toISOString(),
    }))
    .sort((a, b) => b.updated.localeCompare(a.updated) || b.id.localeCompare(a.id));
}

/** `wanted` is an id or "latest". `damaged` counts the lines that could not be read. */
export function loadConversation(
  root: string,
  wanted: string,
): { id: string; events: AssistantEvent[]; damaged: number } {
  const id = wanted === "latest" ? storedIds(root)[0]?.id : wanted;
  const file = join(folderOf(root), `${id}.jsonl`);
  const stats = id !== undefined && ID.test(id) ? statSync(file, { throwIfNoEntry: false }) : undefined;
  if (id === undefined || !stats?.isFile()) {
    const known = storedIds(root)
      .slice(0, 3)
      .map((it) => it.id);
    const hint = known.length > 0 ? `The latest are ${known.join(", ")}.` : "Start a new one.";
    throw new InputError(`${folderOf(root)}: no conversation "${excerpt(wanted, 80)}". ${hint}`);
  }
  if (stats.size > MAX_BYTES)
    throw new InputError(`${file}: over the limit of 256 MB. Start a new conversation.`);
  const [header, ...records] = decodeText(readFileSync(file))
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map(parse);
  if (header?.format !== FORMAT) throw new InputError(`${file}: not a stored conversation. Start a new one.`);
  if (header.version !== VERSION) {
    throw new InputError(
      `${file}: written in version ${excerpt(String(header.version), 20)} of the format, and this Forge reads ${VERSION}. Update Forge.`,
    );
  }
  const events = records.flatMap((record) => conversationEvent(record) ?? []);
  return { id, events, damaged: records.length - events.length };
}

function parse(line: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(line) ?? undefined;
  } catch {
    return undefined;
  }
}
