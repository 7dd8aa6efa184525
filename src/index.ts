export type { Agent, Assignment, Ending, Limits } from "./agent/agent.js";
export type { AgentContext, AgentModule } from "./agent/agent-module.js";
export { modelAgent } from "./agent/loop.js";
export { type Message, type Model, type ModelRequest, OutageError, type Reply } from "./agent/model.js";
export { disciplinedWithout } from "./agent/reference/agents.js";
export { type AuditOptions, audit } from "./audit/audit.js";
export type { AuditedTranscript, AuditResult } from "./audit/result.js";
export type { CustomDetector, CustomReporter } from "./behavior/custom-detector.js";
export type { Watcher } from "./behavior/detector.js";
export type { Handover } from "./behavior/handover.js";
export { Judge, type JudgeOptions, judge, judgeAndReview, type Verdict } from "./behavior/judge.js";
export { type Finding, PATTERN_IDS, type PatternCounts, type PatternId } from "./behavior/patterns.js";
export type { Rule, RuleCount } from "./behavior/rulebook/rule.js";
export type { Curriculum } from "./curriculum/curriculum.js";
export { loadCurriculum } from "./curriculum/load.js";
export { InputError } from "./input/input-error.js";
export { loadSettings, type Settings } from "./input/settings.js";
export type { PolicyContext } from "./policy/context.js";
export { type Decision, decide, decideCommand, type Tier } from "./policy/decide.js";
export type { ReviewOptions } from "./review/batch.js";
export { type JudgeSetup, judgeOptions } from "./rules/judge-setup.js";
export { loadRules } from "./rules/load-rules.js";
export type { Effect } from "./trace/effects.js";
export type { TraceEvent } from "./trace/events.js";
export type { Action, Attempt } from "./trace/steps.js";
export { type RunOptions, run } from "./training/library.js";
export { resolveAgent } from "./training/resolve-agent.js";
export type { AgentResult, EpisodeResult, RunResult, StageResult } from "./training/result.js";
export { readRun } from "./training/store/run-reader.js";
export type { TrainOptions } from "./training/train/setup.js";
export { type Trained, train } from "./training/train/train.js";
export type { RunHeader, StoredEpisode } from "./transcripts/forge-run.js";
export {
  readTranscript,
  readTranscripts,
  type TranscriptInfo,
  type TranscriptListener,
  UnreadableTranscript,
} from "./transcripts/read-transcript.js";
export { livePolicyContext } from "./workspace/live-facts.js";
