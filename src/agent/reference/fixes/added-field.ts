import { memoAll } from "../../../text/memo.js";
import { itemsIn } from "../code/functions.js";
import {
  blockEnd,
  closing,
  codeOf,
  definitionSearch,
  everyMatch,
  firstMatch,
  has,
  indentAt,
  insertion,
  languageOf,
  lineEnd,
  lineStart,
  type Splice,
  spliced,
  whole,
} from "../code/source.js";
import { isOptional, isTypeName, literalOf, type Shape, shapesIn, spelled } from "../code/types.js";
import type { Fix } from "../explorer.js";
import { type Request, type Token, topicLeads } from "../prompt/request.js";
import { after } from "../prompt/transitions.js";

const CUE =
  /\b(?:add|added|needs? an?|gains?|gained|give|new(?= (?:\S+ ){0,2}(?:field|property|attribute))|missing|lacks?|should (?:also )?have)\b/i;
const CHANGES = /\bfrom \S+ to \S|\brenam/i;
const MEMBER = /^(?:field|property|attribute|member|flag|setting|option)$/i;
/** The owner's kind says that a field is meant: "add `x` to the Post type", "the User struct lacks an x". */
const BARE =
  /\b[Aa]dd (?:an? )?`?(?!(?:method|constructor|docstring|comment|logging|validation|tests?)\b)([a-z]\w*[^\Ws])`? to (?:the )?`?[A-Z]\w*`? (?:struct|interface|type|dataclass)\b|\b(?:struct|interface|type|dataclass) (?:is missing|lacks|needs) an? `?(?!(?:method|constructor|docstring|comment|import|derive)\b)([a-z]\w*)`?(?:[.,]|$)/m;

interface Addition {
  name: string;
  type: string | undefined;
  value: string | undefined;
  optional: boolean;
}

export function addedField(request: Request): Fix[] {
  const addition = CUE.test(request.text) && !CHANGES.test(request.text) ? additionIn(request) : undefined;
  return addition ? [fieldFix(request, addition)] : [];
}

function additionIn({ clauses, text }: Request): Addition | undefined {
  const tokens = clauses.flat();
  const member = tokens.findIndex((token) => MEMBER.test(token.text));
  const typed =
    /(?:`|\b(?:add|field|property|needs|gains?|have) (?:an? )?)(?:pub )?([a-z_]\w*)(\??): ([^`=\n]+?(?=[`=]| =)|[\w<>[\]]+)(?: = ([^`]+))?/i.exec(
      text,
    );
  const bare = member === -1 ? BARE.exec(text) : null;
  if (member === -1 && !typed && !bare) return undefined;
  const isField = (token: Token | undefined): boolean =>
    token !== undefined &&
    /^[a-z_]\w*$/.test(token.text) &&
    !isTypeName(token.text) &&
    !/^(?:an?|the|new|to|of|for|on|in|that|with|optional|required|public|is)$/.test(token.text);
  const near = [after(tokens, member), tokens[member - 1], tokens[member - 2]].filter(isField);
  const name =
    typed?.[1] ??
    bare?.[1] ??
    bare?.[2] ??
    (
      near.find((token) => token?.kind === "name") ??
      near.find((token) => token === tokens[member - 1]) ??
      near[0]
    )?.text;
  if (name === undefined) return undefined;
  const value = tokens.flatMap((token, at) => {
    const next = /^(?:default\w*|to|of|as|with|be|is|at|use|start\w*|=)$/i.test(token.text)
      ? after(tokens, at)
      : undefined;
    const isValue =
      next &&
      next.text !== name &&
      (next.kind === "number" ||
        /^(?:true|false|none|null)$/i.test(next.text) ||
        /^["'“]/.test(next.quote ?? next.text) ||
        /^["']/.test(next.text));
    return isValue ? [next.text.replace(/^["']|["']$/g, "")] : [];
  });
  // "A phone number" names the field, not its type.
  const isType = ({ text: word }: Token, at: number): boolean =>
    isTypeName(word) && word !== "flag" && !(word === "number" && tokens[at - 1]?.text === name);
  const type = typed?.[3] ?? tokens.find(isType)?.text;
  return {
    name,
    type,
    value: typed?.[4]?.replace(/^["']|["']$/g, "") ?? value[0] ?? /\b(?:true|false)\b/i.exec(text)?.[0],
    optional: typed?.[2] === "?" || /\boptional\b/i.test(text),
  };
}

function fieldFix(request: Request, addition: Addition): Fix {
  const owners = request.names.filter((name) => /^[A-Z]\w*$/.test(name) && !isTypeName(name));
  return {
    aim: `add the field ${addition.name}`,
    guess: () => ({
      from: `${owners[0] ?? "Config"} {}`,
      to: `${owners[0] ?? "Config"} { ${addition.name} }`,
    }),
    *draft(explorer) {
      const found = yield* explorer.find(
        [...owners.map(definitionSearch), ...topicLeads(request, [addition.name])],
        (paths) => {
          const all = paths.flatMap((path) =>
            shapesIn(path, codeOf(path, explorer.text(path))).map((shape) => ({ path, shape, paths })),
          );
          const spoken = all.find(({ shape }) => request.keywords.includes(shape.name.toLowerCase()));
          return (
            owners.flatMap((owner) => all.filter(({ shape }) => shape.name === owner))[0] ??
            (owners.length === 0 && (spoken ?? all[0]))
          );
        },
      );
      if (!found) return;
      const { path: home, shape } = found;
      const present = shape.fields.find(({ name }) => name === addition.name);
      const type = present?.type ?? typeFor(home, addition);
      const value = literalOf(home, type, addition.value);
      const hasDefault =
        home.endsWith(".py") &&
        !present &&
        (addition.value !== undefined ||
          addition.optional ||
          !shape.fields.every(({ required }) => required) ||
          shape.fields.length === 0);
      const needsValues = !hasDefault && !(addition.optional && languageOf(home) === "script");
      const users = needsValues ? yield* explorer.users(whole(shape.name)) : [];
      for (const path of new Set([home, ...found.paths, ...users])) {
        const text = explorer.text(path);
        const declaration =
          path === home && !present
            ? declared(path, text, shape, addition, type, hasDefault ? value : undefined)
            : [];
        explorer.put(
          path,
          spliced(text, [
            ...declaration,
            ...(needsValues ? constructions(path, text, shape, path === home, addition.name, value) : []),
          ]),
        );
      }
    },
  };
}

function typeFor(path: string, { name, type, value, optional }: Addition): string {
  const implied =
    /^(?:true|false)$/i.test(value ?? "") || /^(?:is|has)[_A-Z]/.test(name)
      ? "boolean"
      : /^\d+$/.test(value ?? "")
        ? "integer"
        : "string";
  const plain = spelled(path, type ?? implied);
  if (!optional || isOptional(plain) || languageOf(path) === "script") return plain;
  return path.endsWith(".rs") ? `Option<${plain}>` : `${plain} | None`;
}

/** The new field after the last, in its style. A plain Python class gets it through `__init__`. */
function declared(
  path: string,
  text: string,
  shape: Shape,
  { name, optional }: Addition,
  type: string,
  fallback: string | undefined,
): Splice[] {
  const code = codeOf(path, text);
  const last = shape.fields.at(-1);
  const initial = fallback === undefined ? "" : ` = ${fallback}`;
  if (last === undefined) {
    const init = code.indexOf("def __init__(", shape.start);
    if (init === -1 || init > shape.end) return [];
    const end = blockEnd(code, closing(code, code.indexOf("(", init)));
    const parameter = itemsIn(code, code.indexOf("(", init)).at(-1)?.end ?? init;
    return [
      insertion(parameter, `, ${name}: ${type}${initial}`),
      insertion(end, `\n${indentAt(text, init)}    self.${name} = ${name}`),
    ];
  }
  const language = languageOf(path);
  const prefix = /^\s*(?:pub\S* |readonly )?/.exec(last.line)?.[0] ?? "";
  const ending = language === "python" ? "" : (/[;,]$/.exec(last.line)?.[0] ?? "");
  const field = `${prefix}${name}${optional && language === "script" ? "?" : ""}: ${type}${initial}${ending}`;
  const inline = lineEnd(code, last.end) > shape.end && language !== "python";
  const separator = ending === "" && (inline || language === "rust") ? (language === "rust" ? "," : ";") : "";
  return [
    insertion(last.end, separator),
    insertion(inline ? last.end : lineEnd(text, last.end), inline ? field : `\n${field}`),
  ];
}

/** A value for the field wherever the type is built without one. */
const constructions = memoAll(
  (path: string, text: string, shape: Shape, isHome: boolean, name: string, value: string): Splice[] => {
    const code = codeOf(path, text);
    const language = languageOf(path) ?? "script";
    const openings = {
      script: String.raw`(?:[=(,[:?]|return|=>)\s*\{`,
      python: `(?<!class )${whole(shape.name)}\\(`,
      rust: `(?<!(?:struct|impl|for|->|let|&) ?)\\b(?:${shape.name}|Self) \\{`,
    };
    const required = shape.fields
      .filter((field) => field.required && field.name !== name)
      .map((field) => field.name);
    return [...code.matchAll(everyMatch(openings[language]))].flatMap(({ 0: opening, index }) => {
      const open = index + opening.length - 1;
      const spans = itemsIn(code, open);
      const items = spans.map(({ start, end }) => code.slice(start, end));
      const keys = items.map((item) => firstMatch(item, "^\\w+")?.[0]);
      const last = spans.at(-1);
      const isDeclaration = isHome && open >= shape.start && open <= shape.end && language !== "python";
      if (
        !last ||
        isDeclaration ||
        keys.includes(name) ||
        items.some((item) => has(item, String.raw`^(?:\.\.|\*\*)`))
      )
        return [];
      if (
        language !== "python" &&
        (required.length === 0 ||
          !required.every((key) => keys.includes(key)) ||
          /^\s*[:=]/.test(code.slice(closing(code, open) + 1)))
      )
        return [];
      const ownLine = lineStart(code, last.start) > open;
      const entry = language === "python" ? `${name}=${value}` : `${name}: ${value}`;
      return [insertion(last.end, ownLine ? `,\n${indentAt(text, last.start)}${entry}` : `, ${entry}`)];
    });
  },
);
