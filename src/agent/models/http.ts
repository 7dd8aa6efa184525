import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { InputError, messageOf } from "../../input/input-error.js";
import type { Endpoint } from "./endpoint.js";
import { Failure } from "./failure.js";

const MAX_BODY_MEGABYTES = 32;
/** A local model can be silent for minutes, so only the endpoint's own limit applies once connected. */
const LIMITS = {
  connectTimeout: 5000,
  headersTimeout: 0,
  bodyTimeout: 0,
  maxResponseSize: MAX_BODY_MEGABYTES * 2 ** 20,
};
const BROKEN_CONNECTION = /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH|HPE_\w+)$/;

export type Send = (
  url: string,
  options: Pick<Dispatcher.RequestOptions, "method" | "headers" | "body" | "signal">,
) => Promise<Dispatcher.ResponseData>;

/** Redirects are not followed, so a key goes to no host but the one that it was given for. */
export function httpClient({ proxy }: Endpoint): Send {
  let dispatcher: Dispatcher;
  try {
    dispatcher = proxy
      ? new EnvHttpProxyAgent({
          ...LIMITS,
          httpProxy: proxy.url,
          httpsProxy: proxy.url,
          noProxy: proxy.except,
        })
      : new Agent(LIMITS);
  } catch {
    throw new InputError(`${proxy?.variable} is not an http or https proxy. Correct it, or unset it.`);
  }
  return (url, options) => request(url, { ...options, dispatcher });
}

/** What an error of the client's means. `answered`: the server had begun its answer. */
export function networkFailure(error: unknown, answered: boolean): Failure {
  if (error instanceof Failure) return error;
  const { code = "" } = error as NodeJS.ErrnoException;
  if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE")
    return new Failure("rejected", `the reply is larger than ${MAX_BODY_MEGABYTES} MB`);
  const cause = messageOf(error) || code;
  return answered || BROKEN_CONNECTION.test(String(code))
    ? new Failure("transient", `the connection failed (${cause})`)
    : new Failure("unreachable", `cannot connect (${cause})`);
}
