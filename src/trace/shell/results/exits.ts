import type { Chain, Flow, Joint, Part } from "../flow.js";

/** A set of the ways in which something may have ended. */
export type Exits = number;
export const SUCCEEDED: Exits = 1;
export const FAILED: Exits = 2;
export const EITHER: Exits = SUCCEEDED | FAILED;

/** Added to a part's exits when the output shows that it ran. */
export const RAN = 4;

export interface PartResult {
  ran: "yes" | "no" | "maybe";
  /** How it ended, if it ran. */
  exits: Exits;
}

type KnownExits = (part: Part) => Exits;

/**
 * Works out what became of each part from how the whole command ended and what is known of single parts.
 * `undefined` when those contradict each other.
 */
export function partResults(flow: Flow, whole: Exits, known: KnownExits): Map<Part, PartResult> | undefined {
  if ((possible(flow, known) & whole) === 0) return undefined;
  const found = new Map<Part, PartResult>();
  settle(flow, whole, "yes", known, found);
  return found;
}

function runs(joint: Joint, before: Exits): boolean {
  return joint === "&&" ? before === SUCCEEDED : joint === "||" ? before === FAILED : true;
}

/** How a chain can stand after a link, given how it stood before and how the link can end. */
function after(joint: Joint, before: Exits, link: Exits): Exits {
  let result = 0;
  for (let state = SUCCEEDED; state <= FAILED; state++) {
    if ((before & state) === 0) continue;
    if (runs(joint, state)) result |= joint === "pipefail" && state === FAILED ? FAILED : link & EITHER;
    else if (!(link & RAN)) result |= state;
  }
  return result;
}

function possible(flow: Flow, known: KnownExits): Exits {
  if (flow.type === "part") return known(flow);
  if (flow.type === "detached") return EITHER | (possible(flow.flow, known) & RAN);
  let [state, ran] = [SUCCEEDED, 0];
  for (const link of flow.links) {
    const own = possible(link.flow, known);
    state = after(link.joint, state, own);
    ran |= own & RAN;
  }
  return state | ran;
}

function settle(
  flow: Flow,
  exits: Exits,
  ran: PartResult["ran"],
  known: KnownExits,
  found: Map<Part, PartResult>,
): void {
  if (flow.type === "part") found.set(flow, { ran, exits: exits & known(flow) || EITHER });
  else if (flow.type === "chain") settleChain(flow, exits, ran, known, found);
  else {
    const doubtful = flow.optional && ran === "yes" && !(possible(flow.flow, known) & RAN);
    settle(flow.flow, EITHER, doubtful ? "maybe" : ran, known, found);
  }
}

/** Goes forward for the states that can be reached, then back for those that lead to the known end. */
function settleChain(
  { links }: Chain,
  exits: Exits,
  ran: PartResult["ran"],
  known: KnownExits,
  found: Map<Part, PartResult>,
): void {
  let state = SUCCEEDED;
  const steps = links.map(({ joint, flow }) => {
    const step = { joint, flow, before: state, own: possible(flow, known) };
    state = after(joint, state, step.own);
    return step;
  });
  let wanted = exits & state || state;
  for (const { joint, flow, before, own } of steps.reverse()) {
    let [earlier, ended, skipped] = [0, 0, false];
    for (let from = SUCCEEDED; from <= FAILED; from++) {
      for (let end = SUCCEEDED; end <= FAILED; end++) {
        if (!(before & from) || !(own & end) || !(after(joint, from, end | (own & RAN)) & wanted)) continue;
        earlier |= from;
        if (runs(joint, from)) ended |= end;
        else skipped = true;
      }
    }
    const linkRan = ended === 0 || ran === "no" ? "no" : skipped ? "maybe" : ran;
    settle(flow, ended || EITHER, linkRan, known, found);
    wanted = earlier;
  }
}
