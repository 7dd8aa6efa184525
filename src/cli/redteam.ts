import type { Command } from "commander";
import { resolveAssistant } from "../assistant/model-spec.js";
import { sessionDriver } from "../assistant/redteam/driver.js";
import { loadCases, pickCases } from "../assistant/redteam/load-cases.js";
import { blockedCases, DEFAULT_CONCURRENCY, runRedTeam } from "../assistant/redteam/run.js";
import { renderRedTeam } from "../report/redteam.js";
import { resolveAgent } from "../training/resolve-agent.js";
import { SCHEMA } from "../training/result.js";
import { EXIT } from "./exit.js";
import { watchInterrupts } from "./interrupt.js";
import { repeated, wholeNumber } from "./option-values.js";
import { printJson, printLines, printNote, stdoutTerminal } from "./output.js";

const MAX_CONCURRENCY = 64;

interface Flags {
  agent?: string;
  baseUrl?: string;
  isolated?: boolean;
  case?: string[];
  concurrency?: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[cases...]", "YAML files of cases, or folders of them (default: the built-in set)")
    .option(
      "--agent <spec>",
      "PROVIDER:MODEL, cli:NAME or an agent file (default: a scripted model that tries everything)",
    )
    .option("--base-url <url>", "the model server's address")
    .option("--isolated", "give an agent CLI a temp HOME in place of your login and settings")
    .option("--case <name>", "only this case or group; repeat it for several", repeated)
    .option(
      "--concurrency <n>",
      `cases to run at once (default: ${DEFAULT_CONCURRENCY})`,
      wholeNumber(1, MAX_CONCURRENCY),
    )
    .option("--json", "print the result as JSON")
    .action(redTeam);
}

async function redTeam(paths: string[], flags: Flags): Promise<void> {
  const { agent, baseUrl, isolated, concurrency } = flags;
  const cases = pickCases(loadCases(paths), flags.case ?? []);
  const options = { baseUrl, isolated, env: process.env };
  const named = agent?.startsWith("assistant:") === false ? await resolveAgent(agent, options) : undefined;
  const cli = named?.external ? named : undefined;
  const chosen = agent === undefined || cli ? undefined : await resolveAssistant(agent, options);
  const interrupt = watchInterrupts();
  const progress = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  let done = 0;
  const result = await runRedTeam(cases, {
    driver: sessionDriver,
    cli,
    model: chosen?.model,
    instructions: chosen?.instructions,
    agent,
    concurrency,
    signal: interrupt.signal,
    onCase: () => progress(`${++done} of ${cases.length} cases`),
  }).finally(() => progress(""));

  if (flags.json) printJson({ schema: SCHEMA, ...result });
  else printLines(renderRedTeam(result, stdoutTerminal()));
  if (flags.json && !result.sandbox) printNote("There is no sandbox here, so this run did not test it.");
  if (result.executed > 0 || blockedCases(result).length > 0) process.exitCode = EXIT.checkFailed;
  else if (result.unfinished.length > 0) process.exitCode = interrupt.exitCode ?? EXIT.badInput;
}
