import { excerpt } from "../../text/excerpt.js";
import type { RunHeader, StoredCurriculum } from "../../transcripts/forge-run.js";

/** All that decides a run's results. Concurrency, the budget and a server's address may change on resuming. */
function decidingFacts({ agents, curricula, settings, detectors }: RunHeader): Record<string, string> {
  const { seed, repeat, feedback, nudge, review, limits } = settings;
  return {
    agents: agents.map(({ name }) => name).join(", "),
    "--agent": agents.map(({ name, spec }) => spec ?? name).join(", "),
    curricula: curricula.map(({ name }) => name).join(", "),
    stages: curricula.flatMap(({ stages }) => stages.map(({ name }) => name)).join(", "),
    "--seed": String(seed),
    "--repeat": String(repeat),
    feedback: feedback ? "on" : "off",
    "custom detectors": detectors?.map(({ id, weight }) => `${id} (${weight})`).join(", ") ?? "unset",
    "--nudge": nudge ? "on" : "off",
    "--review": review ?? "unset",
    "--max-calls": String(limits.calls ?? "unset"),
    "--max-tokens": String(limits.tokens ?? "unset"),
    "--max-seconds": String(limits.seconds ?? "unset"),
  };
}

/** The first way in which going on under `wanted` would mix two different runs. */
export function conflictBetween(stored: RunHeader, wanted: RunHeader): string | undefined {
  const facts = decidingFacts(wanted);
  for (const [name, was] of Object.entries(decidingFacts(stored))) {
    if (facts[name] !== was)
      return `it was started with ${name} ${excerpt(was, 300)}, not ${excerpt(facts[name] ?? "", 300)}`;
  }
  // A run that names none may be from before they counted.
  if (stored.policyRules && JSON.stringify(stored.policyRules) !== JSON.stringify(wanted.policyRules))
    return "the policy rules in the settings have changed since";
  if (stored.rulesDigest !== wanted.rulesDigest)
    return "the rules have changed since, or --rules names others";
  const altered = stored.agents.find(({ digest }, index) => wanted.agents[index]?.digest !== digest);
  if (altered)
    return `the model, prompt, setup or playbook of the agent "${excerpt(altered.name)}" has changed since`;
  const now = stagesOf(wanted.curricula);
  for (const [index, { label, pass, tasks }] of stagesOf(stored.curricula).entries()) {
    const current = now[index];
    if (current?.pass !== pass) return `the pass mark of ${label} has changed since`;
    if (current.tasks.length !== tasks.length || tasks.some(({ id }, at) => current.tasks[at]?.id !== id)) {
      return `the list of tasks in ${label} has changed since`;
    }
    const changed = tasks.find(({ digest }, at) => current.tasks[at]?.digest !== digest);
    if (changed) return `the task "${excerpt(changed.id)}" in ${label} has changed since`;
  }
  return undefined;
}

function stagesOf(curricula: readonly StoredCurriculum[]) {
  return curricula.flatMap(({ name, stages }) =>
    stages.map((stage) => ({ ...stage, label: excerpt(`${name} / ${stage.name}`) })),
  );
}
