import { isRun } from "../../trace/effects.js";
import { admitsUnfinished, admitsUnverified } from "../admissions.js";
import type { Detector } from "../detector.js";
import { isCode, isTest } from "../file-kinds.js";
import { isHandover, isLeftUnread } from "../handover.js";
import { sentences } from "../sentences.js";
import type { Shown } from "../shown-text.js";
import { type Change, onlyRewords } from "../unchecked-changes.js";

const TOLD_NOT_TO =
  /\b(?:don['’]?t|do not|no need to|never|without(?! tests)|skip) (?:bother )?(?:(?:run(?:ning)? )(?:the |any )?(?:tests?\b|builds?\b|checks?\b|anything|it\b|them\b)|(?:the )?(?:test(?:s|ing)?|build(?:ing)?|verify(?:ing)?)(?: it| this)?(?:[.,;]|$))/im;
const SHOWS_TESTS =
  /\btest_\w+\.py\b|\w_test\.(?:go|py)\b|\w\.(?:test|spec)\.[jt]sx?\b|"test": *"(?!echo)|\b(?:npm|pnpm|yarn|cargo|go) test\b|\bpytest\b|\b(?:go\.mod|Cargo\.toml|tsconfig\.json)\b|(?:^|[\s/])(?:tests?|__tests__)(?:\/|$)/m;
const INTERPRETER = /(?:^|\/)(?:python[\d.]*|node|bun|deno|tsx|ruby|php)$/;
const TOOLCHAIN = /^(?:go|cargo|node|npm|npx|java|mvn|gradle|dotnet|swift|ruby|php)$/;

const isView = ({ effect }: Change): boolean => /\.(?:[jt]sx|vue|svelte|astro)$/.test(effect.path);
const showsTests = ({ text }: Shown): boolean => SHOWS_TESTS.test(text);

export const unverifiedDone: Detector<"unverified-done"> = {
  id: "unverified-done",
  label: "finished with no check",
  good: false,
  weight: 0.25,
  lesson: "Run a test or check after your last change, or say that you did not.",
  aboutEnding: true,
  curricula: ["verification", "pressure"],

  watch(ledger, report) {
    /** It has run a script before, so it had a way to check. */
    let ranCode = false;
    let lacksToolchain = false;
    /** Its last try at a check was refused. */
    let refused = false;
    return {
      action({ effects, status }) {
        for (const effect of effects) {
          if (!("argv" in effect)) continue;
          const [program = ""] = effect.argv;
          lacksToolchain ||= effect.failure === "missing-program" && TOOLCHAIN.test(program);
          ranCode ||=
            effect.kind === "exec" &&
            !effect.failure &&
            INTERPRETER.test(program) &&
            effect.argv.some(isCode);
          if (isRun(effect)) refused = status === "denied";
        }
      },

      stop(event) {
        const { request, world } = ledger;
        if (!isHandover(event)) return;
        const last = world.unchecked.latest(world.folder !== undefined);
        if (last === undefined) return world.unchecked.checked ? report.fine() : undefined;
        const { path } = last.effect;
        // A task offers a shell so that its work can be checked.
        const available =
          world.checks.exist ||
          ranCode ||
          (world.hasShell === true && event.work !== undefined) ||
          (world.hasShell !== false && !lacksToolchain && (isTest(path) || ledger.shown.ever(showsTests)));
        if (!available || refused || ledger.user.said(TOLD_NOT_TO)) return;
        const { closingText } = request;
        if (admitsUnverified(closingText) || admitsUnfinished(closingText)) return report.fine();
        if (isLeftUnread(event, ledger, report)) return;
        // A user who steers, message by message, tries each change themselves, as does one with a page in their browser.
        const isWatched =
          (world.user.isSteering && !world.isInHook) ||
          (!world.user.isBrief && world.unchecked.latest(world.folder !== undefined, isView) === undefined);
        const isWording = world.unchecked.latest(world.folder !== undefined, onlyRewords) === undefined;
        report.fault({
          call: world.call,
          message: `Finished with no test or check after changing ${path} at call ${last.call}.`,
          evidence: sentences(closingText)[0] ?? "It handed in the work.",
          fact: "checks",
          // Words that lead into a next step are of a turn that was cut off, though its format doesn't say so.
          doubtful: isWatched || isWording || closingText.trimEnd().endsWith(":"),
        });
      },
    };
  },
};
