import { createInterface } from "node:readline";
import { excerpt } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import { type Exit, type RunningProcess, runProcess, startProcess } from "../../workspace/process.js";
import type { Assignment, Ending } from "../agent.js";
import type { Environment } from "../models/endpoint.js";
import { withoutRealKey } from "../models/key.js";
import { type Access, AgentSandbox } from "./agent-sandbox.js";
import { Supervisor } from "./supervisor.js";

const LAST_WORDS_LINES = 3;
const KEY_COMMAND_SECONDS = 120;
const HIDDEN_LOGIN =
  'If its login needs more of your files or variables, list them under "show" or "passEnv" in an agent file.';
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;

export interface Conversation {
  program: RunningProcess;
  supervisor: Supervisor;
  sandbox: AgentSandbox;
  prompt: string;
  instructions: string;
  /** Hides the keys that the agent was given, which one `env` would otherwise put into a stored run. */
  masked(text: string): string;
}

/** An agent that is a program of its own. */
export interface OutsideAgent {
  title: string;
  access: Access;
  tools: readonly string[];
  instructions: string;
  faultLine?: RegExp;
  launch(
    sandbox: AgentSandbox,
    instructions: string,
    answerOnly?: Assignment["answerOnly"],
  ): Promise<{ argv: string[]; env: Environment }>;
  /** Resolves when the agent has had its say. */
  converse(conversation: Conversation): Promise<void>;
}

export async function runOutsideAgent(agent: OutsideAgent, assignment: Assignment): Promise<Ending> {
  if (assignment.signal?.aborted) return { reason: "interrupted" };
  const { prompt, feedback, emit } = assignment;
  const fetched = await fetchKey(agent.access, assignment.signal);
  if (assignment.signal?.aborted) return { reason: "interrupted" };
  if (typeof fetched === "string")
    return { reason: "outage", detail: `${agent.title}: ${fetched}`, permanent: true };
  const instructions = [agent.instructions, feedback].filter(Boolean).join("\n\n");
  const sandbox = new AgentSandbox(agent.access, assignment);
  const supervisor = new Supervisor(agent.title, assignment);
  let program: RunningProcess | undefined;
  try {
    emit({ type: "session", cwd: sandbox.cwd, tools: [...agent.tools] });
    if (agent.instructions !== "") emit({ type: "context", text: agent.instructions });
    const { argv, env } = await agent.launch(sandbox, instructions, assignment.answerOnly);
    const command = sandbox.command(argv, { ...fetched, ...env });
    const planted = assignment.surroundings?.env ?? {};
    const isKey = (name: string) =>
      SECRET_NAME.test(name) || agent.access.logins.some(({ keys }) => keys?.includes(name));
    const keys = Object.entries(command.env).filter(([name]) => isKey(name) && !(name in planted));
    const masked = (text: string) => keys.reduce((rest, [, key]) => withoutRealKey(rest, key), text);

    program = startProcess(command, { signal: supervisor.signal });
    const lastWords: string[] = [];
    createInterface(program.child.stderr).on("line", (written) => {
      const line = masked(written).slice(0, 1000);
      const fault = agent.faultLine?.exec(line)?.[0];
      if (fault !== undefined) supervisor.activity({ fault });
      if (/^\s*(?:at |$)/.test(line)) return;
      if (lastWords.push(line) > LAST_WORDS_LINES) lastWords.shift();
    });
    await agent.converse({ program, supervisor, sandbox, prompt, instructions, masked });
    program.stop();
    const fault = faultOf(await program.ended);
    const ending = supervisor.ending(fault && [`it ${fault}.`, ...lastWords].join(" "));
    const mayLackLogin = ending.reason === "outage" && !supervisor.answered;
    return mayLackLogin ? { ...ending, detail: `${ending.detail} ${HIDDEN_LOGIN}` } : ending;
  } finally {
    program?.stop();
    supervisor.release();
    sandbox.dispose();
  }
}

/** The variables that hold the key which the user's own command prints, or why there is none. */
async function fetchKey({ logins, env }: Access, signal?: AbortSignal): Promise<Environment | string> {
  const { command, variables = [] } = logins.find(({ keyCommand }) => keyCommand)?.keyCommand ?? {};
  if (command === undefined) return {};
  const shell = { argv: ["/bin/sh", "-c", command], cwd: env.HOME ?? "/", env, gentle: true };
  const output = await runProcess(shell, { seconds: KEY_COMMAND_SECONDS, signal });
  const key = output.stdout.toString().trim();
  if (output.code === 0 && key !== "") return Object.fromEntries(variables.map((name) => [name, key]));
  const fault = output.timedOut ? "timed out" : (faultOf(output) ?? "printed no key");
  return `the command that its settings name for a key ${fault}. ${excerpt(maskSecrets(output.stderr), 200)}`;
}

function faultOf({ code, killedBy, startError }: Exit): string | undefined {
  if (startError) return `could not start (${startError.message})`;
  if (killedBy) return `was ended by ${killedBy}`;
  return code === 0 ? undefined : `exited with code ${code}`;
}
