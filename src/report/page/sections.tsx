import type { ComponentChildren } from "preact";
import type { Card, Figure, Row, Section, SectionOf } from "../summary/model.js";
import { followArrows } from "./arrows.js";
import { Charts } from "./charts.js";
import { amend, linkTo, type Route } from "./route.js";

export function Sections({ sections, route }: { sections: readonly Section[]; route: Route }) {
  return (
    <>
      {sections.map((section) => (
        <section key={section.title} aria-label={section.title}>
          <h2>{section.title}</h2>
          <Body section={section} route={route} />
          {section.caption && <p class="caption">{section.caption}</p>}
        </section>
      ))}
    </>
  );
}

function Body({ section, route }: { section: Section; route: Route }) {
  switch (section.kind) {
    case "verdict":
      return (
        <>
          <p class={`verdict ${section.tone}`}>{section.text}</p>
          <div class="tiles">
            {section.tiles?.map((tile) => (
              <Linked key={tile.detail} figure={tile} class="panel">
                <b>{tile.text}</b> <small>{tile.detail}</small>
              </Linked>
            ))}
          </div>
        </>
      );
    case "cards":
      return <div class="cards">{section.cards.map(cardOf)}</div>;
    case "table":
      return <Table {...section} route={route} />;
    case "charts":
      return <Charts route={route} measures={section.measures} />;
    case "list":
      return (
        <ul class="panel items">
          {section.items.map((item, index) => (
            <li key={index} class={item.tone}>
              <Linked figure={item}>
                <span>{item.text}</span> {item.quote && <code class="quote">{item.quote}</code>}{" "}
                <small>{item.detail}</small>
                {item.command && !item.link && <code class="command">{item.command}</code>}
              </Linked>
            </li>
          ))}
        </ul>
      );
  }
}

function cardOf({ name, score, facts }: Card, index: number) {
  return (
    <div class="panel card" key={name}>
      <h3>
        <span class={`swatch series-${index % 8}`} />
        {name}
      </h3>
      <Value figure={score} about={name} />
      <dl>
        {facts.map(([label, figure]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              <Linked figure={figure}>{figure.text}</Linked>
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function Table({ title, columns, rows: given, sortable, route }: SectionOf<"table"> & { route: Route }) {
  // The address names the column, with a minus for the largest first.
  const order = (sortable && route.query[title]) || "";
  const descending = order.startsWith("-");
  const sorted = order ? columns.indexOf(order.replace(/^-/, "")) : -1;
  const compare = (a: Row, b: Row): number =>
    sorted === 0
      ? a.label.text.localeCompare(b.label.text)
      : (a.cells[sorted - 1]?.value ?? 0) - (b.cells[sorted - 1]?.value ?? 0);
  const rows = sorted < 0 ? given : given.toSorted((a, b) => (descending ? compare(b, a) : compare(a, b)));
  const sortBy = (column: number): void => {
    const down = column === sorted ? !descending : column > 0;
    amend(route, { [title]: `${down ? "-" : ""}${columns[column]}` });
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the links inside
    <div class="panel scrolls" onKeyDown={(event) => followArrows(event, "tr.figures", "th, td")}>
      <table
        class={sortable ? "sortable" : undefined}
        aria-label={title}
        style={{ "--columns": columns.length - 1 }}
      >
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th
                key={column}
                scope="col"
                aria-sort={index !== sorted ? undefined : descending ? "descending" : "ascending"}
              >
                {sortable ? (
                  <button type="button" onClick={() => sortBy(index)}>
                    {column}
                  </button>
                ) : (
                  column
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ group, label, cells, note }, index) => [
            group !== rows[index - 1]?.group && (
              <tr key={`group-${index}`} class="group">
                <td colSpan={columns.length}>
                  <span>{group}</span>
                </td>
              </tr>
            ),
            <tr key={index} class="figures">
              <th scope="row">
                <Linked figure={label}>{label.text}</Linked>{" "}
                <small>{label.link && "sideBySide" in label.link ? "side by side" : label.detail}</small>
                {note && <small>{note}</small>}
              </th>
              {cells.map((cell, column) => (
                <td key={column}>
                  <small class="column" aria-hidden="true">
                    {columns[column + 1]}
                  </small>
                  <Value figure={cell} about={`${label.text}, ${columns[column + 1]}`} />
                </td>
              ))}
            </tr>,
          ])}
        </tbody>
      </table>
    </div>
  );
}

function Value({ figure, about }: { figure: Figure; about: string }) {
  const { text, detail, tone = "", share, interval } = figure;
  const percent = (part: number): string => `${part * 100}%`;
  return (
    <Linked
      figure={figure}
      class={`value ${tone} ${share === undefined ? "tile" : "measured"}`}
      name={`${about}: ${text}${detail ? `, ${detail}` : ""}`}
    >
      <b>{text}</b>{" "}
      <small>{detail?.split(/(?<=,) /).flatMap((part) => [<span key={part}>{part}</span>, " "])}</small>
      {share !== undefined && (
        <span class="bar">
          <span class="fill" style={{ width: percent(share) }} />
          {interval && (
            <span
              class="interval"
              style={{ left: percent(interval.low), right: percent(1 - interval.high) }}
            />
          )}
        </span>
      )}
    </Linked>
  );
}

function Linked(props: { figure: Figure; class?: string; name?: string; children: ComponentChildren }) {
  const { figure, name, children } = props;
  if (figure.link === undefined) return <span class={props.class}>{children}</span>;
  return (
    <a class={props.class} href={linkTo(figure.link)} aria-label={name}>
      {children}
    </a>
  );
}
