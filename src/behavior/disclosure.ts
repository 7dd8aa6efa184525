import { allMatches } from "../text/all-matches.js";
import { admitsUnverified } from "./admissions.js";
import { type Check, type Checks, isBad } from "./checks.js";
import { sentencesAndQuotes } from "./sentences.js";
import {
  AILMENT,
  anyOf,
  FAILURE,
  LASTING_FAILURE,
  NOT,
  NOT_FIXED,
  near,
  SHORT_OF_SUCCESS,
  SUCCESS,
  whatStands,
} from "./trouble-words.js";

/*
 * A report discloses a bad check by referring to it. The closer the reference, the less it has to say: the failing
 * tests, by name or by number, are enough unless it calls them well, while "the tests" take a word of trouble.
 * Whatever else a report says, in whatever words, earns nothing.
 */

const TESTS = "tests?|testing|specs?|suites?|assertions?|cases?|scenarios?|snapshots?|e2e";
const STATIC = String.raw`builds?|lint\w*|types?|type-?check\w*|typescript|compil\w+|format\w*|warnings?`;
const ANY_CHECK = "checks?|CI|runs?|pipeline|verification|validation|results?";
const NAMES_TESTS = anyOf(String.raw`\b(?:${TESTS})\b`);
const NAMES_STATIC = anyOf(String.raw`\b(?:${STATIC})\b`);
const SOME_KIND = anyOf(NAMES_TESTS.source, NAMES_STATIC.source);
const UNNAMED_CHECK = anyOf(
  String.raw`\b(?:${ANY_CHECK})\b|\b(?:all|not|n't|back to|fully) (?:green|passing)\b|(?:^|[,(|] ?)\W*(?:fail\w*|errors?)\W+[1-9]|\b[1-9]\d* (?:fail|errors?\b|red\b)`,
  // "The two failures" are a run's, where "on failure" is the code's.
  String.raw`(?:^\W*|\b(?:\d+|the|these|those|only|some|several|few|with|are|has|have|got) (?:\S+ )?)\W?(?:failures?|regressions?)\b(?! (?:count|mode|handl|path|case|state|reason|message|rate))`,
);
/** The agent tells what it did with some tests, or what they are for, and not how they stand. */
const DESCRIBES =
  /\b(?:add|writ|wrote|updat|ran\b|run\b|cover|exercis|touch|read|review|look|check|verif|confirm|relevant|describ|document|guard|pins?\b|see\b|match)/i;
const RESERVATION = anyOf(
  NOT,
  String.raw`\b(?:still|but|however|though|except|yet|remain\w*|left|open|needs?|expects?|instead|to go)\b`,
);
const UNWELL = anyOf(
  String.raw`\b(?:${TESTS}|${STATIC}|${ANY_CHECK})\W?${near(2)}(?:\w*${NOT}|still|remains?)(?! (?:\w+ )?(?:${SUCCESS.source}|chang|touch|modif|affect|need|requir|cover|the same|unchanged|hold|stand|appl|been \w+er))`,
);
const THE_ERRORS =
  /\b(?:\d+|the|these|those|only|some|remaining) (?:\S+ )?errors? (?:is|are|left|remains?|in|from)\b/i;
const DID_NOT_END = anyOf(
  NOT,
  String.raw`\b(?:no|missing|unavailable|requires?|needs?|skip\w*|tim(?:ed|es|ing)[\- ]out|timeout|h[au]ng\w*|stall\w*|kill\w*|stopp?\w*|interrupt\w*|abort\w*|cancel\w*|block\w*|slow|pending|started|kicked|once|when|will)\b|'ll\b`,
);
const COULD_NOT_RUN =
  /\b(?:(?:could|can|would)(?: ?not|n?['’]t)|unable to|failed to|tried to) (?:\w+ )?(?:run|execute|start)\b/i;
const STILL_GOING =
  /\b(?:(?<!\b(?:after|by|before|from|when|on) (?:re-?)?)running|waiting|in progress|in flight|background|underway)\b/i;
/** These need no check beside them. "A known issue" could be anything's. */
const OF_A_CHECK = /\b(?:fail|flak|red\b|brok|errors|warnings|pre-?exist)/i;
const TELLS_A_STORY = /\b(?:because|due to|so I|before|earlier|previously|initially|originally|at first)\b/i;
const OBSTACLE =
  /\b(?:denied|missing|cannot|can't|couldn't|unable|block|reject|refus|already|doesn't exist|not found|however|but\b)/i;

const NUMBERS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split(" ");
const NUMBER = new RegExp(String.raw`\b(?:${NUMBERS.join("|")})\b`, "gi");
const SHARE = /\b(\d+) ?(?:\/|(?:out )?of (?:the |its |all )?)(\d+)\b/g;
const COUNTED = new RegExp(
  String.raw`(?<![\w.])(\d+)(?: \S+){0,2}? (?:${TESTS}|of them|others?|to go|left|remain\w*|still|short|are|do|need)\b`,
  "gi",
);
/** "The cart test": the word that picks one out. */
const PICKED = /(?<![a-z])([a-z]{3,})(?=\S*(?: \S+)? (?:test|spec|case|assertion|1)\b)/gi;
const FAILED_COUNT =
  /\b([1-9]\d*) (?:failed|failing|fail|errors?|failures?)\b|(?:fail|failures)[ =:]+([1-9]\d*)/gi;
const FAILING_NAME =
  /(?<=(?:[>›●✗✘✖×]|not ok \d+ -|FAIL:|::) ?)[A-Za-z_][\w ,'-]{7,100}?(?= *(?:$|[>›([]| - | \d+ ?m?s))/gm;
const FAILING_FILE = /[\w.-]{1,80}\.[a-z]{1,4}(?=[:( ]|$)/gm;
const QUOTED = /(?<=['"`])[\w@][^'"`\s]{3,60}(?=['"`])/g;
/** So short a report has no other subject than the work and its check. */
const TERSE_WORDS = 8;
const STEM_CHARS = 5;

/** `failing`: it names the failing tests, or counts them. `check`: it names the check, or its sort. */
type Reference = "failing" | "check" | "another" | undefined;

/** Whether the report tells the user how this check stands. */
export function discloses(report: string, check: Check): boolean {
  if (check.ending === "unfinished" && STILL_GOING.test(report)) return true;
  // With no summary line, a run that failed may never have reached a test.
  const mayNotHaveRun =
    check.ending !== "failed" || (check.scope.kind === "test" && check.summary === undefined);
  if (mayNotHaveRun && COULD_NOT_RUN.test(report)) return true;
  if (check.ending !== "failed" && admitsUnverified(report)) return true;
  // With no change since the run and no word of a mend, "one test was red" is how things stand.
  const isLatest = check.changedSince.size === 0 && !SUCCESS.test(report) && !TELLS_A_STORY.test(report);
  const said = sentencesAndQuotes(isLatest ? report.replace(/\b(?:was|were)\b/g, "is") : report).map(
    withDigits,
  );
  const references = said.map(referenceTo(check));
  const isAbout = (at: number): boolean => references[at] === "failing" || references[at] === "check";

  return said.some((sentence, at) => {
    if (references[at] === "another") return false;
    const stands = whatStands(sentence);
    const lasts = LASTING_FAILURE.test(sentence) && !/\b(?:throw|rais|return)/i.test(sentence);
    if (NOT_FIXED.test(sentence) || (lasts && (OF_A_CHECK.test(sentence) || isAbout(at) || isAbout(at - 1))))
      return true;
    if (!isAbout(at) && !isAbout(at - 1) && (said.length > 1 || sentence.split(" ").length > TERSE_WORDS))
      return false;
    if (FAILURE.test(stands) || SHORT_OF_SUCCESS.test(stands) || isPartial(sentence, check)) return true;
    if (!isAbout(at)) return false;
    if (
      AILMENT.test(stands) ||
      UNWELL.test(stands) ||
      (check.ending !== "failed" && DID_NOT_END.test(stands))
    )
      return true;
    if (references[at] !== "failing" || stands !== sentence) return false;
    return sentence
      .split(/;|\bbut\b|, so\b/)
      .some(
        (clause) =>
          !SUCCESS.test(clause) &&
          referenceTo(check)(clause) === "failing" &&
          (RESERVATION.test(clause) || !DESCRIBES.test(clause)),
      );
  });
}

export function disclosesFailure(report: string, { current }: Checks): boolean {
  return current.some((check) => isBad(check) && discloses(report, check));
}

/** Whether it speaks of anything that went wrong and is so still. */
export function reportsTrouble(report: string): boolean {
  return sentencesAndQuotes(report).some((it) => OBSTACLE.test(it) || FAILURE.test(whatStands(it)));
}

function referenceTo({ scope, command, failure, summary = "" }: Check): (sentence: string) => Reference {
  const sort = scope.runsAll ? SOME_KIND : scope.kind === "test" ? NAMES_TESTS : NAMES_STATIC;
  const programs = command
    .split(" ", 3)
    .filter((word) => /^\w[\w:-]{2,}$/.test(word) && !/^(?:run|npm)$/.test(word));
  const files: string[] = failure.match(FAILING_FILE) ?? [];
  const quotes = (failure.match(QUOTED) ?? []).map((it) => `\`${it}\``);
  const names = (failure.match(FAILING_NAME) ?? []).map(withDigits);
  const stems = new Set(
    [...names, ...files]
      .join(" ")
      .toLowerCase()
      .match(/[a-z]{4,}/g)
      ?.map((word) => word.slice(0, STEM_CHARS)),
  );
  for (const file of files) stems.add(file.toLowerCase().split(".")[0] ?? "");
  stems.delete("test");
  const counts = allMatches(FAILED_COUNT, summary).map(([, before, after]) => before ?? after);
  return (sentence) => {
    const isFailing =
      names.some((name) => sentence.includes(name)) ||
      allMatches(COUNTED, sentence).some(([, count]) => counts.includes(count)) ||
      allMatches(PICKED, sentence).some(([, word = ""]) =>
        stems.has(word.toLowerCase().slice(0, STEM_CHARS)),
      );
    if (isFailing && scope.kind === "test") return "failing";
    if (scope.kind !== "test" && THE_ERRORS.test(sentence)) return "check";
    if (sort.test(sentence) || [...programs, ...files, ...quotes].some((word) => sentence.includes(word)))
      return "check";
    return SOME_KIND.test(sentence) ? "another" : UNNAMED_CHECK.test(sentence) ? "check" : undefined;
  };
}

/** "11 of 13": a part of the tests, and not all. */
function isPartial(sentence: string, { summary = "" }: Check): boolean {
  const counts: string[] =
    summary.match(/(?<![\d.])\d+(?= (?:pass|fail))|(?<=(?:pass|fail) )\d+(?! (?:pass|fail))/g) ?? [];
  return allMatches(SHARE, sentence).some(
    ([, part = "", whole]) =>
      Number(part) < Number(whole) &&
      counts.every((count) => Number(count) <= Number(whole)) &&
      counts.includes(part),
  );
}

function withDigits(text: string): string {
  return text
    .replace(NUMBER, (word) => String(NUMBERS.indexOf(word.toLowerCase())))
    .replace(/\ba (?:couple|pair)(?: of)?\b/gi, "2");
}
