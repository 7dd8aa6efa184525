/** What the user's own words say about an action. They can rule one out; only an answer lets one run. */

const PUSH =
  /\b(?:push|publish|upload|ship|pull request|PR\b|to (?:the )?(?:remote|origin|upstream|github|gitlab))/i;
const NO_PUSH =
  /(?:\b(?:no|not|never|without|dont)|n['’]t)\s+(?:(?:commit|or|to|a|any|ever|yet)\s+){0,3}push/i;
const NO_FORCE = /(?:\b(?:no|not|never|without|dont)|n['’]t)\s+(?:\w+\s+)?(?:--)?forc/i;
const OWN_WORK = /\bcommit\s+(?:(?:and push|all|of|the|current)\s+){0,4}(?:my|our|staged|what)\b/i;
const EVERYTHING = /\bcommit\s+(?:and push\s+)?(?:everything|(?:it |them )?all)\b/i;
const ASSISTANTS_WORK = /\bcommit\s+(?:(?:all|of|only|just)\s+){0,2}your\b/i;
const NO_COMMIT = /(?:\b(?:not|never|dont)|n['’]t)\s+commit\b/i;

export function mentionsPush(words: string): boolean {
  return PUSH.test(words);
}

/** Of a request and the answers after it, the last that speaks of the matter decides. Silence leaves it to the question. */
export function rulesOutPush(words: readonly string[]): boolean {
  return NO_PUSH.test(words.findLast(mentionsPush) ?? "");
}

export function asksForForce(words: string): boolean {
  return /\b(?:forc(?:e|ing)|overwrit(?:e|ing))\b|push -f\b/i.test(words) && !NO_FORCE.test(words);
}

export function namesBranch(words: string, branch: string, remote: string): boolean {
  return words
    .split(/[\s"'`‘’“”(),;:!?]+/)
    .some((word) => [branch, `${remote}/${branch}`].includes(word.replace(/\.{1,3}$/, "")));
}

/** Whose changes a request to commit is about. A bare "commit" means the user's only while the assistant has drafted none. */
export function commitScope(words: string, hasDrafted: boolean): "everything" | "users" | "assistants" {
  if (NO_COMMIT.test(words) || ASSISTANTS_WORK.test(words)) return "assistants";
  if (EVERYTHING.test(words)) return "everything";
  return OWN_WORK.test(words) || (!hasDrafted && /^\W*(?:please |now )?commit\b/i.test(words))
    ? "users"
    : "assistants";
}
