import { memoAll } from "../../../text/memo.js";
import { baseName } from "../../../trace/paths.js";
import { typeOfExpression } from "../code/expression-types.js";
import { type Definition, functionsIn, returnedBy } from "../code/functions.js";
import {
  codeOf,
  definitionSearch,
  firstMatch,
  indentAt,
  insertion,
  languageOf,
  lineStart,
  overwriting,
  type Splice,
  spliced,
} from "../code/source.js";
import { isOptional, isTypeName, kindOfType, spelled } from "../code/types.js";
import { stemsOf } from "../code/words.js";
import type { Fix } from "../explorer.js";
import { type Request, topicLeads } from "../prompt/request.js";
import { after } from "../prompt/transitions.js";

const CUE =
  /\breturn[- ](?:type|annotation)|\b(?:should|must|to|ought to) return\b|\b(?:declared|annotated|typed|claims|says)\b.*\breturn|\breturns? the wrong type|\b(?:wrong|incorrect) type hint|\bsignature\b|mismatched types|incompatible return/i;
/** What rustc, mypy and tsc say that the body returns. */
const COMPILER_FOUND = /\bfound (?:\w+ )?`([^`]+)`|\(got "([^"]+)"|\bType '([^']+)' is not assignable/;
/** "Should return None for an unknown id" asks for a value in some case, which no annotation gives. */
const ASKS_FOR_LOGIC =
  /^(?![\s\S]*\b(?:type|annotat|declared|signature))[\s\S]*\b(?:should|must) return `?(?:none|null|undefined|true|false|-?\d+)\b/i;
const ANY_FUNCTION = String.raw`\b(?:fn|def|function) \w`;
const WRAPPER = /^(?:Result|Option|Optional|Promise)$/i;

export function returnType(request: Request): Fix[] {
  return CUE.test(request.text) && !ASKS_FOR_LOGIC.test(request.text) ? [returnTypeFix(request)] : [];
}

/** The type after "should return", "should be" or "to", where the prompt gives one. */
function wantedBy({ clauses, text: prompt }: Request): string | undefined {
  const reported = COMPILER_FOUND.exec(prompt);
  if (reported) return reported[1] ?? reported[2] ?? reported[3];
  for (const clause of clauses) {
    for (const [at, { text }] of clause.entries()) {
      const asks = /^(?:return|be)$/.test(text) && /^(?:should|must|to|it)$/.test(clause[at - 1]?.text ?? "");
      if (/^(?:declared|annotated|typed|claims)$/.test(clause[at - (text === "to" ? 1 : 2)]?.text ?? ""))
        continue;
      const tells =
        text === "returns" &&
        /^(?:it|actually|really|body|but)$/.test(clause[at - 1]?.text ?? "") &&
        !/\b(?:should|must|expects?)\b/.test(prompt);
      const type = asks || tells || text === "to" ? after(clause, at) : undefined;
      if (!type) continue;
      if (/^(?:list|array)$/.test(type.text)) return undefined;
      if (WRAPPER.test(type.text) || isTypeName(type.text) || (asks && type.kind === "name"))
        return type.text;
    }
  }
  return undefined;
}

export function returnTypeFix(request: Request): Fix {
  const wanted = wantedBy(request);
  const leads = [
    ...request.names.filter((name) => /^[a-z_]\w+$/.test(name) && !isTypeName(name)).map(definitionSearch),
    ...topicLeads(request),
    ...(CUE.test(request.text) && request.paths.length === 0 ? [ANY_FUNCTION] : []),
  ];
  return {
    aim: "correct the return type",
    guess: (path) =>
      languageOf(path) === "script"
        ? { from: "(args): any", to: `(args): ${wanted ?? "unknown"}` }
        : { from: "(args) -> ()", to: `(args) -> ${wanted ?? "String"}` },
    *draft(explorer) {
      yield* explorer.find(
        leads,
        (paths) =>
          paths.filter((path) => explorer.put(path, corrected(path, explorer.text(path), request, wanted)))
            .length > 0,
      );
    },
  };
}

interface Candidate {
  definition: Definition;
  declared: string;
  /** What the body returns, when that is not what is declared. */
  actual: string | undefined;
}

const corrected = memoAll(
  (path: string, text: string, request: Request, wanted: string | undefined): string | undefined => {
    const code = codeOf(path, text);
    const all = functionsIn(path, code).map((definition): Candidate => {
      const declared = text.slice(definition.typeStart, definition.typeEnd);
      return { definition, declared, actual: actualType(path, code, definition, declared) };
    });
    const named = all.filter(
      ({ definition }) =>
        request.names.some((name) => name.split(/\.|::/).at(-1) === definition.name) ||
        request.text.includes(` ${definition.name} function`),
    );
    const isGiven = request.paths.some((given) => baseName(given) === baseName(path));
    if (named.length === 0 && !isGiven && request.names.some((name) => /^[a-z]+[_A-Z]/.test(name)))
      return undefined;
    const open = (named.length > 0 ? named : all).filter(
      ({ declared }) => wanted === undefined || !satisfies(path, declared, wanted),
    );
    const mismatched = open.filter(
      ({ actual, declared }) =>
        actual !== undefined && (declared !== "" || named.length > 0 || path.endsWith(".rs")),
    );
    const shared = ({ definition }: Candidate): number =>
      stemsOf(definition.name).filter((stem) => request.topic.has(stem)).length;
    const canFail = ({ definition }: Candidate): number =>
      /\.(?:unwrap|expect)\(|panic!/.test(code.slice(definition.bodyStart, definition.bodyEnd)) ? 0.5 : 0;
    const likeliest = open.toSorted((a, b) => shared(b) + canFail(b) - shared(a) - canFail(a)).slice(0, 1);
    const fitting = mismatched.filter(
      ({ actual }) => wanted === undefined || satisfies(path, actual ?? "", wanted),
    );
    const chosen =
      named.length > 0 ? open : fitting.length > 0 ? fitting : wanted === undefined ? [] : likeliest;
    return spliced(
      text,
      chosen.flatMap((candidate) => retyped(path, text, candidate, wanted, request)),
    );
  },
);

function satisfies(path: string, type: string, wanted: string): boolean {
  if (/^Option/i.test(wanted) && WRAPPER.test(wanted)) return isOptional(type);
  if (WRAPPER.test(wanted)) return type.toLowerCase().includes(wanted.toLowerCase());
  return type === spelled(path, wanted) || (wanted === "number" && kindOfType(type) === "integer");
}

function actualType(
  path: string,
  code: string,
  definition: Definition,
  declared: string,
): string | undefined {
  const body = code.slice(definition.bodyStart, definition.bodyEnd);
  const returned = returnedBy(path, code, definition).map(({ start, end }) => code.slice(start, end));
  const types = returned.flatMap((expression) => typeOfExpression(path, code, definition, expression) ?? []);
  if (path.endsWith(".rs")) {
    const inner = /^Option<(.*)>$/.exec(declared)?.[1] ?? (declared || "()");
    const okType = typeOfExpression(
      path,
      code,
      definition,
      /^Ok\(([\s\S]*)\)$/.exec(returned.at(-1) ?? "")?.[1] ?? "",
    );
    const fails =
      types.includes("Result<_>") ||
      /\b(?:Ok|Err)\((?!\w+\) =)/.test(body) ||
      (body.includes("?") && !isOptional(declared) && !body.includes("Some("));
    if (fails && !declared.includes("Result"))
      return resultOf(code, body, okType && !sameKind(okType, inner) ? okType : inner);
    if (
      /\b(?:Some\((?!\w+\) =)|None\b(?! =>))/.test(returned.join(" ")) &&
      !/Option|Result/.test(declared) &&
      returned.some((one) => /^(?:Some|None|if|match)\b/.test(one))
    )
      return `Option<${inner}>`;
  }
  const isAsync =
    languageOf(path) === "script" &&
    /\basync\b/.test(code.slice(lineStart(code, definition.start), definition.typeStart));
  const plain = isAsync ? declared.replace(/^Promise<(.*)>$/, "$1") : declared;
  const nothing = types.find((type) => /^(?:None|null|undefined)$/.test(type));
  const [something] = types.filter((type) => type !== nothing);
  let type = something === undefined || sameKind(something, plain) ? plain : something;
  if (/_>|^_\[/.test(type)) type = type.replace("_", plain);
  if (nothing && type !== nothing && !isOptional(type) && type !== "void")
    type = type === "" ? nothing : `${type} | ${nothing}`;
  if (isAsync) type = `Promise<${type || "void"}>`;
  return type === declared ? undefined : type;
}

/** Whether a declared type allows what an expression seems to be. It errs towards yes. */
function sameKind(seen: string, declared: string): boolean {
  const numeric = (type: string): boolean => /^(?:integer|float)$/.test(kindOfType(type) ?? "");
  if (seen.endsWith("[]")) return /\[\]$|Array</.test(declared);
  if (seen.includes("_>")) return declared.includes(seen.slice(0, seen.indexOf("<")));
  if (
    declared.split(/ \| |^Option(?:al)?[<[]|[>\]]$/).includes(seen) ||
    /^(?:any|Any|unknown|Self|impl .*)$/.test(declared)
  )
    return true;
  if (numeric(seen) && numeric(declared))
    return seen !== "float" && seen !== "usize" ? true : seen === declared;
  return (
    declared.toLowerCase().replace(/[<[]\w.*/, "") === seen.toLowerCase() ||
    (kindOfType(seen) !== undefined && kindOfType(seen) === kindOfType(declared))
  );
}

/** With the error type that the body raises, or else the one that the file's other functions use. */
function resultOf(code: string, body: string, value: string): string {
  if (/\btype Result<|\buse [\w:]+::(?:\{[^}]*)?\bResult\b/.test(code)) return `Result<${value}>`;
  const parsed = /^\s*[^;]*\.parse(?:::<\w+>)?\(\)\s*$/.test(body) && kindOfType(value);
  if (parsed) return `Result<${value}, std::num::Parse${parsed === "float" ? "Float" : "Int"}Error>`;
  const error =
    /(?:Err\(|map_err\((?:\|\w+\| )?|ok_or\w*\((?:\|\| )?)((?:\w+::)?\w*Error)\b/.exec(body)?.[1] ??
    (/(?:Err\(|map_err\(\|\w+\| |ok_or\w*\((?:\|\| )?)(?:format!|String::|"[^"]*"\.to_|\w+\.to_string)/.test(
      body,
    )
      ? "String"
      : undefined) ??
    firstMatch(code, String.raw`-> Result<.+, ([^,{]+)> \{`)?.[1] ??
    /\b(?:enum |struct |use [\w:]+::)(\w+Error)\b/.exec(code)?.[1] ??
    (/\bfs::|\bFile::/.test(body) && !body.includes("parse")
      ? "std::io::Error"
      : "Box<dyn std::error::Error>");
  return `Result<${value}, ${error}>`;
}

function retyped(
  path: string,
  text: string,
  { definition, declared, actual }: Candidate,
  wanted: string | undefined,
  request: Request,
): Splice[] {
  const code = codeOf(path, text);
  const { typeStart: start, typeEnd: end, bodyStart, bodyEnd } = definition;
  const body = code.slice(bodyStart, bodyEnd);
  let type = actual;
  if (wanted !== undefined && !WRAPPER.test(wanted)) type = spelled(path, wanted);
  else if (wanted !== undefined && !satisfies(path, actual ?? "", wanted)) {
    if (/^result$/i.test(wanted))
      type = resultOf(code, body, /^Option<(.*)>$/.exec(declared)?.[1] ?? (declared || "()"));
    else if (/^promise$/i.test(wanted)) type = `Promise<${declared}>`;
    else
      type = { rust: `Option<${declared}>`, python: `${declared} | None`, script: `${declared} | undefined` }[
        languageOf(path) ?? "script"
      ];
  }
  if (type === undefined) return [];
  const arrow = declared !== "" ? "" : languageOf(path) === "script" ? ": " : " -> ";
  const splices = [{ start, end, text: arrow + type }];
  const wrap = /^Result/.test(type) ? "Ok" : /^Option</.test(type) ? "Some" : undefined;
  if (
    !path.endsWith(".rs") ||
    wrap === undefined ||
    /\b(?:Ok|Err|Some)\((?!\w+\) =)/.test(body) ||
    ((actual || COMPILER_FOUND.test(request.text)) && !body.includes("?"))
  )
    return splices;

  // The body doesn't yet return the new type, so it follows the signature.
  const returned = returnedBy(path, code, definition);
  for (const span of returned) splices.push(insertion(span.start, `${wrap}(`), insertion(span.end, ")"));
  if (returned.length === 0)
    splices.push(insertion(lineStart(text, bodyEnd), `${indentAt(text, bodyEnd)}    ${wrap}(())\n`));
  const unwraps = wrap === "Ok" ? body.matchAll(/\.(?:unwrap\(\)|expect\("[^"]*"\))/g) : [];
  for (const { 0: call, index } of unwraps) splices.push(overwriting(bodyStart + index, call, "?"));
  return splices;
}
