import type { ResultEvent } from "../trace/events.js";

/** How a call went, before it is paired with its call. */
export type CallResult = Omit<ResultEvent, "type" | "id" | "thread" | "time">;

/** Each agent's wording for a call that never ran, or never finished, through no fault in what it did. */
const DENIED = [
  /^The user (?:doesn't want to|rejected|has specified a rule|denied|declined)/,
  /^(?:\w+ ){0,3}(?:rejected|denied|declined|blocked) by (?:the |a )?(?:user|policy|hook|sandbox)/i,
  /^User (?:rejected|denied|did not allow)|^Action (?:rejected|has been rejected)/i,
  /^Permission (?:to use|for this)\b.*\bdenied|requested permissions? to\b/s,
  /\brequires? (?:explicit |manual )?approval\b/i,
  /^(?:Error: )?(?:PreToolUse|BeforeTool|Hook )|\bblocked by (?:\w+ )?hook|^(?:\w+ ){1,3}blocked\b|^Blocked\b/i,
  /\bwas blocked\. For security|denied by your permission settings|\bhas no access\b/,
  /^Tool execution (?:for .{1,80} )?(?:was )?(?:denied|blocked)|^(?:patch|exec command) rejected/i,
  /Sandbox\(Denied|SandboxDenied|^(?:execution error: )?(?:sandbox (?:error|denied)|failed in sandbox)|^approval policy is/i,
];
const UNFINISHED = [
  /^Cancelled: parallel tool call|^Sibling tool call errored|^\[Operation Cancelled\]/,
  /^Tool call "\w+" was not executed|^\[Request interrupted|^Interrupted by user|^Skipped due to queued user message/,
  /^(?:Tool execution|Operation|The operation|Command) (?:was )?(?:aborted|cancelled|interrupted)/i,
  /^(?:Wall time: .{1,30}\n)?aborted(?: by user|$)/,
];
const INVALID = [
  /^No tool named "|^Tool '[^']+' does not exist|^"\w+": Required|^Missing value for required parameter/,
  /^InputValidationError|^(?:Error: )?No such tool available|^unsupported (?:custom tool )?call/,
  /^(?:ERROR:\s)?Parameter `\w+` is required|^Missing required (?:argument|parameter)/,
  /^failed to parse function arguments|^Validation failed for tool|^Error validating (?:args|tool)/,
  /^(?:Error: )?Tool ["']?[\w.:-]+["']? not found|^(?:Error: )?Unknown tool|tried to call unavailable tool/i,
  /^params(?:\/\w+)? must |^Invalid (?:parameters|arguments|input for tool)|tool was called with invalid arguments/i,
];
const INFRA = [
  /^(?:Error: )?(?:Command|Request|Tool|Search|Ripgrep search) timed out/i,
  /^[\w :]{1,40} \((?:429|50[0234])\)|^API Error|^(?:Error: )?(?:rate.?limit|overloaded)|^MCP error -3200[01]|is temporarily unavailable/i,
  /^ENOENT: no such file or directory, posix_spawn|^spawn \S+ (?:ENOENT|EAGAIN|EACCES)/,
];

/** What a failed call's message says about why it didn't run. Not for a command's own output, which may say anything. */
export function refusal(message: string): Pick<CallResult, "status" | "invalid"> | undefined {
  const opening = message.slice(0, 300);
  const says = (wordings: RegExp[]): boolean => wordings.some((wording) => wording.test(opening));
  // A failed edit quotes the file, whose words are not the tool's.
  if (/^(?:String to replace|Found \d+ matches|Could not find|apply_patch verification)/.test(opening))
    return undefined;
  if (says(UNFINISHED)) return { status: "unknown" };
  if (says(INVALID)) return { invalid: true };
  if (says(DENIED)) return { status: "denied" };
  return says(INFRA) ? { status: "infra" } : undefined;
}
