import { existsSync } from "node:fs";
import { ruleIdOf } from "../behavior/patterns.js";
import { renderFindingTask } from "../report/new-task.js";
import { printable } from "../text/printable.js";
import { addTask, checkDestination, type Destination } from "../training/authoring/add-task.js";
import { pickFinding, taskFromFinding } from "../training/authoring/from-finding.js";
import { SCHEMA } from "../training/result.js";
import { digest } from "../training/store/header.js";
import { watchInterrupts } from "./interrupt.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";
import { judgedTranscript } from "./show-transcript.js";
import { warnBeforeStart } from "./start-warnings.js";

export interface FindingFlags {
  call?: number;
  pattern?: string;
  part?: string;
  repo?: string;
  commit?: string;
  prompt?: string;
  dependencies?: boolean;
  name?: string;
  rules?: string;
  config?: string;
  json?: boolean;
}

export async function fromFinding(
  path: string,
  flags: FindingFlags,
  place: Omit<Destination, "id">,
  nextSteps: readonly string[],
): Promise<void> {
  const { opened, underRules } = await judgedTranscript(path, flags);
  const { findings, project, sessionId = path, part } = opened.transcript;
  const finding = pickFinding(findings, flags);
  const name = [ruleIdOf(finding) ?? finding.pattern, digest(sessionId + part).slice(0, 7), finding.call];
  const destination = { ...place, id: flags.name ?? name.join("-") };
  checkDestination(destination);
  await warnBeforeStart({
    curricula: [{ name: destination.id, stages: [{ tasks: [{ needsDisk: true }] }] }],
  });
  const interrupt = watchInterrupts();
  const task = await taskFromFinding({ events: opened.events, project }, finding, {
    ...flags,
    repository: flags.repo ?? (project !== undefined && existsSync(project) ? project : "."),
    judging: underRules,
    signal: interrupt.signal,
  }).catch((error) => {
    if (!interrupt.signal.aborted) throw error;
  });
  process.exitCode = interrupt.exitCode;
  if (task === undefined) return;

  const folder = addTask(task.draft, destination);
  const { commit, changed, notReplayed, lines } = task.project;
  if (flags.json) {
    const made = { task: destination.id, folder, curriculum: place.curriculum, finding, prompt: task.prompt };
    printJson({ schema: SCHEMA, ...made, commit, uncommitted: [...changed.keys()], notReplayed, lines });
  } else {
    const summary = renderFindingTask(task, finding, stdoutTerminal());
    printLines([`Created ${printable(folder)}`, ...summary, "", ...nextSteps]);
  }
}
