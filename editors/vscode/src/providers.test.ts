import { expect, test } from "vitest";
import { endpointOf, PROVIDER_NAMES } from "../../../src/agent/models/providers.js";
import { PROVIDERS } from "./providers.js";

test("Choose Model offers each of the server's providers", () => {
  expect(PROVIDERS.map(({ id }) => id).sort()).toEqual([...PROVIDER_NAMES].sort());
});

test.each(PROVIDERS)("the server takes what is asked for $id", ({ id, keyVariable, address }) => {
  const settings = { baseUrl: address && "http://127.0.0.1:1" };
  const env = { [keyVariable]: "the-key", AWS_REGION: "eu-west-1" };
  expect(endpointOf(`${id}:model`, settings, env).key).toBe("the-key");
});
