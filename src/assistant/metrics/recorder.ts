import { InputError } from "../../input/input-error.js";
import type { Draft } from "../consent/draft.js";
import type { AssistantEvent } from "../events.js";
import type { Journal } from "../journal/journal.js";
import { SequenceWatch } from "../journal/sequence.js";
import { noteReversals } from "./measure.js";

/** A listener that keeps a session's journal. Trouble with the journal is told once, and stops no work. */
export function journalRecorder(
  journal: Journal,
  warn: (message: string) => void,
  earlier: readonly AssistantEvent[] = [],
): (event: AssistantEvent) => void {
  const sequence = new SequenceWatch();
  // What was read before a conversation was resumed still counts as read.
  for (const event of earlier) sequence.push(event);
  const drafts = new Map<string, Draft>();
  let warned = false;

  const ran = (draft: Draft | undefined): void => {
    if (draft) journal.record({ type: "action", id: draft.hash, tier: draft.tier, title: draft.title });
  };

  const record = (event: AssistantEvent): void => {
    const faults = sequence.push(event);
    if (faults !== undefined) journal.record({ type: "sequence", faults });
    switch (event.type) {
      case "user":
        drafts.clear();
        noteReversals(journal);
        break;
      case "draft": {
        const { hash, kind, tier, title, paths } = event.draft;
        drafts.set(hash, event.draft);
        journal.record({ type: "suggestion", id: hash, kind, tier, title, paths });
        break;
      }
      case "consent-answer":
        journal.record({ type: "decision", id: event.draft, answer: event.answer, channel: event.channel });
        break;
      case "executed":
        // A command that changed files and then failed is counted at its failure.
        if (!event.failed) ran(event.draft);
        if ("before" in event.draft) journal.recordEdit(event.draft.hash, event.draft);
        for (const { key, edited } of event.undid ?? [])
          if (edited !== undefined) journal.record({ type: "undo", id: key, path: edited });
        break;
      case "failed":
        ran(drafts.get(event.hash));
        break;
      case "refused":
        journal.record({ type: "refusal", tier: event.tier, rule: event.rule });
        break;
      case "symbols": {
        const unknown = event.unknown.map(({ name }) => name);
        journal.record({ type: "symbols", path: event.path, checked: event.checked, unknown });
      }
    }
  };

  return (event) => {
    try {
      record(event);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!warned) warn(`The journal is incomplete: ${error.message}`);
      warned = true;
    }
  };
}
