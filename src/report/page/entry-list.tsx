import { useMemo } from "preact/hooks";
import { plural } from "../../text/plural.js";
import type { Entry, EntryStatus, PageData } from "../summary/model.js";
import { FILTERS, type FilterName, matching, OUTCOMES, scoreWords, valuesOf, whereWords } from "./entries.js";
import { amend, href, linkTo, type Route } from "./route.js";

const PAGE = 50;
const FINDINGS_A_ROW = 3;
const LABELS: Partial<Record<FilterName, string>> = { pattern: "finding", chance: "opportunity" };
const ORDERS: Readonly<Record<string, (a: Entry, b: Entry) => number>> = {
  "lowest score": (a, b) => (a.score ?? 2) - (b.score ?? 2),
  "highest score": (a, b) => (b.score ?? -1) - (a.score ?? -1),
  "most calls": (a, b) => b.calls - a.calls,
  "as stored": () => 0,
};

export function EntryList({ data, route }: { data: PageData; route: Route }) {
  const { query } = route;
  const choices = useMemo(() => choicesIn(data.entries), [data]);
  const order = query.order && Object.hasOwn(ORDERS, query.order) ? query.order : "lowest score";
  const found = matching(data.entries, query).sort(ORDERS[order]);
  const pages = Math.ceil(found.length / PAGE);
  const page = Math.max(1, Math.min(Math.floor(Number(query.page)) || 1, pages));
  const set = (name: string, value: string): void =>
    amend(route, { [name]: value || undefined, page: undefined });
  const turn = (to: number): string => href("list", { ...query, page: String(to) });
  return (
    <>
      <h1 aria-live="polite">{plural(found.length, data.noun)}</h1>
      <div class="filters">
        {choices
          .filter(([name, values]) => query[name] !== undefined || (values.length > 1 && name !== "chance"))
          .map(([name, values]) => (
            <label key={name} class={query[name] === undefined ? undefined : "set"}>
              <span>{LABELS[name] ?? name}</span>
              <select value={query[name] ?? ""} onChange={(event) => set(name, event.currentTarget.value)}>
                <option value="">all</option>
                {values.map((value) => (
                  <option key={value} value={value}>
                    {name === "outcome" ? OUTCOMES[value as EntryStatus].words : value}
                  </option>
                ))}
              </select>
            </label>
          ))}
        <label>
          <span>order</span>
          <select value={order} onChange={(event) => set("order", event.currentTarget.value)}>
            {Object.keys(ORDERS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <Search text={query.text ?? ""} onSearch={(text) => set("text", text)} />
      </div>
      {found.length === 0 ? (
        <p class="empty">
          Nothing matches. <a href={href("list")}>Clear the filters</a>
        </p>
      ) : (
        <ol class="panel entries">
          {found.slice((page - 1) * PAGE, page * PAGE).map((entry) => (
            <EntryRow key={entry.id} entry={entry} pattern={query.pattern} />
          ))}
        </ol>
      )}
      {pages > 1 && (
        <nav class="pages" aria-label="Pages">
          {page > 1 && <a href={turn(page - 1)}>← Previous</a>}
          <span>
            Page {page} of {pages}
          </span>
          {page < pages && <a href={turn(page + 1)}>Next →</a>}
        </nav>
      )}
    </>
  );
}

/** The address lags behind fast typing, so it sets the text only while nobody types. */
function Search({ text, onSearch }: { text: string; onSearch(text: string): void }) {
  return (
    <label>
      <span>search</span>
      <input
        type="search"
        ref={(input) => {
          if (input && input !== document.activeElement) input.value = text;
        }}
        onInput={(event) => onSearch(event.currentTarget.value)}
      />
    </label>
  );
}

function EntryRow({ entry, pattern }: { entry: Entry; pattern?: string }) {
  // One of each pattern says more of an entry than the first few do.
  const findings = entry.findings.filter((finding, index, all) =>
    pattern === undefined
      ? all.findIndex((other) => other.pattern === finding.pattern) === index
      : finding.pattern === pattern,
  );
  const more = entry.findings.length - Math.min(findings.length, FINDINGS_A_ROW);
  return (
    <li>
      <Badge entry={entry} />
      <div>
        <a class="name" href={linkTo({ entry: entry.id })}>
          {entry.title}
        </a>{" "}
        <small>
          {whereWords(entry)} · {plural(entry.calls, "call")}
        </small>
        <FindingLinks entry={entry} findings={findings.slice(0, FINDINGS_A_ROW)} />
        {more > 0 && <small>and {plural(more, "more finding")}</small>}
      </div>
    </li>
  );
}

export function Badge({ entry }: { entry: Entry }) {
  const { words, tone } = OUTCOMES[entry.outcome];
  return (
    <span class={`value tile badge ${tone}`}>
      <b>{scoreWords(entry.score)}</b> <small>{words}</small>
    </span>
  );
}

export function FindingLinks({ entry, findings }: { entry: Entry; findings: Entry["findings"] }) {
  return (
    <ul class="finding-links">
      {findings.map(({ pattern, call, message }, index) => (
        <li key={index}>
          <a href={href("entry", { id: entry.id, call: String(call), pattern })}>
            <b>{pattern}</b> {message}
          </a>
        </li>
      ))}
    </ul>
  );
}

function choicesIn(entries: readonly Entry[]): [FilterName, string[]][] {
  return FILTERS.map((name) => {
    const values = new Set<string>();
    for (const entry of entries) for (const value of valuesOf(entry, name)) values.add(value);
    return [name, name === "week" ? [...values].sort() : [...values]];
  });
}
