import { items, number, string } from "../fields.js";
import { RUN_FORMAT, RUN_VERSION } from "../forge-run.js";
import type { Format } from "../format.js";
import { storedEvent } from "../stored-event.js";
import { UnreadableTranscript } from "../unreadable.js";

/** A stored run, each of whose episodes is a transcript. */
export const forge: Format = {
  id: "forge",
  recognises: (record) =>
    record.type === RUN_FORMAT || (record.type === "episode" && Array.isArray(record.events)),
  begins: (record) => record.type === "episode",
  open: (trace) => ({
    read(record) {
      trace.isExact = true;
      const version = number(record.version) ?? 0;
      if (record.type === RUN_FORMAT && version > RUN_VERSION) {
        throw new UnreadableTranscript(
          `it is a Forge run of version ${version}, and this Forge reads up to ${RUN_VERSION}; update Forge`,
        );
      }
      // An unscored episode was cut off from outside, and resuming the run stores it again.
      if (record.type !== "episode" || record.score === null) return;
      trace.info.part = `${number(record.number) ?? ""} ${string(record.task) ?? ""}`.trim();
      trace.info.model = string(record.agent);
      trace.relayStored(items(record.events).map(storedEvent));
    },
  }),
};
