import type {
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
  LanguageModelV3Reasoning,
  LanguageModelV3StreamPart,
  LanguageModelV3Text,
} from "@ai-sdk/provider";
import type { ModelRequest } from "../model.js";
import { Failure } from "./failure.js";
import { spellingsOf, withoutRealKey } from "./key.js";

type Block = LanguageModelV3Text | LanguageModelV3Reasoning;

const OPENING = "<think>";
const CLOSING = "</think>";

/** Passes a reply's text on as it arrives, without its thinking and without the key, however they are split. */
export class LiveText {
  private held = "";
  private sent = "";
  private phase: "start" | "thinking" | "text";
  private readonly spellings: readonly string[];

  constructor(
    private readonly listener: Pick<ModelRequest, "onText" | "onRestart">,
    private readonly keys: readonly string[],
    thinksInTags: boolean,
  ) {
    this.phase = thinksInTags ? "start" : "text";
    this.spellings = keys.flatMap(spellingsOf);
  }

  push(piece: string): void {
    this.held += piece;
    if (this.phase === "start") {
      const start = this.held.trimStart();
      if (OPENING.startsWith(start)) return;
      this.phase = start.startsWith(OPENING) ? "thinking" : "text";
    }
    if (this.phase === "thinking") {
      const end = this.held.indexOf(CLOSING);
      this.held = this.held.slice(end === -1 ? -CLOSING.length : end + CLOSING.length);
      if (end === -1) return;
      this.phase = "text";
    }
    const masked = withoutRealKey(this.sent === "" ? this.held.trimStart() : this.held, this.keys);
    const ready = masked.length - Math.max(0, ...this.spellings.map((key) => overlap(masked, key)));
    this.held = masked.slice(ready);
    this.send(masked.slice(0, ready));
  }

  /** Makes the pieces add up to the reply's text, give or take white space at its ends. */
  finish(text: string): void {
    const whole = text.trim();
    if (this.sent.trimEnd() === whole) return;
    if (!whole.startsWith(this.sent)) this.restart();
    this.send(whole.slice(this.sent.length));
  }

  restart(): void {
    if (this.sent !== "") this.listener.onRestart?.();
    this.sent = "";
  }

  private send(text: string): void {
    this.sent += text;
    if (text !== "") this.listener.onText?.(text);
  }
}

/** The length of the longest end of `text` that could go on to spell `word`. */
function overlap(text: string, word: string): number {
  let length = Math.min(text.length, word.length - 1);
  while (length > 0 && !text.endsWith(word.slice(0, length))) length--;
  return length;
}

/** Reads a stream to its end, and gives what `doGenerate` would have given. */
export async function collect(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  live: LiveText,
  onProgress?: () => void,
): Promise<LanguageModelV3GenerateResult> {
  const content: LanguageModelV3Content[] = [];
  const blocks = new Map<string, Block>();
  for await (const part of stream) {
    onProgress?.();
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const block: Block = blocks.get(`${type} ${part.id}`) ?? { type, text: "" };
        if (!content.includes(block)) {
          if (type === "text" && content.some((earlier) => earlier.type === "text")) live.push("\n\n");
          blocks.set(`${type} ${part.id}`, block);
          content.push(block);
        }
        block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
        if ("delta" in part) block.text += part.delta;
        if (part.type === "text-delta") live.push(part.delta);
        break;
      }
      case "tool-call":
        content.push(part);
        break;
      case "error":
        throw part.error;
      case "finish":
        return { content, finishReason: part.finishReason, usage: part.usage, warnings: [] };
    }
  }
  throw new Failure("transient", "the stream ended before the reply did");
}
