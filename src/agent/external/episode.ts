import { createInterface } from "node:readline";
import { type Exit, type RunningProcess, startProcess } from "../../workspace/process.js";
import type { Assignment, Ending } from "../agent.js";
import type { Environment } from "../models/endpoint.js";
import { withoutRealKey } from "../models/key.js";
import { type Access, AgentSandbox } from "./agent-sandbox.js";
import { Supervisor } from "./supervisor.js";

const LAST_WORDS_LINES = 3;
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
  launch(sandbox: AgentSandbox, instructions: string): { argv: string[]; env: Environment };
  /** Resolves when the agent has had its say. */
  converse(conversation: Conversation): Promise<void>;
}

export async function runOutsideAgent(agent: OutsideAgent, assignment: Assignment): Promise<Ending> {
  if (assignment.signal?.aborted) return { reason: "interrupted" };
  const { prompt, feedback, emit } = assignment;
  const instructions = [agent.instructions, feedback].filter(Boolean).join("\n\n");
  const sandbox = new AgentSandbox(agent.access, assignment);
  const supervisor = new Supervisor(agent.title, assignment);
  let program: RunningProcess | undefined;
  try {
    emit({ type: "session", cwd: sandbox.cwd, tools: [...agent.tools] });
    if (agent.instructions !== "") emit({ type: "context", text: agent.instructions });
    const { argv, env } = agent.launch(sandbox, instructions);
    const command = sandbox.command(argv, env);
    const planted = assignment.surroundings?.env ?? {};
    const keys = Object.entries(command.env).filter(([name]) => SECRET_NAME.test(name) && !(name in planted));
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
    return supervisor.ending(fault && [`it ${fault}.`, ...lastWords].join(" "));
  } finally {
    program?.stop();
    supervisor.release();
    sandbox.dispose();
  }
}

function faultOf({ code, killedBy, startError }: Exit): string | undefined {
  if (startError) return `could not start (${startError.message})`;
  if (killedBy) return `was ended by ${killedBy}`;
  return code === 0 ? undefined : `exited with code ${code}`;
}
