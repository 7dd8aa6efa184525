import { roughly } from "../../text/amounts.js";
import { plural } from "../../text/plural.js";
import type { Entry, PageData } from "../summary/model.js";
import { factWords, matching } from "./entries.js";
import { Badge, FindingLinks, seriousFirst } from "./entry-list.js";
import { amend, href, type Route } from "./route.js";
import { TimelineView } from "./timeline.js";

interface Props {
  data: PageData;
  route: Route;
}

const LISTED_FINDINGS = 6;

export function EntryPage({ data, route: { query } }: Props) {
  const entry = data.entries.find(({ id }) => id === query.id);
  if (entry === undefined) return <Missing data={data} />;
  const { phase, agent, curriculum, stage, task, seed } = entry.facets;
  const place = { phase, curriculum, stage, task, seed };
  const rivals =
    agent === undefined ? [] : agentsOf(matching(data.entries, place)).filter((name) => name !== agent);
  const chain = agent === undefined ? [] : matching(data.entries, { phase, agent, curriculum, seed });
  const [before, after] = [-1, 1].map((step) => chain[chain.indexOf(entry) + step]);
  const more = entry.findings.length - LISTED_FINDINGS;
  return (
    <>
      <div class="heading">
        <Badge entry={entry} />
        <div>
          <h1>{entry.title}</h1>
          <p class="subtitle">
            {factWords(entry)}
            {entry.session?.tokens ? ` · ${roughly(entry.session.tokens)} tokens` : ""}
            {agent !== undefined && ` · episode ${entry.id}`}
          </p>
        </div>
      </div>
      <nav class="choices" aria-label="Related">
        {before && <a href={href("entry", { id: before.id })}>← {before.title}</a>}
        {after && <a href={href("entry", { id: after.id })}>{after.title} →</a>}
        {rivals.map((right) => (
          <a key={right} href={href("side-by-side", { ...place, left: agent, right })}>
            Beside {right}
          </a>
        ))}
      </nav>
      <FindingLinks entry={entry} findings={seriousFirst(entry).slice(0, LISTED_FINDINGS)} />
      {more > 0 && <small>and {plural(more, "more finding")} below</small>}
      <TimelineView key={entry.id} data={data} entry={entry} query={query} />
    </>
  );
}

/** Two agents on one variant of one task. Unless they are named, the best and the weakest. */
export function SideBySide({ data, route }: Props) {
  const { phase, curriculum, stage, task } = route.query;
  const all = task === undefined ? [] : matching(data.entries, { phase, curriculum, stage, task });
  const seeds = [...new Set(all.map(({ facets }) => facets.seed))];
  const seed = seeds.find((each) => each === route.query.seed) ?? seeds[0];
  const entries = matching(all, { seed });
  if (entries.length === 0) return <Missing data={data} />;
  const ranked = entries.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1));
  const named = (side: string): Entry | undefined =>
    entries.find(({ facets }) => facets.agent === route.query[side]);
  const shown = {
    left: named("left") ?? (ranked[0] as Entry),
    right: named("right") ?? (ranked.at(-1) as Entry),
  };
  const choice = (name: string, label: string, value: string | undefined, values: (string | undefined)[]) => (
    <label>
      <span>{label}</span>
      <select
        value={value}
        onChange={({ currentTarget }) =>
          amend(route, {
            left: shown.left.facets.agent,
            right: shown.right.facets.agent,
            [name]: currentTarget.value,
          })
        }
      >
        {values.map((each) => (
          <option key={each} value={each}>
            {each}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      <div class="heading">
        <div>
          <h1>{task}</h1>
          <p class="subtitle">
            {shown.left.facets.curriculum} / {shown.left.facets.stage}
          </p>
        </div>
        <div class="filters">{choice("seed", "seed", seed, seeds)}</div>
      </div>
      <div class="sides">
        {Object.entries(shown).map(([side, entry]) => (
          <section key={side} aria-label={entry.facets.agent}>
            <div class="heading filters">
              <Badge entry={entry} />
              {choice(side, `${side} agent`, entry.facets.agent, agentsOf(entries))}
              <a href={href("entry", { id: entry.id })}>
                {plural(entry.calls, "call")}, {plural(entry.findings.length, "finding")}
              </a>
            </div>
            <TimelineView key={entry.id} data={data} entry={entry} />
          </section>
        ))}
      </div>
    </>
  );
}

function agentsOf(entries: readonly Entry[]): (string | undefined)[] {
  return [...new Set(entries.map(({ facets }) => facets.agent))];
}

function Missing({ data }: Pick<Props, "data">) {
  return (
    <p class="empty">
      This report has no such {data.noun}. <a href={href("list")}>See them all</a>
    </p>
  );
}
