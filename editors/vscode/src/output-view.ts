import { Disposable, EventEmitter, Uri, window, workspace } from "vscode";
import type { Timeline } from "./timeline.js";

const SCHEME = "forge-output";

/** A call's output, or a diff of several files. */
type Kind = "log" | "diff";

const uriOf = (id: number, kind: Kind): Uri =>
  Uri.from({ scheme: SCHEME, path: `/forge-${id}.${kind}`, query: String(id) });

/** Text that is too long for the panel, as a read-only document. Output is followed while it runs. */
export function serveOutput(timeline: Timeline): Disposable {
  const changed = new EventEmitter<Uri>();
  timeline.on("item", (item) => item.type === "call" && item.output && changed.fire(uriOf(item.id, "log")));
  const provider = workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: changed.event,
    provideTextDocumentContent({ path, query }) {
      const item = timeline.items.find(({ id }) => id === Number(query));
      if (item?.type !== "call") return "";
      const diff = item.diff ?? item.question?.parts.find(({ role }) => role === "diff")?.text;
      return (path.endsWith(".diff") ? diff : item.output) ?? "";
    },
  });
  return Disposable.from(changed, provider);
}

export async function openOutput(id: number, kind: Kind): Promise<void> {
  await window.showTextDocument(uriOf(id, kind));
}
