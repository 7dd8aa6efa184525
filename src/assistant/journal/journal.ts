import { createHash, randomUUID } from "node:crypto";
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { encodeFile, encodingOf } from "../../input/decode.js";
import { InputError, messageOf } from "../../input/input-error.js";
import { safeValue } from "../../text/safe-value.js";
import { maskSecrets } from "../../text/secrets.js";
import { askGit } from "../../workspace/git.js";
import { replacePrivateFile } from "../../workspace/replace-file.js";
import type { TextChange } from "../consent/draft.js";
import { type EntryBody, JOURNAL_VERSION, journalPaths } from "./entries.js";

export const MAX_TEXT_CHARACTERS = 2 ** 20;

export interface JournalOptions {
  /** Tells this writer's suggestions from another's. */
  session?: string;
  now?(): Date;
}

/** Appends to a project's journal. Any number of processes may do so at once. */
export class Journal {
  readonly now: () => Date;
  private readonly session: string;

  constructor(
    readonly root: string,
    { session = randomUUID(), now = () => new Date() }: JournalOptions = {},
  ) {
    this.session = session;
    this.now = now;
  }

  record(fact: Exclude<EntryBody, { type: "edit" }>): void {
    this.write(() => safeValue(fact));
  }

  /** An accepted edit, once it is applied. Its texts are stored first, so that no line names a missing one. */
  recordEdit(id: string, { path, before, after }: TextChange): void {
    const fits = Math.max(before?.length ?? 0, after?.length ?? 0) <= MAX_TEXT_CHARACTERS;
    this.write(() => ({
      type: "edit",
      id,
      edit: randomUUID(),
      path,
      ...(fits && { before: this.store(before), after: this.store(after) }),
      head: askGit(this.root, ["rev-parse", "-q", "--verify", "HEAD"])?.trim(),
    }));
  }

  private write(fact: () => EntryBody): void {
    const { folder, file, texts } = journalPaths(this.root);
    try {
      mkdirSync(texts, { recursive: true, mode: 0o700 });
      const ignore = join(folder, ".gitignore");
      if (!existsSync(ignore)) replacePrivateFile(ignore, "*\n");
      const stamp = { v: JOURNAL_VERSION, time: this.now().toISOString(), session: this.session };
      appendLine(file, JSON.stringify({ ...stamp, ...fact() }));
    } catch (error) {
      throw new InputError(`${file} can't be written (${messageOf(error)}). Check its folder and the disk.`);
    }
  }

  private store(text: string | null): string | null {
    if (text === null) return null;
    const masked = maskSecrets(text);
    const name = createHash("sha256").update(masked).digest("hex").slice(0, 32);
    const path = join(journalPaths(this.root).texts, name);
    if (!existsSync(path)) replacePrivateFile(path, masked);
    return name;
  }
}

/** One write in append mode, which the system keeps apart from those of other processes. */
function appendLine(path: string, line: string): void {
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW = 0 } = constants;
  const file = openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
  try {
    const bytesAt = (position: number, length: number): Buffer => {
      const bytes = Buffer.alloc(length);
      return bytes.subarray(0, readSync(file, bytes, 0, length, Math.max(position, 0)));
    };
    // An editor may have saved it as UTF-16.
    const encoding = { name: encodingOf(bytesAt(0, 4)), mark: false };
    const encode = (text: string): Buffer => encodeFile(text, encoding);
    const newline = encode("\n");
    const end = bytesAt(fstatSync(file).size - newline.length, newline.length);
    writeFileSync(file, encode(end.length === 0 || end.equals(newline) ? `${line}\n` : `\n${line}\n`));
  } finally {
    closeSync(file);
  }
}
