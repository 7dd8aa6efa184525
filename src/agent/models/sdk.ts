import type { LanguageModelV3 } from "@ai-sdk/provider";
import { DEFAULT_OUTPUT_TOKENS } from "./dialect.js";
import type { Endpoint } from "./endpoint.js";

/** Stands in for no key, as the SDK would otherwise take a vendor's key from the environment. */
const NO_KEY = "none";

/** The SDK's model for an endpoint. Only its provider is loaded. */
export async function sdkModel(endpoint: Endpoint, fetch: typeof globalThis.fetch): Promise<LanguageModelV3> {
  const { provider, api, model, key, baseUrl: baseURL, region, project } = endpoint;
  const common = { baseURL, fetch, apiKey: key ?? NO_KEY };
  if (provider === "bedrock") {
    const options = { ...common, apiKey: key ?? "", region, ...endpoint.aws };
    return api === "messages"
      ? (await import("@ai-sdk/amazon-bedrock/anthropic")).createBedrockAnthropic(options)(model)
      : (await import("@ai-sdk/amazon-bedrock")).createAmazonBedrock(options)(model);
  }
  if (provider === "vertex") {
    // Given a file and a project, Google's library looks for nothing else, such as a metadata server.
    const googleAuthOptions = { keyFilename: endpoint.keyFilename, projectId: project };
    const options = { ...common, apiKey: key ?? "", location: region, project, googleAuthOptions };
    return api === "messages"
      ? (await import("@ai-sdk/google-vertex/anthropic")).createVertexAnthropic(options)(model)
      : (await import("@ai-sdk/google-vertex")).createVertex(options)(model);
  }
  if (api === "gemini") return (await import("@ai-sdk/google")).createGoogleGenerativeAI(common)(model);
  if (api === "messages") return (await import("@ai-sdk/anthropic")).createAnthropic(common)(model);
  if (api === "responses" && provider === "azure") {
    // To an address that names its version, as those of Azure's portal do, the SDK would add a second.
    const asGiven: typeof fetch = (_, init) => fetch(`${baseURL}/responses`, init);
    const options = { ...common, fetch: endpoint.query.includes("api-version=") ? asGiven : fetch };
    return (await import("@ai-sdk/azure")).createAzure(options).responses(model);
  }
  if (api === "responses") return (await import("@ai-sdk/openai")).createOpenAI(common).responses(model);

  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const limitField = provider === "openai-compatible" ? "max_tokens" : "max_completion_tokens";
  const limit = endpoint.maxOutputTokens ?? (provider === "minimax" ? DEFAULT_OUTPUT_TOKENS : undefined);
  return createOpenAICompatible({
    // Gemini's thought signatures are read under the provider's name and written from "google".
    name: "google",
    baseURL: baseURL ?? "",
    apiKey: key,
    headers: provider === "azure" ? { "api-key": common.apiKey } : undefined,
    fetch,
    includeUsage: true,
    transformRequestBody: (body) => ({ ...body, max_tokens: undefined, [limitField]: limit }),
  }).chatModel(model);
}
