/** Where the reader was in a view. A step is kept as well, since what they had unfolded above it is folded on return. */
interface Place {
  top: number;
  step?: { index: number; top: number };
  /** Which of the view's links had the focus. */
  link: number;
}

const places = new Map<unknown, Place>();
/** Names the entry of the browser's history that is on screen. */
let current: unknown;
let settled = false;

const all = (selector: string): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(selector)];
const steps = (): HTMLElement[] => all(".timeline > li");

/** Call it while the view that is being left is still on screen. */
export function leave(): void {
  const index = steps().findIndex((step) => step.getBoundingClientRect().top >= 0);
  const top = steps()[index]?.getBoundingClientRect().top;
  const step = top === undefined || scrollY === 0 ? undefined : { index, top };
  places.set(current, {
    top: scrollY,
    step,
    link: all("main a").indexOf(document.activeElement as HTMLElement),
  });
  settled = false;
}

/** The reader is at work in the view, so nothing may move them now. */
export function stay(): void {
  settled = true;
}

/** Returns to where the reader left this view, or else goes to what its address names. A timeline calls it again once it is drawn. */
export function arrive(): void {
  if (settled) return;
  history.scrollRestoration = "manual";
  if (history.state === null) history.replaceState(Math.random(), "");
  current = history.state;
  const place = places.get(current);
  const target = place ? all("main a")[place.link] : named();
  // On opening the page, the first Tab should reach its header.
  if (target || places.size > 0) (target ?? all("main")[0])?.focus({ preventScroll: true });
  scrollTo(0, place?.top ?? 0);
  const step = place?.step && steps()[place.step.index];
  if (place?.step && step) scrollBy(0, step.getBoundingClientRect().top - place.step.top);
  if (place === undefined) target?.closest("li")?.scrollIntoView();
}

function named(): HTMLElement | undefined {
  const query = new URLSearchParams(location.hash.split("?")[1]);
  const name = ["finding", "step", "call"].find((each) => query.has(each));
  return name ? all(`[data-${name}="${Number(query.get(name))}"]`)[0] : undefined;
}
