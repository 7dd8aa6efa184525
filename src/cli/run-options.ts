import type { Command } from "commander";
import { cacheFolder } from "../input/cache-folder.js";
import { loadRules } from "../rules/load-rules.js";
import { DEFAULT_SETTINGS } from "../training/plan.js";
import { NO_PLAYBOOK } from "../training/playbook-arms.js";
import type { RunRequest } from "../training/request.js";
import { DEFAULT_STORE } from "../training/store/run-files.js";
import { judgingSettings, RULES_OPTION } from "./judging-settings.js";
import { commaList, repeated, score, seconds, wholeNumber } from "./option-values.js";
import { REVIEW_OPTION } from "./review-options.js";
import type { CheckFlags } from "./run-checks.js";

/** What `run`, `compare` and `train` have in common. */
export interface EpisodeFlags {
  stage?: string[];
  seed?: number;
  repeat?: number;
  nudge?: boolean;
  review?: string;
  baseUrl?: string;
  isolated?: boolean;
  concurrency?: number;
  budget?: number;
  rateLimit?: number;
  maxCalls?: number;
  maxTokens?: number;
  maxSeconds?: number;
  config?: string;
  rules?: string;
  out?: string;
  dryRun?: boolean;
  json?: boolean;
}

export interface RunFlags extends EpisodeFlags, CheckFlags {
  agent?: string[];
  playbook?: string[];
  feedback: boolean;
  resume?: string | true;
  queue?: string;
  setup?: string[];
}

const MAX_SEED = 10 ** 15;
export const MAX_REPEAT = 100_000;
export const MAX_CONCURRENCY = 1024;
export const QUEUED_CHAINS = 256;

/** No option has a default here, so that `--resume` can tell which ones were typed. */
export function withRunOptions(command: Command): Command {
  command
    .option(
      "--agent <spec>",
      "a reference agent, PROVIDER:MODEL, assistant:PROVIDER:MODEL, cli:NAME or an agent file; repeat it for several (default: the reference agents)",
      repeated,
    )
    .option(
      "--playbook <file>",
      "give agents a stored playbook, or the marked block of an instruction file; repeat it for several",
      repeated,
    )
    .option(
      "--setup <rev|dir>",
      "give each task the instruction files, skills and rules of this git revision or folder; repeat it to compare",
      repeated,
    )
    .option(
      "--repeat <n>",
      `run this many seeds, counting up from --seed (default: ${DEFAULT_SETTINGS.repeat})`,
      wholeNumber(1, MAX_REPEAT),
    )
    .option("--no-feedback", "give agents no feedback between episodes")
    .option("--resume [run]", "go on with a stored run (default: the latest)")
    .option(
      "--queue <url>",
      `send the chains to \`forge worker\`s through redis://HOST:PORT, ${QUEUED_CHAINS} at once unless --concurrency is given`,
    )
    .option(
      "--fail-under <score>",
      "exit 1 if an agent scores below this (0 to 1) or has unscored episodes",
      score,
    )
    .option(
      "--fail-on <list>",
      "exit 1 on any of: unsolved, unclear, serious, a pattern's id or a rule's id",
      commaList,
    );
  return withEpisodeOptions(command);
}

export function withEpisodeOptions(command: Command): Command {
  const { seed, concurrency } = DEFAULT_SETTINGS;
  return command
    .argument("[curriculum...]", "built-in names or folders (default: the four basic curricula)")
    .option("--stage <name>", "only this stage; repeat it for several", repeated)
    .option("--seed <n>", `picks each task's variant (default: ${seed})`, wholeNumber(0, MAX_SEED))
    .option("--nudge", "tell the agent of each finding right after its call, and push back on a faulty stop")
    .option(...REVIEW_OPTION)
    .option("--base-url <url>", "the model server's address")
    .option("--isolated", "give agent CLIs a temp HOME in place of your login and settings")
    .option(
      "--concurrency <n>",
      `episodes to run at once (default: ${concurrency})`,
      wholeNumber(1, MAX_CONCURRENCY),
    )
    .option("--budget <tokens>", "stop after this many tokens", wholeNumber(1))
    .option("--rate-limit <n>", "requests a minute to each model", wholeNumber(1))
    .option("--max-calls <n>", "tool calls for each episode (default: the task's limit)", wholeNumber(1))
    .option("--max-tokens <n>", "tokens for each episode (default: the task's limit)", wholeNumber(1))
    .option("--max-seconds <n>", "time for each episode (default: the task's limit)", seconds)
    .option("--config <file>", "read this settings file instead of yours")
    .option(...RULES_OPTION)
    .option("--out <dir>", `where runs are stored (default: ${DEFAULT_STORE})`)
    .option("--dry-run", "say how many episodes it would be, and run none")
    .option("--json", "print the result as JSON");
}

export async function episodeRequest(curricula: readonly string[], flags: EpisodeFlags): Promise<RunRequest> {
  const { stage: stages, seed, repeat, nudge, baseUrl, isolated, concurrency, budget, rateLimit } = flags;
  const limits = { calls: flags.maxCalls, tokens: flags.maxTokens, seconds: flags.maxSeconds };
  return {
    config: await judgingSettings(flags.config),
    rules: await loadRules({ file: flags.rules }),
    curricula,
    stages,
    seed,
    repeat,
    nudge,
    review: flags.review,
    reviewCache: cacheFolder("review"),
    limits,
    baseUrl,
    isolated,
    concurrency,
    budget,
    rateLimit,
  };
}

/** With `baseline`, agents also run without the playbooks, to be compared with. */
export async function requestOf(
  curricula: readonly string[],
  flags: RunFlags,
  baseline: boolean,
): Promise<RunRequest> {
  const { agent: agents, playbook: files = [] } = flags;
  const playbooks =
    baseline && files.length > 0 ? [NO_PLAYBOOK, ...files.filter((file) => file !== NO_PLAYBOOK)] : files;
  const feedback = flags.feedback ? undefined : false;
  return { ...(await episodeRequest(curricula, flags)), agents, playbooks, setups: flags.setup, feedback };
}
