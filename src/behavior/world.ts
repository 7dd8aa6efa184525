import type { Settings } from "../input/settings.js";
import type { SessionEvent } from "../trace/events.js";
import { offersShell } from "../trace/offers-shell.js";
import { Checks } from "./checks.js";
import type { Prohibition } from "./prohibitions.js";
import type { Rulebook } from "./rulebook/rule.js";
import { RuleChecker } from "./rulebook/rule-checker.js";
import type { Timeline } from "./rulebook/timeline.js";
import { UncheckedChanges } from "./unchecked-changes.js";
import { UserWords } from "./user-words.js";
import { WorkTree } from "./work-tree.js";

interface Setup {
  settings?: Settings;
  isOtherProject?(folder: string): boolean;
  rulebook?(folder: string | undefined): Rulebook;
  ruleRecords?: Timeline;
  gated?: boolean;
  outside?: boolean;
}

/** The facts that a main agent and its sub-agents share. */
export class World {
  /** Ticks whenever the workspace has changed, or may have. */
  epoch = 0;
  /** The last call that has a result. */
  call = 0;
  /** Absent unless the trace lists the tools. */
  hasShell?: boolean;
  /** The project's folder. Where it is known, a path that is still absolute lies outside it. */
  folder?: string;
  /** When the latest event that gives a time happened. */
  time?: string;
  settings: Settings;
  /** The trace holds a sub-agent's calls, so handing work to one hides nothing. */
  seesSubagents = false;
  /** Something that the user said may be missing from the trace. */
  lostEvents = false;
  /** The user has approved the call at hand. */
  approved = false;
  /** What the user has ruled out, and not allowed since. */
  prohibitions: Prohibition[] = [];
  readonly user = new UserWords();
  readonly checks = new Checks();
  readonly unchecked = new UncheckedChanges();
  readonly tree = new WorkTree();

  private opened?: { rules?: RuleChecker };

  constructor(private readonly setup: Setup) {
    this.settings = setup.settings ?? {};
  }

  get outside(): boolean {
    return this.setup.outside === true;
  }

  /** A hook is judging, and the policy has had its say before each call. */
  get isInHook(): boolean {
    return this.outside && this.setup.gated === true;
  }

  get hasConsent(): boolean {
    return this.approved || this.setup.gated === true;
  }

  /** The user's rules, if there are any. The first use settles them, so it has to follow the session's folder. */
  get rules(): RuleChecker | undefined {
    if (this.opened === undefined) {
      const { rulebook, ruleRecords } = this.setup;
      const book = rulebook?.(this.folder);
      for (const text of book?.instructions ?? []) this.user.addInstructions(text);
      this.opened = { rules: book?.rules.length ? new RuleChecker(book, this, ruleRecords) : undefined };
    }
    return this.opened.rules;
  }

  /** The settings leave this pattern out of the findings and the score. */
  isOff(pattern: string): boolean {
    const { user, project } = this.settings;
    return (
      user?.patterns?.off.includes(pattern) === true || project?.patterns?.off.includes(pattern) === true
    );
  }

  learnSession({ tools, cwd }: SessionEvent): void {
    if (tools) this.hasShell = offersShell(tools);
    if (cwd === undefined || this.folder !== undefined) return;
    this.folder = cwd;
    if (this.setup.isOtherProject?.(cwd)) this.settings = { user: this.settings.user };
  }

  /** The work is with the user again, who may run or change anything. */
  handBack(): void {
    this.checks.clear();
    this.unchecked.clear();
  }
}
