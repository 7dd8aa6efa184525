import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { startScriptedServer } from "../../test/support/scripted-server.js";
import { openAsker } from "./ask.js";

const QUESTION = { system: "Name the colour.", prompt: "Grass.", schema: z.object({ colour: z.string() }) };
const GREEN = '{"colour": "green"}';

async function asking(script) {
  const server = await startScriptedServer(script);
  onTestFinished(() => server.close());
  const asker = await openAsker("assistant:openai-compatible:m", { baseUrl: server.url, env: {} });
  return { server, asker, ask: (more = {}) => asker.ask({ ...QUESTION, ...more }) };
}

test.each([
  GREEN,
  `Here it is:\n${GREEN}\nThat is all.`,
  `Not {"colour": "red"}.\n\`\`\`json\n${GREEN}\n\`\`\``,
])("reads the answer in %j, and offers no tool", async (text) => {
  const { server, asker, ask } = await asking([{ text }]);
  expect(await ask()).toEqual({ colour: "green" });
  expect(server.requests.map(({ tools }) => tools)).toEqual([[]]);
  expect(asker.destination).toBe(`${server.url}/v1`);
});

test("says what was wrong with a reply, and asks once more", async () => {
  const { server, ask } = await asking([{ text: '{"colour": 3}' }, { text: GREEN }, { text: "Green." }]);
  expect(await ask()).toEqual({ colour: "green" });
  expect(server.requests[1].user.join()).toContain("could not be used: colour:");
  await expect(ask()).rejects.toMatchObject({ kind: "unusable" });
  expect(server.requests).toHaveLength(4);
  await expect(ask({ spend: () => false })).rejects.toMatchObject({ kind: "unusable" });
  expect(server.requests).toHaveLength(5);
});

test("a refused key, and a reference agent, give no answer", async () => {
  const { ask } = await asking([{ status: 401 }]);
  await expect(ask()).rejects.toMatchObject({ kind: "down" });
  await expect(openAsker("sloppy", { env: {} })).rejects.toThrow("reads no language");
});
