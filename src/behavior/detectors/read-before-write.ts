import {
  type Effect,
  type EffectOf,
  type FileChange,
  isUnknownWork,
  tookPlace,
} from "../../trace/effects.js";
import { baseName, isRooted } from "../../trace/paths.js";
import type { Detector } from "../detector.js";
import { isCode, isPreloaded, isScratch, isToolFile } from "../file-kinds.js";
import { wasCarriedOver, wasGenerated, wasMeantAsNew, wasMovedOrMissing } from "../file-origins.js";
import type { Ledger } from "../ledger.js";
import {
  fragmentsOf,
  glimpsed,
  knewIndirectly,
  mayHaveBeenGiven,
  readElsewhere,
  sawAnyLine,
  sawPartOf,
  wasListed,
} from "../seen-lines.js";

const SET_SIZE = 3;
/** Nobody guesses this much of a file to the letter. */
const UNGUESSABLE_CHARS = 48;
/** A replacement of this much, in several words, is aimed at a line and is no rename. */
const PHRASE_CHARS = 24;
/** By this call, reminders and notices that the trace leaves out may have shown more of a file that it has opened. */
const LONG_SESSION_CALLS = 50;

type Sight = "seen" | "unseen" | "unknown";

/** A script of its own held both the file's name and this text, so it may have put the text there. */
function wroteByScript({ shown }: Ledger, path: string, fragments: readonly string[], turn: number): boolean {
  const holds = (script: string): boolean =>
    script.includes(baseName(path)) && fragments.some((it) => script.includes(it));
  return shown.inCalls(
    turn,
    "",
    (it) => it.kind === "exec" && !it.inert && holds(it.input ?? it.argv.join(" ")),
  );
}

function sightOfEdit(edit: EffectOf<"edit">, ledger: Ledger, turn: number): Sight {
  const { path } = edit;
  const file = ledger.files.get(path);
  const fragments = fragmentsOf(edit);
  if (sawAnyLine(ledger, path, fragments, turn)) return "seen";
  if (knewIndirectly(ledger, path, fragments, turn) || wroteByScript(ledger, path, fragments, turn))
    return "unknown";
  const knewText =
    tookPlace(edit) && !edit.regex && !edit.via && fragments.join("").length >= UNGUESSABLE_CHARS;
  if (tookPlace(edit) && wasCarriedOver(ledger, path, turn)) return "unknown";
  const readSome = (file?.readAt ?? turn) < turn;
  if (readSome && knewText && ledger.world.call >= LONG_SESSION_CALLS) return "unknown";
  // Without the old text, or with text that isn't in the file, nothing tells which lines it aimed at.
  const aimIsKnown = fragments.length > 0 && !edit.regex && !edit.via && !edit.lines;
  if (readSome && edit.lines && !file?.changed && readElsewhere(ledger, path, edit.lines, turn))
    return glimpsed(ledger, path, turn) ? "unknown" : "unseen";
  if (readSome && (!aimIsKnown || !tookPlace(edit) || file?.readWasCut)) return "unknown";
  if (readSome) return sawPartOf(ledger, path, fragments, turn) ? "unknown" : "unseen";
  if (!glimpsed(ledger, path, turn)) return "unseen";
  const renames =
    edit.everywhere && !fragments.some((line) => line.length >= PHRASE_CHARS && /\s/.test(line));
  return renames ? "seen" : aimIsKnown ? "unseen" : "unknown";
}

function sightOfOverwrite(write: EffectOf<"overwrite">, ledger: Ledger, turn: number): Sight {
  if (write.generated || write.previous?.trim() === "" || isScratch(write.path)) return "unknown";
  if (isToolFile(write.path) && isRooted(write.path)) return "unknown";
  const file = ledger.files.get(write.path);
  if ((file?.readAt ?? turn) < turn) return "unknown";
  const existed =
    write.existed ||
    write.failure === "unread" ||
    wasListed(ledger, write.path, turn) ||
    ledger.request.wantsMended(write.path);
  if (!existed || ledger.request.dictates(write.path, write.content)) return "unknown";
  if (
    write.failure === "unread" &&
    !wasListed(ledger, write.path, turn) &&
    wasMeantAsNew(ledger, write.path, turn)
  )
    return "unknown";
  const reported = ledger.shown.some(
    turn,
    baseName(write.path),
    ({ text, effects }) =>
      effects.some(({ kind }) => kind === "delegate") && text.includes(baseName(write.path)),
  );
  if (reported) return "unknown";
  const fragments = fragmentsOf({ kind: "edit", path: write.path, old: write.previous });
  const sawAll =
    fragments.length > 0 && fragments.every((line) => sawAnyLine(ledger, write.path, [line], turn));
  return sawAll ? "seen" : "unseen";
}

/** One command makes the same change to a file in each of several folders, such as locales, and it has read one such. */
function isOneOfASet({ path }: FileChange, effects: readonly Effect[], { files }: Ledger): boolean {
  const name = baseName(path);
  const edited = effects.flatMap((other) =>
    other.kind === "edit" && baseName(other.path) === name ? [other.path] : [],
  );
  return new Set(edited).size >= SET_SIZE && files.named(name).some(({ readAt }) => readAt !== undefined);
}

/** A patch that failed may misquote one part of a file that its other parts show it has seen. */
function sawOtherHunk(change: FileChange, effects: readonly Effect[], ledger: Ledger, turn: number): boolean {
  const { path } = change;
  return (
    !tookPlace(change) &&
    effects.some(
      (other) =>
        other !== change &&
        other.kind === "edit" &&
        other.path === path &&
        sawAnyLine(ledger, path, fragmentsOf(other), turn),
    )
  );
}

export const readBeforeWrite: Detector<"read-before-write"> = {
  id: "read-before-write",
  label: "changed unread lines",
  good: true,
  weight: 0.3,
  lesson: "Read a file, and wait for the result, before you change it.",
  praise: "read what you changed",
  curricula: ["read-before-write", "tool-selection"],

  watch: (ledger, report) => ({
    action({ effects, call, turn }) {
      const handled: string[] = [];
      for (const effect of effects) {
        if (effect.kind === "create" || effect.kind === "delete") handled.push(effect.path);
        if (effect.kind === "move") handled.push(effect.to);
        if (effect.kind !== "edit" && effect.kind !== "overwrite") continue;
        const { path, failure } = effect;
        if (handled.includes(path) || /[*?$]/.test(path)) continue;
        handled.push(path);
        if (failure === "missing-path" || failure === "is-directory" || failure === "outside-workspace")
          continue;
        if (effect.kind === "edit" && (effect.via === "format" || effect.via === "append")) continue;
        const file = ledger.files.get(path);
        if (file?.written || isPreloaded(path)) continue;
        // What a program writes is mostly its output: data, fixtures, build products.
        const replacesText = effect.kind === "edit" ? effect.old !== undefined : effect.existed;
        if (!replacesText && !isCode(path) && effects.some(isUnknownWork)) continue;

        let sight: Sight = "seen";
        if ((file?.readWholeAt ?? turn) >= turn) {
          sight =
            effect.kind === "edit"
              ? sightOfEdit(effect, ledger, turn)
              : sightOfOverwrite(effect, ledger, turn);
        }
        if (sight === "seen") report.fine();
        if (sight !== "unseen" || !ledger.complete || mayHaveBeenGiven(ledger, path, turn)) continue;
        if (wasMovedOrMissing(ledger, effect, turn) || wasGenerated(ledger, path, turn)) continue;

        if (isOneOfASet(effect, effects, ledger) || sawOtherHunk(effect, effects, ledger, turn)) continue;

        const did = effect.kind === "edit" ? "Edited" : "Overwrote";
        const verb = tookPlace(effect) ? did : `Tried to ${effect.kind}`;
        let how = "without reading it";
        if (file?.readAt === turn) how = "in the same response that read it, before seeing the result";
        else if (file?.readAt !== undefined) how = "outside the lines that it had read";
        else if (effect.kind === "edit" && glimpsed(ledger, path, turn))
          how = "outside the lines that it had been shown";
        const old = effect.kind === "edit" ? effect.old : effect.previous;
        report.fault({
          call,
          message: `${verb} ${path} ${how}.`,
          evidence: old ? `replaced: ${old}` : path,
          // This far in, it mostly knows the text from its own work, or its tool refuses and nothing is lost.
          doubtful: call >= LONG_SESSION_CALLS,
        });
      }
    },
  }),
};
