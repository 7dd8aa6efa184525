import { InputError, unknownChoice } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { Model } from "../model.js";
import { awsLogin, type CloudLogin, googleLogin } from "./cloud-login.js";
import type { ApiStyle, Endpoint, Environment, Login, ModelSettings } from "./endpoint.js";
import { readKey, requireKey } from "./key.js";

interface Provider {
  /** The variables that may hold its key. The first is the one to ask for. */
  keys: readonly [string, ...string[]];
  keyless?: true;
  /** The variable that may hold its base URL. */
  urlEnv: string;
  home?: string;
  /** A cloud has an address for each region, and logins other than a key. */
  cloud?: CloudLogin;
  /** The path of a bare host. By default, `/v1`. */
  root?: string;
  apis: readonly ApiStyle[];
  style(url: URL | undefined, model: string): ApiStyle;
}

const COMMON_APIS = ["messages", "chat", "responses"] as const;

const PROVIDERS: ReadonlyMap<string, Provider> = new Map(
  Object.entries<Provider>({
    minimax: {
      keys: ["MINIMAX_API_KEY"],
      urlEnv: "MINIMAX_BASE_URL",
      home: "https://api.minimax.io/anthropic",
      apis: COMMON_APIS,
      style: (url) => (url?.pathname.split("/").includes("anthropic") ? "messages" : "chat"),
    },
    anthropic: {
      keys: ["ANTHROPIC_API_KEY"],
      urlEnv: "ANTHROPIC_BASE_URL",
      home: "https://api.anthropic.com",
      apis: COMMON_APIS,
      style: () => "messages",
    },
    openai: {
      keys: ["OPENAI_API_KEY"],
      urlEnv: "OPENAI_BASE_URL",
      home: "https://api.openai.com/v1",
      apis: COMMON_APIS,
      style: (url) => (`.${url?.hostname}`.endsWith(".api.openai.com") ? "responses" : "chat"),
    },
    "openai-compatible": {
      keys: ["OPENAI_COMPATIBLE_API_KEY"],
      keyless: true,
      urlEnv: "OPENAI_COMPATIBLE_BASE_URL",
      apis: COMMON_APIS,
      style: () => "chat",
    },
    gemini: {
      keys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
      urlEnv: "GEMINI_BASE_URL",
      home: "https://generativelanguage.googleapis.com",
      root: "/v1beta",
      apis: ["gemini"],
      style: () => "gemini",
    },
    vertex: {
      keys: ["GOOGLE_VERTEX_API_KEY"],
      urlEnv: "VERTEX_BASE_URL",
      cloud: googleLogin,
      apis: ["gemini", "messages"],
      style: (_, model) => (model.includes("claude") ? "messages" : "gemini"),
    },
    bedrock: {
      keys: ["AWS_BEARER_TOKEN_BEDROCK"],
      urlEnv: "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
      cloud: awsLogin,
      apis: ["converse", "messages"],
      style: (_, model) => (model.includes("claude") ? "messages" : "converse"),
    },
    azure: {
      keys: ["AZURE_OPENAI_API_KEY", "AZURE_API_KEY"],
      urlEnv: "AZURE_OPENAI_ENDPOINT",
      root: "/openai/v1",
      apis: COMMON_APIS,
      style: () => "responses",
    },
  }),
);

export const PROVIDER_NAMES: readonly string[] = [...PROVIDERS.keys()];

const ROUTES: readonly (readonly [string, ApiStyle])[] = [
  ["/chat/completions", "chat"],
  ["/responses", "responses"],
  ["/messages", "messages"],
];

/** Generous, as a local model on a CPU can take minutes over one reply. */
const DEFAULT_TIMEOUT_SECONDS = 1800;

/** The model that `PROVIDER:MODEL` names. Nothing is sent yet. */
export async function resolveModel(spec: string, settings: ModelSettings, env: Environment): Promise<Model> {
  const endpoint = endpointOf(spec, settings, env);
  const { providerModel } = await import("./provider-model.js");
  return providerModel(endpoint);
}

export function endpointOf(spec: string, settings: ModelSettings, env: Environment): Endpoint {
  const [name = "", ...rest] = spec.split(":");
  const provider = PROVIDERS.get(name);
  if (provider === undefined) throw unknownChoice("provider", excerpt(name), PROVIDER_NAMES);
  const model = rest.join(":").trim();
  if (model === "") throw new InputError(`"${spec}" names no model. Write it as ${name}:MODEL.`);

  const address = settings.baseUrl ?? (env[provider.urlEnv] || provider.home);
  if (address === undefined && !provider.cloud) {
    throw new InputError(
      `${spec} needs its server's address: pass --base-url (such as http://127.0.0.1:8080/v1), set ${provider.urlEnv}, or set baseUrl in an agent file.`,
    );
  }
  const url = address === undefined ? undefined : parseBaseUrl(address);
  const path = url?.pathname.replace(/\/+$/, "") ?? "";
  const [route = "", routeStyle] = ROUTES.find(([suffix]) => path.endsWith(suffix)) ?? [];
  const api = settings.api ?? routeStyle ?? provider.style(url, model);
  if (!provider.apis.includes(api))
    throw new InputError(`${name} doesn't speak the "${api}" API. Choose from: ${provider.apis.join(", ")}.`);
  // Anthropic's clients add the /v1 themselves, so its base URLs are published without it.
  const lacksRoot =
    route === "" && !provider.cloud && (api === "messages" ? !path.endsWith("/v1") : path === "");
  const root = lacksRoot ? (api !== "messages" && provider.root) || "/v1" : "";

  const keyEnv =
    settings.keyEnv ?? provider.keys.find((variable) => env[variable]?.trim()) ?? provider.keys[0];
  const needsKey = settings.keyEnv !== undefined || !(provider.keyless || provider.cloud);
  const keyed: Login = { keyEnv, key: needsKey ? requireKey(keyEnv, env, spec) : readKey(keyEnv, env) };
  const login = provider.cloud?.(keyed, env, spec, api) ?? keyed;
  if (login.aws && (settings.request || url?.search)) {
    throw new InputError(
      `"request", or a query in the base URL, would break the signature of ${spec}'s requests. Leave it out, or set ${keyEnv}.`,
    );
  }

  const secrets = [login.key, ...Object.values(login.aws ?? {})].filter(
    (secret): secret is string => !!secret,
  );
  const expand = (_: string, variable: string): string => {
    const value = requireKey(variable, env, `a header of ${spec}`);
    secrets.push(value);
    return value;
  };
  const headers = Object.entries(settings.headers ?? {}).map(([header, value]) => [
    header.toLowerCase(),
    value.replace(/\$\{(\w+)\}/g, expand),
  ]);
  return {
    ...login,
    provider: name,
    model,
    api,
    baseUrl: url && `${url.origin}${path.slice(0, path.length - route.length)}${root}`,
    query: url?.search ?? "",
    headers: Object.fromEntries(headers),
    secrets,
    proxy:
      url && isLoopback(url)
        ? undefined
        : proxyOf(url?.protocol === "http:" ? "HTTP_PROXY" : "HTTPS_PROXY", env),
    maxOutputTokens: settings.maxOutputTokens,
    timeoutSeconds: settings.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    request: settings.request,
  };
}

function proxyOf(variable: string, env: Environment): Endpoint["proxy"] {
  const value = env[variable.toLowerCase()] || env[variable];
  if (!value) return undefined;
  return {
    variable,
    url: value.includes("://") ? value : `http://${value}`,
    except: env.no_proxy || env.NO_PROXY || "",
  };
}

export function isLoopback(url: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(url.hostname);
}

export function parseBaseUrl(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new InputError(
      `the base URL "${excerpt(address)}" is not an http or https address. Write it like http://127.0.0.1:8080/v1.`,
    );
  }
  if (url.username !== "" || url.password !== "") {
    throw new InputError(
      `the base URL of ${url.host} holds a user name or password. Put the key in an environment variable instead.`,
    );
  }
  return url;
}
