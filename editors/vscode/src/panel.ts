import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { commands, Uri, type Webview, type WebviewView, type WebviewViewProvider } from "vscode";
import type { FromPanel, Item, Status, ToPanel } from "./messages.js";
import type { Timeline } from "./timeline.js";

export const PANEL_ID = "forge.panel";
const STYLES = ["panel.css", "dock.css", "prose.css"];
const REDRAW_MS = 40;
const MAX_FILES = 50_000;

/** The side panel's frame. It holds no state of its own, and can be rebuilt from the timeline. */
export class Panel extends EventEmitter<{ message: [FromPanel] }> implements WebviewViewProvider {
  private view: WebviewView | undefined;
  private readonly changed = new Set<Item>();
  private focused = false;
  /** The last status and list of files that were sent, as most changes leave them as they are. */
  private readonly sent = new Map<ToPanel["type"], string>();

  constructor(
    private readonly media: Uri,
    private readonly timeline: Timeline,
    private readonly status: () => Status,
  ) {
    super();
    timeline.on("cleared", () => this.showAll());
    timeline.on("offers", () => this.showStatus());
    timeline.on("removed", (item) => {
      this.changed.delete(item);
      this.post({ type: "remove", id: item.id });
    });
    // A stream changes one item many times a second.
    timeline.on("item", (item) => {
      if (this.changed.size === 0) setTimeout(() => this.showChanged(), REDRAW_MS);
      this.changed.add(item);
    });
  }

  resolveWebviewView(view: WebviewView): void {
    this.view = view;
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.media] };
    view.webview.onDidReceiveMessage((message: FromPanel) => {
      if (message.type === "ready") this.showAll();
      if (message.type === "focused") this.focused = message.focused;
      else this.emit("message", message);
    });
    view.onDidDispose(() => {
      if (this.view === view) this.view = undefined;
    });
    view.webview.html = this.page(view.webview);
  }

  get isVisible(): boolean {
    return this.view?.visible === true;
  }

  get hasFocus(): boolean {
    return this.isVisible && this.focused;
  }

  showBadge(value: number, tooltip: string): void {
    if (this.view) this.view.badge = { value, tooltip };
  }

  showUnsent(text: string): void {
    this.post({ type: "unsent", text });
  }

  showFiles(paths: string[]): void {
    this.postIfNew({ type: "files", paths: paths.slice(0, MAX_FILES) });
  }

  async reveal({ focus }: { focus: boolean }): Promise<void> {
    if (!focus && this.view?.visible) return;
    await commands.executeCommand(`${PANEL_ID}.focus`, { preserveFocus: !focus });
    if (focus) this.post({ type: "focus" });
  }

  showStatus(): void {
    this.showChanged();
    this.postIfNew({ type: "status", status: this.status() });
  }

  private showAll(): void {
    this.changed.clear();
    this.sent.clear();
    this.post({ type: "all", items: this.timeline.items });
    this.showStatus();
  }

  private showChanged(): void {
    if (this.changed.size > 0) this.post({ type: "items", items: [...this.changed] });
    this.changed.clear();
  }

  private postIfNew(message: ToPanel): void {
    const json = JSON.stringify(message);
    if (this.sent.get(message.type) !== json) this.post(message);
    this.sent.set(message.type, json);
  }

  private post(message: ToPanel): void {
    void this.view?.webview.postMessage(message);
  }

  private page(webview: Webview): string {
    const nonce = randomBytes(16).toString("hex");
    const file = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(this.media, name));
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
    return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Forge</title>
    ${STYLES.map((name) => `<link rel="stylesheet" href="${file(name)}">`).join("")}
  </head>
  <body><script nonce="${nonce}" src="${file("panel.js")}"></script></body>
</html>`;
  }
}
