import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";
import { visible } from "../../../../src/text/visible.js";
import type { Part } from "../messages.js";
import { diffLines } from "./diff-lines.js";
import { button, type Child, element } from "./elements.js";
import { post } from "./host.js";

const MAX_COLOURED_CHARS = 20_000;
const COPIED_MS = 1500;

const highlighter = createLowlight(common);

/** Lines wrap and unseen characters are spelt out, so that no part of a draft can be out of sight. */
export function drawPart({ role, text }: Part): HTMLElement {
  if (role !== "diff" && role !== "edit") return plainCode(text, role);
  const holder = element("pre", "diff");
  for (const { kind, sign, text: line } of diffLines(text)) {
    holder.append(element("div", kind, sign && element("span", "sign", sign), visible(line)));
  }
  return holder;
}

export function plainCode(text: string, className = ""): HTMLElement {
  return element("pre", `text ${className}`, visibleLines(text));
}

/** A block of the model's. */
export function codeBlock(text: string, language: string): HTMLElement {
  const shown = visibleLines(text);
  const isKnown = shown.length <= MAX_COLOURED_CHARS && highlighter.registered(language);
  const body = isKnown ? highlighter.highlight(language, shown).children.map(coloured) : [shown];
  const copy = button("Copy", "quiet", () => {
    post({ type: "copy", text });
    copy.textContent = "Copied";
    setTimeout(() => copy.replaceChildren("Copy"), COPIED_MS);
  });
  const caption = element("figcaption", "", element("span", "", language), copy);
  return element("figure", "", caption, element("pre", "text", ...body));
}

function coloured(node: RootContent): Child {
  if (node.type !== "element") return node.type === "text" && node.value;
  return element("span", [node.properties.className].flat().join(" "), ...node.children.map(coloured));
}

function visibleLines(text: string): string {
  return text.split(/\r?\n/).map(visible).join("\n");
}
