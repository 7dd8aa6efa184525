export const API_STYLES = ["messages", "chat", "responses", "gemini", "converse"] as const;

/** The wire format: Anthropic Messages, OpenAI Chat Completions or Responses, Gemini's, or Bedrock Converse. */
export type ApiStyle = (typeof API_STYLES)[number];

export type Environment = Readonly<Record<string, string | undefined>>;

/** What an agent file may say about how its model is reached. */
export interface ModelSettings {
  baseUrl?: string;
  keyEnv?: string;
  api?: ApiStyle;
  maxOutputTokens?: number;
  /** Seconds to wait for one reply. */
  timeout?: number;
  /** Fields laid over each request's body; `null` removes one. */
  request?: Record<string, unknown>;
  /** Sent with each request. `${NAME}` in a value stands for that variable. */
  headers?: Record<string, string>;
}

/** How requests prove who sends them. */
export interface Login {
  key?: string;
  /** The variable to check when the login is refused. */
  keyEnv: string;
  /** Where a cloud runs the model. */
  region?: string;
  project?: string;
  /** These sign each request, in place of a key. */
  aws?: { accessKeyId: string; secretAccessKey: string; sessionToken: string };
  /** Google's credentials, in place of a key. */
  keyFilename?: string;
}

/** One model at one address, with everything checked and defaulted. */
export interface Endpoint extends Login {
  provider: string;
  model: string;
  api: ApiStyle;
  /** Ends just before the style's own route, such as `/chat/completions`. Without it, the region decides. */
  baseUrl?: string;
  /** The base URL's query, such as `?api-version=…`. It may hold a secret, so it is never shown. */
  query: string;
  headers: Record<string, string>;
  /** All that must be masked in what the server sends back. */
  secrets: string[];
  proxy?: { variable: string; url: string; except: string };
  maxOutputTokens?: number;
  timeoutSeconds: number;
  request?: Record<string, unknown>;
}
