import { expect, test, vi } from "vitest";
import { endpointOf } from "./providers.js";
import { sdkModel } from "./sdk.js";

// The SDK rewrites only addresses at Azure's own hosts, so this takes a stand-in for fetch and no server.
test("nothing is added to an Azure address that names its version", async () => {
  const address = "https://team.openai.azure.com/openai/responses";
  const endpoint = endpointOf("azure:m", { baseUrl: `${address}?api-version=1` }, { AZURE_API_KEY: "k" });
  const fetch = vi.fn(async (_url) => Response.json({}, { status: 400 }));
  const model = await sdkModel(endpoint, fetch);
  await expect(model.doGenerate({ prompt: [] })).rejects.toThrow();
  expect(fetch.mock.calls.map(([url]) => url)).toEqual([address]);
});
