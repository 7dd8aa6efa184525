import { join } from "node:path";
import type { ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { visible } from "../../text/visible.js";
import type { Draft } from "../consent/draft.js";
import { type PartRole, withAdditions } from "./additions.js";

const LANGUAGES: Partial<Record<PartRole, string>> = { command: "sh", diff: "diff" };

function textContent(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}

/** Editors draw text as Markdown. The fence is longer than any in the text, so that none of it can be a link. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd().split("\n").map(visible).join("\n")}\n${fence}`;
}

export function partContent(part: PartRole, text: string): ToolCallContent {
  return { ...textContent(fenced(text, LANGUAGES[part])), ...withAdditions({ part }) };
}

/** Marked, so that an editor which draws `warnings` itself can leave it out. */
function warningContent(warning: string): ToolCallContent {
  return { ...textContent(fenced(`⚠ ${warning}`)), ...withAdditions({ warning: true }) };
}

function bodyOf(draft: Draft, root: string): ToolCallContent[] {
  switch (draft.kind) {
    case "edit":
    case "delete":
      return [
        { type: "diff", path: join(root, draft.path), oldText: draft.before, newText: draft.after ?? "" },
      ];
    case "commit":
      return [partContent("message", draft.message), partContent("diff", draft.diff)];
    case "undo":
      return [partContent("diff", draft.diff)];
    case "move":
      return [];
    case "push":
      return [partContent("commits", draft.commits.join("\n"))];
    case "command":
      return [partContent("command", draft.command)];
  }
}

type DraftContent = Omit<ToolCallUpdate, "toolCallId"> & { title: string; content: ToolCallContent[] };

/** A draft as a tool call shows it: warnings first, then all that would be done. */
export function draftContent(draft: Draft, root: string): DraftContent {
  const { tier, warnings } = draft;
  return {
    title: visible(draft.title),
    status: "pending",
    locations: draft.paths.map((path) => ({ path: join(root, path) })),
    content: [...warnings.map(warningContent), ...bodyOf(draft, root)],
    ...withAdditions({
      tier,
      warnings,
      kind: draft.kind === "push" && draft.lease ? "force-push" : draft.kind,
      target: targetOf(draft),
      sentence: tier === 3 ? sentenceOf(draft) : undefined,
      allowable: draft.kind === "command" ? draft.allowable : undefined,
    }),
  };
}

export function sentenceOf(draft: Draft): string {
  return visible(draft.restatement ?? draft.title);
}

function targetOf(draft: Draft): string {
  if (draft.kind === "push") return `${draft.remote}/${draft.branch}`;
  if (draft.kind === "commit") return draft.branch;
  if (draft.kind === "move") return draft.from;
  if (draft.kind === "undo") return draft.paths.join(" ");
  return draft.kind === "command" ? draft.command : draft.path;
}
