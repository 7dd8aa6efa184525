import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { runInThisContext } from "node:vm";
import { messageOf } from "../input/input-error.js";
import { judgeOptions } from "../rules/judge-setup.js";
import type { ImportModule } from "../rules/load-detectors.js";
import { excerpt } from "../text/excerpt.js";
import { repositoryTop } from "../workspace/live-facts.js";
import { senderOf } from "./clis/all.js";
import { type Answer, type HookEvent, type HookedCli, SIGNATURE } from "./hook.js";
import type { HookContext } from "./hook-context.js";
import { eventBefore, isPastDeciding, type Payload, readPayload } from "./payload.js";
import { cachedRules, cachedSettings } from "./state/cached-settings.js";
import { addToLog, type LogEntry } from "./state/log.js";
import { type Origin, Session } from "./state/session.js";

/** A CLI runs the call if its hook times out, so the guard gives up first. */
const DECIDES_WITHIN_SECONDS = 20;
const INSTRUCTION_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const PROMPT_EDGE_CHARS = 12_000;

export interface HookOptions {
  state: string;
  /** Tells this build of Forge from another. */
  build: string;
  observing: boolean;
  /** The hook is installed for some other moment than before a call, so a fault must not block. */
  afterwards: boolean;
  /** The bundle is a script, which can load no module of the user's by itself. */
  importModule?: ImportModule;
  warn(text: string): void;
}

/** What to print for a hook's payload, if anything. It never throws. */
export async function respond(
  installedFor: HookedCli,
  read: () => string,
  options: HookOptions,
): Promise<object | undefined> {
  const { state, observing } = options;
  let [text, folder] = ["", process.cwd()];
  let cli = installedFor;
  let payload: Payload | undefined;
  const record = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      options.warn(`${SIGNATURE} can't keep its records: ${excerpt(messageOf(error), 200)}`);
    }
  };
  const log = (entry: Pick<LogEntry, "action" | "what">): void =>
    record(() => addToLog(state, { cli: cli.name, folder, observed: observing || undefined, ...entry }));
  try {
    text = read();
    cli = senderOf(installedFor, text);
    payload = readPayload(cli, text, folder);
    if (payload === undefined) return undefined;
    const session = new Session(state, `${cli.name} ${payload.session || payload.cwd}`);
    const found = payload;
    let origin: Origin | undefined;
    record(() => {
      origin = session.origin(() => originOf(found, cli));
    });
    origin ??= originOf(payload, cli);
    folder = origin.root;
    if (payload.moment.phase !== "before" && isRepeat(text, cli, installedFor, session)) return undefined;
    const settings = await cachedSettings(state, origin.root, options.build);
    // A detector that fails to load must not cost the record of what the user said.
    const judges = payload.moment.phase !== "start" && payload.moment.phase !== "prompt";
    const judging = judges ? await judgeOptions({ config: settings }, options.importModule) : {};
    const hook: HookContext = {
      judging,
      rulebook: { rules: [] },
      cli,
      payload,
      state,
      session,
      origin,
      settings,
      observing,
      record,
      log,
    };
    try {
      if (judges) hook.rulebook = await cachedRules(state, origin, resolve(payload.cwd), options.build);
    } catch (error) {
      hook.rulesFault = excerpt(messageOf(error), 400).replace(/[^.?]$/, "$&.");
    }
    const answer = inTime(await workFor(hook));
    return answer && !observing ? cli.encode(answer, payload.event) : undefined;
  } catch (error) {
    const cause = excerpt(messageOf(error), 300).replace(/\.$/, "");
    log({ action: "fault", what: cause });
    const deciding = payload
      ? payload.moment.phase === "before"
      : !options.afterwards && !isPastDeciding(cli, text);
    if (!deciding || observing) return undefined;
    const words = `${SIGNATURE} this call could not be checked: ${cause}. The user can look into it with \`forge guard status\`.`;
    return cli.encode({ kind: cli.canAsk ? "ask" : "deny", text: words }, eventBefore(cli));
  }
}

/** Each moment sets up only the tables that it needs. */
async function workFor(hook: HookContext): Promise<() => Answer | undefined> {
  const { moment } = hook.payload;
  if (moment.phase === "before") {
    // The built-in detectors go by what the user said. One of the user's own may go by earlier calls too.
    const replay = hook.judging.detectors?.length ? (await import("./replay.js")).judgeOfRecent : undefined;
    return (await import("./before-call.js")).beforeCall.bind(null, moment.call, hook, replay);
  }
  if (moment.phase === "after")
    return (await import("./after-call.js")).afterCall.bind(null, moment.call, moment.outcome, hook);
  if (moment.phase === "stop") return (await import("./at-stop.js")).atStop.bind(null, moment, hook);
  return () => noteWhatItIsTold(moment, hook);
}

function noteWhatItIsTold(
  moment: Extract<HookEvent, { phase: "start" | "prompt" }>,
  hook: HookContext,
): undefined {
  if (moment.phase === "start") {
    const files = INSTRUCTION_FILES.map((name) => join(hook.origin.root, name)).filter(existsSync);
    for (const file of files) hook.session.add({ type: "context", text: readFileSync(file, "utf8") });
  } else if (!moment.text.slice(0, 200).includes(SIGNATURE)) {
    const { text } = moment;
    const isLong = text.length > 2 * PROMPT_EDGE_CHARS;
    if (isLong) hook.session.add({ type: "context", text });
    hook.session.add({
      type: "user",
      text: isLong ? `${text.slice(0, PROMPT_EDGE_CHARS)}\n${text.slice(-PROMPT_EDGE_CHARS)}` : text,
    });
  }
}

/** A CLI that runs both its own hooks and Claude Code's sends each event to the guard twice. */
function isRepeat(text: string, cli: HookedCli, installedFor: HookedCli, session: Session): boolean {
  if (cli.sentThroughClaudeCodes === undefined) return false;
  return session.isUnsaid(`${installedFor.name} ${text}`) && !session.isUnsaid(text);
}

/** A guard that comes in after the start has missed what the agent read. */
function originOf({ cwd, moment, transcript }: Payload, cli: HookedCli): Origin {
  const hasPast = Boolean(transcript && statSync(transcript, { throwIfNoEntry: false })?.size);
  const folder = resolve(cwd);
  const isFresh = moment.phase === "start" ? moment.fresh : !hasPast;
  return { root: repositoryTop(folder) ?? folder, folder, whole: isFresh && !cli.hooksMissSteps };
}

/** Only a script can be stopped in the middle of work that never yields. */
function inTime<Result>(work: () => Result): Result {
  const name = Symbol.for("forge.guard.work");
  Object.assign(globalThis, { [name]: work });
  return runInThisContext('globalThis[Symbol.for("forge.guard.work")]()', {
    timeout: DECIDES_WITHIN_SECONDS * 1000,
  });
}
