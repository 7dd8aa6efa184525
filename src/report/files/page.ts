import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { PageData, Report, Timeline } from "../summary/model.js";

/** The page unpacks a chunk only when one of its timelines is opened. */
const CHUNK_CHARS = 128 << 10;
const MAX_OPEN_CHUNKS = 256;
/** Past half of this, only timelines with something wrong in them are kept. */
const TIMELINE_BYTES = 96 << 20;

interface Chunk {
  number: number;
  timelines: string[];
  chars: number;
}

/** Packs timelines as they come, so that memory holds only their compressed form. */
export class TimelinePack {
  private readonly packed: string[] = [];
  private readonly open = new Map<string, Chunk>();
  private readonly places = new Map<string, [chunk: number, slot: number]>();
  private bytes = 0;
  /** The entries whose timelines did not fit. */
  readonly leftOut = new Set<string>();

  constructor(private readonly budget = TIMELINE_BYTES) {}

  hasRoom(troubled: boolean): boolean {
    return this.bytes < (troubled ? this.budget : this.budget / 2);
  }

  /** Timelines of one `kind` are much alike, and pack far smaller together. A later one for an id replaces the earlier. */
  add(id: string, kind: string, troubled: boolean, make: () => Timeline): void {
    if (!this.hasRoom(troubled)) {
      this.places.delete(id);
      this.leftOut.add(id);
      return;
    }
    if (this.open.size >= MAX_OPEN_CHUNKS && !this.open.has(kind)) this.closeAll();
    const chunk = this.open.get(kind) ?? { number: this.packed.push("") - 1, timelines: [], chars: 0 };
    this.open.set(kind, chunk);
    const timeline = JSON.stringify(make());
    this.leftOut.delete(id);
    this.places.set(id, [chunk.number, chunk.timelines.push(timeline) - 1]);
    chunk.chars += timeline.length;
    if (chunk.chars >= CHUNK_CHARS) this.close(kind, chunk);
  }

  finish(): { chunks: string[]; places: ReadonlyMap<string, [number, number]> } {
    this.closeAll();
    return { chunks: this.packed, places: this.places };
  }

  private closeAll(): void {
    for (const [kind, chunk] of this.open) this.close(kind, chunk);
  }

  private close(kind: string, { number, timelines }: Chunk): void {
    const text = packed(`[${timelines.join()}]`);
    this.packed[number] = text;
    this.bytes += text.length;
    this.open.delete(kind);
  }
}

/** Outside text enters the file only as base64, so none of it can be read as markup. */
export function renderPage(report: Report, timelines: TimelinePack): string {
  const { chunks, places } = timelines.finish();
  const data: PageData = { ...report, places: report.entries.map(({ id }) => places.get(id) ?? null) };
  const [script, style] = [built("report-page.js"), built("report-page.css")];
  const policy = [
    "default-src 'none'",
    `script-src '${hash(script)}'`,
    `style-src '${hash(style)}'`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const block = (id: string, text: string): string => `<script type="text/plain" id="${id}">${text}</script>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Forge report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="page"><p class="empty">This report needs JavaScript. Where that is blocked, download it and open the file.</p></div>
${block("report", packed(JSON.stringify(data)))}
${chunks.map((chunk, number) => block(`chunk-${number}`, chunk)).join("\n")}
<script>${script}</script>
</body>
</html>
`;
}

function packed(json: string): string {
  return gzipSync(json).toString("base64");
}

function built(name: string): string {
  return readFileSync(new URL(name, import.meta.url), "utf8");
}

function hash(text: string): string {
  return `sha256-${createHash("sha256").update(text).digest("base64")}`;
}
