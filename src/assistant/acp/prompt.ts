import { basename } from "node:path";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { isSecretPath } from "../../policy/decide.js";
import type { ContextEvent } from "../../trace/events.js";

const POINTER = "The user points to ";

export interface Prompt {
  /** What the user typed. */
  text: string;
  /** What the editor attached. It is data, so it can neither consent nor name a branch. */
  attachments: { text: string }[];
}

export function readPrompt(blocks: readonly ContentBlock[]): Prompt {
  const prompt: Prompt = { text: "", attachments: [] };
  for (const block of blocks) {
    if (block.type === "text") prompt.text = joined(prompt.text, block.text);
    else if (block.type === "resource_link")
      prompt.attachments.push({ text: [POINTER + block.uri, block.description].filter(Boolean).join("\n") });
    else if (block.type === "resource" && "text" in block.resource) {
      const { uri, text } = block.resource;
      // Editors attach the open file by themselves, and that may be .env.
      const shown = isSecretPath(uri.replace(/[#?].*/, "")) ? "(A secret file. Its text is left out.)" : text;
      prompt.attachments.push({ text: `${uri}\n${shown}` });
    }
  }
  return prompt;
}

/** A stored attachment as the block that it came in. A file that the message names with `@` came in none. */
export function attachedBlock({ path, text }: ContextEvent): ContentBlock | undefined {
  if (path !== undefined) return undefined;
  const [first = ""] = text.split("\n", 1);
  if (first.startsWith(POINTER)) {
    const uri = first.slice(POINTER.length);
    return { type: "resource_link", uri, name: basename(uri) };
  }
  if (!URL.canParse(first)) return undefined;
  return { type: "resource", resource: { uri: first, text: text.slice(first.length + 1) } };
}

/** Some editors cut one message at each mention, and others send each of several as a block. */
function joined(text: string, more: string): string {
  return /\S$/.test(text) && /^\S/.test(more) ? `${text}\n${more}` : text + more;
}
