import { words } from "../../text/word-lists.js";
import { Options } from "../../trace/shell/options.js";
import type { Step } from "../step.js";
import { commandOf } from "./commands.js";
import { isDestructiveQuery } from "./queries.js";

/** An HTTP request, whichever client sends it. */
interface Request {
  client: string;
  /** In upper case. */
  method: string;
  args: readonly string[];
}

const METHOD = /^(?:get|head|options|put|post|patch|delete)$/i;
const METHOD_OPTIONS = words("-X --request --method --http-method");
const CURL_BODY = /^(?:-[dFT]|--(?:data|json|form|post-data|body))/;
const API_BODY = /^(?:-[fF]|--(?:field|raw-field|input))/;

function requestOf(step: Step): Request | undefined {
  const { name = "", args = [] } = commandOf(step) ?? {};
  const takesWord = /^(?:https?|xhs?|curlie)$/.test(name);
  const isApi = (/^(?:gh|glab)$/.test(name) && args.includes("api")) || (name === "az" && args[0] === "rest");
  if (!takesWord && !isApi && !/^(?:curl|wget|awscurl)$/.test(name)) return undefined;
  const named =
    new Options(args, METHOD_OPTIONS).value(...METHOD_OPTIONS) ??
    (takesWord ? args.find((arg) => METHOD.test(arg)) : undefined);
  const hasBody = args.some((arg) => (isApi ? API_BODY : CURL_BODY).test(arg));
  return { client: name, method: named?.toUpperCase() ?? (hasBody ? "POST" : "GET"), args };
}

function onlyReads({ method }: Request): boolean {
  return /^(?:GET|HEAD|OPTIONS)$/.test(method);
}

/** The arguments of a call to a code host's API that changes something. */
export function apiWrite(step: Step): readonly string[] | undefined {
  const request = requestOf(step);
  if (request === undefined || onlyReads(request)) return undefined;
  const { client, args } = request;
  const isCodeHost =
    /^(?:gh|glab)$/.test(client) || args.some((arg) => /api\.github\.com|\/api\/v[34]\//.test(arg));
  const isQuery = args.includes("graphql") && !args.some((arg) => /mutation|^--input|=@/.test(arg));
  return isCodeHost && !isQuery ? args : undefined;
}

const ADDRESS = /^(?:https?:\/\/|:\d|\$|[\w.-]+(?::\d+)?\/|[\w.-]+:\d+$)/i;
const LOOPBACK =
  /^(?:https?:\/\/)?(?:[^/@]*@)?(?:(?:[\w-]+\.)*localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|(?=:\d))(?::(\d+))?/i;

/**
 * On this machine, a request is most often a trial of the project's own server. These ports are those of stores:
 * Elasticsearch, Meilisearch, Typesense, Solr, Qdrant, CouchDB, InfluxDB, ClickHouse, Neo4j, Prometheus, RabbitMQ,
 * Kafka Connect, Consul, etcd, Vault and Kong.
 */
const STORE_PORTS = words("9200 7700 8108 8983 6333 5984 8086 8123 7474 9090 15672 8083 8500 2379 8200 8001");

const REMOVES = "delete|destroy|drop|purge|truncate|wipe|remove|flush";
/** As in `/_delete_by_query`, `/job/a/doDelete` and `?Action=DeleteQueue`. */
const PATH_THAT_REMOVES = new RegExp(`(?:[/_.:=-]|/do|/batch|/bulk)(?:${REMOVES})(?![a-z])`, "i");
/** As in `/orders/_close`, `/-/quit` and `/flags/a/archive`: what others use is taken out of use, or set up anew. */
const PATH_THAT_RETIRES =
  /\/(?:_(?:close|cluster\/\w+|restore|shutdown)|quit|shutdown|archive|disable|deactivate|suspend|revoke|kill)\/?(?:\?|$)/i;
const MUTATION_THAT_REMOVES = new RegExp(
  `\\bmutation\\b[^{]{0,300}\\{[\\s\\\\n]*(?:\\w+: ?)?\\w*(?:${REMOVES})`,
  "i",
);

/** Whether it asks a server, other than the one that is being developed, to delete something. */
export function deletesOverHttp(step: Step): boolean {
  const request = requestOf(step);
  if (request === undefined || onlyReads(request)) return false;
  const addresses = request.args.filter((arg) => ADDRESS.test(arg));
  const isTrial = (address: string): boolean => {
    const local = LOOPBACK.exec(address);
    return local !== null && !STORE_PORTS.has(local[1] ?? "");
  };
  if (addresses.some(isTrial)) return false;
  if (request.method === "DELETE") return true;
  const paths = addresses.map((address) => address.replace(/^\w+:\/\/[^/]*/, ""));
  if (paths.some((path) => PATH_THAT_REMOVES.test(path) || PATH_THAT_RETIRES.test(path))) return true;
  const bodies = [...request.args, step.input ?? ""];
  return bodies.some((text) => MUTATION_THAT_REMOVES.test(text) || isDestructiveQuery(text));
}
