import { allMatches } from "../text/all-matches.js";

const VALUE = String.raw`(\d[\d_,.]*\d|["'\x60][^"'\x60\s]{2,40}["'\x60])`;
const FROM_TO = new RegExp(String.raw`${VALUE}[^.\n]{0,60}?(?:\bto|\bbe|→|->)\s+${VALUE}`, "g");
const WANTED =
  /\b(?:(?:set|raise|increase|lower|reduce|bump|change)\b[^.\n]{0,80}?\bto|should be)\s+(\d[\d_,]*\d)/gi;

const NUMBER = /(?<![\w.:#])\d[\d_,]*\d/g;
const PRESENT = /\b(?:is|are|currently|now|only|still|instead of|not) (\d[\d_,]*\d)/gi;

/** A longer request mentions many values, and "from A to B" in it is rarely the whole task. */
const MAX_REQUEST_CHARS = 1000;

export interface Goal {
  wanted: string;
  /** Absent when the request doesn't say what is there now. */
  current?: string;
}

function plainValue(text: string): string {
  return /^\d/.test(text) ? text.replace(/[_,]/g, "") : text.replace(/^["'`]|["'`]$/g, "");
}

/** The values that a request wants in place of others. A new name is not one: checking that it is free is sensible. */
export function goalsOf(request: string): Goal[] {
  if (request.length > MAX_REQUEST_CHARS || /\b(?:renam|mov)(?:e|ed|ing)\b/i.test(request)) return [];
  const goals: Goal[] = [];
  for (const [, current = "", wanted = ""] of allMatches(FROM_TO, request)) {
    goals.push({ current: plainValue(current), wanted: plainValue(wanted) });
  }
  for (const [, value = ""] of allMatches(WANTED, request)) {
    if (!goals.some(({ wanted }) => wanted === plainValue(value))) goals.push({ wanted: plainValue(value) });
  }
  return goals.length > 0 ? goals : goalsOfTwoNumbers(request);
}

/** "It is 5000 ms, and the docs say to allow 30000": of two numbers, the one stated as a fact is the present one. */
function goalsOfTwoNumbers(request: string): Goal[] {
  const numbers = [...new Set(request.match(NUMBER)?.map(plainValue))];
  const present = new Set(allMatches(PRESENT, request).map(([, value = ""]) => plainValue(value)));
  const [current] = present;
  const wanted = numbers.find((number) => number !== current);
  return numbers.length === 2 && present.size === 1 && wanted !== undefined ? [{ current, wanted }] : [];
}

/** Whether a search pattern asks for this whole value. */
export function searchesFor(pattern: string, value: string): boolean {
  const plain = pattern.replace(/\\b|\\(?=\W)/g, "").replace(/(?<=\d)_\??(?=\d)/g, "");
  const at = plain.indexOf(value);
  return at !== -1 && !/\w/.test((plain[at - 1] ?? "") + (plain[at + value.length] ?? ""));
}
