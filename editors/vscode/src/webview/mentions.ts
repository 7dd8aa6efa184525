import { element, isPlainEnter } from "./elements.js";
import { Files } from "./files.js";
import { post } from "./host.js";

/** Offers the project's files for an `@` at the cursor. */
export class Mentions {
  readonly node = element("ul", "mentions");
  private files = new Files([]);
  private choices: string[] = [];
  private chosen = 0;
  /** Where the `@` is, while one is being typed. */
  private start: number | undefined;

  constructor(private readonly field: HTMLTextAreaElement) {
    this.node.role = "listbox";
    this.node.ariaLabel = "Files";
    field.addEventListener("input", () => this.update());
    field.addEventListener("click", () => this.close());
    field.addEventListener("blur", () => this.close());
    this.draw();
  }

  offer(files: Files): void {
    this.files = files;
    if (this.start !== undefined) this.update();
  }

  /** Whether the key was one for the list. */
  takes(event: KeyboardEvent): boolean {
    const { length } = this.choices;
    if (length === 0) return false;
    if (event.key === "Escape") this.close();
    else if (event.key === "Tab" || isPlainEnter(event)) this.pick(this.chosen);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.chosen = (this.chosen + (event.key === "ArrowDown" ? 1 : length - 1)) % length;
      this.draw();
    } else {
      if (/^(?:Arrow|Home|End)/.test(event.key)) this.close();
      return false;
    }
    return true;
  }

  close(): void {
    [this.start, this.choices] = [undefined, []];
    this.draw();
  }

  private update(): void {
    const { value, selectionEnd } = this.field;
    const [, query] = /(?:^|[\s(])@([^\s@]*)$/.exec(value.slice(0, selectionEnd)) ?? [];
    if (query === undefined) {
      this.close();
      return;
    }
    if (this.start === undefined) post({ type: "list-files" });
    this.start = selectionEnd - query.length - 1;
    [this.choices, this.chosen] = [this.files.matching(query), 0];
    this.draw();
  }

  private pick(at: number): void {
    const { field, start = 0 } = this;
    const path = this.choices[at] ?? "";
    field.setRangeText(/\s/.test(path) ? `@"${path}" ` : `@${path} `, start, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input"));
  }

  private draw(): void {
    const options = this.choices.map((path, at) => {
      const option = element("li", "", path);
      option.role = "option";
      option.ariaSelected = String(at === this.chosen);
      option.addEventListener("mousedown", (event) => {
        // The field keeps the focus.
        event.preventDefault();
        this.pick(at);
      });
      return option;
    });
    this.node.replaceChildren(...options);
    this.node.hidden = options.length === 0;
  }
}
