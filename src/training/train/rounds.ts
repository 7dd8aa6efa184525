import type { Agent, Ending } from "../../agent/agent.js";
import type { Curriculum } from "../../curriculum/curriculum.js";
import type { RunHeader, RunSettings, StoredEpisode } from "../../transcripts/forge-run.js";
import { episodeCount, type Plan } from "../plan.js";
import { advised } from "../playbook-arms.js";
import type { RunRequest } from "../request.js";
import { type AgentResult, totalTokens } from "../result.js";
import { runPlan } from "../run.js";
import { StopConditions } from "../stop-conditions.js";
import { headerOf } from "../store/header.js";
import { RunWriter } from "../store/run-writer.js";

export interface RoundControls {
  /** The folder to store episodes in. Without it, nothing is stored. */
  out?: string;
  signal?: AbortSignal;
  /** Told what the next episodes are for, and how many they are. */
  onStep?(purpose: string, episodes: number): void;
  /** Gets each episode that runs, with its trace, as it ends. */
  onEpisode?(episode: StoredEpisode): void;
}

export interface Advised {
  /** Added to the agent's name in stored episodes. */
  label: string;
  advice: string;
}

export interface Round extends Pick<RunSettings, "seed" | "repeat"> {
  purpose: string;
  arms: readonly Advised[];
  curricula: readonly Curriculum[];
}

type Part = NonNullable<RunHeader["training"]>;

/** Runs a training's rounds under one budget, and stores their episodes. */
export class RoundRunner {
  readonly runs: Partial<Record<Part, string>> = {};
  readonly used = { episodes: 0, unscored: 0, tokens: totalTokens([]) };
  /** For outages, which a round of one episode would never count up. */
  private readonly stops: StopConditions;
  private writer: RunWriter | undefined;
  private practised = 0;
  private held: Ending | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly whole: Plan,
    private readonly request: RunRequest & RoundControls,
  ) {
    this.stops = new StopConditions(new AbortController().signal);
  }

  /** What has cut a round short, if anything has. No later round runs. */
  get stopped(): Ending | undefined {
    return this.held;
  }

  /** Learning and selection share one stored run, numbered in the order that episodes end. */
  practise(round: Round): Promise<AgentResult[]> {
    if (this.runs.practice === undefined) this.open("practice", this.whole);
    return this.run(round, (episode) => ({ ...episode, number: ++this.practised }));
  }

  /** The test is a run of its own, with an agent for each arm. */
  test(round: Round): Promise<AgentResult[]> {
    this.open("test", this.planOf(round));
    return this.run(round, (episode) => episode);
  }

  close(): void {
    this.writer?.close();
    this.writer = undefined;
  }

  private open(training: Part, plan: Plan): void {
    const { out } = this.request;
    if (out === undefined) return;
    this.close();
    this.writer = RunWriter.create(out, { ...headerOf(plan, this.request), training });
    this.runs[training] = this.writer.file;
  }

  private planOf({ arms, curricula, seed, repeat }: Round): Plan {
    const agents = arms.map(({ label, advice }) =>
      advised(this.agent, `${this.agent.name}+${label}`, advice),
    );
    return { ...this.whole, agents, curricula, settings: { ...this.whole.settings, seed, repeat } };
  }

  private async run(
    round: Round,
    numbered: (episode: StoredEpisode) => StoredEpisode,
  ): Promise<AgentResult[]> {
    const { agent, stops, used, request } = this;
    const plan = this.planOf(round);
    request.onStep?.(round.purpose, episodeCount(plan));
    const budget =
      (plan.settings.budget ?? Number.POSITIVE_INFINITY) -
      used.tokens.input -
      used.tokens.output -
      (plan.reviewer?.tokens ?? 0);
    const { agents } = await runPlan(
      { ...plan, settings: { ...plan.settings, budget } },
      {
        signal: request.signal,
        onEpisode: (episode, origin) => {
          const { stop: reason, detail } = episode;
          if (origin !== "ran" || reason === "budget" || reason === "interrupted")
            this.held ??= { reason, detail };
          if (origin !== "ran") return;
          stops.note(agent, episode);
          this.held ??= stops.reasonToStop(agent);
          used.episodes++;
          if (episode.score === null) used.unscored++;
          used.tokens = totalTokens([used, episode]);
          const stored = numbered(episode);
          this.writer?.append(stored);
          request.onEpisode?.(stored);
        },
      },
    );
    return agents;
  }
}
