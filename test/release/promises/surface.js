// What a program can depend on, as lists of lines. A promise is kept while no line goes missing.
import { join } from "node:path";
import ts from "typescript-api";

/** Each command with its arguments, flags and their choices, as its help gives them. */
export async function commandLines(forge, path = []) {
  const { stdout: help, code } = await forge([...path, "--help"]);
  if (code !== 0) return [];
  const entries = (title) =>
    (new RegExp(`^${title}:\\n((?: .*\\n)+)`, "m").exec(help)?.[1] ?? "").split(/^ {2}(?=\S)/m).slice(1);
  const name = ["forge", ...path].join(" ");
  const flags = entries("Options").flatMap((entry) => {
    const term = entry.split(/ {2}|\n/)[0];
    const value = /[<[].*/.exec(term)?.[0].replace(/[\w-]+/, "value") ?? "";
    const choices = /\(choices:([^)]*)\)/.exec(entry)?.[1].match(/"[^"]+"/g) ?? [];
    return term
      .match(/(?<=^| )--?[\w-]+/g)
      .flatMap((flag) => [value, ...choices].map((it) => `${flag} ${it}`));
  });
  const operands = help.split("\n")[0].match(/[<[](?!options\]|command[\]>])[^\]>]+[\]>]/g) ?? [];
  const own = ["", ...operands.map((it, at) => `${at + 1}: ${it.replace(/[\w-]+/, "value")}`), ...flags];
  const commands = entries("Commands").map((entry) => /^[\w-]+/.exec(entry)[0]);
  const inner = commands.filter((it) => it !== "help").map((it) => commandLines(forge, [...path, it]));
  return [...own.map((it) => `${name} ${it}`.trim()), ...(await Promise.all(inner)).flat()];
}

/** Each field of a JSON document, with its type. A field that was null may come to hold anything. */
export function fieldLines(value, path = "") {
  if (value === null) return [path];
  if (typeof value !== "object") return [path, `${path}: ${typeof value}`];
  const inner = Object.entries(value).flatMap(([key, it]) =>
    fieldLines(it, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
  return [...new Set([path, ...inner])];
}

/** Each field and each choice that a JSON Schema allows. */
export function schemaLines(schema, path) {
  const { properties = {}, items, anyOf = [], oneOf = [], enum: choices = [] } = schema;
  return [
    path,
    ...choices.map((choice) => `${path}: ${choice}`),
    ...Object.entries(properties).flatMap(([name, it]) => schemaLines(it, `${path}.${name}`)),
    ...(items ? schemaLines(items, `${path}[]`) : []),
    ...[...anyOf, ...oneOf].flatMap((it) => schemaLines(it, path)),
  ];
}

/**
 * All that can be reached from the library's exports, such as `run(1).seed: number`. A recording opens each type
 * once, at its shortest path. Given the `recorded` lines, the same paths are opened.
 */
export function typeLines(root, recorded) {
  const entry = join(root, "dist/types/index.d.ts");
  const program = ts.createProgram([entry], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const isOwn = (symbol) =>
    !symbol.declarations?.some((it) => program.isSourceFileDefaultLibrary(it.getSourceFile()));
  const isObject = (type) => (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0;

  function* partsOf(type) {
    if (["Array", "ReadonlyArray", "Promise", "Map", "ReadonlyMap"].includes(type.symbol?.name)) {
      return yield [`<${type.symbol.name.replace("Readonly", "")}>`, checker.getTypeArguments(type).at(-1)];
    }
    if (checker.isTupleType(type)) return yield ["<Array>", type.getNumberIndexType()];
    for (const property of type.getProperties().filter(isOwn)) {
      const isPrivate = property.declarations?.some(
        (it) => ts.getCombinedModifierFlags(it) & ts.ModifierFlags.Private,
      );
      if (!isPrivate) yield [`.${property.name}`, checker.getTypeOfSymbol(property)];
    }
    if (type.getStringIndexType()) yield ["[key]", type.getStringIndexType()];
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      yield* signature.parameters.map((it, at) => [`(${at + 1})`, checker.getTypeOfSymbol(it)]);
      yield ["()", signature.getReturnType()];
    }
  }
  const tagsOf = (type) =>
    ["kind", "type", "role"].flatMap((name) => {
      const tag = type.getProperty(name) && checker.getTypeOfSymbol(type.getProperty(name));
      return (tag?.types ?? [tag]).filter((it) => it?.isStringLiteral()).map((it) => `{${it.value}}`);
    });

  const queue = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
    .map((alias) => {
      const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
      const isValue = symbol.flags & ts.SymbolFlags.Value;
      return [
        alias.name,
        isValue ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol),
      ];
    });
  const [lines, opened, wanted] = [new Set(), new Set(), new Set(recorded)];
  for (const [path, type] of queue) {
    if (recorded && !wanted.has(path)) continue;
    lines.add(path);
    for (const member of type.isUnion() ? type.types : [type]) {
      if (!isObject(member)) {
        const base = checker.getBaseTypeOfLiteralType(member);
        const name = checker.typeToString(member.isStringLiteral() ? member : base);
        if (name !== "undefined") lines.add(`${path}: ${name}`);
      } else if (recorded || !opened.has(member)) {
        opened.add(member);
        const tags = tagsOf(member);
        for (const tag of tags.length > 0 ? tags : [""])
          for (const [step, part] of partsOf(member)) queue.push([`${path}${tag}${step}`, part]);
      }
    }
  }
  return [...lines].sort();
}
