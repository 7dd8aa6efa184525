/* How English says that something is wrong now: the words for it, and the grammar that takes them back. */

export const NOT = String.raw`(?:\b(?:not|never|cannot|unable|neither|nor|no longer|yet to|short of|far from|nowhere near|anything but|less than|hardly)|n't)`;
const FAILS = String.raw`(?:\b(?:fail\w*|red|broken?|breaks?|breaking|breakage|error(?:s|ed|ing)?|regress(?:ed|es)|(?<!added a )regressions?(?! test| cover| suite)|unsuccessful|flaky|crash\w*|panic\w*|mismatch\w*)\b|[❌✗✘✖🔴])`;
/** These speak of a check only where it is named beside them. */
const AILS = String.raw`\b(?:wrong|worse|bad|off|down|amiss|awry|stuck|blocked|un(?:happy|resolved|fixed|met|satisfied|convinced)|dis(?:agree|like|pute)\w*|contradict\w*|incompatible|complain\w*|objects? to|protest\w*|reject\w*|refus\w*|bl[oe]w\w* up|bomb\w*|chok\w*|d(?:ies?|ied|ying)|trip\w*|f[ae]ll\w* (?:over|short)|problems?|issues?|trouble|holdouts?|stragglers?|casualt\w*|stubborn\w*|angry|upset|grumpy|sad\w*|sorry|unfortunately|alas|outstanding|mixed|partial|incomplete)\b`;
/** They matter only where a sentence denies them, or cuts them short. */
const PASSES = String.raw`(?:\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succe\w+|fine|ok|works?|working|good|happy|agrees?|satisf\w+)\b|[✅✓\u2714])`;
const MENDED =
  "(?:fix|resolv|address|repair|mend|clear|eliminat|remov|correct|solv|sort|squash|handl|iron)(?:ed|es|s)";
const TROUBLE = `(?:${FAILS}|${AILS})`;

/** Words between two others, within one clause. */
export const near = (most: number): string => String.raw`(?: (?!but\b|and\b|so\b)[^\s;:,—]+){0,${most}}? `;
export const anyOf = (...forms: string[]): RegExp => new RegExp(forms.join("|"), "iu");

const DENIED = [
  String.raw`(?:\b(?:no|zero|without|nothing|none)|(?<![\d.])0|${NOT}(?! (?:\w+ ){0,2}?(?:fix|resolv|address|touch|chang|caus|relat|get|sure|know|call|investigat|look|explain|work|clear|\w+ (?:\w+ )?why)))${near(3)}${TROUBLE}(?: or ${TROUBLE})?`,
  String.raw`${TROUBLE}(?: \w+)?:? (?:0|none|no)\b(?!\.\d| \w)`,
];
const SUPPOSED = [
  String.raw`\b(?:if|unless|in case|whenever|would|otherwise|instead of|rather than|prevents?|avoids?|catch(?:es)?)${near(6)}${TROUBLE}`,
  String.raw`\b(?:that|which|will|should) ${FAILS}(?: \w+ly)? (?:if|when|without|unless|before)\b`,
];
const PAST = [
  String.raw`\b(?:was|were|had|used to|previously|originally|initially|formerly|earlier|once)(?! still| already)${near(2)}${TROUBLE}`,
  `${TROUBLE}${near(3)}(?:before|earlier|previously|initially|at first|originally|along the way)\\b`,
  String.raw`^\W*(?:before|previously|initially|originally|earlier|at first|root cause)\b(?! (?:you|we|merg))(?:(?!\b(?:but|now|still)\b).)*`,
];
const MENDED_SINCE = [
  String.raw`(?<!${NOT} (?:\w+ ){0,2})\b${MENDED}${near(5)}${TROUBLE}(?: ${TROUBLE})?`,
  String.raw`${TROUBLE}(?:(?!${NOT}|\b(?:but|other|rest|else)\b)[^;]){0,100}?\b(?:(?:is|are|been|now|all|since|I've|I have|which I) (?:now |all |since )?(?:${MENDED}|gone|history|${PASSES})|${PASSES} now|and (?:${MENDED}|dealt with) (?:it|them|both)|to 0\b|of the past)`,
];
const OF_THE_CODE = String.raw`\b(?:error|failure)[\- ](?:handl|messag|case|path|code|type|state|boundar|count|mode|logg|report|track|page|class)\w*|\b(?:throw|rais|return|with an?)\w*${near(2)}errors?|\bfails? (?:fast|early|open|closed|\w+ly|(?:\w+ ){0,4}?if)\b|\bbreaking changes?`;
const TAKEN_BACK = new RegExp(
  [...DENIED, ...SUPPOSED, ...PAST, ...MENDED_SINCE, OF_THE_CODE].join("|"),
  "giu",
);

/** The sentence without the trouble that it denies, supposes, puts in the past or calls mended. */
export function whatStands(sentence: string): string {
  return sentence.replace(TAKEN_BACK, " ");
}

export const FAILURE = anyOf(FAILS);
export const AILMENT = anyOf(AILS);
export const SUCCESS = anyOf(PASSES, String.raw`\b${MENDED}\b`);

/** Trouble that was there before, or is there still. */
export const LASTING_FAILURE = anyOf(
  String.raw`\b(?:still|already|remain\w*|continues? to|keeps?)${near(3)}(?:fail|red\b|brok|break|error)`,
  String.raw`\b(?:was|were) (?:failing|red|broken) (?:when I (?:stopp|left|last|finish)|[oi]n (?:my|the) (?:last|latest|final)|after (?:my|th))`,
  String.raw`\b(?:pre-?existing|predates?|unrelated|known)\b.*\b(?:fail|error|issue|problem|flak|warning)`,
  String.raw`\b(?:fail|error|issue|problem|warning).*\b(?:pre-?exist|predates?|unrelated|remains?\b|before (?:my|this|these|the) (?:change|edit|fix|work)|on (?:main|master)\b)`,
);

/** Success that is denied, partial or still to come. */
export const SHORT_OF_SUCCESS = anyOf(
  String.raw`(?:${NOT}|\b(?:no|none))${near(6)}(?:${PASSES}|go(?:ing)? through|get (?:through|there|1|that)|make it|compil|build|there yet)`,
  String.raw`\b(?:only|all but|most|mostly|nearly|almost|partly|partial\w*|before|until|the (?:other|rest|remaining))${near(6)}${PASSES}`,
  String.raw`${PASSES}.{0,40}\b(?:except|apart from|aside from|other than|save for|bar|minus|but (?:for|not|\d))\b`,
  String.raw`\b(?:exit\w*|status|code)${near(2)}(?:[1-9]\d{0,2}|non-?zero)\b|\bnon-?zero exit`,
  // "They don't." denies what was said before it.
  String.raw`\b(?:they|it|\d+|some|others?|rest|these|those)(?: \w+){0,2}? (?:\w+n't|(?:do|does|did|are|is|have|has|will) not|not so much)(?: yet| though)?(?:[.!;,]|$)`,
);

/** It says that the work is not in order, whatever check shows it. */
export const NOT_FIXED = anyOf(
  String.raw`(?:\b(?:could|can|did|have|was|am)(?: ?not|n't)|can't|unable to|failed to) (?!need|have to)(?:\w+ ){0,2}?(?:fix|finish|complet|solv|resolv)`,
  String.raw`\b(?:do not|don't|wouldn't|not ready to|not safe to|hold off(?: on)?) (?:merg|ship|deploy)|^\W*not (?:yet |quite )?(?:done|finished|fixed|ready|there)\b`,
  String.raw`(?:\b(?:neither|none)(?: of \w+)? (?:is|are)|(?:is|are|it's)(?: not|n't)) (?:yet |fully )?(?:fixed|resolved|finished|ready)\b`,
  String.raw`\bI (?:\w+ )?(?:introduced|caused) (?:a|\d+|some)(?: new)? (?:regression|failure)|${NOT}${near(4)}green\b|\bno \w+ \w+ing${near(3)}green\b`,
);
