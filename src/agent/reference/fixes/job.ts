import { memo } from "../../../text/memo.js";
import type { Fix, FixPattern } from "../explorer.js";
import { type Request, readRequest } from "../prompt/request.js";
import { addedField } from "./added-field.js";
import { changedType } from "./changed-type.js";
import { changedValue, impliedValue } from "./changed-value.js";
import { missingImport, missingImportFix } from "./missing-import.js";
import { newFile } from "./new-file.js";
import { returnType, returnTypeFix } from "./return-type.js";
import { staleName } from "./stale-name.js";
import { renames } from "./symbol-rename.js";
import { codeSlipFix, typo } from "./typo.js";
import { wrongImport, wrongImportFix } from "./wrong-import.js";

export interface Job {
  request: Request;
  /** All are carried out. */
  fixes: Fix[];
  /** For a prompt that gives only a symptom or a hint: tried in order, if no fix applied, until one does. */
  fallbacks: Fix[];
}

/** Prompts are read up to this length, which bounds the cost of every pattern. */
const MAX_PROMPT_CHARS = 4000;

/** These would read the same words in different ways, so the first to answer has them. */
const RIVALS: FixPattern[] = [returnType, addedField, changedType, renames, missingImport];

const SYMPTOM =
  /\b(?:compiles?|builds?|crash\w*|fails?|failing|errors?|broken|bugs?|type-?check\w*|start)\b|\BError\b/i;

/** What follows describes a test or asks a question, so its values and names are not changes to make. */
const NOT_AN_EDIT =
  /^(?:please )?(?:add|write) (?:an? |some )?(?:\w+ )?tests? (?:that|which|for|to check)\b|\b(?:do not|don['’]t) (?:change|edit|modify) (?:anything|any files)\s*(?:[.!]|$)/i;

function fixesFor(request: Request): Fix[] {
  const structural = RIVALS.map((pattern) => pattern(request)).find((found) => found.length > 0) ?? [];
  // "The name is misspelt: rename it" is one fix, and so is "the import has a typo".
  const typos =
    structural.length > 0 && !/\b(?:fix|correct) (?:the|a) (?:typo|spelling)/i.test(request.text)
      ? []
      : typo(request);
  const fixes = structural.length + typos.length > 0 ? [...structural, ...typos] : wrongImport(request);
  return [...fixes, ...changedValue(request, fixes.length === 0 ? "literals" : "numbers")];
}

export const jobFor: (prompt: string) => Job = memo((whole) => {
  const prompt = whole.slice(0, MAX_PROMPT_CHARS);
  const creation = newFile(prompt);
  const request = readRequest(creation?.rest ?? prompt);
  if (creation === undefined && NOT_AN_EDIT.test(prompt)) return { request, fixes: [], fallbacks: [] };
  const diagnoses = SYMPTOM.test(request.text)
    ? [wrongImportFix, missingImportFix, returnTypeFix, codeSlipFix]
    : [];
  const fixes = [...fixesFor(request), ...(creation ? [creation.fix] : [])];
  const hints = [
    ...changedValue(request, "names"),
    ...impliedValue(request),
    ...changedValue(request, "words"),
  ];
  // An error's name suggests a cause that may not be the one. Any other request is not to be second-guessed.
  const namesNoChange = fixes.every(({ diagnosis }) => diagnosis);
  const fallbacks = [
    ...(fixes.length === 0 ? hints : []),
    ...staleName(request),
    ...diagnoses.map((fix) => fix(request)),
  ];
  const untried = fallbacks.filter(({ aim }) => !fixes.some((fix) => fix.aim === aim));
  return { request, fixes, fallbacks: namesNoChange ? untried : [] };
});
