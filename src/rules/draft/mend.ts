import { excerpt } from "../../text/excerpt.js";
import { tryRule } from "../check.js";

const MAX_MENDED = 20;
const MAX_PROPOSAL_CHARS = 4000;

const ASK = `Your proposals below failed when they were checked. Give each again, mended, under its id, and no other rule. A rule must still forbid no more than the file does, so change an example only if it was miswritten. Leave out one that can't be mended.`;

export const idOf = (proposal: unknown): unknown => (proposal as { id?: unknown } | null)?.id;

function faultsOf(proposal: unknown): string {
  return tryRule(proposal)
    .faults.map(({ cause }) => cause)
    .join("; ");
}

/** Gives the model one more try at the proposals that fail. Any that it doesn't mend stay as they were. */
export async function mended(
  proposals: readonly unknown[],
  ask: (request: string) => Promise<readonly unknown[]>,
): Promise<unknown[]> {
  const failed = proposals
    .map((proposal) => ({ proposal, cause: faultsOf(proposal) }))
    .filter(({ proposal, cause }) => cause !== "" && typeof idOf(proposal) === "string")
    .slice(0, MAX_MENDED);
  if (failed.length === 0) return [...proposals];
  const listed = failed.map(
    ({ proposal, cause }) =>
      `${JSON.stringify(proposal).slice(0, MAX_PROPOSAL_CHARS)}\nFault: ${excerpt(cause, 300)}`,
  );
  const again = (await ask([ASK, ...listed].join("\n\n"))).filter((it) => faultsOf(it) === "");
  return proposals.map(
    (proposal) =>
      (failed.some((it) => it.proposal === proposal) && again.find((it) => idOf(it) === idOf(proposal))) ||
      proposal,
  );
}
