import { byName } from "../../../text/word-lists.js";
import { baseName } from "../../paths.js";
import type { Program } from "../program.js";
import { AWK } from "./awk.js";
import { BUILTINS } from "./builtins.js";
import { CHECKERS } from "./checkers.js";
import { listsEnvNames } from "./env-names.js";
import { FILE_CHANGERS } from "./file-changers.js";
import { FIND } from "./find.js";
import { FORMATTERS } from "./formatters.js";
import { GIT } from "./git.js";
import { INTERPRETERS, ownScript } from "./interpreters.js";
import { LISTING } from "./listing.js";
import { PACKAGE_MANAGERS } from "./package-managers.js";
import { PATCHING } from "./patching.js";
import { PERL } from "./perl.js";
import { READING } from "./reading.js";
import { SEARCHING } from "./searching.js";
import { SED } from "./sed.js";
import { TASK_RUNNERS } from "./task-runners.js";
import { TRANSFERS } from "./transfers.js";
import { WINDOWS_SHELLS } from "./windows-shells.js";
import { WRAPPERS } from "./wrappers.js";

/** Projects keep their own copies of these, as in `.venv/bin` or `node_modules/.bin`. */
const PROJECT_TOOLS = [INTERPRETERS, PACKAGE_MANAGERS, TASK_RUNNERS, CHECKERS, FORMATTERS];
const SYSTEM_TOOLS = [BUILTINS, WRAPPERS, READING, SEARCHING, LISTING, FIND, SED, AWK, PERL, GIT];
const PROGRAMS = byName(
  ...PROJECT_TOOLS,
  ...SYSTEM_TOOLS,
  FILE_CHANGERS,
  PATCHING,
  TRANSFERS,
  WINDOWS_SHELLS,
);
let projectPrograms: typeof PROGRAMS | undefined;

const SYSTEM_FOLDER =
  /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$|^[a-z]:\/(?:windows|program files[^/]*)\//i;
const WINDOWS_PROGRAM = /\.(?:exe|cmd|bat)$/i;
const TOOL_FOLDER = /(?:^|\/)(?:\.?bin|Scripts)\/[^/]+$|(?:gradlew|mvnw)$/;

function orEnvNames(program: Program | undefined): Program | undefined {
  return program && ((call) => listsEnvNames(call) ?? program(call));
}

/** `./cat` is not `cat`: a name in a folder is trusted only where programs of that name are kept. */
export function findProgram(given: string): { name: string; program: Program | undefined; local?: true } {
  const isWindows = WINDOWS_PROGRAM.test(given);
  const written = isWindows ? given.replaceAll("\\", "/").replace(WINDOWS_PROGRAM, "") : given;
  const name = isWindows ? baseName(written).toLowerCase() : baseName(written);
  const key = name.startsWith("p") ? name.replace(/^(python|pypy|pip)[\d.]+$/, "$1") : name;
  if (!written.includes("/") || SYSTEM_FOLDER.test(written))
    return { name, program: orEnvNames(PROGRAMS.get(key)) };
  projectPrograms ??= byName(...PROJECT_TOOLS);
  return {
    name,
    program: (TOOL_FOLDER.test(written) ? projectPrograms.get(key) : undefined) ?? ownScript,
    local: true,
  };
}
