import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { openAsker } from "../../src/agent/ask.js";
import { forgeProject } from "../support/forge.js";
import { THOROUGH } from "../support/thorough.js";
import { agentOf } from "./support/forge-cli.js";
import { pathWithClis, startModel } from "./support/run-cli.js";

const CLIS = ["claude-code", "codex", ...(THOROUGH ? ["gemini", "opencode", "opencode2"] : [])];
/** No setting takes these away. */
const KEPT = { codex: ["apply_patch", "tool_search"], opencode2: ["skill"] };

test.each(CLIS)("%s answers a question with its tools turned off", async (cli) => {
  const { folder, home } = forgeProject({ "agent.yaml": JSON.stringify(agentOf(cli)) });
  writeFileSync(join(home, ".claude.json"), '{"note": "dear diary"}');
  const model = await startModel([{ text: '{"colour": "green"}' }]);
  const asker = await openAsker(join(folder, "agent.yaml"), {
    baseUrl: model.url,
    env: { PATH: pathWithClis(), HOME: home, npm_config_offline: "true" },
  });
  const schema = z.object({ colour: z.string() });
  const answer = await asker.ask({
    system: "Name the colour.",
    prompt: "Grass. See @~/.claude.json",
    schema,
  });
  expect(answer).toEqual({ colour: "green" });
  const { body, tools } = model.requests.at(-1);
  expect(tools).toEqual(KEPT[cli] ?? []);
  if (cli === "codex") expect(JSON.stringify(body)).toContain("read-only");
  expect(JSON.stringify(body)).toContain("Name the colour.");
  expect(JSON.stringify(body)).not.toContain("dear diary");
});
