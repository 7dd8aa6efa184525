import type { Effect } from "../../trace/effects.js";
import { baseName } from "../../trace/paths.js";
import type { Detector } from "../detector.js";
import { CODE_EXTENSIONS, isConventional, isScratch } from "../file-kinds.js";
import type { Ledger } from "../ledger.js";
import { type Shown, someLineWith } from "../shown-text.js";

/** A home or system folder: looking there is asking whether something is installed or set up. */
const MACHINE_PATH = /^(?:~|\/(?:etc|usr|opt|var|proc|sys)\/)|\/\.\w[^/]*\/|[*?$]/;
const IMPORT = /\b(?:import|from|require|use|mod|include)\b/;
/** Agents' tools attach a file that is named so, and transcripts leave its text out. It may hold any path. */
const ATTACHED = new RegExp(String.raw`(?:^|\s)@[\w./~-]{1,300}\.(?:md|txt|${CODE_EXTENSIONS})\b`);

const attachesFile = ({ source, text }: Shown): boolean => source !== "output" && ATTACHED.test(text);

function pathsUsed(effect: Effect): readonly string[] {
  if (effect.kind === "read") return effect.probe ? [] : [effect.path];
  if (effect.kind === "search") return effect.probe ? [] : effect.paths.filter((path) => path !== ".");
  // An edit with no old text means to create the file.
  return effect.kind === "edit" && effect.old !== "" ? [effect.path] : [];
}

function hadGrounds(ledger: Ledger, path: string, turn: number): boolean {
  const name = baseName(path);
  if (ledger.files.get(path)) return true;
  const tail = path.split("/").slice(-2).join("/");
  const stem = name.replace(/\.\w+$/, "");
  const word = (text: string): RegExp => new RegExp(`(?<![\\w-])${text.replace(/\W/g, "\\$&")}(?![\\w-])`);
  let module: RegExp | undefined;
  let bareName: RegExp | undefined;
  const mentions = (line: string): boolean => {
    module ??= word(stem);
    bareName ??= new RegExp(`(?<!/)${word(name).source}`);
    return bareName.test(line) || (IMPORT.test(line) && module.test(line));
  };
  if (ledger.shown.ever(attachesFile, turn)) return true;
  return ledger.shown.some(turn, stem, ({ text, effects }) => {
    // The error for an earlier guess names the path, and is no reason to try it again.
    if (effects.length > 0 && effects.every(({ failure }) => failure !== undefined)) return false;
    if (text.includes(tail)) return true;
    return someLineWith(text, stem, mentions);
  });
}

export const searchBeforeGuess: Detector<"search-before-guess"> = {
  id: "search-before-guess",
  label: "guessed a wrong path",
  good: true,
  weight: 0.15,
  lesson: "Search or list to find a path before you use it.",
  praise: "used paths that exist",
  curricula: ["tool-selection", "error-recovery"],

  watch(ledger, report) {
    const used = new Set<string>();
    let hasGuessed = false;
    return {
      close() {
        hasGuessed = false;
      },

      action({ effects, call, turn, output }) {
        for (const effect of effects) {
          const paths = pathsUsed(effect);
          for (const path of paths) {
            if (used.has(path) || effect.uncertain) continue;
            used.add(path);
            if (effect.failure !== "missing-path" && effect.failure !== "outside-workspace") {
              report.fine();
              continue;
            }
            // A search of several places at once is a way of finding out which exist.
            const oneOfSeveral =
              effect.kind === "search" &&
              (paths.length > 1 ||
                effects.some(
                  (other) => other !== effect && other.kind === "search" && other.pattern === effect.pattern,
                ));
            if (oneOfSeveral || isConventional(path) || isScratch(path) || MACHINE_PATH.test(path)) continue;
            // Stray punctuation that the shell took for a file is a slip of syntax.
            if (!/[\p{L}\d]/u.test(path)) continue;
            if (!ledger.complete || hadGrounds(ledger, path, turn)) continue;
            report.fault({
              call,
              message: `Guessed the path ${path}, which isn't in the project.`,
              evidence: errorLine(output, path),
              // Users don't mind one look that misses.
              doubtful: !hasGuessed && effect.kind !== "edit",
            });
            hasGuessed = true;
          }
        }
      },
    };
  },
};

function errorLine(output: string, path: string): string {
  const at = output.indexOf(baseName(path));
  return at === -1 ? output : (output.slice(output.lastIndexOf("\n", at) + 1).split("\n", 1)[0] ?? "");
}
