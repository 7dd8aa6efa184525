import { useState } from "preact/hooks";
import type { Chart, Measure } from "../summary/model.js";
import { followArrows } from "./arrows.js";
import { amend, linkTo, type Route } from "./route.js";

const HEIGHT = 150;
const MAX_TICKS = 5;
/** Lines that agree would otherwise hide each other. They part by this many pixels, if there is room. */
const DODGE = 2;
/** Of the way to the next place along x, so that no dot is taken for its neighbour's. */
const MAX_SPREAD = 0.4;
const REACH = 16;

export function Charts({ measures, route }: { measures: readonly Measure[]; route: Route }) {
  const measure = measures.find(({ name }) => name === route.query.measure) ?? (measures[0] as Measure);
  return (
    <>
      {measures.length > 1 && (
        <div class="choices">
          {measures.map(({ name }) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === measure.name}
              onClick={() => amend(route, { measure: name })}
            >
              {name}
            </button>
          ))}
        </div>
      )}
      {measure.meaning && <p class="meaning">{measure.meaning}</p>}
      <div class="charts">
        {measure.charts.map((chart) => (
          <Plot key={chart.title} chart={chart} measure={measure} />
        ))}
      </div>
    </>
  );
}

/** Places along x are percentages, so that it fits any width without scaling its text. */
function Plot({ chart, measure }: { chart: Chart; measure: Measure }) {
  const [pointed, point] = useState("");
  const { title, ticks, series, most = measure.most } = chart;
  const { unit } = measure;
  const x = (share: number): string => `${3 + share * 94}%`;
  const y = (value: number): number => HEIGHT * (1 - value / most);
  const every = Math.ceil(ticks.length / MAX_TICKS);
  const allPoints = series.flatMap(({ points }) => points);
  const places = [...new Set(allPoints.map((each) => each.x))].sort((a, b) => a - b);
  const gap = Math.min(1, ...places.slice(1).map((place, index) => place - (places[index] as number)));
  const dodge = `min(${DODGE}px, ${(94 * gap * MAX_SPREAD) / series.length}%)`;
  // Dots overlap, and the one on top is not always the one that is meant.
  const nearest = ({ currentTarget, clientX, clientY }: MouseEvent): number => {
    const distances = [...(currentTarget as Element).querySelectorAll("circle")].map((dot) => {
      const { left, top, width, height } = dot.getBoundingClientRect();
      return Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
    });
    const least = Math.min(...distances);
    return least <= REACH ? distances.indexOf(least) : -1;
  };
  const follow = (event: MouseEvent): void => {
    // The keyboard's clicks have no place, and those with a key held are the browser's to handle.
    if (event.detail === 0 || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const link = (event.currentTarget as Element).querySelectorAll("a")[nearest(event)];
    if (link === undefined) return;
    event.preventDefault();
    link.focus();
    location.assign(link.getAttribute("href") ?? "");
  };
  return (
    <figure class="panel" onKeyDown={(event) => followArrows(event, ".series", "a")}>
      <figcaption>
        <h3>{title}</h3>
        <small>{pointed}</small>
      </figcaption>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the keys are those of the links inside */}
      <svg
        onClick={follow}
        onMouseMove={(event) => point(allPoints[nearest(event)]?.label ?? "")}
        onMouseLeave={() => point("")}
        height={HEIGHT + 24}
        aria-label={`${title}: ${measure.name}`}
      >
        {[0, most / 2, most].map((value) => (
          <g key={value}>
            <line class="grid" x1="0" x2="100%" y1={y(value)} y2={y(value)} />
            <text x={-6} y={y(value) + 4} text-anchor="end">
              {unit === "share"
                ? `${Number((value * 100).toFixed(1))}%`
                : `${unit === "dollars" ? "$" : ""}${Number(value.toPrecision(3))}`}
            </text>
          </g>
        ))}
        {ticks
          .filter((_, index) => index % every === 0)
          .map(({ x: at, label }) => (
            <text key={label} x={x(at)} y={HEIGHT + 20} text-anchor={anchor(at)}>
              {label.length > 17 ? `${label.slice(0, 16)}…` : label}
            </text>
          ))}
        {series.map(({ name, points }, index) => (
          <g
            key={name}
            class={`series series-${index % 8}`}
            style={{ translate: `calc(${index - (series.length - 1) / 2} * ${dodge})` }}
          >
            {points.map((to, place) => {
              const from = points[place - 1];
              return [
                from && (
                  <line key="path" class="path" x1={x(from.x)} y1={y(from.y)} x2={x(to.x)} y2={y(to.y)} />
                ),
                to.interval && (
                  <line
                    key="whisker"
                    class="whisker"
                    x1={x(to.x)}
                    x2={x(to.x)}
                    y1={y(Math.min(to.interval.low, most))}
                    y2={y(Math.min(to.interval.high, most))}
                  />
                ),
              ];
            })}
            {points.map((each) => (
              <a
                key={each.x}
                href={linkTo(each.link)}
                aria-label={each.label}
                tabindex={each === allPoints[0] ? 0 : -1}
                onFocus={() => point(each.label)}
                onBlur={() => point("")}
              >
                <circle cx={x(each.x)} cy={y(each.y)} r={each.label === pointed ? 5.5 : 3.5} />
              </a>
            ))}
          </g>
        ))}
      </svg>
      <ul class="legend">
        {series.map(({ name }, index) => (
          <li key={name} class={`series-${index % 8}`}>
            <svg width={22} height={8} aria-hidden="true">
              <line class="path" x1={0} x2={22} y1={4} y2={4} />
            </svg>
            {name}
          </li>
        ))}
      </ul>
    </figure>
  );
}

function anchor(x: number): "start" | "middle" | "end" {
  return x < 0.05 ? "start" : x > 0.95 ? "end" : "middle";
}
