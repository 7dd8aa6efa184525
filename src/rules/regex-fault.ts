import { MAX_LINE_CHARS, ruleRegex } from "../behavior/rulebook/rule.js";
import { messageOf } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import { memo } from "../text/memo.js";
import { withTimeLimit } from "../text/time-limit.js";

const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|[*+?]\??|\{\d+(?:,\d*)?\}\??|./gs;
const CHARACTERS = [..."a0 A_-/.,:;=\"'(){}<>!@#$\t\n"];
const ENDINGS = ["\u0001", "\n\u0001\n"];

/** Why a user's regex can't be used, if it can't. */
export const regexFault = memo((source): string | undefined => {
  const shown = `the regex ${excerpt(source, 60)}`;
  let regex: RegExp;
  try {
    regex = ruleRegex(source);
  } catch (error) {
    return `${shown} is not valid: ${messageOf(error).replace(/^.*: /s, "")}`;
  }
  try {
    const probes = probesFor(source.replace(/^\(\?i\)/, ""));
    withTimeLimit(
      () => probes.map((text) => text.match(regex)),
      () => new Error("slow"),
    );
    return undefined;
  } catch {
    return `${shown} can take too long; avoid a repeat inside a repeat, as in (a+)+, and many .* in a row`;
  }
});

/** A regex is slow on text that reaches a repeat, goes round it many times and then fails. */
function probesFor(source: string): string[] {
  const probes = new Set<string>();
  const groups: number[] = [];
  let [sample, last] = ["", ""];
  const pump = (before: string, unit: string): void => {
    if (unit === "") return;
    for (const ending of ENDINGS) probes.add(before + unit.repeat(MAX_LINE_CHARS / unit.length) + ending);
  };
  for (const token of source.match(TOKEN) ?? []) {
    if (token.startsWith("(")) groups.push(sample.length);
    else if (token === ")") last = sample.slice(groups.pop());
    else if (token === "|") {
      pump(sample.slice(0, groups.at(-1) ?? 0), sample.slice(groups.at(-1) ?? 0));
      sample = sample.slice(0, groups.at(-1) ?? 0);
    } else if (/^[*+]|^\{\d/.test(token)) {
      pump(sample, last);
      pump("", sample);
    } else if (!/^[?^$]|^\\[bB]/.test(token)) {
      last = exampleOf(token);
      sample += last;
    }
  }
  return [...probes];
}

function exampleOf(atom: string): string {
  if (!/^[\\[.]/.test(atom)) return atom;
  try {
    const regex = new RegExp(atom);
    return [...CHARACTERS, ...atom].find((character) => regex.test(character)) ?? "";
  } catch {
    // Half of a longer escape, which adds no repeat.
    return "";
  }
}
