import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { replacePrivateFile } from "../workspace/replace-file.js";

const VERSION = 1;

/** A reviewer's answers, one private file for each. One that is damaged is as good as missing. */
export class AnswerCache {
  private writable = true;

  /** With no folder, it keeps nothing. */
  constructor(
    private readonly folder: string | undefined,
    private readonly onFault?: (error: unknown) => void,
  ) {}

  get<Answer>(key: string, schema: z.ZodType<Answer>): Answer | undefined {
    const file = this.fileFor(key);
    try {
      const entry = file && JSON.parse(readFileSync(file, "utf8"));
      return entry?.version === VERSION ? schema.parse(entry.answer) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, answer: unknown): void {
    const file = this.fileFor(key);
    if (file === undefined || !this.writable) return;
    try {
      replacePrivateFile(file, JSON.stringify({ version: VERSION, answer }));
    } catch (error) {
      this.writable = false;
      this.onFault?.(error);
    }
  }

  private fileFor(key: string): string | undefined {
    return this.folder && join(this.folder, `${createHash("sha256").update(key).digest("hex")}.json`);
  }
}
