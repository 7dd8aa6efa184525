import { isIP } from "node:net";
import { type ChainableCommander, Redis } from "ioredis";
import { InputError, messageOf } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";

const PASSWORD_VARIABLE = "FORGE_QUEUE_PASSWORD";
const CONNECT_SECONDS = 4;
const RECONNECT_MS = 500;
/** Longer than any blocking command waits. It ends a connection whose other side vanished without a word. */
const SILENCE_MS = 20_000;

export interface Connection {
  redis: Redis;
  /** Without credentials. */
  address: string;
}

/** Fails within seconds. Once made, the connection comes back by itself, and commands wait for it. */
export async function connect(given: string, note: (text: string) => void): Promise<Connection> {
  const url = parseAddress(given);
  const address = `${url.protocol}//${url.host}${url.pathname}`;
  let everReady = false;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const redis = new Redis({
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decoded(url.username) || undefined,
    password: decoded(url.password) || process.env[PASSWORD_VARIABLE] || undefined,
    // Hosted services route by the server's name, which Node sends only when told to.
    tls: url.protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
    maxRetriesPerRequest: null,
    socketTimeout: SILENCE_MS,
    retryStrategy: () => (everReady ? RECONNECT_MS : null),
  });

  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(
        () => reject(new Error(`no answer in ${CONNECT_SECONDS} s`)),
        CONNECT_SECONDS * 1000,
      );
      redis.on("error", reject).once("end", () => reject(new Error("the connection was closed")));
      redis.once("ready", () => redis.ping().then(resolve, reject));
    });
  } catch (error) {
    redis.disconnect();
    throw unreachable(address, error);
  } finally {
    clearTimeout(timer);
  }

  everReady = true;
  let lost = false;
  redis.on("reconnecting", () => {
    if (!lost) note(`Lost Redis at ${address}. Trying again.`);
    lost = true;
  });
  redis.on("ready", () => {
    if (lost) note("Redis is back.");
    lost = false;
  });
  return { redis, address };
}

/** The replies of a transaction. ioredis hands back their errors as values, which are easy to miss. */
export async function repliesTo(transaction: ChainableCommander): Promise<unknown[]> {
  const replies = await transaction.exec().catch((error) => {
    throw error.previousErrors?.[0] ?? error;
  });
  return (replies ?? []).map(([error, reply]) => {
    if (error) throw error;
    return reply;
  });
}

/** The message leaves the address out, as it may hold a password. */
function parseAddress(given: string): URL {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (
    url &&
    /^rediss?:$/.test(url.protocol) &&
    url.hostname &&
    /^(?:\/\d*)?$/.test(url.pathname + url.search)
  )
    return url;
  throw new InputError(
    "--queue takes an address such as redis://127.0.0.1:6379. In full: redis[s]://[USER:PASSWORD@]HOST[:PORT][/DATABASE].",
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function unreachable(address: string, error: unknown): InputError {
  const cause = excerpt(messageOf(error) || ((error as NodeJS.ErrnoException).code ?? ""), 200);
  if (/^(?:NOAUTH|WRONGPASS)/.test(cause))
    return new InputError(`Redis at ${address} wants another password. Put it in ${PASSWORD_VARIABLE}.`);
  return new InputError(
    `can't reach Redis at ${address} (${cause}). Check the address, or start one with: redis-server --save ""`,
  );
}
