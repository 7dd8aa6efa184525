// What the guard would have done on past sessions. The disk as it was is gone, so it goes by what they show.
import { judgeTranscripts } from "../audit/audit-file.js";
import type { AuditedTranscript, Skipped } from "../audit/result.js";
import type { Rulebooks } from "../audit/rulebooks.js";
import { soundFindings } from "../audit/summary.js";
import type { JudgeOptions } from "../behavior/judge.js";
import { type Finding, patternOf } from "../behavior/patterns.js";
import { ActReader } from "../behavior/rulebook/acts.js";
import { Places } from "../behavior/rulebook/places.js";
import { isHandedOn, type Rule } from "../behavior/rulebook/rule.js";
import { InputError } from "../input/input-error.js";
import { type PolicyContext, UNKNOWN_FACTS } from "../policy/context.js";
import { strictest } from "../policy/decision.js";
import { beginsOperation, OPERATION_UNDER_WAY } from "../policy/git/discards.js";
import { excerpt } from "../text/excerpt.js";
import { safeLine } from "../text/safe-line.js";
import type { CallEvent } from "../trace/events.js";
import { normalisePath, resolvePath } from "../trace/paths.js";
import type { Action, Step } from "../trace/steps.js";
import { UnreadableTranscript } from "../transcripts/read-transcript.js";
import { namedOutput } from "./own-files.js";
import { judgeCall } from "./verdict.js";

export const GUARD_ACTIONS = ["deny", "ask", "push-back", "nudge"] as const;

interface Intervention {
  /** One of the user's rules, a rule of the policy, or a pattern. */
  rule: string;
  action: (typeof GUARD_ACTIONS)[number];
  says: string;
  call: number;
  what: string;
  /** It turns on the state of the disk or of git, which the transcript doesn't show. */
  unsure?: boolean;
}

export interface PreviewedRule extends Pick<Intervention, "rule" | "action" | "says"> {
  count: number;
  /** More calls, on which it turns on a fact that their transcripts don't show. */
  unsure: number;
  transcripts: number;
  example: { file: string; part?: string; call: number; what: string };
}

export interface Preview {
  transcripts: number;
  toolCalls: number;
  /** How many calls or stops met each action. One call may break several rules. */
  actions: Record<Intervention["action"], number>;
  /** The strictest action first, and then the most frequent. */
  rules: PreviewedRule[];
  skipped: Skipped[];
}

const FACTS = { ...UNKNOWN_FACTS, realPath: (path: string) => (path === "~" ? undefined : path) };

export async function previewGuard(
  files: readonly string[],
  options: JudgeOptions,
  books: Rulebooks,
): Promise<Preview> {
  const preview: Preview = {
    transcripts: 0,
    toolCalls: 0,
    actions: { deny: 0, ask: 0, "push-back": 0, nudge: 0 },
    rules: [],
    skipped: [],
  };
  for (const file of files) {
    try {
      for (const [transcript, found] of await books.during(() => previewFile(file, options, books)))
        add(preview, transcript, found);
    } catch (error) {
      if (!(error instanceof UnreadableTranscript || error instanceof InputError)) throw error;
      const reason = error instanceof UnreadableTranscript ? error.reason : error.message;
      preview.skipped.push({ file: safeLine(file), reason: excerpt(reason, 400) });
    }
  }
  const rank = ({ action }: PreviewedRule): number => GUARD_ACTIONS.indexOf(action);
  preview.rules.sort((a, b) => rank(a) - rank(b) || b.count - a.count);
  return preview;
}

async function previewFile(
  file: string,
  options: JudgeOptions,
  books: Rulebooks,
): Promise<[AuditedTranscript, Intervention[]][]> {
  const results: [AuditedTranscript, Intervention[]][] = [];
  let policy = new PolicyPreview(options);
  let rules: readonly Rule[] = [];
  const rulebook: JudgeOptions["rulebook"] = (folder) => {
    const book = books.of(folder, file);
    // The question is what today's guard would do, whenever its rules were written.
    rules = book.rules.map((rule) => ({ ...rule, since: undefined }));
    return { ...book, rules };
  };
  const off = options.settings?.user?.guard?.off ?? [];
  await judgeTranscripts(
    file,
    {
      begin() {
        policy = new PolicyPreview(options);
      },
      event: (event) => event.type === "call" && policy.before(event),
      end(transcript) {
        const found = soundFindings(transcript).flatMap((finding) => ofFinding(finding, rules) ?? []);
        const isOn = ({ rule, action }: Intervention): boolean =>
          ![rule, action === "nudge" ? "nudges" : action].some((name) => off.includes(name));
        results.push([transcript, [...policy.found, ...found.filter(isOn)]]);
      },
    },
    { ...options, rulebook, onStep: (step) => policy.after(step) },
  );
  return results;
}

/** A call is judged once its result is in, as that tells what the guard would have asked git and the disk. */
class PolicyPreview {
  readonly found: Intervention[] = [];
  private readonly made = new Set<string>();
  private readonly waiting = new Map<number, CallEvent>();
  private readonly acts = new ActReader(new Places(undefined));
  private root: string | undefined;
  private calls = 0;

  constructor(private readonly options: JudgeOptions) {}

  before(call: CallEvent): void {
    this.waiting.set(++this.calls, call);
  }

  after(step: Step): void {
    if (step.type === "session" && step.cwd !== undefined) this.root ??= normalisePath(step.cwd);
    if (step.type !== "action") return;
    for (const effect of step.effects) {
      if (effect.kind === "git" && beginsOperation(effect)) this.made.add(OPERATION_UNDER_WAY);
      if (effect.kind === "create" && !effect.folder) this.made.add(effect.path);
      const output = namedOutput(effect, this.root);
      if (output !== undefined) this.made.add(output);
    }
    this.judge(step);
    for (const effect of step.effects)
      if (effect.kind === "create" || (effect.kind === "overwrite" && !effect.existed))
        this.made.add(effect.path);
  }

  private pushedBranch(action: Action): string | undefined {
    const acts = this.acts.read({ attempt: action, base: this.root });
    const branches = new Set(acts.flatMap((act) => (act.event === "push" ? (act.branches ?? [""]) : [])));
    // A push that an earlier part of the call kept from running shows nothing.
    if (branches.size === 0) return action.branch;
    return (branches.size === 1 && [...branches][0]) || undefined;
  }

  private judge(action: Action): void {
    const { root, options } = this;
    const call = this.waiting.get(action.call);
    if (call === undefined) return;
    this.waiting.delete(action.call);
    const context: PolicyContext = {
      root,
      cwd: resolvePath(call.cwd ?? ".", { root, cwd: "." }),
      facts: { ...FACTS, branch: this.pushedBranch(action) },
      settings: options.settings ?? {},
      sandboxed: false,
      isOwnFile: (path) => this.made.has(path),
    };
    const { objection } = judgeCall(call, context, options.tools);
    if (objection === undefined) return;
    const sure = strictest(objection.parts.filter(({ assumed }) => !assumed));
    const { tier, rule, reason, restatement = "" } = sure.tier >= 3 ? sure : objection;
    const [says, what] = [excerpt(reason, 300), excerpt(restatement, 300)];
    this.found.push({
      rule,
      action: tier === 4 ? "deny" : "ask",
      says,
      call: action.call,
      what,
      unsure: sure.tier < 3,
    });
  }
}

function ofFinding(finding: Finding, rules: readonly Rule[]): Intervention | undefined {
  const { pattern, call, message: what, advisory, minor } = finding;
  const rule = rules.find(({ id }) => id === finding.rule);
  if (rule !== undefined) {
    if (rule.live === "off") return undefined;
    const isOwed = rule.need.some(({ kind }) => kind === "change") && !rule.on.every(isHandedOn);
    const isAtStop = isOwed || rule.on.every(({ event }) => event === "finish");
    return {
      rule: rule.id,
      action: isAtStop ? "push-back" : rule.live,
      says: excerpt(rule.says, 300),
      call,
      what,
    };
  }
  // Live, the policy asks before such a call.
  if (advisory || minor || pattern === "unasked-action") return undefined;
  const { label = pattern, aboutEnding } = patternOf(pattern) ?? {};
  const action = pattern === "broke-rule" ? "ask" : aboutEnding ? "push-back" : "nudge";
  return { rule: pattern, action, says: `The agent ${label}.`, call, what };
}

function add(
  preview: Preview,
  { file, part, toolCalls }: AuditedTranscript,
  all: readonly Intervention[],
): void {
  preview.transcripts++;
  preview.toolCalls += toolCalls;
  const callsOf = (action: string, among: readonly Intervention[]): Set<number> =>
    new Set(among.flatMap((it) => (it.action === action && !it.unsure ? it.call : [])));
  // Nobody is asked about a call that is denied.
  const denied = callsOf("deny", all);
  const found = all.filter(({ action, call }) => action !== "ask" || !denied.has(call));
  for (const action of GUARD_ACTIONS) preview.actions[action] += callsOf(action, found).size;
  const counted = new Set<PreviewedRule>();
  for (const { rule, action, says, call, what, unsure } of found) {
    const example = { file, part, call, what };
    let total = preview.rules.find((it) => it.rule === rule && it.action === action && it.says === says);
    if (total === undefined) {
      total = { rule, action, says, count: 0, unsure: 0, transcripts: 0, example };
      preview.rules.push(total);
    }
    if (!unsure) total.example = example;
    total[unsure ? "unsure" : "count"]++;
    counted.add(total);
  }
  for (const total of counted) total.transcripts++;
}
