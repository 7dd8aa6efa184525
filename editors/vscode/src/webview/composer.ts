import type { Offer } from "../../../../src/assistant/acp/additions.js";
import type { Status } from "../messages.js";
import { Completions } from "./completions.js";
import { button, element, isPlainEnter } from "./elements.js";
import { post } from "./host.js";

const OFFERS: Record<Offer, string> = { retry: "Retry", "choose-model": "Choose Model" };

/** The message field, with what would go with a message and what the assistant is waiting for. */
export class Composer {
  readonly field = element("textarea", "");
  readonly completions = new Completions(this.field);
  private readonly trouble = element("div", "trouble");
  private readonly waitText = element("p", "");
  private readonly withInFront = element("input", "");
  private readonly inFrontName = element("span", "");
  private readonly inFront = element("label", "in-front", this.withInFront, this.inFrontName);
  private readonly state = element("span", "state");
  private readonly send = button("Send", "primary", () => this.submit());
  private readonly stop = button("Stop", "", () => post({ type: "stop" }));
  readonly node = element(
    "footer",
    "",
    this.trouble,
    this.completions.node,
    this.field,
    element("div", "actions", this.inFront, this.state, this.stop, this.send),
  );
  private status: Status | undefined;
  private troubleLook = "";

  constructor() {
    const { field } = this;
    this.node.hidden = true;
    this.state.role = this.waitText.role = "status";
    this.withInFront.type = "checkbox";
    this.withInFront.checked = true;
    this.inFront.title = "Goes with your message while it is ticked";
    field.rows = 1;
    field.ariaLabel = "Message to Forge";
    field.addEventListener("input", () => post({ type: "unsent", text: field.value }));
    field.addEventListener("keydown", (event) => this.onKey(event));
    setInterval(() => this.showWait(), 1000);
  }

  show(status: Status, hasDrafts: boolean): void {
    const { busy, inFront, model } = status;
    this.status = status;
    this.node.hidden = status.needs !== undefined;
    this.node.classList.toggle("compact", hasDrafts);
    this.field.placeholder = hasDrafts
      ? "Answer on the card above"
      : "Ask Forge. @ for files, / for commands";
    [this.send.hidden, this.stop.hidden] = [busy, !busy];
    this.inFront.hidden = busy || inFront === undefined;
    this.inFrontName.textContent = inFront ?? "";
    const idle = this.inFront.hidden ? model : "";
    const state = hasDrafts ? "Waiting for your answer" : busy ? "Working…" : idle;
    if (this.state.textContent !== state) this.state.textContent = state;
    this.showTrouble(status);
  }

  private showTrouble({ wait, offers, busy }: Status): void {
    const shown: Offer[] = wait ? ["retry"] : busy ? [] : offers;
    this.showWait();
    if (this.troubleLook === String(shown) && this.trouble.hidden === (shown.length === 0)) return;
    this.troubleLook = String(shown);
    const buttons = shown.map((type, at) => button(OFFERS[type], at ? "" : "primary", () => post({ type })));
    this.trouble.replaceChildren(this.waitText, element("div", "actions", ...buttons));
    this.trouble.hidden = shown.length === 0;
  }

  private showWait(): void {
    const wait = this.status?.wait;
    const seconds = Math.ceil(((wait?.retryAt ?? 0) - Date.now()) / 1000);
    const text = `${wait?.text ?? ""}${seconds > 0 ? ` Trying again in ${seconds} s.` : ""}`;
    if (this.waitText.textContent !== text) this.waitText.textContent = text;
    this.waitText.className = wait ? "warning" : "";
    this.waitText.hidden = !wait;
  }

  private onKey(event: KeyboardEvent): void {
    if (this.completions.takes(event)) event.preventDefault();
    else if (event.key === "Escape" && this.status?.busy && !event.repeat) post({ type: "stop" });
    else if (isPlainEnter(event)) {
      event.preventDefault();
      this.submit();
    }
  }

  private submit(): void {
    const { field } = this;
    if (this.status?.busy || field.value.trim() === "") return;
    post({ type: "send", text: field.value, withInFront: this.withInFront.checked && !this.inFront.hidden });
    field.value = "";
    field.dispatchEvent(new Event("input"));
    field.focus();
  }
}
