import { InputError } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import { askGit } from "../workspace/git.js";

const HOUR = 3_600_000;
const SPANS: Readonly<Record<string, number>> = { h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };
const SPAN = /^(\d{1,5}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)$/i;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?))?$/;

const FORMS = "a date such as 2026-03-01 or 2026-03-01T14:00, or a span such as 12h, 7d or 4w";

export function parseSince(text: string, now = Date.now()): Date {
  return timeOf(text, "00:00", now) ?? refuse("--since", text, `Give ${FORMS}.`);
}

/** A date with no time takes in all of that day. */
export function parseUntil(text: string, now = Date.now()): Date {
  return timeOf(text, "23:59:59.999", now) ?? refuse("--until", text, `Give ${FORMS}.`);
}

/** A time, or the commit of the repository at `folder` that was made at it. */
export function parseSplit(text: string, folder: string): Date {
  const time = timeOf(text, "00:00", Date.now());
  if (time) return time;
  const made = askGit(folder, [
    "log",
    "-1",
    "--no-show-signature",
    "--format=%cI",
    "--end-of-options",
    `${text}^{commit}`,
    "--",
  ]);
  return made
    ? new Date(made.trim())
    : refuse("--split-at", text, `Give a commit of the repository in ${folder}, ${FORMS}.`);
}

function refuse(flag: string, text: string, wayOut: string): never {
  throw new InputError(`${flag} can't be "${excerpt(text, 60)}". ${wayOut}`);
}

/** A span back from `now`, or a date. One that names no zone is in local time. */
function timeOf(text: string, usualClock: string, now: number): Date | undefined {
  const [, amount, unit = ""] = SPAN.exec(text.trim()) ?? [];
  const span = SPANS[unit.charAt(0).toLowerCase()];
  if (span !== undefined) return new Date(now - Number(amount) * span);
  const [, day, clock = usualClock] = DATE.exec(text.trim()) ?? [];
  const time = new Date(`${day}T${clock}`);
  // `Date` would take 30 February for a day in March.
  const isDay =
    day !== undefined && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day);
  return isDay ? time : undefined;
}

/** As `2026-03-01 14:00`, in local time. */
export function localTime(time: string): string {
  return `${localDay(new Date(time))} ${new Date(time).toTimeString().slice(0, 5)}`;
}

/** As `2026-03-01`, in local time. */
export function localDay(time: Date): string {
  const parts = [time.getFullYear(), time.getMonth() + 1, time.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join("-");
}

/** The Monday that begins the week. */
export function weekOf(time: string | number | undefined): string | undefined {
  const day = new Date(time ?? Number.NaN);
  if (Number.isNaN(day.getTime())) return undefined;
  day.setDate(day.getDate() - ((day.getDay() + 6) % 7));
  return localDay(day);
}
