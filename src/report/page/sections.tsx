import type { ComponentChildren } from "preact";
import type { Card, Figure, Row, Section } from "../summary/model.js";
import { followArrows } from "./arrows.js";
import { Charts } from "./charts.js";
import { linkTo } from "./route.js";

export function Sections({ sections }: { sections: readonly Section[] }) {
  return (
    <>
      {sections.map((section) => (
        <section key={section.title} aria-label={section.title}>
          <h2>{section.title}</h2>
          {section.caption && <p class="caption">{section.caption}</p>}
          <Body section={section} />
        </section>
      ))}
    </>
  );
}

function Body({ section }: { section: Section }) {
  switch (section.kind) {
    case "verdict":
      return <p class={`verdict ${section.tone}`}>{section.text}</p>;
    case "cards":
      return <div class="cards">{section.cards.map(cardOf)}</div>;
    case "table":
      return <Table {...section} />;
    case "charts":
      return <Charts measures={section.measures} />;
    case "list":
      return (
        <ul class="panel items">
          {section.items.map((item, index) => (
            <li key={index} class={item.tone}>
              <Linked figure={item}>
                <span>{item.text}</span> <small>{item.detail}</small>
                {item.quote && <code>{item.quote}</code>}
                {item.command && !item.link && <code>{item.command}</code>}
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

function Table({ title, columns, rows }: { title: string; columns: string[]; rows: Row[] }) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the links inside
    <div class="panel scrolls" onKeyDown={(event) => followArrows(event, "tr.figures", "th, td")}>
      <table aria-label={title} style={{ "--columns": columns.length - 1 }}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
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
