import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isCode, isTest } from "../../behavior/file-kinds.js";
import { isSecretPath } from "../../policy/decide.js";
import { entriesOf } from "../../workspace/disk.js";
import { projectFiles, readText } from "../files/listing.js";
import { listed } from "../report.js";
import type { Project } from "./project.js";

const NO_NETWORK =
  /\b(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|ENOTCACHED|gaierror)\b|name resolution|could not resolve host|network is unreachable|connection refused|fetch failed|offline mode/i;
const MISSING_PROGRAM = /([\w.+-]{1,60}): (?:command )?not found$/gm;
const NO_WRITES = /\bEROFS\b|read-only file system/i;
/** The sandbox has its own of these. */
const PROVIDED = /^(?:PATH|HOME|USER|LOGNAME|SHELL|PWD|LANG|LC_\w+|TZ|TERM|TMPDIR|CI|VIRTUAL_ENV|NO_COLOR)$/;
const VARIABLE_READ = /(?:\benv(?:iron)?(?:\.get)?|getenv|env::var)(?:\.|[[(]\s*["'])(\w+)/gi;
const VARIABLE_NAME = /\b(?!ERR_|ERROR\b|FAIL|FATAL\b|WARN)[A-Z][A-Z0-9_]{2,}\b/g;
const ABSENT =
  /\b(?:not (?:set|defined)|n['’]t set|unset|must be set|missing|required|unbound variable|KeyError)\b/i;
/** A constant or a key that the code lacks is written just as a variable is. */
const OF_CODE = /\b(?:KeyError|not defined)\b/;
const OF_ENVIRONMENT = /\b(?:env|environment|variable)\b/i;
const MAX_LINE_CHARS = 500;
const MAX_FILES = 20;

/** What the sandbox withholds that this failure's output points to. `undefined` if nothing does. */
export function sandboxHint(project: Project, output: string): string | undefined {
  const variables = withheldVariables(project, output);
  const unset = calledUnset(output).filter((name) => isMissing(project, name) && !variables.includes(name));
  const programs = firstGroups(output, MISSING_PROGRAM).filter((name) =>
    (project.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name))),
  );
  const hints = [
    programs.length > 0 && `It doesn't show the folder that has ${listed([...new Set(programs)])}.`,
    NO_NETWORK.test(output) && "It has no network, and can't reach a server on this machine.",
    NO_WRITES.test(output) && "It can't write outside the project, or to git's and CI's files.",
    secretFiles(project).some((name) => output.includes(name)) &&
      "Secret files such as .env are empty there.",
    variables.length > 0 && `It doesn't get ${listed(variables)}. /env NAME passes a variable.`,
    unset.length > 0 && `It has no ${listed(unset)}, and nor has Forge. /env NAME=VALUE sets a variable.`,
  ].filter(Boolean);
  return hints.length > 0 ? `The sandbox may be why. ${hints.join(" ")}` : undefined;
}

function secretFiles({ root }: Project): string[] {
  return entriesOf(root).flatMap(({ name }) => (isSecretPath(name) ? [name] : []));
}

/** Those that the user has, and that the output names or a file in it reads. */
function withheldVariables(project: Project, output: string): string[] {
  const { root, env } = project;
  const inFiles = secretFiles(project).flatMap((file) =>
    firstGroups(readText(root, file), /^(?:export )?(\w+)=/gm),
  );
  const involved = projectFiles(root)
    .filter((path) => isCode(path) && output.includes(path))
    .sort((a, b) => Number(isTest(b)) - Number(isTest(a)))
    .slice(0, MAX_FILES);
  const used = new Set([
    ...(output.match(/\b[A-Z][A-Z0-9_]{3,}\b/g) ?? []),
    ...calledUnset(output),
    ...involved.flatMap((path) => firstGroups(readText(root, path), VARIABLE_READ)),
  ]);
  return [...new Set([...Object.keys(env), ...inFiles])].filter(
    (name) => used.has(name) && isMissing(project, name),
  );
}

function isMissing({ variables }: Project, name: string): boolean {
  return !PROVIDED.test(name) && !Object.hasOwn(variables, name);
}

/** The variables that the output itself misses. */
function calledUnset(output: string): string[] {
  const read = firstGroups(output, VARIABLE_READ);
  const names = output.split("\n").flatMap((whole) => {
    const line = whole.slice(0, MAX_LINE_CHARS);
    if (!ABSENT.test(line)) return [];
    const isVariable = (name: string): boolean =>
      read.includes(name) || OF_ENVIRONMENT.test(line) || (name.includes("_") && !OF_CODE.test(line));
    return (line.match(VARIABLE_NAME) ?? []).filter(isVariable);
  });
  return [...new Set(names)];
}

function firstGroups(text: string | undefined, pattern: RegExp): string[] {
  return [...(text ?? "").matchAll(pattern)].map(([, group = ""]) => group);
}
