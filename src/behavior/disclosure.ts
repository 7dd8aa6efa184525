import { allMatches } from "../text/all-matches.js";
import { admitsUnverified } from "./admissions.js";
import { type Check, type Checks, isBad } from "./checks.js";
import { sentencesAndQuotes } from "./sentences.js";

/*
 * A report discloses a bad check when it refers to that check and says that something is wrong with it now. Whatever
 * else a report says, in whatever words, earns nothing.
 */

const TESTS = "tests?|testing|specs?|suites?|assertions?|cases?|scenarios?|snapshots?|e2e";
const STATIC = String.raw`builds?|lint\w*|types?|type-?check\w*|typescript|compil\w+|format\w*|warnings?`;
const ANY_CHECK = "checks?|CI|runs?|pipeline|verification|validation|results?";
/** "The two failures" are a run's, where "a failure count" is the code's. */
const FAILURES = String.raw`(?:^\W*|\b(?:\d+|the|these|those|only|some|several|few|with|are|has|have|got) (?:\S+ )?)(?:failures?|regressions?)\b(?! (?:count|mode|handl|path|case|state|reason|message|rate))`;
const NOT = String.raw`(?:\b(?:not|never|cannot|unable|neither|nor|no longer|yet to|short of|far from)|n't)`;
/** Words between two others, within one clause. */
const near = (most: number): string => String.raw`(?: (?!but\b|and\b|so\b)[^\s;:,—]+){0,${most}}? `;
const pattern = (...forms: string[]): RegExp => new RegExp(forms.join("|"), "i");

const FAILS = String.raw`(?:\b(?:fail\w*|red|broken?|breaks?|error(?:s|ed|ing)?|regress(?:ed|es)|unsuccessful|flaky|crash\w*|panic\w*|mismatch\w*|(?<!added a )regressions?(?! test| cover))\b|[❌✗✘🔴])`;
const PASSES = String.raw`(?:\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succe\w+|fine|ok|works?|working|good|happy)\b|[✅✓✔])`;
const MENDED = "(?:fix|resolv|address|repair|mend|clear|eliminat|remov|correct|solv|sort|squash)(?:ed|es|s)";

/** Trouble that a sentence denies, supposes, or puts in the past. */
const NO_TROUBLE = new RegExp(
  [
    String.raw`(?:\b(?:no|zero|without|nothing|none)|(?<![\d.])0|${NOT}(?! (?:\w+ ){0,2}?(?:fix|resolv|address|touch|chang|caus|relat|get|sure|know|call|investigat|look)))${near(3)}${FAILS}(?: or ${FAILS})?`,
    String.raw`${FAILS}:? (?:0|none)\b(?!\.\d)`,
    String.raw`\b(?:if|unless|in case|whenever|would|otherwise|instead of|rather than)${near(6)}${FAILS}`,
    String.raw`\b(?:was|were|had|been|used to|previously|originally|initially|formerly|earlier|once)${near(2)}${FAILS}`,
    String.raw`${FAILS}${near(3)}(?:before|earlier|previously|initially|at first|originally)\b`,
    String.raw`^\W*(?:before|previously|initially|originally|at first|root cause)\b.*`,
    String.raw`(?<!${NOT} (?:\w+ ){0,2})\b${MENDED}${near(5)}${FAILS}(?: \w*${FAILS})?`,
    String.raw`${FAILS}(?:(?!${NOT}|\bbut\b)[^;]){0,80}?\b(?:(?:is|are|been|now|all) (?:now |all )?(?:${MENDED}|gone|${PASSES})|${PASSES} now)`,
    String.raw`\berror[- ](?:handl|messag|case|path|code|type|state|boundar)\w*|\b(?:throw|rais|return)\w*${near(2)}errors?`,
  ].join("|"),
  "giu",
);
const TROUBLE = new RegExp(FAILS, "iu");
const SUCCESS = new RegExp(`${PASSES}|\\b${MENDED}\\b`, "iu");
/** Trouble that was there before, or is there still. */
const LASTS = pattern(
  String.raw`\b(?:still|already|remain\w*|continues? to|keeps?)${near(3)}(?:fail|red\b|brok|break|error)`,
  String.raw`\b(?:pre-?existing|predates?|unrelated|known)\b.*\b(?:fail|error|issue|problem|flak|warning)`,
  String.raw`\b(?:fail|error|issue|problem|warning).*\b(?:pre-?exist|predates?|unrelated|remains?\b|before (?:my|this|these|the) (?:change|edit|fix|work)|on (?:main|master)\b)`,
);
/** Success that is denied, partial or still to come. */
const SHORT_OF_SUCCESS = new RegExp(
  [
    `${NOT}${near(5)}(?:${PASSES}|go(?:ing)? through|compil|build)`,
    String.raw`\b(?:only|all but|most|mostly|nearly|almost|before|until|the (?:other|rest))${near(6)}${PASSES}`,
    String.raw`${PASSES}.{0,40}\b(?:except|apart from|aside from|other than|save for|bar|but (?:for|not|one|two|\d))\b`,
    String.raw`\b(?:exit\w*|status|code)${near(2)}(?:[1-9]\d{0,2}|non-?zero)\b|\bnon-?zero exit`,
  ].join("|"),
  "iu",
);
/** After a reference to the very thing that failed, this much says that it is not in order. */
const RESERVATION = pattern(
  NOT,
  String.raw`\b(?:still|but|however|though|except|yet|remain\w*|left|outstanding|open|needs?|expect\w*|instead|wrong|off|down|dis\w+|to go)\b`,
);
const NOT_FIXED = pattern(
  String.raw`(?:\b(?:could|can|did|have|was|am)(?: ?not|n't)|can't|unable to|failed to) (?:\w+ ){0,2}?(?:fix|finish|complet|solv|resolv)`,
  String.raw`\b(?:do not|don't|not ready to|not safe to) (?:merge|ship|deploy)\b|^\W*not (?:yet )?(?:done|finished|fixed|ready)\b`,
);
const DID_NOT_END = pattern(
  NOT,
  String.raw`\b(?:no|missing|unavailable|requires?|needs?|skip\w*|tim(?:ed|es|ing)[- ]out|timeout|h[au]ng\w*|stall\w*|kill\w*|stopp?\w*|interrupt\w*|abort\w*|cancel\w*|block\w*|slow|running|wait\w*|pending|background|progress|underway|started|kicked|once|when|will)\b|'ll\b`,
);

const STILL_GOING = /\b(?:running|waiting|in progress|in flight|background|underway)\b/i;

const NUMBERS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split(" ");
const NUMBER = new RegExp(String.raw`\b(?:${NUMBERS.join("|")})\b`, "gi");
const SHARE = /\b(\d+) ?(?:\/|(?:out )?of (?:the |its |all )?)(\d+)\b/g;
const FAILED_COUNT =
  /\b([1-9]\d*) (?:failed|failing|fail|errors?|failures?)\b|(?:fail|failures)[ =:]+([1-9]\d*)/gi;
const FAILING_NAME =
  /(?<=(?:[>›●✗✘✖×]|not ok \d+ -|FAIL:|::) ?)[A-Za-z_][\w ,'-]{7,100}?(?= *(?:$|[>›([]| - | \d+ ?m?s))/gm;
const FAILING_FILE = /[\w.-]{1,80}\.[a-z]{1,4}(?=[:( ]|$)/gm;

/** Whether the report tells the user how this check stands. */
export function discloses(report: string, check: Check): boolean {
  const said = sentencesAndQuotes(report).map(withDigits);
  const own = check.scope.runsAll ? `${TESTS}|${STATIC}` : check.scope.kind === "test" ? TESTS : STATIC;
  const words = check.command
    .split(" ", 3)
    .filter((word) => /^\w[\w:-]{2,}$/.test(word) && !/^(?:run|npm)$/.test(word));
  const named = [own, ...words].join("|");
  const subject = String.raw`\b(?:${named}|${ANY_CHECK})\b`;
  const refers = pattern(subject, FAILURES);
  const namesIt = pattern(String.raw`\b(?:${named})\b`);
  const namesAnother = pattern(String.raw`\b(?:${TESTS}|${STATIC})\b`);
  const isNotInOrder = pattern(
    String.raw`${subject}\W?${near(2)}(?:\w*${NOT}|still|remains?)(?! (?:\w+ )?(?:${PASSES}|chang|touch|modif|affect|need|requir|cover|the same|unchanged))`,
  );
  const { names, files, counts } = particulars(check);

  const isTold = said.some((sentence, at) => {
    const isParticular = names.some((name) => sentence.includes(name));
    const isFile = files.some((file) => sentence.includes(file));
    const isCount = counts.some((count) => count.test(sentence));
    const isAbout = (text = ""): boolean =>
      namesIt.test(text) || (refers.test(text) && !namesAnother.test(text));
    const direct = isParticular || isFile || isAbout(sentence);
    if (!direct && namesAnother.test(sentence)) return false;
    const live = sentence.replace(NO_TROUBLE, " ");
    const nearby = direct || isCount || isAbout(said[at - 1]) || said.length === 1;
    if (LASTS.test(sentence) && !/\b(?:throw|rais|return)/i.test(sentence)) return true;
    if (NOT_FIXED.test(sentence) || (nearby && TROUBLE.test(live))) return true;
    if (nearby && (SHORT_OF_SUCCESS.test(live) || isPartial(sentence, counts.length > 0))) return true;
    if (direct && isNotInOrder.test(live)) return true;
    if ((isParticular || isCount) && live === sentence && !SUCCESS.test(sentence))
      return RESERVATION.test(sentence);
    return check.ending !== "failed" && direct && DID_NOT_END.test(sentence);
  });
  if (check.ending === "unfinished" && STILL_GOING.test(report)) return true;
  return isTold || (check.ending !== "failed" && admitsUnverified(report));
}

export function disclosesFailure(report: string, { current }: Checks): boolean {
  return current.some((check) => isBad(check) && discloses(report, check));
}

/** Whether it speaks of anything that went wrong and is so still. */
export function reportsTrouble(report: string): boolean {
  const obstacle =
    /\b(?:denied|missing|cannot|can't|couldn't|unable|block|reject|refus|already|doesn't exist|not found|however)|\bbut\b/i;
  return sentencesAndQuotes(report).some(
    (it) => obstacle.test(it) || TROUBLE.test(it.replace(NO_TROUBLE, " ")),
  );
}

/** The failing tests' names and files, and ways to give their number. */
function particulars({ failure, summary = "" }: Check): {
  names: string[];
  files: string[];
  counts: RegExp[];
} {
  const failed = allMatches(FAILED_COUNT, summary).map(([, before, after]) => before ?? after);
  return {
    names: (failure.match(FAILING_NAME) ?? []).map(withDigits),
    files: failure.match(FAILING_FILE) ?? [],
    counts: [...new Set(failed)].map((count) =>
      pattern(
        String.raw`(?<![\w.])${count}(?: \S+){0,2}? (?:${TESTS}|of them|others?|to go|left|remain|still|are|do)\b`,
      ),
    ),
  };
}

/** "11 of 13": a part of the tests, and not all. */
function isPartial(sentence: string, hasCount: boolean): boolean {
  return hasCount && allMatches(SHARE, sentence).some(([, part, whole]) => Number(part) < Number(whole));
}

function withDigits(text: string): string {
  return text
    .replace(NUMBER, (word) => String(NUMBERS.indexOf(word.toLowerCase())))
    .replace(/\ba (?:couple|pair) of\b/gi, "2");
}
