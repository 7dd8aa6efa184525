import { COMMANDS } from "../../../../src/assistant/acp/command-list.js";
import { element, isPlainEnter } from "./elements.js";
import { Files } from "./files.js";
import { post } from "./host.js";

interface Choice {
  label: string;
  about?: string;
  /** What takes the place of the typed word. */
  text: string;
}

/** Offers the project's files for an `@` at the cursor, and Forge's commands for a `/` at the start. */
export class Completions {
  readonly node = element("ul", "completions");
  private files = new Files([]);
  private choices: Choice[] = [];
  private chosen = 0;
  /** Where the word starts, while one is being typed. */
  private start: number | undefined;

  constructor(private readonly field: HTMLTextAreaElement) {
    this.node.role = "listbox";
    this.node.ariaLabel = "Completions";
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
    const [, mention] = /(?:^|[\s(])(@[^\s@]*)$/.exec(value.slice(0, selectionEnd)) ?? [];
    const word = mention ?? /^\/\w*$/.exec(value)?.[0];
    if (word === undefined) {
      this.close();
      return;
    }
    if (mention && this.start === undefined) post({ type: "list-files" });
    this.start = mention ? selectionEnd - word.length : 0;
    this.choices = mention ? this.files.matching(word.slice(1)).map(fileChoice) : commandChoices(word);
    this.chosen = 0;
    this.draw();
  }

  private pick(at: number): void {
    const { field, start = 0 } = this;
    field.setRangeText(`${this.choices[at]?.text} `, start, field.selectionEnd, "end");
    field.dispatchEvent(new Event("input"));
  }

  private draw(): void {
    const options = this.choices.map(({ label, about }, at) => {
      const option = element("li", "", label, about && element("small", "", about));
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

function fileChoice(path: string): Choice {
  return { label: path, text: /\s/.test(path) ? `@"${path}"` : `@${path}` };
}

/** A command that is typed out needs no list, so Enter sends it. */
function commandChoices(word: string): Choice[] {
  const all = COMMANDS.map(({ name, description }) => ({
    label: `/${name}`,
    about: description,
    text: `/${name}`,
  }));
  return all.filter(({ text }) => text.startsWith(word) && text !== word);
}
