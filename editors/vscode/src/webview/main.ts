import type { Item, Status, ToPanel } from "../messages.js";
import { Composer } from "./composer.js";
import { Dock, type Waiting } from "./dock.js";
import { button, element } from "./elements.js";
import { Files } from "./files.js";
import { post } from "./host.js";
import { Log } from "./log.js";

const WELCOME = {
  trust: [
    "Forge runs a project's tests and git hooks, so it works only in a folder that you trust.",
    "Manage trust",
  ],
  folder: ["Open a project's folder to start.", "Open folder"],
  model: [
    "Choose the model that Forge works with. Its key goes to the editor's secret storage.",
    "Choose a model",
  ],
  nothing: ["Ask about the code, or for a change. You see each edit, commit and push before it happens."],
} as const;

const log = new Log();
const dock = new Dock();
const composer = new Composer();
const waiting = new Map<number, Waiting>();
let status: Status | undefined;

document.body.append(log.node, dock.node, composer.node);
window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  const focused = document.activeElement;
  const wasHidden = composer.node.hidden;
  hear(data);
  dock.show([...waiting.values()]);
  if (status) composer.show(status, !dock.isEmpty);
  log.welcome.hidden = !log.isEmpty && !status?.needs;
  // The focus moves only when asked to, or when what had it is gone. A draft never takes it.
  const isLost = !focused?.checkVisibility() && document.activeElement?.tagName !== "INPUT";
  const isNew = wasHidden && !composer.node.hidden;
  if (data.type === "focus" || (document.hasFocus() && (isLost || isNew))) focusNext();
});
for (const type of ["focus", "blur"]) window.addEventListener(type, tellFocus);
post({ type: "ready" });
tellFocus();

function hear(message: ToPanel): void {
  if (message.type === "status") showStatus(message.status);
  else if (message.type === "items") show(message.items);
  else if (message.type === "remove") log.remove(message.id);
  else if (message.type === "unsent") composer.field.value ||= message.text;
  else if (message.type === "all") {
    log.clear();
    waiting.clear();
    show(message.items);
  } else if (message.type === "files") {
    const files = new Files(message.paths);
    log.linkTo(files);
    composer.completions.offer(files);
  }
}

function show(items: readonly Item[]): void {
  for (const item of items) {
    const asked = item.type === "call" ? item.question : undefined;
    if (asked?.state === "open") waiting.set(item.id, { id: item.id, asked });
    else waiting.delete(item.id);
  }
  log.show(items.filter(({ id }) => !waiting.has(id)));
}

function showStatus(next: Status): void {
  if (status === undefined || status.needs !== next.needs) {
    const [text, action] = WELCOME[next.needs ?? "nothing"];
    log.welcome.replaceChildren(element("p", "", text));
    if (action) log.welcome.append(button(action, "primary", () => post({ type: "set-up" })));
  }
  status = next;
}

function focusNext(): void {
  if (dock.isEmpty) (log.welcome.querySelector("button") ?? composer.field).focus();
  else dock.focus();
}

function tellFocus(): void {
  post({ type: "focused", focused: document.hasFocus() });
}
