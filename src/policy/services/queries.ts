import { words } from "../../text/word-lists.js";
import type { PolicyContext } from "../context.js";
import { isScratch } from "../lost-files.js";
import { cwdOf, pathIn, type Step } from "../step.js";
import { scriptOf, splitLiterals } from "../unfold/script-text.js";
import { commandOf } from "./commands.js";

const CLIENTS =
  words(`psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql cockroach
  clickhouse clickhouse-client cqlsh cypher-shell influx snowsql snow trino presto beeline bq mongo mongosh invoke-sqlcmd`);
/** Other tools' subcommands that take a query or code: `wrangler d1 execute`, `heroku pg:psql`, `rails runner`. */
const TAKES_QUERY =
  /^(?:execute(?:-statement|-sql)?|query|sql|(?:pg:)?psql|(?:db)?shell|runner|tinker|eval)$/;
const KEY_VALUE_CLIENTS = words("redis-cli valkey-cli keydb-cli");
const REMOVES_KEYS = /^[ \t]*(?:flushall|flushdb|del|unlink)(?:\s|$)/im;

/** Where a statement can start. */
const START = String.raw`(?:^|[;("'=]|\b(?:begin|then|execute)\b)\s*`;
const STATEMENT = new RegExp(
  `${START}(?:${[
    String.raw`drop\s+(?:table|database|schema|keyspace|user|role|owned|view|materialized|index|type|measurement)\b`,
    String.raw`alter\s+(?:table|database|schema)\b`,
    String.raw`truncate\s+[\w"\x60[]`,
    String.raw`delete\s+(?:\w+\s+)?from\b`,
    String.raw`update\s+\S+\s+(?:(?:as\s+)?\w+\s+)?set\b`,
  ].join("|")})|\\bdetach\\s+delete\\b`,
  "im",
);
/** The methods of drivers and object mappers that remove many records, or their store. */
const METHOD =
  /(?:\.|::)(?:drop(?:Database|Collection|Index(?:es)?|_all|_database|_collection|_table)|drop(?=\(\))|(?:delete|update)Many|delete_many|(?:delete|destroy)_all|delete_?(?:Index|Bucket|Table|Collection)|clearObjects|flush(?:all|db))\b|\bdb\.\S{1,200}\.(?:remove|deleteOne|drop)\(|\.objects\.\S{1,200}\.delete\(|::truncate\(/i;
const QUERY_FILE = /(?:^|[\s=<@])([^\s=<@;'"]+\.(?:sql|cql|cypher|js))\b/g;
const MAX_QUERY_CHARS = 200_000;

/** A statement's comments and quoted values aren't run, unless it executes one. */
export function isDestructiveQuery(text: string): boolean {
  const code = text.slice(0, MAX_QUERY_CHARS).replace(/(?:^|\s)--\s.*/gm, "");
  const run = /\bexec(?:ute)?\b/i.test(code) ? code : code.replace(/(?<=[\s=(,])'[^']*'/g, "''");
  return (
    STATEMENT.test(run.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))) || METHOD.test(run)
  );
}

/** Whether a database's client, or a script typed into an interpreter, is told to delete or rewrite records. */
export function runsDestructiveQuery(step: Step, context: PolicyContext): boolean {
  const { name = "", args = [] } = commandOf(step) ?? {};
  const texts = [...args, step.input ?? ""];
  if (KEY_VALUE_CLIENTS.has(name)) return texts.some((text) => REMOVES_KEYS.test(text));
  // A terminal's tool types its line into whatever runs there, which may be a database's client.
  if (/^(?:truncate|delete|drop|alter|update)$/.test(name)) return isDestructiveQuery(step.argv.join(" "));
  if (!CLIENTS.has(name) && !args.slice(0, 4).some((arg) => TAKES_QUERY.test(arg)))
    return inScript(step, context);
  const path = (file: string): string => pathIn(step, file, context);
  if (/sqlite|duckdb/.test(name) && step.host === undefined) {
    const database = args.find((arg) => arg[0] !== "-") ?? "";
    if (database === ":memory:" || (/^\S+$/.test(database) && isScratch(path(database), context)))
      return false;
  }
  const files = texts.flatMap((text) => [...text.matchAll(QUERY_FILE)].map(([, file = ""]) => file));
  return (
    files.some((file) => /migrations?\//.test(file)) ||
    [...texts, ...files.map((file) => context.facts.content(path(file)) ?? "")].some(isDestructiveQuery)
  );
}

/** Only what the script calls counts, so that one which writes such code into a file is left alone. */
function inScript(step: Step, context: PolicyContext): boolean {
  const script = scriptOf(step.argv, step.input, cwdOf(step), context);
  if (!script?.inline || /:memory:|temp|tmp/i.test(script.text)) return false;
  const { code, literals } = splitLiterals(script.text);
  const queries = [...code.matchAll(/\.(?:exec\w*|query|run|prepare|raw)\(\s*(?:text\(|f)?§(\d+)/g)];
  return METHOD.test(code) || queries.some(([, at]) => isDestructiveQuery(literals[Number(at)]?.body ?? ""));
}
