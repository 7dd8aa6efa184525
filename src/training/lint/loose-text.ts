/** Offsets into a text. */
export interface Place {
  start: number;
  end: number;
}

export interface Token extends Place {
  text: string;
}

const TOKEN =
  /\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+(?:\.\d+)*|[\p{L}_$][\p{L}\p{N}_$]*|[=!]==?|[<>+*-]=|&&|\|\||[-=]>|::|[^\s'"`‘’“”«»„‹›「」\\]/gu;
const QUOTED =
  /```[\s\S]*?```|`[^`\n]+`|"[^"\n]+"|(?<!\w)'[^'\n]+'(?!\w)|[“„«「][^”“»」\n]{1,400}[”“»」]|‘[^’\n]{1,400}’|\*\*[^*\n]+\*\*|^(?: {4}|\t).+/gm;
const EMPHASIS = /(?<!\w)_([a-z\d]{1,80})_(?!\w)/gi;
const MAX_PLACES = 50;

/** By default: words, numbers and operators. Quotes, backslashes and spaces are no tokens. */
export function tokensOf(text: string, pattern = TOKEN): Token[] {
  return Array.from(text.matchAll(pattern), ({ 0: token, index }) => ({
    text: token,
    start: index,
    end: index + token.length,
  }));
}

function fold(token: string): string {
  return /^\d/.test(token) ? token.replace(/[,_]/g, "") : token.toLowerCase();
}

/** What is left of a text without its quoting, case and spacing. */
export function squash(text: string): string {
  return (text.normalize("NFKC").match(TOKEN) ?? []).map(fold).join("");
}

/** A text that is searched without regard to quoting, case and spacing, but only at whole tokens. */
export class LooseText {
  readonly source: string;
  private readonly squashed: string;
  private readonly starts = new Map<number, number>();
  private readonly ends = new Map<number, number>();
  private readonly quotations: Place[];

  constructor(text: string) {
    // Invisible characters and a pattern's word marks would split or join the words around them.
    this.source = text
      .normalize("NFKC")
      .replace(/[\u00ad\u200b-\u200d\ufeff]|\\[b<>](?=\w|\/)/g, "")
      .replace(EMPHASIS, "*$1*");
    let squashed = "";
    for (const { text, start, end } of tokensOf(this.source)) {
      this.starts.set(squashed.length, start);
      squashed += fold(text);
      this.ends.set(squashed.length, end);
    }
    this.squashed = squashed;
    this.quotations = tokensOf(this.source, QUOTED);
  }

  find(text: string): Place[] {
    const wanted = squash(text);
    const places: Place[] = [];
    if (wanted === "") return places;
    let at = this.squashed.indexOf(wanted);
    for (; at >= 0 && places.length < MAX_PLACES; at = this.squashed.indexOf(wanted, at + 1)) {
      const [start, end] = [this.starts.get(at), this.ends.get(at + wanted.length)];
      if (start !== undefined && end !== undefined) places.push({ start, end });
    }
    return places;
  }

  has(text: string): boolean {
    return this.find(text).length > 0;
  }

  /** Inside quotes, backticks or a code block. */
  isQuoted({ start, end }: Place): boolean {
    return this.quotations.some((quotation) => quotation.start <= start && end <= quotation.end);
  }

  /** Quoted by itself, and not as part of a longer quotation. */
  isQuotedAlone({ start, end }: Place): boolean {
    return (
      /['"`‘“«„「*]\s?$/.test(this.before(start)) && /^\s?['"`’”»“」*]/.test(this.source.slice(end, end + 2))
    );
  }

  before(offset: number): string {
    return this.source.slice(Math.max(0, offset - 40), offset);
  }
}
