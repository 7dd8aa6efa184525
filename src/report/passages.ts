import type { Finding } from "../behavior/patterns.js";
import { excerpt } from "../text/excerpt.js";
import type { Action, Step } from "../trace/steps.js";
import { STOP_WORDS } from "./episode-words.js";
import type { Passage } from "./summary/model.js";

const PROMPT_TITLES = {
  typed: "Prompt",
  command: "A command's prompt",
  answer: "Answer",
  plan: "Approved plan",
  rejection: "Reason for rejecting",
  queued: "Prompt, typed meanwhile",
};

/** How a step that is no call is shown. Its text is as it came, and still to be masked. */
export function passageOf(step: Exclude<Step, Action>): Passage | undefined {
  const whose = step.thread === undefined ? "" : ` (sub-agent ${excerpt(step.thread, 30)})`;
  const passage = (kind: Passage["kind"], title: string, text = ""): Passage => ({
    kind,
    title: title + whose,
    text,
  });
  switch (step.type) {
    case "session":
      return undefined;
    case "user":
      return {
        ...passage(
          step.thread === undefined && step.via !== "command" ? "prompt" : "aside",
          PROMPT_TITLES[step.via ?? "typed"],
          step.text,
        ),
        markdown: step.via === "plan",
      };
    case "text":
      return { ...passage("says", "Says", step.text), markdown: true };
    case "feedback":
      return passage(step.nudge ? "note" : "aside", step.nudge ? "Nudge" : "Feedback received", step.text);
    case "context":
      return passage("aside", "Context", step.text);
    case "thinking":
      return step.text === "" ? undefined : passage("aside", "Thinks", step.text);
    case "consent-request":
      return passage("note", `Asks for consent (tier ${step.tier})`);
    case "consent-answer":
      return passage("note", `Consent: ${excerpt(step.answer, 20)}`, step.words);
    case "gap":
      return passage(
        "note",
        step.reason === "compaction" ? "History was replaced by a summary" : "Events are missing",
      );
    case "stop":
      return step.reason === "done"
        ? undefined
        : passage("note", `Stopped: ${STOP_WORDS[step.reason]}`, step.detail);
  }
}

/** Whether a finding is about these words of the agent's. */
export function quotes({ evidence }: Finding, text: string): boolean {
  // A bare path or symbol is as likely to be in the call as in the words after it.
  return / |[.!]$/.test(evidence) && text.replace(/\s+/g, " ").includes(evidence.replace(/…$/, ""));
}
