import { matchesName } from "../../text/glob.js";
import { commandLine } from "../../text/shell-word.js";
import { words } from "../../text/word-lists.js";
import { resolvePath } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import type { PolicyContext } from "../context.js";
import { splitSetting } from "../git/git-view.js";
import { programName } from "../step.js";
import { Makefile } from "./makefile.js";
import type { TaskScripts } from "./package-scripts.js";

const VALUED = words("-C -f -I -o -W -E --directory --file --makefile --justfile --eval");
const PLAIN = /^(?:-[CsjkBw\d]|--(?:directory|silent|jobs|keep-going|no-print-directory|always-make))$/;
const MAX_TARGETS = 300;
const HIDDEN = "a Make target whose commands are not known";

/** What `make` or `just` would run. */
export function makeTargets(
  argv: readonly string[],
  start: string,
  context: PolicyContext,
): TaskScripts | undefined {
  const name = programName(argv[0]);
  if (!/^(?:g?make|just)$/.test(name)) return undefined;
  const { root, facts } = context;
  const just = name === "just";
  const options = new Options(argv.slice(1), VALUED);
  const cwd = options
    .values("-C", "--directory")
    .reduce((from, to) => resolvePath(to, { root, cwd: from }), start);
  const textOf = (written: string): string | undefined => {
    const path = resolvePath(written, { root, cwd });
    return facts.content(path) ?? (facts.exists(path) === false ? "" : undefined);
  };
  const given = options.values("-f", "--file", "--makefile", "--justfile");
  const usual = just ? ["justfile", "Justfile", ".justfile"] : ["GNUmakefile", "makefile", "Makefile"];
  const texts =
    given.length > 0
      ? given.map(textOf)
      : usual
          .map(textOf)
          .filter((it) => it !== "")
          .slice(0, 1);
  if (texts.includes(undefined)) return { inner: [], hidden: HIDDEN, whole: false };

  const overrides = new Map(options.operands.filter((it) => it.includes("=")).map(splitSetting));
  const makefile = new Makefile(overrides, textOf);
  const text = [...options.values("-E", "--eval"), ...texts].join("\n");
  makefile.read(just ? asMakefile(text) : text, just ? /^\s/ : /^\t/);
  const goals = options.operands.filter((it) => !/=|^\d+$/.test(it));
  if (goals.length === 0)
    goals.push(
      makefile.expand("$(.DEFAULT_GOAL)") ||
        (makefile.rules.find(({ targets }) => /^[^.%]/.test(targets[0] ?? ""))?.targets[0] ?? ""),
    );
  const recipes = recipesOf(makefile, goals);
  const settings = makefile.exported.map(
    (it) => `export ${commandLine([`${it}=${makefile.expand(`$(${it})`)}`])}`,
  );
  const onlyPrints = options.has("-n", "--dry-run", "--just-print");
  const run = recipes
    .filter((line) => !onlyPrints || /^\s*\+|\bmake\b/.test(line))
    .map((line) => line.replace(/^[\s@+-]+/gm, ""));
  return {
    inner: [...makefile.evaluated, ...settings, ...run].map((code) => ({ code, cwd })),
    hidden: makefile.understood ? undefined : HIDDEN,
    whole: run.length > 0 && overrides.size === 0 && options.given.every(([option]) => PLAIN.test(option)),
  };
}

/** In a justfile `$` is the shell's, `{{…}}` is just's, and backticks run when the file is read. */
function asMakefile(text: string): string {
  return text
    .replaceAll("$", "$$$$")
    .replace(/\{\{[^{}]{0,200}\}\}/g, "$$$$JUST_VALUE")
    .replace(/^(\S[^`\n]{0,200})`([^`\n]*)`/gm, "$1$$(shell $2)")
    .replace(/^@(?=\w)/gm, "");
}

function recipesOf(makefile: Makefile, goals: string[]): string[] {
  const seen = new Set<string>();
  const visit = (target: string): string[] => {
    if (seen.has(target)) return [];
    if (seen.add(target).size > MAX_TARGETS || target.includes("$")) {
      makefile.understood = false;
      return [];
    }
    const named = makefile.rules.filter(({ targets }) => targets.includes(target));
    const fallback = (pattern: string) =>
      (pattern.includes("%") && matchesName(pattern.replace("%", "*"), target)) ||
      (pattern === ".DEFAULT" && named.length === 0);
    const patterns = named.some(({ recipe }) => recipe.length > 0)
      ? []
      : makefile.rules.filter(({ targets }) => targets.some(fallback));
    return [...named, ...patterns].flatMap(({ needs, recipe }) => {
      const automatic = {
        "@": target,
        "<": needs[0] ?? "",
        "^": needs.join(" "),
        "?": needs.join(" "),
        "*": "$STEM",
      };
      return [...needs.flatMap(visit), ...recipe.map((line) => makefile.expand(line, automatic))];
    });
  };
  // Make first brings its own file up to date.
  const own = makefile.rules.some(({ targets }) => targets.includes("Makefile")) ? ["Makefile"] : [];
  return [...own, ...goals].flatMap(visit);
}
