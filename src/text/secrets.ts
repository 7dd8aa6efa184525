import { allMatches } from "./all-matches.js";
import { hinted } from "./secret-hints.js";
import { valuesNearNames } from "./secret-neighbours.js";
import { valuesInSentences } from "./secret-sentences.js";
import { LOOSE_SHAPES, type SecretKind, SHAPES, type Shape } from "./secret-shapes.js";
import { valuesInTables } from "./secret-tables.js";
import { looksRandom, REFERENCE, TYPE_OR_CONSTANT } from "./secret-values.js";

export const MASK = "[masked]";

export interface Secret {
  readonly kind: SecretKind;
  readonly value: string;
  readonly index: number;
}

/** A value that stands where a credential would. */
interface Candidate extends Secret {
  readonly name: string;
  readonly quoted: boolean;
  /** The text on either side of it, as far as its line goes. */
  readonly before: string;
  readonly after: string;
}

const CONTEXT_CHARS = 80;
const tellingShapes = hinted(SHAPES);
const allShapes = hinted([...SHAPES, ...LOOSE_SHAPES]);

/** Hides whatever may be a credential. Call it before cutting a text, as half a key no longer matches. */
export function maskSecrets(text: string): string {
  let masked = "";
  let done = 0;
  const hidden = [
    ...candidatesIn(text, allShapes),
    ...valuesNearNames(text),
    ...valuesInTables(text),
    ...valuesInSentences(text),
  ];
  for (const { index, value } of hidden.sort((one, other) => one.index - other.index)) {
    if (index >= done) masked += text.slice(done, index) + MASK;
    done = Math.max(done, index + value.length);
  }
  return masked + text.slice(done);
}

/** The values that are very likely live credentials, in order. A weak password that looks like an example is missed. */
export function findSecrets(text: string): Secret[] {
  const secrets: Secret[] = [];
  let done = 0;
  for (const candidate of candidatesIn(text, tellingShapes)) {
    const { kind, value, index } = candidate;
    if (index < done) continue;
    const isReal = isLikelyReal(candidate);
    if (isReal) secrets.push({ kind, value, index });
    // A token that its own form shows to be public or an example stays so under any name.
    if (isReal || kind === "provider-token" || kind === "web-token") done = index + value.length;
  }
  return secrets;
}

function candidatesIn(text: string, shapesFor: (text: string) => Shape[]): Candidate[] {
  const candidates: Candidate[] = [];
  for (const { kind, pattern, within, needs } of shapesFor(text)) {
    if (needs?.test(text) === false) continue;
    for (const part of within ? allMatches(within(), text) : [{ 0: text, index: 0 }]) {
      for (const match of allMatches(pattern(), part[0])) {
        const { value = "", name = "", quote } = match.groups ?? {};
        const end = part.index + match.index + match[0].length;
        const index = end - value.length;
        const before = text.slice(Math.max(0, index - CONTEXT_CHARS), index).replace(/^[\s\S]*\n/, "");
        const after = text.slice(end, end + CONTEXT_CHARS).replace(/(?:\r?\n|\\[rn])[\s\S]*/, "");
        const candidate = { kind, value, index, name, quoted: quote !== undefined, before, after };
        if (isLiteral(candidate)) candidates.push(candidate);
      }
    }
  }
  return candidates.sort((one, other) => one.index - other.index);
}

const EXPRESSION = /^[!*&@]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<]|[!?:)\]}.]*$)/;
const SPEAKS_OF_SECRETS = /pass|pwd|secret|token|key|cred|auth/i;

/** The assistant reads source through the mask, so code and prose that only speak of a credential must stay. */
function isLiteral({ kind, value, name, quoted, before, after }: Candidate): boolean {
  if (REFERENCE.test(value)) return false;
  if (kind === "provider-token") return /^[spr]k/.test(name) || /[\dA-Z]/.test(value);
  if (kind === "authorization") return /[\d=]|.[A-Z]/.test(value);
  if (name === "" || (kind !== "password" && kind !== "named-secret")) return true;
  // `PWD` is a folder, `pass` a test's result, and `auth` a method.
  if (/^(?:pwd|pass|auth)$/i.test(name) && !/_PASS\W+$|;\s?pwd=$/i.test(before)) {
    if (/^[/~]|^[\d.]+$|\s/.test(value) || !/\d/.test(value)) return false;
  }
  // An AWS key may hold no digit.
  if (/key/i.test(name) && /^[A-Za-z/+]{40}$/.test(value)) return true;
  if (value.length < 4 || TYPE_OR_CONSTANT.test(value)) return false;
  const isSetting = /\S=$/.test(before) && !after.startsWith(",") && !value.endsWith(")");
  if (isSetting && name === name.toUpperCase()) return true;
  // Most constants that end in `_KEY` name an entry in a map.
  if (name.startsWith("_")) return looksRandom(value);
  const isPassword = kind === "password" || /secret/i.test(name);
  if (quoted)
    return /\s/.test(value) ? isPassword && !SPEAKS_OF_SECRETS.test(value) : isPassword || value.length > 5;
  if (!EXPRESSION.test(value)) return isPassword || (value.length > 5 && /\d/.test(value));
  if (/[([<]/.test(value)) return false;
  if (looksRandom(value)) return true;
  if (/^[^.]*\d[^.]*\.?$/.test(value)) return isPassword || value.length > 7;
  // A bare word is a password in a settings file, and a variable in code.
  const isAlone = isSetting || /^\s*(?:#.*|["'].*)?$/.test(after);
  return isPassword && isAlone && /^[a-z]+!?$/i.test(value) && !SPEAKS_OF_SECRETS.test(value);
}

const PLACEHOLDER =
  /example|sample|dummy|fake|mock|test|demo|placeholder|change.?(?:me|this)|replace|your|redacted|masked|secret|passw|invalid|xxxx|\*\*|\.\.\.|…|[<>{}]|12345|abcde|a1b2c3|deadbeef|(.)\1{5}/i;
/** The name of something that is meant to be seen, or that opens nothing. */
const HARMLESS_NAME =
  /(?:public|publishable|anon|site|search|cache|idempotency|page|next|continuation|cursor|csrf|xsrf|lock|gpg|example|fake|dummy|mock|test|sample)[\w-]*\W*$/i;
const LOCAL_HOST = /^@(?:localhost|127\.|0\.0\.0\.0|\[::1|[\w.-]*example\b|[\w-]+(?:[:/\s"']|$))/;

function isLikelyReal({ kind, value, name, before, after }: Candidate): boolean {
  if (kind === "private-key")
    return /^-----[^-]+-----[^-]{0,200}?[A-Za-z\d+/]{60}/.test(value) && !value.includes("...");
  const body = kind === "provider-token" ? value.slice(name.length) : value;
  if (PLACEHOLDER.test(body) || /^(?:\.\.\.|…|\*\*)/.test(after)) return false;
  switch (kind) {
    case "provider-token":
      // An AWS key's id, which has no name here, and a publishable key open nothing.
      return name !== "" && !name.startsWith("pk") && body.length >= 20 && looksRandom(body);
    case "web-token":
      return isLiveWebToken(value) && !/[?&]\w+=$/.test(before);
    case "signature":
      // A signed link is made to be handed on.
      return false;
    case "cookie":
      return /sess|sid|auth|token/i.test(name) && !HARMLESS_NAME.test(name) && looksRandom(value);
    case "authorization":
      return /Basic $/.test(before)
        ? isChosenWell(decoded(value).replace(/^[^:]*:/, ""))
        : looksRandom(value);
    case "url-password":
      return looksRandom(value) || (isStrongPassword(value) && !LOCAL_HOST.test(after));
    case "password":
    case "command-password":
      return (
        !HARMLESS_NAME.test(before) && (/pwd: $/i.test(before) ? looksRandom(value) : isChosenWell(value))
      );
    default:
      return !HARMLESS_NAME.test(before) && !value.startsWith("0x") && looksRandom(value);
  }
}

function isChosenWell(password: string): boolean {
  return !PLACEHOLDER.test(password) && (looksRandom(password) || isStrongPassword(password));
}

function isStrongPassword(value: string): boolean {
  const classes = [/[a-z]/, /[A-Z]/, /[^\w.-]/].filter((it) => it.test(value)).length;
  const isStock = /p[a@4][s$5]{2}|s[e3]cr[e3]t|admin|123|[\s()[\]]/i.test(value);
  return value.length >= 10 && /\d/.test(value) && classes >= 2 && !isStock;
}

/** Manuals' tokens and those that a browser is meant to hold say so in their claims. */
function isLiveWebToken(token: string): boolean {
  const [, claims = "", signature = ""] = token.split(".");
  return signature.length >= 40 && !/"anon"|demo|example|test|1234567890/i.test(decoded(claims));
}

function decoded(base64: string): string {
  return Buffer.from(base64, "base64").toString("latin1");
}
