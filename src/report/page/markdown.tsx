import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";

/** The parser takes more than linear time on some texts. */
const MAX_CHARS = 20_000;

/** An agent's words, laid out. Tags stay text, and a link or an image shows its address and leads nowhere. */
export function Markdown({ text }: { text: string }) {
  try {
    if (text.length <= MAX_CHARS)
      return <div class="words markdown">{nodes(Lexer.lex(text, { gfm: true }))}</div>;
  } catch {
    // It is nested too deep for the parser, and is shown as it is.
  }
  return <p class="words">{text}</p>;
}

function nodes(tokens: readonly Token[] = []): ComponentChildren {
  return tokens.map((token) => node(token as MarkedToken));
}

function node(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p>{nodes(token.tokens)}</p>;
    case "heading":
      return <p class="title">{nodes(token.tokens)}</p>;
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return <token.type>{nodes(token.tokens)}</token.type>;
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "hr":
      return <hr />;
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? nodes(token.tokens) : token.raw;
    case "link":
      return token.raw.startsWith("[")
        ? [nodes(token.tokens), <small key="address"> ({token.href})</small>]
        : token.raw;
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{nodes(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return <Table {...token} />;
    default:
      return token.raw;
  }
}

function Table({ header, rows }: Tokens.Table) {
  return (
    <div class="wide-table">
      <table>
        <tbody>
          {[header, ...rows].map((cells, row) => (
            <tr key={row}>
              {cells.map(({ tokens }, column) => (
                <td key={column}>{nodes(tokens)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
