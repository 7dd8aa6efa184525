import type { ToolCall } from "../../agent/model.js";
import type { Judge } from "../../behavior/judge.js";
import type { Settings } from "../../input/settings.js";
import type { Decision, PolicyContext } from "../../policy/decide.js";
import { type Part, strictest } from "../../policy/decision.js";
import { printable } from "../../text/printable.js";
import { isRooted, resolvePath } from "../../trace/paths.js";
import { readCall } from "../../trace/tools/read-call.js";
import { livePolicyContext } from "../../workspace/live-facts.js";
import { ToolError } from "../../workspace/tool.js";
import type { ChangeWatcher } from "../changes/watcher.js";
import type { Log } from "../conversation/log.js";
import type { ProjectFiles } from "../files/project-files.js";
import type { Git } from "../git/git.js";
import { refuseIfOff } from "./proposal.js";

const MAX_PATH_CHARS = 1024;

/** What every action works with. */
export interface Project {
  /** Absolute, with no symlink in it. */
  root: string;
  env: Readonly<Record<string, string | undefined>>;
  settings: Settings;
  sandboxed: boolean;
  files: ProjectFiles;
  git: Git;
  log: Log;
  judge: Judge;
  watcher: ChangeWatcher;
  /** What the user passes into the sandbox. */
  variables: Record<string, string>;
}

export function policyContext({ root, settings, sandboxed, env }: Project): PolicyContext {
  return livePolicyContext(root, { root, settings, sandboxed, home: env.HOME });
}

/** The judge's word on what a call would do. Tier 4 throws. */
export function judgeCall(project: Project, { tool, input }: Pick<ToolCall, "tool" | "input">): Decision {
  const context = policyContext(project);
  return refuseIfOff(project.judge.before(readCall(tool, input, context), context));
}

/** Makes a decision tier 3, for a reason that only the assistant knows. */
export function raised(decision: Decision, part: Pick<Part, "rule" | "reason" | "action">): Decision {
  return strictest([{ ...part, tier: 3, via: [] }, ...decision.parts]);
}

/** Where a path from the model really leads, relative to the root. */
export function realPath(project: Project, written: string): string {
  if (written.length > MAX_PATH_CHARS || printable(written) !== written || /[\n\t]/.test(written)) {
    throw new ToolError(`That is not a usable path. Give at most ${MAX_PATH_CHARS} printable characters.`);
  }
  const context = policyContext(project);
  const path = context.facts.realPath(resolvePath(written, context));
  if (path === undefined) throw new ToolError(`${written} is a link that leads nowhere.`);
  if (isRooted(path) || /^\.\.(?:\/|$)/.test(path)) {
    throw new ToolError(`${written} is outside the workspace. Give a path within the project's folder.`);
  }
  return path;
}
