import type { FromPanel } from "../messages.js";

interface Kept {
  /** A message that was typed and not sent. */
  unsent?: string;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

/** The editor around the panel. Its state outlives a reload. */
export const host = acquireVsCodeApi();

export function post(message: FromPanel): void {
  host.postMessage(message);
}
