import { useMemo } from "preact/hooks";
import { plural } from "../../text/plural.js";
import type { Entry, EntryStatus, PageData } from "../summary/model.js";
import {
  FILTERS,
  type FilterName,
  factWords,
  matching,
  OUTCOMES,
  scoreWords,
  soughtWords,
  timeWords,
  valuesOf,
} from "./entries.js";
import { amend, href, linkTo, type Query, type Route } from "./route.js";

const PAGE = 50;
const FINDINGS_A_ROW = 3;
const LABELS: Partial<Record<FilterName, string>> = {
  pattern: "finding",
  chance: "opportunity",
  spent: "at work in week",
};
/** Only a link sets these. */
const UNOFFERED: readonly FilterName[] = ["chance", "spent"];
const SNIPPET = { before: 40, after: 120 };

type Orders = Readonly<Record<string, (a: Entry, b: Entry) => number>>;

const ended = ({ session }: Entry): number => Date.parse(session?.time ?? "") || 0;
/** The first of each is the usual one. */
const SESSION_ORDERS: Orders = {
  newest: (a, b) => ended(b) - ended(a),
  oldest: (a, b) => ended(a) - ended(b),
  "highest cost": (a, b) => (b.session?.cost ?? 0) - (a.session?.cost ?? 0),
  longest: (a, b) => (b.session?.seconds ?? 0) - (a.session?.seconds ?? 0),
  "most findings": (a, b) =>
    seriousIn(b) - seriousIn(a) || countedIn(b) - countedIn(a) || b.findings.length - a.findings.length,
};
const ORDERS: Orders = {
  "lowest score": (a, b) => (a.score ?? 2) - (b.score ?? 2),
  "highest score": (a, b) => (b.score ?? -1) - (a.score ?? -1),
  "most calls": (a, b) => b.calls - a.calls,
  "as stored": () => 0,
};

export function EntryList({ data, route }: { data: PageData; route: Route }) {
  const { query } = route;
  const choices = useMemo(() => choicesIn(data.entries), [data]);
  const orders = data.noun === "session" ? { ...SESSION_ORDERS, ...ORDERS } : ORDERS;
  const order =
    query.order && Object.hasOwn(orders, query.order) ? query.order : (Object.keys(orders)[0] as string);
  const found = matching(data.entries, query).sort(orders[order]);
  const period = query.before
    ? ` from before ${timeWords(query.before)}`
    : query.after
      ? ` from after ${timeWords(query.after)}`
      : "";
  const pages = Math.ceil(found.length / PAGE);
  const page = Math.max(1, Math.min(Math.floor(Number(query.page)) || 1, pages));
  const set = (name: string, value: string): void =>
    amend(route, { [name]: value || undefined, page: undefined });
  const turn = (to: number): string => href("list", { ...query, page: String(to) });
  return (
    <>
      <h1 aria-live="polite">{plural(found.length, data.noun) + period}</h1>
      <div class="filters">
        <Search text={query.text ?? ""} onSearch={(text) => set("text", text)} />
        {choices
          .filter(
            ([name, values]) => query[name] !== undefined || (values.length > 1 && !UNOFFERED.includes(name)),
          )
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
            {Object.keys(orders).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      </div>
      {found.length === 0 ? (
        <p class="empty">
          Nothing matches. <a href={href("list")}>Clear the filters</a>
        </p>
      ) : (
        <ol class="panel entries">
          {found.slice((page - 1) * PAGE, page * PAGE).map((entry) => (
            <EntryRow key={entry.id} entry={entry} query={query} />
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
    <label class="search">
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

function seriousIn({ findings }: Entry): number {
  return findings.filter(({ severity, duplicate }) => severity === "serious" && !duplicate).length;
}

function countedIn({ findings }: Entry): number {
  return findings.filter(({ advisory }) => !advisory).length;
}

/** Shows why a search found a session, when its title doesn't. */
function snippet({ title, session }: Entry, query: Query): string | undefined {
  const word = soughtWords(query).find((each) => !title.toLowerCase().includes(each));
  const request = word && session?.requests.find((text) => text.toLowerCase().includes(word));
  if (!request) return undefined;
  const at = request.toLowerCase().indexOf(word);
  return `…${request.slice(Math.max(0, at - SNIPPET.before), at + SNIPPET.after)}…`;
}

function EntryRow({ entry, query }: { entry: Entry; query: Query }) {
  const { pattern } = query;
  const found = snippet(entry, query);
  // One of each pattern says more of an entry than the first few do.
  const findings = seriousFirst(entry).filter((finding, index, all) =>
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
        <small class="facts">{factWords(entry)}</small>
        {found && <p class="snippet">{found}</p>}
        <FindingLinks entry={entry} findings={findings.slice(0, FINDINGS_A_ROW)} />
        {more > 0 && <small>and {plural(more, "more finding")}</small>}
      </div>
    </li>
  );
}

export function seriousFirst({ findings }: Entry): Entry["findings"] {
  const rank = ({ severity, advisory }: Entry["findings"][number]): number =>
    advisory ? 2 : Number(severity !== "serious");
  return findings.toSorted((a, b) => rank(a) - rank(b));
}

function sessionMark(entry: Entry): [mark: string | number, caption: string] {
  if (seriousIn(entry) > 0) return [seriousIn(entry), "serious"];
  if (countedIn(entry) > 0) return [countedIn(entry), "minor"];
  if (entry.outcome === "faulty") return [entry.findings.length, "possible"];
  return [entry.outcome === "clean" ? "✓" : "?", OUTCOMES[entry.outcome].words];
}

export function Badge({ entry }: { entry: Entry }) {
  const { words, tone } = OUTCOMES[entry.outcome];
  const [mark, caption] = entry.session ? sessionMark(entry) : [scoreWords(entry.score), words];
  return (
    <span class={`value tile badge ${tone}`}>
      <b>{mark}</b> <small>{caption}</small>
    </span>
  );
}

export function FindingLinks({ entry, findings }: { entry: Entry; findings: Entry["findings"] }) {
  return (
    <ul class="finding-links">
      {findings.map((finding, index) => (
        <li key={index} class={finding.severity === "serious" ? "bad" : "fair"}>
          <a href={linkTo({ entry: entry.id, finding: entry.findings.indexOf(finding) })}>
            <b>{finding.pattern}</b> {finding.message}
            {finding.advisory && " (not scored)"}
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
    return [name, ["week", "spent", "model", "project"].includes(name) ? [...values].sort() : [...values]];
  });
}
