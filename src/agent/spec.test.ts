import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedServer } from "../../test/support/scripted-server.js";
import { tryAgent } from "../../test/support/try-agent.js";
import { InputError } from "../input/input-error.js";
import { DEFAULT_SYSTEM_PROMPT } from "./loop.js";
import { agentOfSpec } from "./spec.js";

function agentFile(yaml, others = {}) {
  const folder = mkdtempSync(join(tmpdir(), "forge-agent-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries({ "mine.yaml": yaml, ...others })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return join(folder, "mine.yaml");
}

async function serve(options = {}) {
  const server = await startScriptedServer([{ text: "Done." }], options);
  onTestFinished(server.close);
  return server;
}

async function refusal(spec, options = {}) {
  const error = await agentOfSpec(spec, { env: {}, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

test.each([
  [
    "disiplined",
    /did you mean "disciplined"\? Choose from: disciplined, .*sloppy.*minimax:MODEL.*agent file/,
  ],
  ["acme:model", /unknown provider "acme".*minimax, anthropic, openai, openai-compatible/],
  ["anthropic", /Write it as anthropic:MODEL/],
  ["anthropic:claude", /ANTHROPIC_API_KEY/],
  ["./loop.mjs", /module: \.\/loop\.mjs/],
  ["missing.yml", /missing\.yml: no such file/],
])("%s is refused with a way out", async (spec, message) => {
  expect(await refusal(spec)).toMatch(message);
});

test("a reference agent can be named directly or in a file", async () => {
  expect((await agentOfSpec("sloppy", { env: {} })).name).toBe("sloppy");
  expect((await agentOfSpec(agentFile("name: floor\nmodel: sloppy"), { env: {} })).name).toBe("floor");
});

test("a server that needs no key is sent no vendor's key", async () => {
  const server = await serve();
  const env = { OPENAI_API_KEY: "theirs" };
  await tryAgent(await agentOfSpec("openai-compatible:models/a.json", { baseUrl: server.url, env }));
  expect(server.requests[0].body.model).toBe("models/a.json");
  expect(server.requests[0].headers).not.toHaveProperty("authorization");
});

test.each([
  ["", DEFAULT_SYSTEM_PROMPT],
  ["system: Be brief.", "Be brief."],
  ["instructions: First read NOTES.md", `${DEFAULT_SYSTEM_PROMPT}\n\nFirst read NOTES.md`],
  ["system: prompts/base.md\ninstructions: Test.", "One.\nTwo.\n\nTest."],
  ['system: ""', ""],
])("%j sets the system prompt", async (fields, system) => {
  const server = await serve();
  const prompts = { "prompts/base.md": Buffer.from("\ufeffOne.\r\nTwo.\r\n", "utf16le") };
  const file = agentFile(`model: openai-compatible:m\n${fields}`, prompts);
  const agent = await agentOfSpec(file, { baseUrl: server.url, env: {} });
  await tryAgent(agent);
  expect([agent.name, server.requests[0].system]).toEqual(["mine", system]);
});

test("a file's own server and key outrank the common ones", async () => {
  const [own, common] = [await serve({ key: "mine" }), await serve()];
  const file = agentFile(`model: openai:m\nbaseUrl: ${own.url}\nkeyEnv: MY_KEY\napi: responses`);
  const env = { MY_KEY: "mine", OPENAI_API_KEY: "theirs" };
  const { ending } = await tryAgent(await agentOfSpec(file, { baseUrl: common.url, env }));
  expect([ending.reason, own.requests[0].api, common.requests]).toEqual(["done", "responses", []]);
});

test.each([
  ["", /mine\.yaml:1: the file needs "model"/],
  ["model: openai:m\nsytem: x", /:2: unknown field "sytem"; did you mean "system"/],
  ["name: a\nmodel: openai:m", /:2: .*OPENAI_API_KEY/],
  ["model: openai:m\nmodule: a.js", /:2: give "model" or "module", not both/],
  ["model: openai:m\nsystem: gone.md", /:2: can't read the prompt.*gone\.md/],
  ["model: openai:m\nkeyEnv: pasted-123", /^(?!.*pasted).*:2: "keyEnv" must be the name/],
  ["module: gone.js", /:1: no module at .*gone\.js/],
  ["module: a.js\ntimeout: 5", /:2: "timeout" goes with "model"/],
  ["version: 2\nfuture: true", /:1: .*needs a newer Forge/],
])("the file %j is refused at its line", async (yaml, message) => {
  expect(await refusal(agentFile(yaml))).toMatch(message);
});
