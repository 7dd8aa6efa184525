import { escapePattern } from "../../../text/escape-pattern.js";
import { memoAll } from "../../../text/memo.js";
import { functionsIn, itemsIn, returnedBy } from "../code/functions.js";
import {
  codeOf,
  definitionSearch,
  everyMatch,
  firstMatch,
  has,
  overwriting,
  type Splice,
  spliced,
  whole,
} from "../code/source.js";
import { isTypeName, kindOfType, literalOf, shapesIn, spelled } from "../code/types.js";
import { wordsOf } from "../code/words.js";
import type { Fix } from "../explorer.js";
import { type Request, topicLeads } from "../prompt/request.js";
import { transitions } from "../prompt/transitions.js";

/** The field or alias whose type changes. */
interface Subject {
  owner: string;
  /** Absent for a type alias. */
  field: string | undefined;
  /** The field's position among its owner's, for calls that pass it by position. */
  position: number;
  type: string;
  typeStart: number;
}

export function changedType(request: Request): Fix[] {
  const stated = transitions(
    request.clauses,
    ({ text }) => isTypeName(text) && !/^(?:text|flag|list)$/.test(text),
  )[0];
  const happened = /\btype\b.*\b(?:changed|change)\b|\bchanged\b.*\btype\b/i.test(request.text);
  return stated || happened ? [typeFix(request, stated?.from?.text, stated?.to.text)] : [];
}

function typeFix(request: Request, from: string | undefined, to: string | undefined): Fix {
  const names = request.names.filter((name) => !isTypeName(name)).flatMap((name) => name.split(/\.|::/));
  const owners = names.filter((name) => /^[A-Z]\w+$/.test(name));
  return {
    aim: "change the type and the code that uses it",
    guess: () => ({ from: `type = ${from ?? "any"}`, to: `type = ${to ?? "unknown"}` }),
    *draft(explorer) {
      const found = yield* explorer.find(
        [...owners.map(definitionSearch), ...topicLeads(request, [to ?? ""])],
        (paths) => {
          const subjects = paths.flatMap((path) =>
            subjectsIn(path, explorer.text(path)).map((subject) => ({
              path,
              paths,
              subject,
              fit: fit(subject, names, request),
            })),
          );
          return subjects
            .filter((one) => one.fit >= (request.paths.length > 0 ? 1 : 2))
            .sort((a, b) => b.fit - a.fit)[0];
        },
      );
      if (!found) return;
      const { path: home, subject } = found;
      const goal = to === undefined ? subject.type : spelled(home, to);
      const old = subject.type !== goal ? subject.type : from && spelled(home, from);
      const splice = overwriting(subject.typeStart, subject.type, goal);
      const search = [subject.owner, ...aliasesOf(subject).filter((name) => name !== "id")]
        .map(whole)
        .join("|");
      const users = yield* explorer.users(search);
      explorer.put(home, spliced(explorer.text(home), [splice]));
      for (const path of new Set([home, ...found.paths, ...users])) {
        const text = explorer.text(path);
        explorer.put(
          path,
          spliced(text, [
            ...annotations(path, text, subject, old, goal),
            ...literals(path, text, subject, goal),
          ]),
        );
      }
    },
  };
}

const subjectsIn = memoAll((path: string, text: string): Subject[] => {
  const code = codeOf(path, text);
  const fields = shapesIn(path, code).flatMap(({ name: owner, fields: all }) =>
    all.map(({ name: field, type, typeStart }, position) => ({ owner, field, position, type, typeStart })),
  );
  const aliases = [...code.matchAll(/^(?:(?:export |pub )?type )?([A-Z][a-z]\w*) = (\w+);?$/gm)].map(
    ({ 0: line, 1: owner = "", 2: type = "", index }) => ({
      owner,
      field: undefined,
      position: -1,
      type,
      typeStart: index + line.lastIndexOf(type),
    }),
  );
  return [...aliases, ...fields];
});

function fit({ owner, field }: Subject, names: readonly string[], { keywords }: Request): number {
  const weight = (name: string): number => {
    if (names.includes(name)) return 2;
    return wordsOf(name).every((word) => keywords.includes(word) || keywords.includes(`${word}s`)) ? 1 : 0;
  };
  return field === undefined ? weight(owner) * 2.1 : weight(field) && weight(field) + weight(owner);
}

/** The names that hold the subject elsewhere: `User.id` travels as `id`, `userId` and `user_id`. */
function aliasesOf({ owner, field }: Subject): string[] {
  const words = [...wordsOf(owner), ...wordsOf(field ?? "")];
  const camel = words
    .map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join("");
  return [...new Set([field ?? words.at(-1) ?? "", camel, words.join("_")])];
}

/** Parameters, variables, fields, map keys and return types that carry the subject. */
const annotations = memoAll(
  (path: string, text: string, subject: Subject, old: string | undefined, goal: string): Splice[] => {
    const code = codeOf(path, text);
    const [own = "", ...qualified] = aliasesOf(subject);
    const type =
      old === undefined
        ? String.raw`(?:number|string|int|str|float|[uif]\d+|String)\b`
        : old === "String"
          ? "(?:String|&str)\\b"
          : whole(old);
    const holders = `(?<holder>(?:${[own, ...qualified].map(escapePattern).join("|")})s?)`;
    const others = shapesIn(path, code).filter(({ name }) => name !== subject.owner);
    const functions = functionsIn(path, code);
    // A plain name such as `id` may be another type's; one such as `customerId` means the same everywhere.
    const isSomeoneElses = (at: number): boolean => {
      if (wordsOf(own).length > 1) return false;
      if (others.some(({ fields }) => fields.some(({ typeStart }) => typeStart === at))) return true;
      const within = functions.findLast(({ start, bodyEnd }) => start <= at && at <= bodyEnd);
      const scope = within ? code.slice(within.start, within.bodyEnd) : "";
      return (
        !has(scope, whole(subject.owner)) &&
        others.some(
          ({ name, fields }) => fields.some((field) => field.name === own) && has(scope, whole(name)),
        )
      );
    };
    const splices: Splice[] = [];
    const swap = (start: number, found: string): number => splices.push(overwriting(start, found, goal));
    const annotated = String.raw`\b${holders}\??: (?:&?(?:Vec|Option|Array|Set|HashSet|list|set|Optional)[<[]|&\[?)?(?<type>${type})`;
    for (const { 0: all, groups = {}, index } of code.matchAll(everyMatch(annotated))) {
      const at = index + all.length - (groups.type ?? "").length;
      if (!(groups.holder?.replace(/s$/, "") === own.replace(/s$/, "") && isSomeoneElses(at)))
        swap(at, groups.type ?? "");
    }
    const keyed = String.raw`(?<=(?:Map|Record|[Dd]ict)[<[])${type}(?=, (?:&|Vec<|list\[)?${whole(subject.field ? subject.owner : (wordsOf(subject.owner)[0] ?? "").replace(/^./, (first) => first.toUpperCase()))})`;
    if (/id$|key$/i.test(own))
      for (const { 0: found, index } of code.matchAll(everyMatch(keyed))) swap(index, found);
    const carries = String.raw`^(?:[\w.[\]]+\.)?${holders}(?:\.clone\(\))?$|\.map\(.*\.${escapePattern(own)}\)(?:\.(?:collect|sum)\(\))?$|^(?:\[|sum\()\w+\.${escapePattern(own)} for `;
    for (const definition of functions) {
      const found = firstMatch(code.slice(definition.typeStart, definition.typeEnd), type);
      const returnsIt =
        found &&
        returnedBy(path, code, definition).some(({ start, end }) => has(code.slice(start, end), carries));
      if (returnsIt && !isSomeoneElses(definition.typeStart))
        swap(definition.typeStart + found.index, found[0]);
    }
    return splices;
  },
);

/** Literal values given to the subject, which must now be of its new type. */
const literals = memoAll((path: string, text: string, subject: Subject, goal: string): Splice[] => {
  const code = codeOf(path, text);
  const isText = kindOfType(goal) === "string";
  const literal = isText
    ? String.raw`\d+(?:\.\d+)?\b`
    : kindOfType(goal) === "float"
      ? String.raw`\d+\b(?!\.)`
      : String.raw`"\d+"(?:\.to_string\(\)|\.into\(\))?`;
  const given = String.raw`(?<=\b(?:${aliasesOf(subject).map(escapePattern).join("|")})(?:: | ?= ?| [=!]==? |: \w+ = )${subject.field ? "" : `|: ${subject.owner} = `})${literal}`;
  const spans = [...text.matchAll(everyMatch(given))].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  if (path.endsWith(".py")) {
    for (const { 0: call, index } of code.matchAll(everyMatch(`${whole(subject.owner)}\\(`))) {
      const argument = itemsIn(code, index + call.length - 1)[subject.position];
      if (argument && has(text.slice(argument.start, argument.end), `^${literal}$`)) spans.push(argument);
    }
  }
  if (kindOfType(goal) === undefined) return [];
  return spans
    .filter(({ start }) => code[start] !== " ")
    .map((span) => ({
      ...span,
      text: literalOf(path, goal, /[\d.]*\d/.exec(text.slice(span.start, span.end))?.[0]),
    }));
});
