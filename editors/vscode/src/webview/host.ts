import type { FromPanel } from "../messages.js";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const host = acquireVsCodeApi();

export function post(message: FromPanel): void {
  host.postMessage(message);
}
