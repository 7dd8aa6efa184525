import picomatch from "picomatch";
import { memo } from "./memo.js";

/** A glob becomes a regular expression, whose worst time is a name's length to the power of its stars. */
const MAX_STARS = 3;
const MAX_CHARS = 500;
const EXTENDED = /[?*+@!]\([^()]{0,100}\)/g;
/** Letters that take the place of these where they have no meaning of their own. */
const PLAIN_SLASH = "\u2215";
const PLAIN_BACKSLASH = "\u2216";

type Matcher = (path: string) => boolean;

function compile(glob: string, options: picomatch.PicomatchOptions): Matcher {
  // Picomatch would read these as a regular expression does, but `app/(auth)` is a folder's name.
  const literal = glob.replace(/[()|"+$]|(?<!\[)\^/g, "\\$&");
  return picomatch(literal, { dot: true, posix: true, noextglob: true, windows: false, ...options });
}

const starsIn = (segment: string) => segment.split(/\*+/).length - 1;

/** Matches paths as ripgrep does. `undefined` for a glob that is empty, or could take too long. */
export const pathMatcher = memo((glob): Matcher | undefined => {
  const segments = glob.split("/");
  const isQuick =
    glob.length <= MAX_CHARS &&
    segments.filter((segment) => segment === "**").length <= MAX_STARS &&
    segments.every((segment) => starsIn(segment) <= MAX_STARS);
  return glob !== "" && isQuick ? compile(glob, {}) : undefined;
});

/** One that may match more, and never less: an extended pattern and whatever lies among too many stars become a star. */
function widened(segment: string): string {
  const parts = segment.replace(EXTENDED, "*").split(/\*+/);
  if (parts.length > MAX_STARS + 1) parts.splice(MAX_STARS, parts.length - MAX_STARS - 1);
  return parts.join("*");
}

const cautiousMatcher = memo((glob): Matcher => {
  const short = glob.length > MAX_CHARS ? `${glob.slice(0, MAX_CHARS)}*` : glob;
  const segments = short.split("/").filter((it, at, all) => it !== "**" || all[at - 1] !== "**");
  // With a letter before each segment, stars also match an empty one, `.` and `..`.
  const padded = segments.map((segment) => (segment === "**" ? segment : `_${widened(segment)}`));
  // A last `**` stands for nothing at all too.
  const forms = padded.length > 1 && padded.at(-1) === "**" ? [padded, padded.slice(0, -1)] : [padded];
  const matchers = forms.map((form) => compile(form.join("/"), { nobrace: true, flags: "is" }));
  return (path) => matchers.some((matches) => matches(`_${path.replaceAll("/", "/_")}`));
});

/** Whether a shell's glob could match a path, whatever their case. In doubt, it does. */
export function matchesPath(glob: string, path: string): boolean {
  return cautiousMatcher(glob.replaceAll("\\", PLAIN_BACKSLASH))(path.replaceAll("\\", PLAIN_BACKSLASH));
}

/** The same for a word, such as a branch or an argument, in which a slash is a letter like any other. */
export function matchesName(glob: string, name: string): boolean {
  return matchesPath(glob.replaceAll("/", PLAIN_SLASH), name.replaceAll("/", PLAIN_SLASH));
}
