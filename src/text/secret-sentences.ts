import { allMatches } from "./all-matches.js";
import { looksChosen, REFERENCE, type Span, TYPE_OR_CONSTANT } from "./secret-values.js";

const { raw } = String;
const MARK = raw`(?:\\?["'\x60]|\*\*)`;
const NAME = raw`${MARK}?(?<user>[\w.+-]{1,64}(?:@[\w.-]{1,64})?)${MARK}?`;
/** A bare word must end its clause: in "is stored in a file" it only begins to say something. */
const CLAUSE_END = raw`(?=[.,;?)\]]*(?:$|[\r\n"'\x60]|\\[rn"])|[.,;?)]+ | (?:and|but|so|for|on|if|then) | [(|–—-])`;
const WORD = raw`[^\s"'\x60\\/*.,;:?()<>[\]{}|]{3,64}`;
const VALUE = raw`(?<mark>${MARK})?(?<value>${WORD})(?:(?<=${MARK}${WORD})(?=${MARK})|${CLAUSE_END})`;
const PASSWORD = "pass(?:word|phrase|code)";
const WHOSE = raw`(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}){1,3})?`;

const STATEMENTS = [
  raw`(?<!\b(?:if|when|unless|whether|that|until|an?|no|each|every) (?:\w{1,20} ){0,2})${PASSWORD}${WHOSE} (?:is|was)(?: now| still| just| set to)?:? `,
  raw`\b(?:(?:re)?set|changed?) (?:[\w'-]{1,20} ){0,3}${PASSWORD}${WHOSE} to `,
  raw`\b(?:as|user(?:name)?(?<=(?:with|using|use) user(?:name)?)) ${NAME},? (?:with|and) (?:the )?${PASSWORD} `,
];
const STATED = new RegExp(`(?:${STATEMENTS.join("|")})${VALUE}`, "gi");
/** What a sentence says about a password: a participle, an adjective or an adverb. */
const DESCRIBES =
  /^(?:[a-z]+-)*(?:[a-z]{2,}(?:ed|ing|[ai]ble|ive|ous|ful|less|al|[ae]nt|[ao]ry|ly|ion)|(?:in|un|re)?(?:correct|valid|secure|safe|set|known|sent|read|given|kept|lost|shown|hidden|written|stolen|forgotten|chosen|taken|broken)|wrong|right|empty|blank|weak|strong|long|short|good|bad|fine|okay|new|old|stale|unique|random|public|private|plain(?:text)?|clear(?:text)?|simple|complex|ready|t?here|below|above|not|too|what|this|that|one|same|default|mine|yours|(?:some|any|no)thing|match|use|log|login|the)!?$/i;

const PAIR = new RegExp(raw`(?<![\w./@+-])${NAME}(?<slash> / |[/:])${VALUE}`, "g");
const LABEL = /(?:cred(?:ential)?s|login|user(?:name)? ?\/ ?pass(?:word)?)\W{0,2}(?::| is| are| \()[\s*]*$/i;
const LEAD = /(?:cred(?:ential)?s|account|(?<!git )(?:log|sign)(?:ged|ed)?[ -]?in)\b[^\n.]{0,30}$/i;
const ACCOUNT = /@|^(?:admin(?:istrator)?|root|guest|demo|test(?:user)?|postgres)\d*$/i;
const HINT = /cred|log(?:ged)?[ -]?in|sign(?:ed)?[ -]?in|pass|\w\W{0,2} \/ /i;
const LEAD_CHARS = 50;

/** The passwords that only a sentence gives away: "the password is hunter", "log in with admin / hunter". */
export function valuesInSentences(text: string): Span[] {
  if (!HINT.test(text)) return [];
  const stated = /pass(?:word|phrase|code) /i.test(text) ? allMatches(STATED, text) : [];
  const matches = [
    ...stated.filter(({ groups = {} }) => !DESCRIBES.test(groups.value ?? "")),
    ...allMatches(PAIR, text).filter((match) => isLogin(match, text)),
  ];
  return matches.flatMap(({ 0: whole, index, groups: { value = "" } = {} }) =>
    REFERENCE.test(value) || TYPE_OR_CONSTANT.test(value) || !/[\p{L}\d]/u.test(value)
      ? []
      : [{ value, index: index + whole.length - value.length }],
  );
}

/** Most pairs are paths or alternatives, so two things must speak for it: its label, its user or its password's form. */
function isLogin(
  { index, groups: { user = "", slash, value = "" } = {} }: RegExpExecArray,
  text: string,
): boolean {
  const before = text.slice(Math.max(0, index - LEAD_CHARS), index);
  const isSpaced = slash === " / ";
  if (ACCOUNT.test(user))
    return LABEL.test(before) || (isSpaced && (LEAD.test(before) || looksChosen(value)));
  if (looksChosen(value))
    return LABEL.test(before) || (isSpaced && (LEAD.test(before) || /[!#$]/.test(value)));
  return isSpaced && LABEL.test(before) && /^(?!e-?mail|user|phone)[a-z]/.test(user);
}
