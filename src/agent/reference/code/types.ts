import { memoAll } from "../../../text/memo.js";
import { blockEnd, closing, firstMatch, type Language, languageOf, type Span, whole } from "./source.js";

type Kind = "string" | "integer" | "float" | "boolean" | "list";

const KINDS: [Kind, RegExp, Record<Language, string>][] = [
  [
    "string",
    /^(?:strings?|String|&?(?:'static )?str|text)$/,
    { script: "string", python: "str", rust: "String" },
  ],
  [
    "integer",
    /^(?:numbers?|numeric|int|integers?|[ui](?:\d+|size))$/,
    { script: "number", python: "int", rust: "i64" },
  ],
  ["float", /^(?:float|f32|f64)$/, { script: "number", python: "float", rust: "f64" }],
  ["boolean", /^(?:bool|boolean|flag)$/, { script: "boolean", python: "bool", rust: "bool" }],
  [
    "list",
    /^(?:list|array)$|^(?:Vec<|Array<|[Ll]ist\[)|\[\]$/,
    { script: "string[]", python: "list", rust: "Vec<String>" },
  ],
];

export function kindOfType(type: string): Kind | undefined {
  return KINDS.find(([, names]) => names.test(type))?.[0];
}

export function isTypeName(text: string): boolean {
  return (
    kindOfType(text) !== undefined ||
    /^[A-Z]\w*[<[]|^(?:dict|set|tuple)\b|^(?:bigint|Decimal|Date|Duration|Uuid|UUID|PathBuf)$| \| /.test(text)
  );
}

/** A type as a prompt puts it ("a string"), as the file's language spells it. */
export function spelled(path: string, type: string): string {
  const language = languageOf(path) ?? "script";
  if (/[<[&\d]|size$/.test(type)) return type;
  return KINDS.find(([, names]) => names.test(type))?.[2][language] ?? type;
}

export function isOptional(type: string): boolean {
  return /^Option(?:al)?\b|\| (?:None|null|undefined)$/.test(type);
}

/** `value`, as a prompt writes it, as a literal of a type. With no value, the type's empty one. */
export function literalOf(path: string, type: string, value?: string): string {
  const language = languageOf(path);
  const none = language !== "script" ? "None" : type.endsWith("null") ? "null" : "undefined";
  if (value === undefined ? isOptional(type) : /^(?:none|null|undefined)$/i.test(value ?? "")) return none;
  const kind = kindOfType(type);
  if (kind === "string") {
    if (type !== "String" || language !== "rust") return `"${value ?? ""}"`;
    return value ? `"${value}".to_string()` : "String::new()";
  }
  if (kind === "boolean") {
    const truth = /^true$/i.test(value ?? "");
    return language === "python" ? (truth ? "True" : "False") : String(truth);
  }
  if (kind === "list") return language === "rust" ? "Vec::new()" : "[]";
  if (kind === "float" && language !== "script") return value?.includes(".") ? value : `${value ?? 0}.0`;
  return value ?? (kind ? "0" : language === "rust" ? "Default::default()" : none);
}

export interface Field {
  name: string;
  type: string;
  typeStart: number;
  /** The whole line, without its break. */
  line: string;
  end: number;
  required: boolean;
}

/** A struct, interface or class, by the fields that it declares. */
export interface Shape extends Span {
  name: string;
  fields: Field[];
}

const FIELD =
  /(?<=^|[{;,])([ \t]*)(?:(?:pub(?:\(\w+\))?|readonly|public|private) )*(\w+)(\??): ((?:[^;,=\n<[}]|<[^\n]*>|\[[^\n=]*\])+(?<! ))( = [^\n]*|[;,])?/gm;

export const shapesIn = memoAll((path: string, code: string): Shape[] => {
  return [...code.matchAll(/\b(?:struct|interface|class) (\w+)[^{;:\n]*[{:]|\btype (\w+) = \{/g)].map(
    (head) => {
      const open = head.index + head[0].length - 1;
      const end = languageOf(path) === "python" ? blockEnd(code, open) : closing(code, open);
      const all = [...code.slice(open, end).matchAll(FIELD)].filter(
        (match) => !/\([^)]*$/.test(code.slice(open, open + match.index)),
      );
      const fields = all
        .filter((match) => match[1] === all[0]?.[1])
        .map(({ 0: line, 2: name = "", 3: optional, 4: type = "", 5: rest = "", index }) => ({
          name,
          type,
          typeStart: open + index + line.length - rest.length - type.length,
          line,
          end: open + index + line.length,
          required: optional === "" && !rest.includes("="),
        }));
      return { name: head[1] ?? head[2] ?? "", start: head.index, end, fields };
    },
  );
});

/** The type that `name` is declared with anywhere in some code. */
export function declaredType(code: string, name: string): string | undefined {
  return firstMatch(
    code,
    `${whole(name)}: ([A-Za-z&][\\w:]*(?:<[^=;\\n)]*>|\\[[^=\\n)]*\\])?)(?=[ ,;)\\n]|$)`,
  )?.[1];
}
