import type { CallEvent } from "../trace/events.js";
import type { CallResult } from "./call-result.js";
import { contentText, type Fields, fields, items, string, unpacked } from "./fields.js";

/** What a person said through a tool's result, where no message of theirs records it. */
export interface Reply {
  via: "answer" | "plan" | "rejection";
  text: string;
  question?: string;
}

/** Apps that wrap Claude Code offer its question tool over MCP. Any other server's answers are not a person's. */
const QUESTION_TOOL =
  /(?:^|__)AskUserQuestion$|^(?:AskQuestion|AskUser|question|ask_user|ask_question|ask_followup_question|request_user_input)$/;
const PLAN_TOOL = /^(?:ExitPlanMode|ExitSpecMode|exit_plan_mode|plan_exit)$/;
const PLAN_APPROVED = /^(?:User (?:has )?approved|Plan approved|\{"approved":\s*true)/;
const APPROVED_PLAN = /^## Approved Plan[^\n]*\n/m;
const REASON_GIVEN =
  /(?:To tell you how to proceed, the user said|with the following feedback|The user provided the following feedback|User feedback):\s*/;
/** Claude Code words this itself, when the person chooses to talk a question over. */
const STOCK_REASON = /^The user (?:wants to clarify|has indicated)/;
const NOT_THE_REASON = /<\/?feedback>|\n\nNote: The user's next message.*/g;
const AFTER_ANSWER = /, "[^\n]{1,2000}?"=["(]|\. (?:You can now continue|Read the answers)/;
const NO_ANSWER = /^(?:Unanswered$|The user is not available)/;
const SINGLE_ANSWER = /^(?:User (?:selected|responded): |<answer>\n)/;

/** The person's part in a call: their answers, the plan that they approved, or their reason for refusing it. */
export function repliesIn(call: Pick<CallEvent, "tool" | "input">, result: CallResult): Reply[] {
  const { output } = result;
  if (result.status === "denied") return reasonIn(output);
  if (result.isError || result.status !== undefined) return [];
  if (QUESTION_TOOL.test(call.tool)) return answersIn(fields(call.input), output);
  if (!PLAN_TOOL.test(call.tool)) return [];
  if (!PLAN_APPROVED.test(output)) return reasonIn(output);
  // The person may have edited the plan, and then the result has the one that counts.
  const plan =
    output.split(APPROVED_PLAN)[1] ?? string(fields(call.input).plan ?? fields(call.input).summary);
  return plan ? [{ via: "plan", text: plan }] : [];
}

function reasonIn(output: string): Reply[] {
  const opening = REASON_GIVEN.exec(output.slice(0, 400));
  const text = opening && output.slice(opening.index + opening[0].length).replace(NOT_THE_REASON, "");
  return text && !STOCK_REASON.test(text) ? [{ via: "rejection", text: text.trim() }] : [];
}

function answersIn(input: Fields, output: string): Reply[] {
  const questions = "questions" in input ? items(input.questions) : [input];
  return questions.flatMap((asked, place): Reply[] => {
    const question = string(asked.question) ?? string(asked.prompt) ?? "";
    const answer =
      keyedAnswer(output, string(asked.id) ?? String(place)) ??
      keyedAnswer(output, question) ??
      quotedAnswer(output, question) ??
      listedAnswer(output, place);
    if (!answer || NO_ANSWER.test(answer)) return [];
    // A label such as "Both" says little. What the person chose is in its description.
    const labels = `, ${answer.split("\n", 1)}, `;
    const chosen = items(asked.options).filter(({ label }) => labels.includes(`, ${string(label)}, `));
    const text = contentText([answer, ...chosen.map(({ description }) => description)]);
    return [{ via: "answer", text, question }];
  });
}

/** Codex and Gemini CLI answer in JSON, by the question's id or place, and Claude Code's hook by its text. */
function keyedAnswer(output: string, key: string): string | undefined {
  const answer = fields(fields(unpacked(output)).answers)[key];
  const several = fields(answer).answers;
  return Array.isArray(several) ? several.join(", ") : string(answer);
}

/** Claude Code and opencode write `"question"="answer"`, and escape nothing. */
function quotedAnswer(output: string, question: string): string | undefined {
  const opening = `"${question}"=`;
  const start = output.indexOf(opening);
  if (start < 0) return undefined;
  const [answer = ""] = output.slice(start + opening.length).split(AFTER_ANSWER, 1);
  // A choice may be followed by its preview, which the agent wrote, and by the person's notes.
  const [choice = "", notes] = answer.split(/ (?:user )?notes: /, 2);
  const chosen = /^"([\s\S]*?)"(?: selected preview:|\.?$)/.exec(choice)?.[1];
  return contentText([chosen, notes]);
}

function listedAnswer(output: string, place: number): string | undefined {
  if (output.startsWith("User responses:\n")) return output.split(/\n\d+\. /)[place + 1]?.trim();
  if (place > 0 || !SINGLE_ANSWER.test(output)) return undefined;
  return output.replace(SINGLE_ANSWER, "").replace(/\n<\/answer>\s*$/, "");
}
