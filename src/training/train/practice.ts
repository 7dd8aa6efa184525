import { adviceOf, type PlaybookLesson } from "../../agent/playbook/playbook.js";
import { type EpisodeScore, pairedDifference } from "../differences.js";
import { episodesOf } from "../result.js";
import type { Candidates } from "./candidates.js";
import type { JudgedLesson, PractisedStage } from "./result.js";
import type { RoundRunner } from "./rounds.js";
import type { Training } from "./setup.js";

/** Goes through the stages in order. A failed one is tried again on other variants, with what it has taught. */
export async function learnLessons(
  { plan, playbook, sets, attempts, room }: Training,
  rounds: RoundRunner,
  candidates: Candidates,
  onAttempt: () => Promise<void>,
): Promise<PractisedStage[]> {
  const practised: PractisedStage[] = [];
  for (const curriculum of sets.learn) {
    for (const stage of curriculum.stages) {
      if (rounds.stopped) return practised;
      const record: PractisedStage = {
        curriculum: curriculum.name,
        stage: stage.name,
        passed: false,
        attempts: [],
      };
      practised.push(record);
      while (!record.passed && record.attempts.length < attempts && !rounds.stopped) {
        const seed = plan.settings.seed + record.attempts.length;
        const [result] = await rounds.practise({
          purpose: `Learning: ${stage.name}`,
          arms: [{ label: "learning", advice: adviceOf([...playbook.lessons, ...candidates.best(room)]) }],
          curricula: [{ ...curriculum, stages: [stage] }],
          seed,
          repeat: 1,
        });
        const episodes = result ? episodesOf(result) : [];
        for (const { task, findings } of episodes) candidates.add({ place: { task, seed }, findings });
        const solved = episodes.filter((episode) => episode.solved).length;
        record.attempts.push({ seed, score: result?.score ?? null, solved, tasks: episodes.length });
        record.passed = result?.stages[0]?.passed ?? false;
        await onAttempt();
      }
    }
  }
  return practised;
}

/** Tries each candidate on top of the lessons kept so far. One that it never yields was not tried. */
export async function* selectLessons(
  { plan, agent, playbook, sets }: Training,
  rounds: RoundRunner,
  candidates: readonly PlaybookLesson[],
): AsyncGenerator<JudgedLesson> {
  if (candidates.length === 0 || rounds.stopped) return;
  const { seed, repeat } = plan.settings;
  const trial = async (
    label: string,
    purpose: string,
    lessons: readonly PlaybookLesson[],
  ): Promise<EpisodeScore[]> => {
    const arms = [{ label, advice: adviceOf(lessons) }];
    return (await rounds.practise({ purpose, arms, curricula: sets.select, seed, repeat })).flatMap(
      episodesOf,
    );
  };

  const kept = [...playbook.lessons];
  let baseline = await trial("baseline", "Selecting: baseline", kept);
  for (const [index, candidate] of candidates.entries()) {
    if (rounds.stopped) return;
    const purpose = `Selecting: lesson ${index + 1} of ${candidates.length}`;
    const episodes = await trial(`lesson-${index + 1}`, purpose, [...kept, candidate]);
    const { tasks, pairs, dropped, score, solved } = pairedDifference(episodes, baseline);
    if (rounds.stopped || score === null || solved === null || dropped > pairs) continue;
    const selection = { agent: agent.name, tasks, score: score.mean, solved: solved.mean };
    const status = solved.mean < 0 ? "solves-fewer" : score.mean > 0 ? "kept" : "no-gain";
    if (status === "kept") {
      kept.push(candidate);
      baseline = episodes;
    }
    yield { ...candidate, evidence: { ...candidate.evidence, selection }, status };
  }
}
