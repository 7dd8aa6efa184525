import type { Item } from "../messages.js";
import { element } from "./elements.js";
import { Files } from "./files.js";
import { drawItem } from "./items.js";

const NEAR_END_PIXELS = 60;

/** The conversation so far. It follows its end, unless the user has scrolled away. */
export class Log {
  readonly welcome = element("div", "welcome");
  private readonly list = element("div", "log");
  readonly node = element("main", "", this.welcome, this.list);
  private readonly drawn = new Map<number, { item: Item; node: HTMLElement }>();
  private files = new Files([]);
  private follows = true;

  constructor() {
    const { node } = this;
    this.list.role = "log";
    let top = 0;
    node.addEventListener("scroll", () => {
      const isNearEnd = node.scrollHeight - node.scrollTop - node.clientHeight < NEAR_END_PIXELS;
      this.follows = isNearEnd || (this.follows && node.scrollTop >= top);
      top = node.scrollTop;
    });
    // The dock takes its room from the log.
    new ResizeObserver(() => this.follow()).observe(node);
  }

  get isEmpty(): boolean {
    return this.drawn.size === 0;
  }

  show(items: readonly Item[]): void {
    for (const item of items) {
      const old = this.drawn.get(item.id)?.node;
      const node = drawItem(item, this.files);
      if (old) {
        const wasOpen = foldsOf(old).map((fold) => fold.open);
        for (const [at, fold] of foldsOf(node).entries()) fold.open = wasOpen[at] ?? false;
        old.replaceWith(node);
      } else this.list.append(node);
      this.drawn.set(item.id, { item, node });
      if (item.type === "user") this.follows = true;
    }
    this.follow();
  }

  remove(id: number): void {
    this.drawn.get(id)?.node.remove();
    this.drawn.delete(id);
  }

  clear(): void {
    this.drawn.clear();
    this.list.replaceChildren();
    this.follows = true;
  }

  linkTo(files: Files): void {
    this.files = files;
    this.show([...this.drawn.values()].flatMap(({ item }) => (item.type === "answer" ? item : [])));
  }

  private follow(): void {
    if (this.follows) this.node.scrollTop = this.node.scrollHeight;
  }
}

function foldsOf(node: HTMLElement): HTMLDetailsElement[] {
  return node instanceof HTMLDetailsElement ? [node] : [...node.querySelectorAll("details")];
}
