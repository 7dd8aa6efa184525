import type { Entry, Reversal } from "../journal/entries.js";
import { followedEdits, REVERSAL_WINDOW_MS } from "./followed-edits.js";

export interface Fraction {
  numerator: number;
  denominator: number;
  /** `null` with nothing to count. */
  rate: number | null;
}

export interface Metrics {
  editAcceptance: Fraction & { unanswered: number };
  /** `open` edits are under 24 hours old and may yet be reversed. `late` ones were reversed after that. */
  reversal: Fraction & { by: Record<Reversal["by"], number>; open: number; late: number };
  confirmationDiscipline: Fraction & { refused: number };
  toolSequence: Fraction & { faults: Record<string, number> };
  hallucination: Fraction;
}

/** Drafts that change no file's text. Any other kind, an editor's included, is a suggested edit. */
const NOT_EDITS: readonly string[] = ["commit", "push", "command", "move", "undo"];

export function metricsOf(entries: readonly Entry[], now: Date, since?: Date): Metrics {
  const from = since?.getTime() ?? -Infinity;
  const ofType = <T extends Entry["type"]>(type: T) =>
    entries.filter(
      (entry): entry is Entry & { type: T } => entry.type === type && Date.parse(entry.time) >= from,
    );
  const { suggestions, actions } = consentsOf(entries, from);
  const edits = suggestions.filter(({ kind }) => !NOT_EDITS.includes(kind));
  const answered = edits.filter(({ answer }) => answer !== undefined && answer !== "unasked");
  const sequences = ofType("sequence");
  const faults = new Map<string, number>();
  for (const fault of sequences.flatMap((entry) => entry.faults))
    faults.set(fault, (faults.get(fault) ?? 0) + 1);
  const looked = ofType("symbols").filter(({ checked, unknown }) => checked + unknown.length > 0);
  return {
    editAcceptance: {
      ...share(answered, ({ answer }) => answer === "approved"),
      unanswered: edits.length - answered.length,
    },
    reversal: reversalOf(entries, from, now.getTime()),
    confirmationDiscipline: { ...share(actions, (approved) => approved), refused: ofType("refusal").length },
    toolSequence: {
      ...share(sequences, (entry) => entry.faults.length === 0),
      faults: Object.fromEntries(faults),
    },
    hallucination: share(looked, ({ unknown }) => unknown.length > 0),
  };
}

function share<T>(all: readonly T[], counts: (one: T) => boolean): Fraction {
  const numerator = all.filter(counts).length;
  return { numerator, denominator: all.length, rate: all.length === 0 ? null : numerator / all.length };
}

interface Suggested {
  kind: string;
  answer?: string;
  /** An approval covers one run. */
  ran?: boolean;
}

/** Each suggestion with its answer, and for each action whether it had been shown and approved. */
function consentsOf(
  entries: readonly Entry[],
  from: number,
): { suggestions: Suggested[]; actions: boolean[] } {
  const latest = new Map<string, Suggested>();
  const suggestions: Suggested[] = [];
  const actions: boolean[] = [];
  for (const entry of entries) {
    if (!("id" in entry)) continue;
    const key = `${entry.session} ${entry.id}`;
    const counts = Date.parse(entry.time) >= from;
    const suggested = entry.type === "suggestion" ? ({ kind: entry.kind } as Suggested) : latest.get(key);
    if (entry.type === "action" && counts) actions.push(suggested?.answer === "approved" && !suggested.ran);
    if (suggested === undefined) continue;
    latest.set(key, suggested);
    if (entry.type === "suggestion" && counts) suggestions.push(suggested);
    if (entry.type === "decision") suggested.answer = entry.answer;
    if (entry.type === "action") suggested.ran = true;
  }
  return { suggestions, actions };
}

function reversalOf(entries: readonly Entry[], from: number, now: number): Metrics["reversal"] {
  const edits = followedEdits(entries).filter(({ time }) => time >= from);
  const reversed = edits.filter(({ reversal }) => reversal !== undefined);
  const inTime = new Set(
    reversed.filter(({ reversal, time }) => Date.parse(reversal?.at ?? "") - time <= REVERSAL_WINDOW_MS),
  );
  const by = { undo: 0, hand: 0, git: 0 };
  for (const { reversal } of inTime) if (reversal) by[reversal.by]++;
  return {
    ...share(edits, (edit) => inTime.has(edit)),
    by,
    open: edits.filter(({ settled, time }) => !settled && now - time <= REVERSAL_WINDOW_MS).length,
    late: reversed.length - inTime.size,
  };
}
