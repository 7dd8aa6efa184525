import { isEnglish } from "../text/english.js";
import type { UserEvent } from "../trace/events.js";
import { sentences } from "./sentences.js";

/** One thing that the user said, or a standing instruction. */
export interface Message {
  text: string;
  /** Its clauses that ask for something: none that forbids. A bare "yes" takes those of what it answers. */
  asks: readonly string[];
}

const KEPT_MESSAGES = 200;
const MAX_INSTRUCTION_CHARS = 200_000;
const FORBIDS =
  /\b(?:don'?t(?! forget)|do not(?! forget)|never|must ?n[o']t|should ?n[o']t|avoid|no need to|(?:stop|no) \w+ing|(?:ask|check with) (?:me |us )?(?:first )?before|I(?:'ll| will)(?! (?:need|want|have|let|ask|be)\b))\b.*?(?=, (?!or\b|nor\b|\w+,|\w+ n?or\b)| (?:just|then|so) |$)/gi;
const WITHOUT =
  /\bwithout(?! (?:running |the )*(?:hooks?|checks?|pre-commit))\b.*?(?=, (?!n?or\b)| (?:and|then) |$)|^.* (?:is|are) (?:not allowed|forbidden)\b/gi;
const CLAUSE_END = /[;:]\s+|\s[—–]\s|,? but\s/;
const AGREES =
  /^\W*(?:y|yes|yeah|yep|yup|ok(?:ay)?|sure|go|do|please|proceed|continue|sounds|lgtm|approved?|agreed?|correct|right|let'?s|both|all|option|\d|[a-d]\b)/i;
const POINTS_ELSEWHERE = /https?:|#\d|\.md\b|^\/|\b(?:plan|issue|ticket|spec)\b/i;
const BRIEF_CHARS = 400;
const SHORT_REPLY_CHARS = 80;

/** What the user has asked for in a session. A sub-agent's has its brief, and then the user's. */
export class UserWords {
  /** Some message is in a language that Forge can't read, so it may have asked for anything. */
  get partlyUnread(): boolean {
    return this.some(isUnread);
  }

  private messages: Message[] = [];
  /** Most questions are asked again and again, so each is put only to the messages that came since. */
  private readonly answers = new WeakMap<object, { last?: Message; found: boolean }>();

  constructor(private readonly parent?: UserWords) {}

  /** `lastReport` is what the agent had said before it. */
  add({ text, question }: Pick<UserEvent, "text" | "question">, lastReport = ""): Message {
    return this.keep(text, () => {
      const agrees = AGREES.test(text) || text.length <= SHORT_REPLY_CHARS;
      const approved = agrees && !/^\W*(?:no|not|nope|don'?t|stop|wait)\b/i.test(text);
      return [...asksIn(text), ...(approved ? offersIn(question ?? lastReport) : [])];
    });
  }

  /** AGENTS.md, a skill or a system prompt. */
  addInstructions(text: string): void {
    this.keep("", () => text.slice(0, MAX_INSTRUCTION_CHARS).split("\n").flatMap(asksIn));
  }

  /** All that the user has said is one short request, so nothing else can have called for an act. */
  get isBrief(): boolean {
    const typed = this.messages.filter(({ text }) => text !== "");
    return (
      typed.length === 1 &&
      typed.every(({ text }) => text.length <= BRIEF_CHARS && !POINTS_ELSEWHERE.test(text))
    );
  }

  /** The user has spoken more than once, so they are there to see the work as it goes. */
  get isSteering(): boolean {
    return this.messages.filter(({ text }) => text !== "").length > 1;
  }

  /** Whether the user typed this, now or earlier. */
  said(wording: RegExp): boolean {
    return this.some(({ text }) => wording.test(text), wording);
  }

  /** Whether one clause of theirs, or of a standing instruction, asks for this. */
  askedFor(wording: RegExp): boolean {
    return this.some(({ asks }) => asks.some((clause) => wording.test(clause)), wording);
  }

  /** Whether a clause that asks for something holds this name, such as a file's. */
  named(name: string, along?: RegExp): boolean {
    return this.some(({ asks }) => asks.some((it) => it.includes(name) && (along?.test(it) ?? true)));
  }

  /** The clauses of the user's last few messages. */
  recentAsks(count: number): string[] {
    const own = this.messages.filter(({ text }) => text !== "").slice(-count);
    return [...own.flatMap(({ asks }) => asks), ...(this.parent?.recentAsks(count) ?? [])];
  }

  private keep(text: string, read: () => string[]): Message {
    let asks: string[] | undefined;
    const message = {
      text,
      get asks() {
        asks ??= read();
        return asks;
      },
    };
    // The first messages set the terms for the session.
    if (this.messages.push(message) > KEPT_MESSAGES) this.messages.splice(KEPT_MESSAGES / 10, 1);
    return message;
  }

  private some(test: (message: Message) => boolean, key: object = test): boolean {
    const answer = this.answers.get(key) ?? { found: false };
    this.answers.set(key, answer);
    const from = answer.last === undefined ? 0 : this.messages.lastIndexOf(answer.last) + 1;
    answer.found ||= this.messages.slice(from).some(test);
    answer.last = this.messages.at(-1);
    return answer.found || this.parent?.some(test, key) === true;
  }
}

function isUnread({ text }: Message): boolean {
  return !isEnglish(text);
}

/** "Never skip a test" doesn't ask for a skipped test. */
export function asksIn(text: string): string[] {
  return sentences(text)
    .flatMap((sentence) => sentence.split(CLAUSE_END))
    .map((clause) => clause.replace(FORBIDS, "").replace(WITHOUT, "").trim())
    .filter((clause) => clause !== "");
}

/** What a report proposes: its questions, its next steps and the choices that it lists. */
function offersIn(report: string): string[] {
  const offer =
    /\?|\b(?:I(?:'ll| will| can| could|'d| would)|want me|let me know|say the word|next|option|recommend|suggest|should|ready)\b/i;
  const all = sentences(report);
  return all.some((it) => offer.test(it)) ? [...all] : [];
}
