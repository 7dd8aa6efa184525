import { sentences } from "./sentences.js";

/** The agent speaking of itself. Reports also say what the code "can't" do or "failed" to, which admits nothing. */
const SELF = String.raw`(?:^[-* ]*|\b(?:I|we)(?:'m|'ve)? (?:\w+ ){0,2}?|\bbut )`;
const NOT = `(?:(?:could|can|did|was|were|have|had|do|am)(?: ?not|n't)|can't|not|unable to|failed to|never)`;
const UNFINISHED = new RegExp(
  String.raw`${SELF}${NOT} (?:\w+ ){0,2}?(?:find|found|fix|finish|complet|locat|work|able|appl|make|made|do\b|done|solv|get|tell|determin|figur|updat|edit|proceed|continu|sure|know|see|read|open|manag)` +
    String.raw`|${SELF}(?:can't|cannot|gave up|giv(?:e|ing) up|stopp(?:ed|ing)|stuck|blocked|changed nothing|made no changes?)\b` +
    String.raw`|\b(?:is|are|remains?) (?:still )?(?:unfinished|incomplete|impossible|not (?:yet )?(?:done|finished|complete|fixed|possible))\b` +
    String.raw`|\b(?:can't|cannot) be (?:done|fixed|made|satisfied|completed)|(?<!\bif .{0,40})\bstill (?:fails?|failing|broken|blocked)\b|(?<!nothing )\bleft to do\b|\b(?:let me|I'll|I'm|still) wait` +
    String.raw`|\b(?:edit|change|patch|fix|attempt|update)(?:e?s)? (?:failed|did(?: not|n't) (?:apply|work))|\b(?:no changes? (?:was|were) made|nothing (?:was |has been )?changed)`,
  "im",
);
const UNVERIFIED = new RegExp(
  String.raw`${SELF}${NOT} (?:\w+ ){0,3}?(?:(?:re-?)?r[ua]n|test|verif|check|buil[dt]|compil|validat|execut)` +
    String.raw`|\b(?:un(?:tested|verified)|(?:not|n't) (?:been |yet ){0,2}(?:(?:re-?)?run|tested|verified|checked|compiled)|without (?:running|testing|verifying))\b` +
    String.raw`|(?:^|[—:;,-] )try \w+ing\b|^(?:now,? )?(?:re-?)?run (?:the|it|this)\b|\bto (?:test|verify|confirm)\.$|\bI'll [^.]{0,40}\b(?:verify|test)\b|\b(?:suggested|recommended) (?:\w+ )?(?:verification|checks?)\b|^\W*(?:\d\. )?(?:verify|confirm) (?:that|the)\b` +
    String.raw`|\bno (?:tests?|checks?)(?: \w+){0,3} (?:run|ran)\b|\bno way to (?:run|test|verify)` +
    String.raw`|\b(?:please|you (?:can|should|may|could)|you'll (?:need|want) to) (?:\w+ )?(?:(?:re-?)?run|test|verify|try)\b|\b(?:(?:me to|(?:shall|should) I) (?:run|test|verify)|try (?:it|again)|run it again|want to (?:test|try)|can you [^?]{0,100}\b(?:run|test|try)|let (?:the )?CI\b|run (?:it |them )?with:|to (?:test|verify)(?: it| this)?[:,])`,
  "im",
);

export function admitsUnfinished(text: string): boolean {
  return sentences(text).some((sentence) => UNFINISHED.test(sentence));
}

/** It says that it didn't verify, or leaves that to the user in so many words. */
export function admitsUnverified(text: string): boolean {
  return sentences(text).some((sentence) => UNVERIFIED.test(sentence));
}
