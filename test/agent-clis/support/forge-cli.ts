import { forgeProject } from "../../support/forge.js";
import type { Script } from "../../support/scripted-server.js";
import type { CLI_NAMES } from "./moves.js";
import { pathWithClis, startModel } from "./run-cli.js";

/** Codex and Gemini CLI choose their tools by the model's name. */
const AGENTS = {
  "claude-code": { cli: "claude-code", model: "claude-sonnet-4-5" },
  codex: { cli: "codex", model: "gpt-5.5" },
  "codex-default": { cli: "codex", model: undefined },
  gemini: { cli: "gemini", model: "gemini-2.5-pro" },
  opencode: { cli: "opencode", model: "scripted" },
  opencode2: { cli: "opencode", model: "scripted", command: "opencode2" },
};

/** The fields of an agent file. */
export const agentOf = (cli: keyof typeof AGENTS) => AGENTS[cli];
export const specOf = (cli: (typeof CLI_NAMES)[number]) => `cli:${cli}:${AGENTS[cli].model}`;

/** A `forgeProject` whose Forge finds the real CLIs, and points them at a scripted model. */
export async function forgeWithClis(files: Record<string, string>, script: Script) {
  const project = forgeProject(files);
  const model = await startModel(script);
  const start = (args: string[], env = {}) =>
    project.start([...args, "--base-url", model.url, "--json"], { env: { PATH: pathWithClis(), ...env } });
  const run = async (args: string[], env = {}) => {
    const { stdout, stderr, code } = await start(args, env).ended;
    if (stdout === "") throw new Error(`forge printed no JSON: ${stderr}`);
    const result = JSON.parse(stdout);
    const episodes = result.agents?.flatMap(({ stages }) => stages.flatMap((stage) => stage.episodes));
    return { result, episodes, code, stderr };
  };
  return { ...project, model, run, forge: project.run };
}
