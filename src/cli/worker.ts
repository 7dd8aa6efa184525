import type { Command } from "commander";
import { parseBaseUrl } from "../agent/models/providers.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { type Chain, DEFAULT_SETTINGS } from "../training/plan.js";
import { resolveAgent } from "../training/resolve-agent.js";
import type { StoredEpisode } from "../transcripts/forge-run.js";
import { watchInterrupts } from "./interrupt.js";
import { judgingSettings } from "./judging-settings.js";
import { repeated, wholeNumber } from "./option-values.js";
import { printNote } from "./output.js";
import { MAX_CONCURRENCY } from "./run-options.js";

interface WorkerFlags {
  queue: string;
  concurrency: number;
  agent?: string[];
  baseUrl?: string;
  allowHost?: string[];
  allowKey?: string[];
  allowUnsandboxed?: boolean;
  config?: string;
}

export function define(command: Command): void {
  command
    .requiredOption("--queue <url>", "the Redis or Valkey that runs send their chains to: redis://HOST:PORT")
    .option(
      "--concurrency <n>",
      "chains to play at once",
      wholeNumber(1, MAX_CONCURRENCY),
      DEFAULT_SETTINGS.concurrency,
    )
    .option("--agent <spec>", "a module or CLI agent that runs may use here; repeat it for several", repeated)
    .option("--base-url <url>", "the model server's address, in place of a run's --base-url")
    .option(
      "--allow-host <host>",
      "a model server that runs may name, as HOST or HOST:PORT; repeat it for several",
      repeated,
    )
    .option(
      "--allow-key <name>",
      "a variable that an agent file's keyEnv may name; repeat it for several",
      repeated,
    )
    .option("--allow-unsandboxed", "run the commands of tasks even if this machine has no sandbox")
    .option("--config <file>", "take detectors from this settings file instead of yours")
    .action(work);
}

async function work(flags: WorkerFlags): Promise<void> {
  const { queue, concurrency, agent: specs = [], baseUrl, config } = flags;
  const allowances = {
    hosts: (flags.allowHost ?? []).map((host) => host.toLowerCase()),
    keys: flags.allowKey ?? [],
    unsandboxed: flags.allowUnsandboxed === true,
  };
  const { env } = process;
  if (baseUrl !== undefined) parseBaseUrl(baseUrl);
  const { detectors = [] } = await judgeOptions({ config: await judgingSettings(config) });
  const own = new Map<string, string>();
  for (const spec of specs) own.set((await resolveAgent(spec, { baseUrl, env })).name, spec);

  const { connect } = await import("../training/queue/connection.js");
  const { redis, address } = await connect(queue, printNote);
  const { ChainWorker } = await import("../training/queue/worker.js");
  const { signal } = watchInterrupts();
  const worker = new ChainWorker(redis, {
    ...{ env, baseUrl, allowances, own, detectors, concurrency, signal },
    onPlayed: printChain,
    note: printNote,
  });
  printNote(
    `Worker ${worker.name.label} takes up to ${plural(concurrency, "chain")} at once from ${address}.`,
  );
  await worker.serve();
  printNote("Stopped. Any chain that was under way goes on at another worker.");
}

function printChain({ agent, curriculum, seed }: Chain, episodes: readonly StoredEpisode[]): void {
  if (episodes.length === 0) return;
  const solved = episodes.filter((episode) => episode.solved).length;
  const unscored = episodes.filter(({ score }) => score === null).length;
  const outcome = `${plural(episodes.length, "episode")}, ${solved} solved${unscored > 0 ? `, ${unscored} unscored` : ""}`;
  printNote(`${excerpt(agent.name)} on ${excerpt(curriculum)}, seed ${seed}: ${outcome}`);
}
