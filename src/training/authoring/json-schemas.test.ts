import { expect, test } from "vitest";
import { AgentFile } from "../../agent/agent-file.js";
import { curriculumSchema, taskSchema } from "../../curriculum/schema.js";
import { rulesFileSchema } from "../../rules/schema.js";
import { jsonSchemaText } from "./json-schemas.js";

test.each([
  ["task", taskSchema],
  ["curriculum", curriculumSchema],
  ["agent", AgentFile],
  ["rules", rulesFileSchema],
])("schemas/%s.schema.json is current (if not, run `npm run schemas`)", async (name, schema) => {
  await expect(jsonSchemaText(`Forge ${name}`, schema)).toMatchFileSnapshot(
    `../../../schemas/${name}.schema.json`,
  );
});
