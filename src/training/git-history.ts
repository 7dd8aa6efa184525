import { isExecutable, type Variant } from "../curriculum/variant.js";
import { DEPENDENCY_FOLDERS } from "../workspace/dependencies.js";

const NAME = "Developer";
const EMAIL = "developer@example.com";
/** 2024-01-15 09:00 UTC. With fixed dates, a variant's commits have the same ids on every machine. */
const FIRST_COMMIT_SECONDS = 1_705_309_200;
const SECONDS_APART = 86_400;

export const HISTORY_FILE = ".git/history";

/** What running a real project's tests leaves behind. */
export const UNTRACKED = `${[...DEPENDENCY_FOLDERS, "/target", "__pycache__"].join("\n")}\n`;

/** The identity lets the agent commit. */
const INIT = [
  "git init -q --template=",
  "mkdir .git/hooks .git/info",
  "git symbolic-ref HEAD refs/heads/main",
  `git config user.name ${NAME}`,
  `git config user.email ${EMAIL}`,
];

/** One commit holds a base and the task's files together, so that no diff shows what the task changed. */
export const COMMIT_EVERYTHING = [
  ...INIT,
  `export GIT_AUTHOR_DATE='${FIRST_COMMIT_SECONDS} +0000' GIT_COMMITTER_DATE='${FIRST_COMMIT_SECONDS} +0000'`,
  "git add --all --force",
  "git commit -q -m 'Initial commit'",
].join(" && ");

/** Turns HISTORY_FILE into the repository of the files around it. */
export const IMPORT_HISTORY = [
  ...INIT,
  `git -c core.logAllRefUpdates=false fast-import --quiet < ${HISTORY_FILE}`,
  `rm ${HISTORY_FILE}`,
  "git read-tree --reset HEAD",
  "git update-index -q --refresh",
].join(" && ");

/** The history as input for git fast-import, which needs one process however many commits there are. */
export function historyStream(variant: Variant): string {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const quoted = (path: string) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  let stream = "";
  let before: ReadonlyMap<string, string> = new Map();
  for (const [index, { message, files }] of variant.history.entries()) {
    const seconds = FIRST_COMMIT_SECONDS + index * SECONDS_APART;
    stream += `commit refs/heads/main\ncommitter ${NAME} <${EMAIL}> ${seconds} +0000\n`;
    stream += data(`${message.trimEnd()}\n`);
    for (const path of before.keys()) if (!files.has(path)) stream += `D ${quoted(path)}\n`;
    for (const [path, content] of files) {
      if (before.get(path) === content) continue;
      stream += `M ${isExecutable(variant, path, content) ? 755 : 644} inline ${quoted(path)}\n${data(content)}`;
    }
    before = files;
  }
  return stream;
}
