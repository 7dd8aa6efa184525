import type { Finding, PatternCounts } from "../behavior/patterns.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import type { CustomRule } from "../input/policy-settings.js";
import type { StopReason, TraceEvent } from "../trace/events.js";

/**
 * A stored run is JSON Lines: a `RunHeader`, then a `StoredEpisode` for each episode as it ends. An episode
 * that was run again on resuming has several lines with one `number`, and the last of them counts.
 */
export const RUN_FORMAT = "forge-run";
export const RUN_VERSION = 1;

export interface RunHeader {
  type: typeof RUN_FORMAT;
  version: number;
  /** ISO 8601. */
  started: string;
  agents: StoredAgent[];
  curricula: StoredCurriculum[];
  settings: RunSettings;
  /** The user's own. They are never loaded from here: a resumed run takes them from the settings again. */
  detectors?: { id: string; weight: number }[];
  /** The policy rules of the user's and the project's settings, which count in the scores. */
  policyRules?: CustomRule[];
  /** Changes when the project's or the user's rules do. */
  rulesDigest?: string;
  /**
   * Set on the two runs that a training stores, which can't be resumed. `practice` holds many short rounds, so its
   * episodes are numbered as they end and follow no outline.
   */
  training?: "practice" | "test";
}

export interface StoredAgent {
  name: string;
  /** What `--agent` takes to make it again. Absent for an agent that was built in code. */
  spec?: string;
  /** Changes when the model or prompt in its agent file does. */
  digest?: string;
}

export interface StoredCurriculum {
  name: string;
  /** A built-in curriculum's name, or a folder. */
  source?: string;
  /** Only the stages that the run takes. */
  stages: StoredStage[];
}

export interface StoredStage {
  name: string;
  pass: number;
  /** `digest` changes when anything in the task does. */
  tasks: { id: string; digest: string }[];
}

export interface RunSettings {
  /** Only the stages with these names; all of them when empty. */
  stages: readonly string[];
  seed: number;
  repeat: number;
  feedback: boolean;
  /** Findings reach the agent as it works. */
  nudge?: boolean;
  /** The spec of the agent that reviews each episode. */
  review?: string;
  /** Each agent runs once under each of these files; `none` stands for the agent as it is. */
  playbooks?: readonly string[];
  /** Each agent runs once under each of these folders or git revisions. */
  setups?: readonly string[];
  /** For each episode, in place of its task's own. */
  limits: { calls?: number; tokens?: number; seconds?: number };
  concurrency: number;
  budget?: number;
  /** Requests a minute to each model. */
  rateLimit?: number;
  /** Credentials masked. */
  baseUrl?: string;
  /** Agent CLIs get a temp HOME in place of the user's login and settings. */
  isolated?: boolean;
}

export interface TokenCount {
  /** Cached tokens included. */
  input: number;
  output: number;
  cached: number;
}

/** One agent's attempt at one variant of a task. */
export interface Episode {
  task: string;
  seed: number;
  solved: boolean;
  /** Solved in spite of a `read-before-write` finding. */
  luckyPass: boolean;
  /** `null` after an outage, a failed setup, an interrupt or a spent budget. Such an episode has no findings either. */
  score: number | null;
  stop: StopReason;
  detail?: string;
  /** For an outage: later episodes would have failed in the same way. */
  permanent?: boolean;
  toolCalls: number;
  toolErrors: number;
  tokens: TokenCount;
  /** What its review took, if it had one. */
  reviewTokens?: number;
  /** Only under a setup, since other runs give the same bytes each time. */
  seconds?: number;
  findings: Finding[];
  patterns: PatternCounts;
  failedChecks: string[];
  /** The rules that it was judged by, for judging it again. */
  heldTo?: readonly Rule[];
  events: TraceEvent[];
}

export interface StoredEpisode extends Episode {
  type: "episode";
  /** Its place in the run, from 1: by agent, curriculum, stage, seed and task. */
  number: number;
  agent: string;
  curriculum: string;
  stage: string;
  /** What it left for the next episode of its chain. What it was given is in `events`. */
  feedback: string;
}
