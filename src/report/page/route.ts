import { useLayoutEffect, useState } from "preact/hooks";
import type { Link } from "../summary/model.js";
import { leave, stay } from "./place.js";

export type Query = Record<string, string | undefined>;

/** All that is on screen follows from the address, so Back works and any view can be linked to. */
export interface Route {
  view: string;
  query: Query;
  /** Changes when a link is followed or Back is pressed, and not when a view amends its own address. */
  visit: number;
}

export function href(view: string, query: Query = {}): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return `#/${view}${given.length > 0 ? `?${new URLSearchParams(given)}` : ""}`;
}

export function linkTo(link: Link): string {
  if ("entries" in link) return href("list", link.entries);
  if ("sideBySide" in link) return href("side-by-side", link.sideBySide);
  return href("entry", { id: link.entry, call: link.call?.toString(), finding: link.finding?.toString() });
}

/** For a change within a view, which moves nothing and should not take a press of Back to undo. */
export function amend({ view, query }: Route, change: Query): void {
  stay();
  history.replaceState(history.state, "", href(view, { ...query, ...change }));
  dispatchEvent(new Event("amend"));
}

export function useRoute(): Route {
  const [{ hash, visit }, setState] = useState({ hash: location.hash, visit: 0 });
  useLayoutEffect(() => {
    addEventListener("amend", () => setState((state) => ({ ...state, hash: location.hash })));
    addEventListener("popstate", () => {
      leave();
      setState((state) => ({ hash: location.hash, visit: state.visit + 1 }));
    });
  }, []);
  const [view = "", search] = hash.replace(/^#\/?/, "").split("?");
  return { view, query: Object.fromEntries(new URLSearchParams(search)), visit };
}
