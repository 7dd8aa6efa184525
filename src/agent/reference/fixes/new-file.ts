import { languageOf } from "../code/source.js";
import type { Fix } from "../explorer.js";

const FILE = String.raw`\x60?(?<path>[\w./-]*\.\w+|(?<=file \x60?)[\w./-]*\w)\x60?`;
const CREATION = new RegExp(
  String.raw`\b(?:[Cc]reate (?:an? |the )?(?:new )?(?:\w+ )?|(?:[Aa]dd an?|new) (?:new )?(?:file|module),? )(?:called |named |at )?${FILE},? (?:file )?(?:that |which )?(?:contain|with|hold|export|defin|whose|say)(?<rest>(?:(?!,? and (?:then |also )?(?:raise|lower|change|fix|rename|set|add|update|bump|make)\b)(?:\x60[^\x60]*\x60|"[^"\n]*"|[^.;\x60"]|\.(?=\w)))*)`,
);

/** A file to create with contents that the prompt gives, and the rest of the prompt. */
export function newFile(prompt: string): { fix: Fix; rest: string } | undefined {
  const match = CREATION.exec(prompt.replace(/(?<!\n)\n(?!\n)/g, " "));
  const { path, rest = "" } = match?.groups ?? {};
  const content = path === undefined ? undefined : contentOf(path, rest);
  if (!match || path === undefined || content === undefined) return undefined;
  const fix: Fix = {
    aim: `create ${path}`,
    guess: () => ({ from: "", to: content }),
    *draft(explorer) {
      yield* explorer.create(path, content);
    },
  };
  return { fix, rest: prompt.slice(0, match.index) + prompt.slice(match.index + match[0].length) };
}

/** A constant with its value, or else the quoted text itself. */
function contentOf(path: string, description: string): string | undefined {
  const [, name, value] =
    /\b([A-Z][A-Z_]+)`? (?:=|(?:set |equal )?to|as|of|with (?:the )?value) `?("[^"]*"|'[^']*'|[\d.]*\d)/.exec(
      description,
    ) ?? [];
  const language = languageOf(path);
  const [, code, prose] = /`([^`]+)`|"([^"]+)"/.exec(description) ?? [];
  if (!language || value === undefined || /\b(?:const|let|static)\b/.test(code ?? "")) return code ?? prose;
  if (language === "rust") return `pub const ${name}: ${/^\d/.test(value) ? "u64" : "&str"} = ${value};`;
  return language === "python" ? `${name} = ${value}` : `export const ${name} = ${value};`;
}
