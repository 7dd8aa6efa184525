import { visible } from "../../../../src/text/visible.js";
import { ACCEPT_DELAY_MS, type Asked, type Part, type Reply } from "../messages.js";
import { drawPart } from "./code.js";
import { button, type Child, element, isPlainEnter } from "./elements.js";
import { post } from "./host.js";

export interface Waiting {
  id: number;
  asked: Asked;
}

const STALE = "The file has changed since this draft, so it can't be applied as it is.";
const MAX_LISTED = 6;
/** Text up to this size is never cut short to make room. */
const SHORT = { lines: 4, chars: 160 };

/**
 * The drafts that wait, as one card between the log and the message field. Only long text scrolls in it, so the
 * sentence, the warnings and the start of a commit message or command are in sight whenever the answer is.
 */
export class Dock {
  readonly node = element("div", "dock");
  /** One field for as long as drafts wait, so that a redraw costs no typed word. */
  private field = element("input", "");
  private waiting: readonly Waiting[] = [];
  private look = "[]";
  private readonly clipping = new ResizeObserver((entries) => {
    for (const { target } of entries)
      target.parentElement?.classList.toggle("clipped", target.scrollHeight > target.clientHeight + 1);
  });

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  /** The card takes the focus itself and never gives it to Accept, so a stray Enter agrees to nothing. */
  focus(): void {
    const isTyped = this.waiting[0]?.asked.tier === 3;
    (isTyped ? this.field : this.node.querySelector<HTMLElement>(".card"))?.focus({ preventScroll: true });
  }

  show(waiting: readonly Waiting[]): void {
    const look = JSON.stringify(waiting);
    if (look === this.look) return;
    const goesOn = waiting.some(({ id }) => this.waiting.some((it) => it.id === id));
    const wasTyping = goesOn && document.activeElement === this.field;
    const scrolled = goesOn ? this.node.querySelector(".drafts")?.scrollTop : 0;
    [this.waiting, this.look] = [waiting, look];
    if (!goesOn) this.field = this.newField();
    this.clipping.disconnect();
    this.node.replaceChildren(...(waiting[0] ? [this.card(waiting[0])] : []));
    this.node.querySelector(".drafts")?.scrollTo(0, scrolled ?? 0);
    if (wasTyping && document.hasFocus()) this.field.focus();
  }

  private card(first: Waiting): HTMLElement {
    const { waiting } = this;
    const { tier, title, sentence, parts } = first.asked;
    const isReview = waiting.length > 1;
    const heading = isReview ? `Review ${waiting.length} drafts` : title;
    const badge = tier === 3 ? "Needs a typed yes" : isReview ? "" : "Draft";
    const all = waiting.flatMap(({ asked }) =>
      [...asked.warnings, ...(asked.stale ? [STALE] : [])].map((text) => ({ about: asked.title, text })),
    );
    // Several edits of one file can have the same warning.
    const warnings = [...new Map(all.map((it) => [JSON.stringify(it), it])).values()].map(({ about, text }) =>
      element("p", "warning", isReview && element("strong", "", `${about}: `), visible(text)),
    );
    const drafts = () => element("div", "drafts", ...waiting.map((it) => this.draftInReview(it)));
    const card = element(
      "section",
      `card open tier-${tier}`,
      element("header", "", element("h2", "", heading), badge && element("span", "badge", badge)),
      sentence && element("p", "sentence", sentence),
      isReview && element("p", "muted", listOf(waiting)),
      ...warnings,
      ...(isReview ? [this.scrolling(drafts(), "changes")] : parts.map((part) => this.part(part))),
      this.field,
      element("div", "actions", ...this.actions()),
    );
    card.tabIndex = -1;
    card.ariaLabel = `${badge || "Drafts"}: ${heading}`;
    card.addEventListener("keydown", ({ key, repeat }) => {
      if (key === "Escape" && !repeat && !isReview) this.reject(waiting);
    });
    return card;
  }

  private part(part: Part): HTMLElement {
    const lines = part.text.split("\n").length;
    if (lines <= SHORT.lines && part.text.length <= SHORT.chars) return drawPart(part);
    if (part.role !== "message" && part.role !== "command") return this.scrolling(drawPart(part), "changes");
    return this.scrolling(drawPart(part), "words", lines > 1 ? ` ${lines} lines` : "");
  }

  private scrolling(content: HTMLElement, className: string, amount = ""): HTMLElement {
    content.tabIndex = 0;
    this.clipping.observe(content);
    return element(
      "div",
      `scrolling ${className}`,
      content,
      element("p", "more", `Scroll to see all${amount}`),
    );
  }

  private draftInReview(draft: Waiting): HTMLElement {
    const { id, asked } = draft;
    const title = button(asked.title, "link", () => post({ type: "open-diff", ids: [id] }));
    title.title = "Open its diff";
    const reject = button("Reject", "", () => this.reject([draft]));
    const header = element("header", "", title, acceptButton([draft], "Accept"), reject);
    const section = element("section", "draft", header, ...asked.parts.map(drawPart));
    section.ariaLabel = asked.title;
    return section;
  }

  private actions(): Child[] {
    const { waiting, field } = this;
    const all = waiting.length > 1 ? " all" : "";
    const ids = waiting.map(({ id }) => id);
    const hasDiff = waiting.some(({ asked }) =>
      asked.parts.some(({ role }) => role === "edit" || role === "diff"),
    );
    const open = hasDiff && button(`Open${all || " diff"}`, "quiet", () => post({ type: "open-diff", ids }));
    if (waiting[0]?.asked.tier !== 3) {
      const reject = button(`Reject${all}`, "", () => this.reject(waiting));
      const allow = waiting[0]?.asked.allowable && allowButton(waiting);
      return [acceptButton(waiting, `Accept${all}`), reject, allow, open];
    }
    const confirm = button("Send answer", "primary", () => this.submit());
    field.oninput = () => confirm.toggleAttribute("disabled", field.value.trim() === "");
    confirm.disabled = field.value.trim() === "";
    return [confirm, button("Decline", "", () => this.reject(waiting)), open];
  }

  private newField(): HTMLInputElement {
    const field = element("input", "");
    const isTyped = this.waiting[0]?.asked.tier === 3;
    field.placeholder = field.ariaLabel = isTyped ? "Type yes to go ahead" : "Reason to reject (optional)";
    field.autocomplete = "off";
    field.addEventListener("keydown", (event) => isPlainEnter(event) && this.submit());
    return field;
  }

  private submit(): void {
    const { waiting, field } = this;
    if (field.value.trim() === "") return;
    if (waiting[0]?.asked.tier === 3) reply(waiting, { choice: "type", text: field.value });
    // In a review, only a button says which draft the reason is for.
    else if (waiting.length === 1) this.reject(waiting);
  }

  private reject(drafts: readonly Waiting[]): void {
    reply(drafts, { choice: "reject", reason: this.field.value.trim() || undefined });
    this.field.value = "";
  }
}

/** What Accept all covers, as some of it may be scrolled away. */
function listOf(drafts: readonly Waiting[]): string {
  const titles = [...new Set(drafts.map(({ asked }) => asked.title))];
  const rest = titles.length - MAX_LISTED;
  return titles.slice(0, MAX_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** It names the drafts that were drawn, so that an answer can't cover one that has come since. */
function reply(drafts: readonly Waiting[], reply: Reply): void {
  post({ type: "reply", ids: drafts.map(({ id }) => id), reply });
}

function acceptButton(drafts: readonly Waiting[], label: string): HTMLElement {
  const stale = drafts.every(({ asked }) => asked.stale);
  const choice = stale ? "redraft" : "accept";
  return delayed(button(stale ? "Redraft" : label, "primary", () => reply(drafts, { choice })));
}

function allowButton(drafts: readonly Waiting[]): HTMLElement {
  return delayed(
    button("Allow in this conversation", "", () => reply(drafts, { choice: "accept", allow: true })),
  );
}

function delayed(made: HTMLButtonElement): HTMLElement {
  made.disabled = true;
  setTimeout(() => made.removeAttribute("disabled"), ACCEPT_DELAY_MS);
  return made;
}
