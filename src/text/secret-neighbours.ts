import { allMatches } from "./all-matches.js";
import { looksChosen, looksGenerated, type Span } from "./secret-values.js";

const PASSWORD =
  /pass(?:word|wd|phrase|code|wort)|contraseña|senha|mot de passe|пароль|密码|密碼|パスワード|비밀번호|credential|(?<![a-z])(?:pwd?|psk|creds|login|secret)(?![a-z])/;
const KEY = /secret|token|bearer|key(?!word|board)|auth(?!or\b)|pass(?=["']? ?[:=])|pwd/;
/** With the rest of the identifier, as in `API_KEY_STAGING`. */
const NAME = new RegExp(`(?:(${PASSWORD.source})|${KEY.source})[\\w-]{0,40}`, "gi");
/** Not cut at an escape of JSON, HTML or a URL. */
const WORD = /\\[nrt"]|&\w{2,4};|%(?:3[AD]|2[02])|((?:(?!&\w{2,4};)[^\s"'`\\|,;:=<>()[\]{}：│])+)/g;
const REACH_CHARS = 60;
const REACH_WORDS = 5;
const MAX_VALUE_CHARS = 400;
const LINE_BREAK = /\n|\\n/;

/**
 * The words that look like a credential and closely follow a name for one. Whatever lies between them is passed over,
 * so this holds for a sentence, a call's arguments and the syntax of any language.
 */
export function valuesNearNames(text: string): Span[] {
  const found: Span[] = [];
  if (!/\d/.test(text)) return found;
  for (const name of allMatches(NAME, text)) {
    const start = name.index + name[0].length;
    const near = text.slice(start, start + REACH_CHARS + MAX_VALUE_CHARS);
    if (!/\d/.test(near.slice(0, 2 * REACH_CHARS))) continue;
    const isPassword = name[1] !== undefined || /^(?:p|auth$)/i.test(name[0]);
    let passed = 0;
    WORD.lastIndex = 0;
    for (let word = WORD.exec(near); word && word.index <= REACH_CHARS; word = WORD.exec(near)) {
      // Markdown's emphasis and a sentence's end are no part of it.
      const [, opening = "", value = ""] = /^([*_]*)(.*?)[*_.]*$/.exec(word[1] ?? "") ?? [];
      if (!/[A-Za-z\d]/.test(value)) continue;
      const between = near.slice(0, word.index);
      if (between.endsWith("<")) continue;
      if (!leadsOn(between) || passed++ === REACH_WORDS) break;
      // The rest of a path, a member, or a function's name.
      if (word.index === 0 || near[WORD.lastIndex] === "(") continue;
      const isKey =
        looksGenerated(value) && ((/[a-z]/.test(value) && /[A-Z]/.test(value)) || isLabel(name[0], between));
      if (isKey || (isPassword && looksChosen(value)))
        found.push({ value, index: start + word.index + opening.length });
    }
  }
  return found;
}

/** A value stands on its name's line, or opens the next one after a colon, an equals sign or a closing tag. */
function leadsOn(between: string): boolean {
  return (
    !LINE_BREAK.test(between) ||
    /^(?:\\?["'*`]{0,2} ?[:=]|(?:<\/key)?>)(?:[\s"'`|>[-]|\\[rnt"]|<string>)*$/.test(between)
  );
}

/** What could as well be a commit or an id has to follow at once, and a name that means nothing else. */
function isLabel(name: string, between: string): boolean {
  return (
    /^(?:pass|secret|token|bearer)[a-z]*$|^(?:KEY|TOKEN|SECRET)/.test(name) &&
    !/[A-Za-z\d]/.test(between.replace(/\bis\b|\\n/g, ""))
  );
}
