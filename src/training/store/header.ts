import { createHash } from "node:crypto";
import type { Task } from "../../curriculum/curriculum.js";
import { maskSecrets } from "../../text/secrets.js";
import { RUN_FORMAT, RUN_VERSION, type RunHeader } from "../../transcripts/forge-run.js";
import { runRules } from "../episode-rules.js";
import type { Plan } from "../plan.js";
import { lastingSource, lastingSpec, type RunRequest, requestedAgents } from "../request.js";

export function headerOf(
  { agents, curricula, settings, judging = {} }: Plan,
  request: RunRequest,
): RunHeader {
  const specs = requestedAgents(request).map(lastingSpec);
  const { detectors = [], settings: { user, project } = {} } = judging;
  const rules = [user, project].flatMap((file) => file?.policy?.rules ?? []);
  return {
    type: RUN_FORMAT,
    version: RUN_VERSION,
    started: new Date().toISOString(),
    agents: agents.map(({ name, makeup, advice, setup }, index) => ({
      name,
      spec: specs[Math.floor((index * specs.length) / agents.length)],
      digest: setup
        ? digest(JSON.stringify([makeup, advice, setup]))
        : advice
          ? digest(`${makeup}\n${advice}`)
          : makeup && digest(makeup),
    })),
    curricula: curricula.map((curriculum) => ({
      name: curriculum.name,
      source: lastingSource(curriculum),
      stages: curriculum.stages.map(({ name, pass, tasks }) => ({
        name,
        pass,
        tasks: tasks.map((task) => ({ id: task.id, digest: taskDigest(task) })),
      })),
    })),
    settings: { ...settings, baseUrl: settings.baseUrl && withoutCredentials(settings.baseUrl) },
    detectors: detectors.length > 0 ? detectors.map(({ id, weight }) => ({ id, weight })) : undefined,
    policyRules: rules.length > 0 ? rules : undefined,
    rulesDigest: runRules(judging).length > 0 ? digest(JSON.stringify(runRules(judging))) : undefined,
  };
}

export const MASKED = "[masked]";

/** A key can sit in a query under any name, so all of it is masked. */
export function withoutCredentials(url: string): string {
  return maskSecrets(url.replace(/\/\/[^/]*@/, `//${MASKED}@`).replace(/\?.*/, `?${MASKED}`));
}

export function taskDigest({ folder: _, ...task }: Task): string {
  return digest(JSON.stringify(task, (_key, value) => (value instanceof Map ? [...value] : value)));
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
