import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { Place } from "../messages.js";
import { codeBlock } from "./code.js";
import { button, type Child, element } from "./elements.js";
import type { Files } from "./files.js";
import { post } from "./host.js";

const MAX_CHARS = 100_000;

/** Draws the library's tokens and never uses its HTML, so tags, images and addresses stay the text that they are. */
export function markdown(text: string, files: Files): HTMLElement {
  try {
    if (text.length <= MAX_CHARS) return element("div", "prose", ...drawAll(lexer(text), files));
  } catch {
    // It is nested too deeply.
  }
  return element("div", "prose", element("p", "", text));
}

export function fileLink(place: Place, ...label: Child[]): HTMLElement {
  const link = button("", "link", () => post({ type: "open-file", place }));
  link.title = `Open ${place.path}`;
  link.append(element("span", "", ...label));
  return link;
}

function drawAll(tokens: readonly Token[], files: Files): Child[] {
  return tokens.map((token, at) =>
    isCode(token, tokens[at - 1]) ? token.raw : draw(token as MarkedToken, files),
  );
}

/** Markdown would take `__init__.py`, `2**3**4` or `~a~` for emphasis, and drop their signs. */
function isCode({ type, raw }: Token, previous: Token | undefined): boolean {
  if (type === "del") return !raw.startsWith("~~");
  if (type !== "strong" && type !== "em") return false;
  return raw.startsWith("__") || /[\w)\]/]/.test(previous?.raw.at(-1) ?? "");
}

function draw(token: MarkedToken, files: Files): Child {
  const inner = "tokens" in token && token.tokens ? drawAll(token.tokens, files) : undefined;
  const wrap = (tag: keyof HTMLElementTagNameMap): HTMLElement => element(tag, "", ...(inner ?? []));
  switch (token.type) {
    case "space":
      return undefined;
    case "text":
      return inner ? wrap("span") : token.text;
    case "escape":
      return token.text;
    case "paragraph":
      return wrap("p");
    case "heading":
      return wrap(token.depth <= 2 ? "h3" : "h4");
    case "blockquote":
    case "strong":
    case "em":
    case "del":
    case "br":
    case "hr":
      return wrap(token.type);
    case "list_item":
      return wrap("li");
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "list": {
      const list = element(token.ordered ? "ol" : "ul", "", ...drawAll(token.items, files));
      if (token.ordered) list.setAttribute("start", String(token.start));
      return list;
    }
    case "table":
      return table(token, files);
    case "code":
      return codeBlock(token.text, /^[\w+#-]*/.exec(token.lang ?? "")?.[0] ?? "");
    case "codespan": {
      const [code, place] = [element("code", "", token.text), files.placeOf(token.text)];
      return place ? fileLink(place, code) : code;
    }
    case "link": {
      const place = files.placeOf(token.href);
      return place ? fileLink(place, wrap("span").textContent) : token.raw;
    }
    default:
      return "block" in token && token.block ? element("p", "", token.raw.trimEnd()) : token.raw;
  }
}

function table({ header, rows }: Tokens.Table, files: Files): HTMLElement {
  const row = (cells: Tokens.TableCell[]): HTMLElement =>
    element(
      "tr",
      "",
      ...cells.map((cell) =>
        element(cell.header ? "th" : "td", cell.align ?? "", ...drawAll(cell.tokens, files)),
      ),
    );
  const body = element("tbody", "", ...rows.map(row));
  return element("div", "table", element("table", "", element("thead", "", row(header)), body));
}
