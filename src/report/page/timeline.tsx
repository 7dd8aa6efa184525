import type { ComponentChild } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { plural } from "../../text/plural.js";
import type { Call, Entry, PageData, Passage, Timeline, TimelineStep } from "../summary/model.js";
import { clockWords, timeWords } from "./entries.js";
import { Markdown } from "./markdown.js";
import { FindingStepper, Outline } from "./outline.js";
import { timelineOf } from "./packed.js";
import { arrive } from "./place.js";
import { linkTo, type Query } from "./route.js";

const OPEN_LINES = 6;
const END_LINES = 3;
const OPEN_PROMPT_LINES = 16;
const OPEN_DIFF_ROWS = 14;
const INLINE_CHARS = 160;

interface Props {
  data: PageData;
  entry: Entry;
  /** Given when the timeline has the page to itself. */
  query?: Query;
}

export function TimelineView({ data, entry, query }: Props) {
  const [timeline, setTimeline] = useState<Timeline | "absent">();
  useEffect(() => {
    timelineOf(data, entry).then(
      (found) => setTimeline(found ?? "absent"),
      () => setTimeline("absent"),
    );
  }, [entry]);
  useLayoutEffect(() => {
    if (timeline !== undefined) arrive();
  }, [timeline]);
  // Thousands of steps are drawn once, and not again for each move among them.
  const drawn = useMemo(
    () =>
      typeof timeline === "object" &&
      timeline.steps.map((step, index) => <Step key={index} step={step} index={index} id={entry.id} />),
    [timeline],
  );

  if (timeline === undefined) return null;
  const command = <code>forge show {entry.source} --full</code>;
  if (timeline === "absent") {
    const neverRan = entry.outcome === "unscored" && entry.calls === 0 && data.noun === "episode";
    return (
      <p class="empty">
        {neverRan ? (
          "The run stopped short of this episode."
        ) : entry.source === undefined ? (
          "Its agent has deleted this transcript. The figures above are from Forge's cache."
        ) : (
          <>This page doesn't hold the timeline. To see it: {command}</>
        )}
      </p>
    );
  }
  const { steps, facts, failedChecks, feedback } = timeline;
  const hasOutline = query !== undefined && entry.session !== undefined;
  return (
    <div class={hasOutline ? "outlined" : undefined}>
      {hasOutline && <Outline id={entry.id} steps={steps} />}
      <div>
        {query && <FindingStepper steps={steps} query={query} />}
        <ol class="timeline">{drawn}</ol>
        {failedChecks.length > 0 && (
          <div class="verdict bad">
            <h2>Failed checks</h2>
            <p class="words">{failedChecks.map((failure) => `✗ ${failure}`).join("\n")}</p>
          </div>
        )}
        {feedback !== "" && (
          <div class="verdict quiet">
            <h2>Feedback for the next episode</h2>
            <p class="words">{feedback}</p>
          </div>
        )}
        <p class="caption">
          {facts.map((fact) => `${fact}. `)}Uncut: {command}
        </p>
      </div>
    </div>
  );
}

/** Findings come first, so that a link to one shows it together with the start of what it is about. */
function Step({ step, index, id }: { step: TimelineStep; index: number; id: string }) {
  const call = step.kind === "call" ? step.call : undefined;
  return (
    <li
      class={`${step.kind}${step.findings.length > 0 ? " faulty" : ""}`}
      tabIndex={-1}
      data-step={index}
      data-call={call}
    >
      {step.findings.map(findingOf)}
      {step.kind === "call" ? (
        <CallStep {...step} />
      ) : step.handover ? (
        <div class="handover">
          <PassageStep {...step} />
          <Evidence {...step.handover} id={id} />
        </div>
      ) : (
        <PassageStep {...step} />
      )}
    </li>
  );
}

function Evidence({ unread, checks, id }: NonNullable<Passage["handover"]> & { id: string }) {
  return (
    <aside class="panel evidence" aria-label="Evidence">
      <b>Checks at this point</b>
      {checks.length === 0 && <p>Forge saw no test or check that bears on it.</p>}
      {checks.map(({ call, text, detail, tone }, index) => (
        <a key={index} class={tone} href={linkTo({ entry: id, call })}>
          <code>{text}</code> <small>{detail}</small>
        </a>
      ))}
      {unread && <p>Unread: Forge can't read this report's language.</p>}
    </aside>
  );
}

function PassageStep({ kind, title, text, markdown, time }: Passage & { time?: string }) {
  const [lines, toggle] = useFold(
    text.split("\n"),
    kind === "prompt" ? OPEN_PROMPT_LINES : Number.POSITIVE_INFINITY,
  );
  if (kind === "aside") {
    return (
      <details>
        <summary>
          <b>{title}</b> <span>{text.slice(0, INLINE_CHARS)}</span>
        </summary>
        <p class="words">{text}</p>
      </details>
    );
  }
  return (
    <div class="passage">
      <b>{title}</b>{" "}
      <time dateTime={time}>{kind === "prompt" ? timeWords(time) : clockWords(time, true)}</time>
      {text !== "" &&
        (markdown ? <Markdown text={lines.join("\n")} /> : <p class="words">{lines.join("\n")}</p>)}
      {toggle}
    </div>
  );
}

function CallStep({ call, tool, thread, fields, changes, trouble, output, time }: Call & { time?: string }) {
  const isShort = ([, value]: [string, string]): boolean =>
    value.length <= INLINE_CHARS && !value.includes("\n");
  return (
    <div class="panel">
      <span class="number">{call}</span>
      <p class="request">
        <b>{tool}</b>
        {thread && <small>sub-agent {thread}</small>}
        {fields.filter(isShort).map(([name, value]) => (
          <code key={name}>
            <small>{name}</small> {value}
          </code>
        ))}
        {trouble && <span class="trouble">{trouble}</span>}
        <time dateTime={time}>{clockWords(time, true)}</time>
      </p>
      {fields
        .filter((field) => !isShort(field))
        .map(([name, value]) => (
          <Lines key={name} label={name} text={value} />
        ))}
      {changes.map(({ path, rows }, index) => (
        <Diff key={index} path={fields.some(([, value]) => value === path) ? undefined : path} rows={rows} />
      ))}
      {output.trim() !== "" && <Lines text={output} failed={trouble !== undefined} />}
    </div>
  );
}

function Diff({ path, rows }: { path?: string; rows: Call["changes"][number]["rows"] }) {
  const [shown, toggle] = useFold(rows, OPEN_DIFF_ROWS);
  return (
    <pre class="diff">
      {path && <small>{path}</small>}
      {shown.map(([mark, text], row) => {
        const Tag = mark === "+" ? "ins" : mark === "-" ? "del" : "span";
        return <Tag key={row}>{`${mark} ${text}`}</Tag>;
      })}
      {toggle}
    </pre>
  );
}

function Lines({ label, text, failed }: { label?: string; text: string; failed?: boolean }) {
  const all = text.trimEnd().split("\n");
  // A result's end stays in view, since a test run's verdict is there.
  const ending = label === undefined && all.length > OPEN_LINES + 2 ? all.splice(-END_LINES) : [];
  const [shown, toggle] = useFold(all, OPEN_LINES - ending.length);
  return (
    <pre class={label ? "argument" : failed ? "output failed" : "output"}>
      {label && <small>{label}</small>}
      {shown.join("\n")}
      {toggle}
      {ending.join("\n")}
    </pre>
  );
}

function useFold<Line>(lines: Line[], most: number): [shown: Line[], toggle: ComponentChild] {
  const [open, setOpen] = useState(false);
  if (lines.length <= most + 2) return [lines, null];
  const toggle = (
    <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
      {open ? "Fewer lines" : plural(lines.length - most, "more line")}
    </button>
  );
  return [open ? lines : lines.slice(0, most), toggle];
}

function findingOf({
  pattern,
  call,
  message,
  evidence,
  advice,
  severity,
  advisory,
  place,
  duplicate,
}: TimelineStep["findings"][number]) {
  const notes = [
    call > 0 && `call ${call}`,
    severity,
    advisory && "not scored",
    duplicate && "same fact as another",
  ].filter(Boolean);
  return (
    <div
      key={place}
      class={`finding ${severity === "serious" ? "bad" : "fair"}`}
      role="note"
      tabIndex={-1}
      data-finding={place}
    >
      <p>
        <b>▲ {pattern}</b> <small>{notes.join(", ")}</small>
      </p>
      <p>{message}</p>
      {evidence !== "" && !message.includes(evidence) && <code>{evidence}</code>}
      <p>
        <small>Instead:</small> {advice}
      </p>
    </div>
  );
}
