import { plural } from "../../text/plural.js";
import type { TimelineStep } from "../summary/model.js";
import { clockWords } from "./entries.js";
import { href, type Query } from "./route.js";

const TITLE_CHARS = 140;

/** A timeline's requests, with the findings under each. */
export function Outline({ id, steps }: { id: string; steps: readonly TimelineStep[] }) {
  const links = steps.flatMap((step, index) => [
    step.kind === "prompt" && (
      <a key={`step ${index}`} href={href("entry", { id, step: String(index) })}>
        <small>{clockWords(step.time)}</small> {step.text.slice(0, TITLE_CHARS)}
      </a>
    ),
    ...step.findings.map(({ pattern, place, severity }) => (
      <a
        key={place}
        class={severity === "serious" ? "bad" : "fair"}
        href={href("entry", { id, finding: String(place) })}
      >
        ▲ {pattern}
      </a>
    )),
  ]);
  return (
    <details class="outline" open={matchMedia("(min-width: 900px)").matches}>
      <summary>Outline</summary>
      <nav aria-label="Outline">
        {links}
        <a href={href("entry", { id, step: String(steps.length - 1) })}>The end</a>
      </nav>
    </details>
  );
}

/** Stays in view, and leads on from whatever the address names. */
export function FindingStepper({ steps, query }: { steps: readonly TimelineStep[]; query: Query }) {
  const findings = steps.flatMap((step, index) =>
    step.findings.map(({ place }) => ({ place: String(place), index })),
  );
  if (findings.length === 0) return null;
  const at = findings.findIndex(({ place }) => place === query.finding);
  const step = query.call
    ? steps.findIndex((each) => each.kind === "call" && String(each.call) === query.call)
    : Number(query.step ?? 0);
  const earlier = findings.filter(({ index }) => index < step).length;
  const [previous, next] =
    at < 0 ? [findings[earlier - 1], findings[earlier]] : [findings[at - 1], findings[at + 1]];
  const link = (to: typeof next, words: string) =>
    to ? <a href={href("entry", { id: query.id, finding: to.place })}>{words}</a> : <span>{words}</span>;
  return (
    <nav class="stepper" aria-label="Findings">
      {link(previous, "← Previous finding")}
      <b>{at < 0 ? plural(findings.length, "finding") : `${at + 1} of ${findings.length}`}</b>
      {link(next, "Next finding →")}
    </nav>
  );
}
